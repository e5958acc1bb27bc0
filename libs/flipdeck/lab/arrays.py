"""Translates between a game's words and a policy's numbers: views to arrays, and actions back to moves.

The environment and a trained bot both go through an `Encoding`, so the bot sees in the arena exactly what it
saw in training. It depends only on the game and the number of seats, not on the rules chosen.
"""

import operator
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice, product
from math import prod
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from flipdeck.engine.moves import verb_of
from flipdeck.engine.notation import HIDDEN_CARD, Notation
from flipdeck.engine.view import View
from flipdeck.errors import BadInput, NotNow, quoted
from flipdeck.games.registry import setup_for
from flipdeck.games.rows.row import STATUS_NAMES
from flipdeck.lab.features import DEPTH, VERSION, features_of
from flipdeck.lab.zones import LAYOUTS, NOTE_SLOTS
from flipdeck.packaged.codec import Misfit
from flipdeck.packaged.failures import AUTHORS_ERRORS, failure
from flipdeck.packaged.moves import is_a_move
from flipdeck.packaged.spec import PackagedSpec
from flipdeck.rules import Rules

Floats = NDArray[np.float32]
Observation = dict[str, NDArray[Any]]
# A move between two seats' cards is the same either way round, so it is listed once, nearer seat first.
_EXCHANGE = ["SEAT", "CARD", "SEAT", "CARD"]
MOST_LISTED_ACTIONS = 1_000_000


class Encoding:
    """`actions` names each action, and `cards` each place on a card axis. Get one from `lab.encoding`."""

    version = VERSION

    def __init__(self, game: str, seats: int) -> None:
        setup = setup_for(game, seats, {})
        blank = setup.new_game()
        self.game, self.seats = setup.spec.name, setup.seats
        self._notation = setup.spec.notation
        self.cards = visible_cards(self._notation)
        self._title, self._is_packaged = setup.spec.title, isinstance(setup.spec, PackagedSpec)
        if isinstance(setup.spec, PackagedSpec):
            piles, self.actions = 0, listed_actions(setup.spec, self.seats)
        else:
            piles = len(setup.view(blank, 1).me.reserves)
            self.actions = tuple(every_action(self._notation, self.seats, piles))
        self._numbers = {name: number for number, name in enumerate(self.actions)}
        self._features = features_of(setup.spec)
        labels: dict[str, Sequence[str | int]] = {
            "seat": range(1, self.seats + 1),
            "card": self.cards,
            "decision": [name for _, name in sorted(self._notation.decisions.items())],
            "status": STATUS_NAMES,
            "pile": range(1, piles + 1),
            "depth": range(DEPTH),
            "seat_number": range(1, self.seats + 1),
            "owner": range(self.seats + 1),
            "layout": LAYOUTS,
            "slot": range(NOTE_SLOTS),
        }
        self._places = {axis: {label: at for at, label in enumerate(row)} for axis, row in labels.items()}
        self.shapes = {each.name: tuple(len(labels[axis]) for axis in each.axes) for each in self._features}
        self._spans: dict[str, slice] = {}
        self.size = 0
        for name, shape in self.shapes.items():
            self._spans[name] = slice(self.size, self.size + prod(shape))
            self.size += prod(shape)
        self.low, self.high = np.zeros(self.size, np.float32), np.zeros(self.size, np.float32)
        for feature in self._features:
            self.low[self._spans[feature.name]] = feature.low
            self.high[self._spans[feature.name]] = feature.high or blank.deck.size

    def __reduce__(self) -> tuple[object, ...]:
        # Features are lambdas, which cannot be pickled, and trainers send environments to other processes.
        return shared_encoding, (self.game, self.seats)

    def observe(self, view: View) -> Observation:
        """The mask is 1 for each legal action, so it is all 0 unless the view's seat has the turn."""
        mask = np.zeros(len(self.actions), np.int8)
        mask[list(self._legal(view))] = 1
        return {"observation": self._values(view), "action_mask": mask}

    def split(self, observation: Floats) -> dict[str, Floats]:
        """An observation's features by name, each in its own shape."""
        return {name: observation[span].reshape(self.shapes[name]) for name, span in self._spans.items()}

    def move(self, view: View, action: SupportsIndex | None) -> str:
        """The move that a legal action stands for."""
        legal = self._legal(view)
        try:
            return legal[-1 if action is None else operator.index(action)]
        except (KeyError, TypeError):
            choices = [f"{number} ({self.actions[number]})" for number in sorted(legal)]
            listed = ", ".join(choices[:10]) + (", …" if choices[10:] else "")
            message = f"Action {quoted(action)} is not legal now. The mask allows: {listed or 'nothing'}."
            raise BadInput("ILLEGAL_ACTION", message) from None

    def action(self, view: View, move: str) -> int:
        """The action that stands for a legal move, as for learning from another bot's play."""
        for number, legal in self._legal(view).items():
            if legal == move:
                return number
        raise BadInput("ILLEGAL_MOVE", f"The move {quoted(move)} is not among the view's legal moves.")

    def _values(self, view: View) -> Floats:
        from_me = {seat: (seat - view.seat) % self.seats for seat in range(1, self.seats + 1)}
        places: dict[str, Mapping[Any, int]] = {**self._places, "seat": from_me}
        # The middle of the table comes after the seats.
        places["owner"] = {**from_me, 0: self.seats}
        values = np.zeros(self.size, np.float32)
        for feature in self._features:
            start, axes = self._spans[feature.name].start, [places[axis] for axis in feature.axes]
            for entry in feature.entries(view):
                index = 0
                for axis, label in zip(axes, entry, strict=False):
                    index = index * len(axis) + axis[label]
                values[start + index] += entry[-1]
        return values

    def _legal(self, view: View) -> dict[int, str]:
        self._check(view)
        if self._is_packaged:
            if not all(move in self._numbers for move in view.legal):
                raise failure(self._title, "all_moves", Misfit("it leaves out a move that is legal"))
            return {self._numbers[move]: move for move in view.legal}
        return {
            self._numbers[action_name(self._notation, move, view.seat, self.seats)]: move
            for move in view.legal
        }

    def _check(self, view: View) -> None:
        if (view.game, len(view.seats)) != (self.game, self.seats):
            raise BadInput(
                "WRONG_ENCODING",
                f"This encoding is for {self.game} with {self.seats} seats, "
                f"but the view is of {view.game} with {len(view.seats)}.",
            )
        if not view.seat:
            raise BadInput("WRONG_ENCODING", "A spectator's view has no observation. Use a seat's view.")


