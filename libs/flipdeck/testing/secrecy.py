"""Follows which cards each viewer has rightly been shown in a round, and finds where any other gets out.

A card is rightly shown by a zone that the viewer may see, by a secret field that names the viewer, or by an
event that the author says is meant to reveal it. Copies of a card are not told apart.
"""

import re
from collections.abc import Collection
from copy import deepcopy
from functools import lru_cache
from random import Random
from typing import Any

from flipdeck.engine.notation import Facts
from flipdeck.packaged.description import CARDS_RETURNED, DeclaredEvent, Field
from flipdeck.packaged.failures import AUTHORS_ERRORS
from flipdeck.packaged.game import PackagedGame
from flipdeck.packaged.notation import viewers_of
from flipdeck.packaged.spec import PackagedSpec
from flipdeck.packaged.viewing import may_see, visible_cards
from flipdeck.rules import RoundScored, RoundStarted, Zone
from flipdeck.testing.faults import Fault

SPECTATOR = 0


class Secrecy:
    """`game` is being read back, an event at a time."""

    def __init__(self, spec: PackagedSpec, game: PackagedGame, reveals: Collection[type]) -> None:
        self._game, self._rules, self._reveals = game, game.binding.rules, reveals
        self._events = {event.name: event for event in spec.description.events}
        self._viewers = range(game.seats + 1)
        counts = zip(spec.notation.cards, game.deck.counts, strict=True)
        self._deck = [card for card, count in counts if count]
        self._mentions = {card.token: _mention_of(card.token, card.label) for card in spec.description.cards}
        self._zones: list[Zone] = []
        self.start_round()

    def start_round(self) -> None:
        """Call it before the event is applied. What the last move of a round gives away no longer matters."""
        self._state_before_round = deepcopy(self._game.state)
        self._history: list[Facts] = []
        self._shown: list[set[str]] = [set() for _ in self._viewers]
        # What everybody knows the place of. A card that is shuffled in is a secret again.
        self._public: set[str] = set()
        self._called: set[str] = set()
        self._published: list[tuple[DeclaredEvent, Field, Any]] = []

    def before_move(self, seat: int, move: str, legal: list[str]) -> None:
        """If a seat may name cards that it cannot see, as in a guess or a bluff, that shows nothing."""
        cards_in, verb = self._rules.deck.cards_in, move.split()[0]
        if named := cards_in(move):
            visible = {card for zone in self._zones for card in visible_cards(zone, seat)}
            words = {word for other in legal if other.startswith(verb) for word in other.split()}
            if not visible.issuperset(cards_in(" ".join(words))):
                self._called.update(named)
                self._show(self._viewers, named)

    def after_event(self, facts: Facts) -> None:
        if facts["type"] == CARDS_RETURNED.name:
            self._public.difference_update(facts["cards"])
            # The pile has no order, so to have named a card that goes back in tells nobody where it is.
            self._published = [each for each in self._published if each[-1] not in facts["cards"]]
            return
        self._history.append(facts)
        if event := self._events.get(facts["type"]):
            self._read_fields(event, facts)
        self._zones = list(self._rules.zones(self._game.state))
        for zone in self._zones:
            self._public.update(visible_cards(zone, SPECTATOR))
            for viewer in self._viewers:
                self._shown[viewer].update(visible_cards(zone, viewer))

    def _read_fields(self, event: DeclaredEvent, facts: Facts) -> None:
        for field in event.declared:
            value = facts[field.name]
            if field.type not in ("card", "text") or value is None:
                continue
            values = value if field.is_list else [value]
            cards = values if field.type == "card" else self._cards_named_in(" ".join(values))
            if field.is_secret:
                self._show([seat for seat in viewers_of(field, facts) if isinstance(seat, int)], cards)
                continue
            self._show(self._viewers, cards)
            if self._game.binding.classes[event.kind] in self._reveals:
                self._public.update(cards)
            else:
                self._published += [(event, field, card) for card in cards if card not in self._public]

    def _cards_named_in(self, text: str) -> list[str]:
        return [card for card, mention in self._mentions.items() if mention and mention.search(text)]

    def _show(self, viewers: Collection[int], cards: list[str]) -> None:
        for viewer in viewers:
            self._shown[viewer].update(cards)

    def check_events(self) -> None:
        """At a choice, since an event may name a card just before another lays it face up."""
        for event, field, card in self._published:
            hiding = [zone for zone in self._zones if card in zone.cards]
            if hiding and card not in self._public and card not in self._called:
                name = self._game.binding.classes[event.kind].__name__
                raise Fault(
                    "event",
                    f"{name}.{field.name} shows everybody {card}, which lies hidden in {_place(hiding[0])}. "
                    'Declare the field secret, or give the zone seen_by="all". '
                    f"If the event is meant to show a card that stays face down, pass reveals=[{name}].",
                )
        self._published = []

    def check_hands(self) -> None:
        for zone in self._zones:
            if zone.name == "hand" and zone.cards:
                seeing = [viewer for viewer in self._viewers if visible_cards(zone, viewer)]
                if SPECTATOR in seeing or len(seeing) == self._game.seats > 1:
                    cause = f"Everybody can see into {_place(zone)}. If that is meant, pass open_hands=True."
                    raise Fault("hand", cause)

    def check_view(self, viewer: int, luck: Random) -> None:
        """Reads the round back with the cards that the viewer never saw exchanged. It must look the same."""
        hidden = [card for card in self._deck if card not in self._shown[viewer]]
        luck.shuffle(hidden)
        exchange = dict(zip(hidden, hidden[1:] + hidden[:1], strict=True))
        try:
            state = deepcopy(self._state_before_round)
            for facts in self._history:
                self._rules.evolve(state, self._event_from(facts, exchange))
            if self._rules.turn(state) != self._game.turn + 1:
                return
            other = self._sight(state, viewer)
        except AUTHORS_ERRORS:
            # These rules could never have led to that position, so it proves nothing.
            return
        actual = self._sight(self._game.state, viewer)
        for what in {**actual, **other}:
            if actual.get(what) != other.get(what):
                who = f"seat {viewer}" if viewer else "a spectator"
                raise Fault(
                    "view",
                    f"What {who} sees depends on hidden cards: {what} "
                    f"gives {actual.get(what)!r}, and {other.get(what)!r} if only those differ. "
                    "If the game is meant to tell that, yield an event that does.",
                )

    def _event_from(self, facts: Facts, exchange: dict[str, str]) -> object:
        if facts["type"] == "round_started":
            return RoundStarted(facts["round"])
        if facts["type"] == "round_scored":
            return RoundScored(list(facts["scores"]))
        event, values = self._events[facts["type"]], {}
        for field in event.declared:
            value = facts[field.name]
            if value is not None:
                items = list(value) if field.is_list else [value]
                if field.type == "card":
                    items = [self._rules.deck[exchange.get(card, card)] for card in items]
                value = items if field.is_list else items[0]
            values[field.name] = value
        return self._game.binding.classes[event.kind](**values)

    def _sight(self, state: object, viewer: int) -> dict[str, list[object]]:
        sight: dict[str, list[object]] = {}
        for zone in self._rules.zones(state):
            cards = list(visible_cards(zone, viewer))
            sight.setdefault(_place(zone), []).extend([*["?"] * (len(zone.cards) - len(cards)), *cards])
        for note in self._rules.notes(state):
            if may_see(viewer, note.seen_by, note.owner):
                sight.setdefault(f"the note {note.name!r}{_of(note.owner)}", []).append(str(note.value))
        if viewer == self._game.turn + 1:
            sight["`legal`"] = list(self._rules.legal(state))
        return sight


@lru_cache(maxsize=1024)
def _mention_of(token: str, label: str) -> re.Pattern[str] | None:
    """A bare number in a text is more likely an amount than a card."""
    names = "|".join(re.escape(name) for name in (token, label) if not name.lstrip("+-").isdigit())
    return re.compile(rf"(?<!\w)(?:{names})(?!\w)") if names else None


def _place(zone: Zone) -> str:
    return f"the zone {zone.name!r}{_of(zone.owner)}"


def _of(owner: int) -> str:
    return f" of seat {owner}" if owner else ""
