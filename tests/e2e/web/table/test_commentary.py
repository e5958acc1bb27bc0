"""The site tells events in the server's sentences: the right way round, with names and with reasons."""

import re

import pytest
from google.protobuf.json_format import MessageToDict
from playwright.async_api import expect

from flipdeck.engine.notation import tell_each
from flipdeck.games.registry import BUILT_IN
from flipdeck.packaged.loading import load_game
from flipdeck.wire.descriptions import game_info
from tests.e2e.web.playing import EMPTY_PAGE, open_table
from tests.support.little_games import HighCard
from tests.unit.games.playing import random_game

pytestmark = pytest.mark.slow

# One looks like markup, and one like a field of a sentence.
NAMES = ["Ann", "<b>Bob</b>", "{card} $&"]
TELL_ALL = """async ([name, events, names]) => {
    const { gameInfo, tell } = await import("/static/lib/games.js");
    const game = await gameInfo(name);
    return events.map((event) => tell(game, event, names, events));
}"""
TELL_DECLARED = """async ([game, events, names]) => {
    const { tell } = await import("/static/lib/games.js");
    return events.map(({ type, seat, card, ...fields }) => tell(game, { type, seat, card, fields }, names));
}"""
WHY_ADA_HIT = "Ada hits and flips 8. Nobody may stay with the Zero, or with no cards."


def letters(sentence):
    """The site prints cards as people do: "Flip Three" for flip-three, and with the signs of arithmetic."""
    return re.sub(r"[-− ]", "", sentence.lower()).replace("×", "x").replace("÷", "/")


async def test_the_site_and_the_terminal_tell_the_same_story(page):
    await page.goto(EMPTY_PAGE)
    seen = set()

    for name, rules in [("flip7", {}), ("vengeance", {"brutal": True}), ("flinch", {})]:
        notation, setup = BUILT_IN[name].notation, BUILT_IN[name].setup(3, rules)
        events = [facts for seed in range(3) for facts in random_game(setup, seed)[1].facts()][:2500]

        told = await page.evaluate(TELL_ALL, [name, events, NAMES])

        for facts, ours, theirs in zip(events, told, tell_each(notation, events, NAMES), strict=True):
            assert letters(ours) == ("" if notation.events[facts["type"]].quiet else letters(theirs))
            seen.add(facts["type"])
    assert seen >= {"card_aimed", "card_stolen", "cards_swapped", "round_scored", "deck_reshuffled"}


async def test_they_tell_every_kind_of_field_of_a_packaged_game_alike(page):
    spec = load_game(HighCard)
    whisper = {"type": "whispered", "seat": 3}
    events = [
        {"type": "dealt", "seat": 1, "cards": ["10h", "qs"]},
        {"type": "dealt", "seat": 2, "cards": "?"},
        {"type": "shown", "seat": 2, "card": "ac"},
        whisper | {"friends": [1, 2], "words": "{seat} qs", "amount": -4, "is_sure": True, "spare": "2d"},
        whisper | {"friends": [], "words": "?", "amount": 0, "is_sure": False, "spare": "?"},
        whisper | {"friends": [9], "words": "", "amount": 70_000, "is_sure": False, "spare": None},
    ]
    game = MessageToDict(
        game_info(spec), preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )
    await page.goto(EMPTY_PAGE)

    told = await page.evaluate(TELL_DECLARED, [game, events, NAMES])

    assert told == [spec.notation.tell(facts, NAMES) for facts in events]


async def test_the_table_says_why_the_zeros_holder_was_not_asked(page):
    """Ada is dealt an 8 and would flip the Zero, and then another 8. Her next round begins with Lucky 13."""
    settings = {"game": "vengeance", "seats": 1, "rules": {"target": "1"}, "turn_seconds": 600}
    await open_table(page, seed="s3453", settings=settings)

    await page.get_by_role("button", name="Hit").click()

    log = page.get_by_role("log")
    await expect(log.get_by_text("Ada hits and flips Zero.", exact=True)).to_be_attached()
    await expect(log).to_contain_text(WHY_ADA_HIT)
    await expect(log).to_contain_text("0 for Ada")
