import random

import pytest

from flipdeck.engine import packing
from flipdeck.errors import BadInput
from flipdeck.packaged.loading import load_game
from flipdeck.packaged.moves import MoveNumbers
from flipdeck.rules import STANDARD_52
from flipdeck.v1.events_pb2 import Event
from flipdeck.wire.events import event_messages, unnumbered_facts
from tests.support.little_games import HighCard

NOTATION = load_game(HighCard).notation
WHISPER = {
    "type": "whispered",
    "seat": 1,
    "friends": [3],
    "words": "é",
    "amount": 70_000,
    "is_sure": True,
    "spare": "qs",
}


# Each side of every place where a number takes another word, or could be taken for a mark.
EDGES = [sign * (2**bits + step) for bits in range(31) for step in (-1, 0) for sign in (1, -1)]
VALUES = {
    "friends": [[], [1], [36], [7, 7], list(range(1, 37)), [2] * 512],
    "words": ["", " ", "??", "0", "é", "e\u0301", "♠ \"'\\{}", "x" * 200, "🂡" * 50],
    "amount": [*range(-1030, -990), *range(990, 1030), *EDGES, 2**31 - 1, -(2**31) + 1],
    "is_sure": [False, True],
    "spare": [None, *map(str, STANDARD_52)],
}


@pytest.mark.parametrize("field", VALUES)
def test_every_value_survives_packing_and_protobuf(field):
    luck = random.Random(1)
    for value in VALUES[field]:
        facts = WHISPER | {name: luck.choice(values) for name, values in VALUES.items()} | {field: value}
        packed = NOTATION.pack(facts)
        assert packing.split_events(packed) == [packed]
        assert NOTATION.facts(packed) == facts
        (message,) = event_messages(NOTATION, [packed])
        assert unnumbered_facts(Event.FromString(message.SerializeToString())) == facts


def test_packing_2_is_laid_out_as_stored_logs_have_it():
    packed = NOTATION.pack(WHISPER)
    assert packing.kind_of(packing.word_at(packed, 0)) == 10
    assert packing.operands(packed) == [1, 3, 2, 0xC3, 0xA9, -1022, -657, -990, -512, 1, 37]
    assert packing.operands(NOTATION.pack(WHISPER | {"words": "?", "amount": 0, "spare": None}))[2:] == [
        -1024,
        0,
        1,
        -1023,
    ]


@pytest.mark.parametrize(("viewer", "words"), [(0, "?"), (1, "é"), (2, "?"), (3, "é")])
def test_each_secret_is_shown_to_the_seats_that_it_names(viewer, words):
    seen = NOTATION.as_seen_by(viewer, NOTATION.pack(WHISPER))
    assert NOTATION.facts(seen) == WHISPER | {"words": words, "spare": "?"}
    assert NOTATION.is_redacted(seen)


def test_a_hidden_value_does_not_show_its_length():
    hands = [NOTATION.pack({"type": "dealt", "seat": 1, "cards": cards}) for cards in ([], ["2c", "3c"])]
    assert len({NOTATION.as_seen_by(2, hand) for hand in hands}) == 1


def test_events_are_told_by_their_fields_types():
    names = ["Ada", "Bo", "Cy"]
    assert NOTATION.tell(WHISPER, names) == "Ada tells Cy é: 70000, yes, Q♠."
    hidden = WHISPER | {"words": "?", "spare": "?", "friends": []}
    assert NOTATION.tell(hidden, names) == "Ada tells none something: 70000, yes, a card."
    assert NOTATION.tell({"type": "dealt", "seat": 2, "cards": "?"}, names) == "Bo is dealt some cards."


@pytest.mark.parametrize(
    "wrong",
    [
        {"seat": 0},
        {"friends": 3},
        {"friends": "?"},
        {"friends": [1] * 513},
        {"words": "a\x1bb"},
        {"words": "x" * 201},
        {"amount": 2**31},
        {"amount": True},
        {"amount": None},
        {"is_sure": 1},
        {"spare": "zz"},
        {"spare": ["qs"]},
    ],
)
def test_a_value_that_is_not_as_declared_is_refused_by_its_fields_name(wrong):
    with pytest.raises(BadInput, match=next(iter(wrong))):
        NOTATION.pack(WHISPER | wrong)


def test_a_damaged_event_is_refused():
    packed = NOTATION.pack(WHISPER)
    for damaged in (packed[:-2], packed + packed[-2:]):
        with pytest.raises(BadInput, match="cannot be read"):
            NOTATION.facts(damaged)


def test_a_move_is_read_however_it_is_typed():
    assert NOTATION.move_text(NOTATION.move("  Show   QS ")) == "show qs"
    for wrong in ("", "x" * 61, "a\x00"):
        with pytest.raises(BadInput, match="is not a move"):
            NOTATION.move(wrong)


def test_a_moves_number_is_the_same_after_it_has_been_forgotten():
    moves = MoveNumbers()
    first = moves.number("bid 0")
    for bid in range(1, 100_002):
        moves.number(f"bid {bid}")
    with pytest.raises(KeyError):
        moves.text(first)
    assert moves.text(moves.number("bid 0")) == "bid 0"
    assert moves.number("bid 0") == first
