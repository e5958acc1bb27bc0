"""Plays a game again, with the log's moves and the seed's cards, and compares each event with the log's."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from flipdeck.engine.chance import NoSuchCard, ScriptedChance
from flipdeck.engine.game import IllegalMove
from flipdeck.engine.notation import Facts
from flipdeck.engine.packing import split_events
from flipdeck.engine.spec import Setup
from flipdeck.errors import BadInput, quoted
from flipdeck.packaged.failures import GameFailed
from flipdeck.replay.deal import Deal, DealKind, deal_of
from flipdeck.replay.messages import hides_something
from flipdeck.replay.recording import still_hidden
from flipdeck.text import some_moves
from flipdeck.v1.events_pb2 import Event, GameLog
from flipdeck.wire.descriptions import setup_of_log, spec_of_log, why_missing
from flipdeck.wire.events import unnumbered_facts

FaultKind = Literal["wrong", "missing", "out_of_order", "extra", "header", "other_revision", "no_rules"]
# With these the game could not be played again here, so nothing is known to be wrong with its log.
UNCHECKED = ("other_revision", "no_rules")

_LABELS = {"wrong": "wrong", "missing": "missing", "out_of_order": "out of order", "extra": "one too many"}


@dataclass(frozen=True)
class Verdict:
    message: str
    fault: FaultKind | None = None
    # The first event that does not fit, if the fault is an event's.
    event: int | None = None
    # What the cards were checked against, if there is no fault. "secret" is an open table's: nothing.
    deal: DealKind | None = None

    @property
    def passed(self) -> bool:
        return self.fault is None


class _Failed(Exception):
    def __init__(self, fault: FaultKind, event: int | None, why: str) -> None:
        subject = f"Event {event} is {_LABELS[fault]}" if event else "The header is wrong"
        self.verdict = Verdict(f"{subject}: {why}", fault, event)


def verify(log: GameLog, promised_events: int | None = None, header_intact: bool = True) -> Verdict:
    """The last two arguments are what a file knows beyond its log; see game_logs.ExportedGame."""
    header, count = log.header, len(log.events)
    spec = spec_of_log(header)
    if missing := why_missing(spec):
        fault: FaultKind = "other_revision" if missing.reason == "OTHER_REVISION" else "no_rules"
        return Verdict(f"The game cannot be checked. {missing.message}", fault)
    if header.rules_revision != spec.revision:
        return Verdict(
            f"It was played under revision {header.rules_revision} of the {spec.title} rules, and this "
            f"Flipdeck has revision {spec.revision}. Check it with a release that has the same one.",
            "other_revision",
        )
    try:
        try:
            setup, deal = setup_of_log(header), deal_of(log)
        except BadInput as error:
            raise _Failed("header", None, error.message) from None
        if deal.kind == "secret" and hides_something(log, spec.notation):
            raise still_hidden()
        # A table has no events until it starts.
        over = _Rerun(setup, log.events, deal).run() if count or deal.kind == "arena" else False
        _check_ending(log, deal, over, count if promised_events is None else promised_events)
        if not header_intact:
            raise _Failed(
                "header", None, "it does not match its checksum, so it was edited after the export."
            )
    except _Failed as failure:
        return failure.verdict
    except GameFailed as error:
        return Verdict(f"The game cannot be checked. {error.message}", "no_rules")
    return Verdict(_assurance(log, deal, over), deal=deal.kind)


def _check_ending(log: GameLog, deal: Deal, over: bool, promised: int) -> None:
    count = len(log.events)
    if deal.kind == "secret" and over:
        raise _Failed("header", None, "the game is over, so its seed must be there, and it is not.")
    if log.header.forfeited and (over or deal.kind != "seed"):
        raise _Failed("header", None, "only a closed table whose game was cut short can be 'forfeited'.")
    if over and promised != count:
        raise _Failed("header", None, f"it promises {promised:,} events, but the game has {count:,}.")
    if promised != count:
        fault: FaultKind = "missing" if count < promised else "extra"
        raise _Failed(fault, min(count, promised) + 1, f"the header promises {promised:,} events.")
    if deal.kind == "arena" and not over:
        raise _Failed("missing", count + 1, "an arena game is played to its end.")
    if count and log.header.live.forked_events >= count + (not over):
        raise _Failed("header", None, "'forked_events' reaches past the game's last choice.")


def _assurance(log: GameLog, deal: Deal, over: bool) -> str:
    rules = f"All {len(log.events):,} events follow the rules"
    if deal.kind == "secret":
        return f"{rules}. The table is open and its seed is secret, so the deal cannot be checked yet."
    if deal.kind == "arena":
        return f"{rules}, and each card is the one that the run's seed gives."
    live = log.header.live
    cards = (
        f"each card after event {live.forked_events}, where it forks," if live.forked_from else "each card"
    )
    cut_short = "ended early by forfeit" if log.header.forfeited else "was abandoned before its end"
    return (
        f"{rules}, and {cards} is the one that the seed gives. The seed's hash is {live.seed_hash}."
        + (" The host chose the seed, and so may have known the cards." if live.chosen_seed else "")
        + ("" if over else f" The game {cut_short}.")
    )


class _Rerun:
    def __init__(self, setup: Setup, events: Sequence[Event], deal: Deal) -> None:
        self._setup = setup
        self._notation = setup.spec.notation
        self._events = events
        self._deal = deal
        self._game = setup.new_game(ScriptedChance(self._given_cards()) if deal.given_events else deal.chance)
        # How many events have been found to be right.
        self._done = 0

    def run(self) -> bool:
        """Whether the game reaches its end. If not, the log stops at a choice."""
        self._step(None)
        while self._done < len(self._events):
            if self._game.over:
                raise _Failed("extra", self._done + 1, "the game has ended.")
            if self._done >= self._deal.given_events:
                self._game.chance = self._deal.chance
            self._step(self._next_move())
        return self._game.over

    def _step(self, move: int | None) -> None:
        needs_card = False
        try:
            self._game.start() if move is None else self._game.play(move)
        except NoSuchCard:
            needs_card = True
        except IllegalMove:
            raise self._not_a_move("wrong") from None
        expected = [self._notation.facts(event) for event in split_events(self._game.take_events())]
        for index, facts in enumerate(expected):
            self._compare(facts, expected[index + 1] if index + 1 < len(expected) else None)
            self._done += 1
        if needs_card:
            if (found := self._next()) is None:
                raise self._stops("the rules draw a card here.")
            raise self._fault(
                "wrong", f"the rules draw a card from the pile, but the log has {_told(found)}."
            )

    def _given_cards(self) -> list[int]:
        cards = []
        with suppress(BadInput):
            for event in self._events[: self._deal.given_events]:
                if (event_type := self._notation.events.get(event.type)) and event_type.draws:
                    cards.append(self._notation.card(event.card))
        return cards

    def _next_move(self) -> int:
        if (found := self._next()) is None:
            raise self._stops("a move is due.")
        if not (pattern := self._move_pattern(found)):
            raise self._not_a_move("missing")
        try:
            return self._notation.move(pattern.format_map(found))
        except (BadInput, KeyError):
            raise self._not_a_move("wrong") from None

    def _compare(self, expected: Facts, then: Facts | None) -> None:
        found = self._next()
        if found == expected:
            return
        source = "the rules" if self._done < self._deal.given_events else "the rules and the seed"
        wanted = f"{source} give {_told(expected)}"
        if found is None:
            raise self._stops(f"{wanted}.")
        fault = self._likeliest_fault(found, expected, then)
        raise self._fault(fault, f"{wanted}, but the log has {_told(found)}.")

    def _likeliest_fault(self, found: Facts, expected: Facts, then: Facts | None) -> FaultKind:
        """Where the numbers are in order, only the neighbours tell a cut from a swap or an edit."""
        later: list[Facts] = [*map(unnumbered_facts, self._events[self._done + 1 : self._done + 3]), {}, {}]
        second, third = later[:2]
        if expected["type"] == "choice_asked" and self._move_pattern(found):
            return "out_of_order" if second == expected and not self._move_pattern(third) else "missing"
        if found != then or second == then:
            return "wrong"
        return "out_of_order" if second == expected else "missing"

    def _move_pattern(self, facts: Facts) -> str:
        event_type = self._notation.events.get(str(facts.get("type")))
        return event_type.move if event_type else ""

    def _next(self) -> Facts | None:
        """The log's next event, which must bear the right number. None if the log stops here."""
        due = self._done + 1
        if due > len(self._events):
            return None
        event = self._events[self._done]
        if event.number != due:
            later = [other.number for other in self._events[due:]]
            if later[:1] == [due + 1] and due not in later:
                raise self._fault("wrong", f"it is numbered {event.number}.")
            lost = event.number > due and due not in later
            raise self._fault("missing" if lost else "out_of_order", f"event {event.number} is in its place.")
        return unnumbered_facts(event)

    def _stops(self, what_is_due: str) -> _Failed:
        return self._fault("missing", f"the log stops, but {what_is_due}")

    def _not_a_move(self, fault: FaultKind) -> _Failed:
        legal = some_moves(self._setup.legal_moves(self._game))
        found = _told(unnumbered_facts(self._events[self._done]))
        return self._fault(
            fault, f"seat {self._game.turn + 1} must choose from {legal}, but the log has {found}."
        )

    def _fault(self, fault: FaultKind, why: str) -> _Failed:
        return _Failed(fault, self._done + 1, why)


def _told(facts: Facts) -> str:
    fields = ", ".join(f"{name} {quoted(value, 160)}" for name, value in facts.items() if name != "type")
    return f"{facts.get('type')} ({fields})"
