"""What one game can do through the SDK and the commands, every game can."""

import json
import random
import re

import pytest

from flipdeck.client import Client
from flipdeck.errors import BadInput
from flipdeck.games.registry import BUILT_IN, game_named
from flipdeck.v1.table_pb2 import PHASE_FINISHED
from flipdeck.wire.events import facts_of
from tests.support import invoke
from tests.support.commands import json_of

SHORT = {"flip7": {"target": 40}, "vengeance": {"target": 40, "brutal": True}, "flinch": {}}
SHORT |= {"hearts": {"target": 1}, "crazy-eights": {"target": 1}}
# With it Flinch takes under 40 moves, and not hundreds.
SEED = "33629"


def eager(view, rng):
    """Flinch lists its plays first, and ends soon if they are made."""
    return view.legal[0] if view.decision == "play" else rng.choice(view.legal)


@pytest.fixture(scope="module")
def client(stack):
    with Client(stack.table) as opened:
        yield opened


@pytest.fixture(scope="module", params=SHORT)
def finished(request, client):
    game, seats = request.param, game_named(request.param).seats
    seat = client.create_table(
        "Ada",
        start=True,
        seed=SEED,
        game=game,
        seats=max(2, seats[0]),
        rules=SHORT[game],
        bot_pace_seconds=0,
    )
    return seat.play(eager, random.Random(1)).table


def test_a_live_game_ends_verifies_and_becomes_a_scenario(finished, stack):
    exported = stack.invoke("export", finished.id).stdout
    scenario = stack.invoke("export", finished.id, "--scenario").stdout

    replayed = json.loads(invoke("replay", "-", "--verify", "--json", input=exported).stdout)
    rerun = invoke("scenario", "-", "--json", input=scenario)

    assert (finished.phase, replayed["verified"], rerun.returncode) == (PHASE_FINISHED, True, 0)
    assert replayed["winners"] == json.loads(rerun.stdout)["winners"] == finished.winners


def test_the_list_of_games_is_enough_to_tell_a_game(finished, client):
    (info,) = (game for game in client.list_games() if game.name == finished.settings.game)
    sentences = {kind.name: kind.sentence for kind in info.event_types}
    events = client.game_log(finished.id).events

    told = [
        sentences[e.type].format_map({f.name: getattr(e, f.name) for f in e.DESCRIPTOR.fields} | facts_of(e))
        for e in events
    ]

    assert told[0] == ("Round 1 starts with 1." if info.name in BUILT_IN else "Round 1 starts.")
    assert {event.card for event in events} - {""} <= {card.token for card in info.cards}


def test_a_fork_is_drawn_played_out_and_verified(finished, client, stack):
    choice = [event for event in client.game_log(finished.id).events if event.type == "choice_asked"][-2]

    drawn = stack.invoke("replay", finished.id, "--at", choice.number).stdout
    branch = client.fork_table("Bo", finished.id, choice.number, start=True, bot_pace_seconds=0)

    assert "is to choose" in drawn
    assert ("Stacks" in drawn and " holds " in drawn) == (finished.settings.game == "flinch")
    assert bool(re.search("hand [0-9JQKA]+[♣♦♠♥]", drawn)) == (finished.settings.game not in BUILT_IN)
    assert branch.play(eager, random.Random(2)).table.phase == PHASE_FINISHED
    assert stack.invoke("replay", branch.table_id, "--verify").returncode == 0


@pytest.mark.parametrize(("game", "safe"), [("vengeance", "seat_stayed"), ("flinch", "card_reserved")])
def test_a_timer_makes_a_safe_move(client, game, safe):
    seat = client.create_table(
        "Ada", start=True, seed="plain", game=game, seats=2, turn_seconds=0.2, bot_pace_seconds=0
    )

    late = next(u for u in seat.watch(0) if "timed_out" in [notice.type for notice in u.notices])
    seat.cancel()

    assert (late.events[0].seat, late.events[0].type) == (1, safe)


@pytest.mark.parametrize(
    ("game", "shown", "left_out"),
    [
        ("vengeance", ("threshold:25", "Pts/round", "Busts", "Round scores"), ("Hands won",)),
        (
            "flinch",
            ("blocker", "Hands won", "Stock left", "Turns a hand", "Blocked hands"),
            ("Pts", "points"),
        ),
        ("hearts", ("ducker", "wildcard"), ("Busts", "Hands won")),
        ("crazy-eights", ("shedder", "wildcard"), ("Busts", "Hands won")),
    ],
)
def test_a_run_shows_what_matters_in_its_game(stack, game, shown, left_out):
    rules = [] if game in BUILT_IN else ["--rule", "target=20"]
    run = json_of(stack.invoke("arena", "--game", game, *rules, "--games", 8, "--seed", 1, "--json"))["run"]

    report = stack.invoke("stats", run).stdout

    assert [words for words in (*shown, *left_out) if words in report] == list(shown)
    assert stack.invoke("replay", f"{run}:1..8", "--verify").stdout.count(": verified") == 8


@pytest.mark.parametrize(
    ("game", "settings", "choices"),
    [
        ("flinch", {"bots": ["tactician"]}, "greedy, blocker"),
        ("vengeance", {"bots": ["blocker"]}, "tactician, gambler"),
        ("flinch", {"rules": {"target": 50}}, "wins, hands"),
        ("vengeance", {"rules": {"freeze": "zero"}}, "brutal, target"),
    ],
)
def test_a_bot_or_rule_of_another_game_is_refused_with_the_choices(client, game, settings, choices):
    with pytest.raises(BadInput, match=choices):
        client.create_table("Ada", game=game, **settings)


def test_games_are_listed_alike_with_and_without_a_server(stack, tmp_path):
    here = invoke("games", "--json", env={"FLIPDECK_DATA": tmp_path})
    there = invoke("games", "--json", "--server", stack.table)

    games = json.loads(here.stdout)["games"]
    assert (here.stdout, list(tmp_path.iterdir())) == (there.stdout, [])
    assert [sum(card["count"] for card in game["cards"]) for game in games] == [94, 108, 135, 52, 52]
    assert [(o["name"], o["kind"], o["instead_of"]) for game in games[1:3] for o in game["options"]] == [
        ("brutal", "switch", ""),
        ("target", "number", ""),
        ("wins", "number", ""),
        ("hands", "number", "wins"),
    ]
    assert all(
        words in invoke("games").stdout for words in ("--rule freeze=bank|zero", "Hearts, for 4 seats")
    )


@pytest.mark.parametrize("game", ["hearts", "crazy-eights"])
def test_a_packaged_game_is_played_to_its_end_with_keys_where_it_is_not_installed(terminal, client, game):
    options = ("--game", game, "--rule", "target=1", "--pace", "0", "--seed", "1", "--public")
    screen = terminal(*options, PYTHONPATH="")
    table_id = screen.expect(r"--join (\S+)\s")[1]
    screen.press("?")
    screen.expect(r"\[\?\] (more|back to the table)")
    screen.press("x\r")

    # Always the prompt's first key. A screen may be stale, and then its key is another card's, or none.
    while b"flipdeck replay" not in screen.raw:
        screen.press(screen.expect(r"(?s)\A.*:\s+\[(\w)\] |.")[1] or "")
    screen.decline_rematch()

    end = client.get_table(table_id, after_version=0)
    assert (end.table.phase, "timed_out" in [notice.type for notice in end.notices]) == (
        PHASE_FINISHED,
        False,
    )
    assert [
        words for words in ("Your hand", "╭──╮", "\x1b[31;107m") if words not in screen.raw.decode()
    ] == []