@lru_cache(16)
def shared_encoding(game: str, seats: int) -> Encoding:
    return Encoding(game, seats)


def visible_cards(notation: Notation) -> tuple[str, ...]:
    return tuple(card for card in notation.cards if card != HIDDEN_CARD)


def listed_actions(spec: PackagedSpec, seats: int) -> tuple[str, ...]:
    """A packaged game's moves are any text, so only its rules can list them."""
    if spec.code is None or type(spec.code).all_moves is Rules.all_moves:
        message = f"{spec.title} has no actions to train on, since its rules have no `all_moves`."
        raise NotNow("NO_ACTIONS", message)
    try:
        moves = list(islice(spec.code.all_moves(seats), MOST_LISTED_ACTIONS + 1))
        if not 0 < len(moves) <= MOST_LISTED_ACTIONS or not all(map(is_a_move, moves)):
            raise Misfit(
                f"it must give from 1 to {MOST_LISTED_ACTIONS:,} moves, spelled as `legal` spells them"
            )
    except AUTHORS_ERRORS as error:
        raise failure(spec.title, "all_moves", error) from None
    return tuple(dict.fromkeys(map(str, moves)))


def every_action(notation: Notation, seats: int, piles: int) -> Iterator[str]:
    """A policy's fixed list of moves: by the game's verbs, with a move's last argument changing fastest.

    Seats are counted on from the one that moves: `@0` is itself and `@1` the next. So an action means the
    same in every seat, and one policy can play them all.
    """
    choices: dict[str, Sequence[str | int]] = {
        "SEAT": [f"@{steps}" for steps in range(seats)],
        "CARD": visible_cards(notation),
        "PILE": range(1, piles + 1),
    }
    for _, pattern in sorted(notation.moves.items()):
        if pattern[1:] == _EXCHANGE:
            for near in range(seats):
                for card, far, other in product(choices["CARD"], range(near + 1, seats), choices["CARD"]):
                    yield f"{pattern[0]} @{near} {card} @{far} {other}"
        else:
            for words in product(*(choices.get(word, [word]) for word in pattern)):
                yield " ".join(map(str, words))


@lru_cache(maxsize=20_000)
def action_name(notation: Notation, move: str, seat: int, seats: int) -> str:
    """A move of this seat's, as `every_action` spells it."""
    pattern = notation.moves[verb_of(notation.move(move))]
    words = move.split()
    steps = {
        place: (int(words[place]) - seat) % seats for place, slot in enumerate(pattern) if slot == "SEAT"
    }
    for place, count in steps.items():
        words[place] = f"@{count}"
    if pattern[1:] == _EXCHANGE and steps[1] > steps[3]:
        words = [words[0], *words[3:], *words[1:3]]
    return " ".join(words)
