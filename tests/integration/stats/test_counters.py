"""What the stats service serves to Prometheus."""

from flipdeck.games.registry import BUILT_IN, all_games
from tests.support.metrics import samples


def test_every_installed_game_is_counted_from_zero(stack):
    counted = {each.labels["game"] for each in samples(stack, "stats") if each.name == "flipdeck_games_total"}

    assert counted >= set(all_games()) > set(BUILT_IN)
