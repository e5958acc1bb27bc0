"""Walks through a recorded game, and rates each decision against the best move that there was."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from flipdeck.advice.odds.endings import is_small_ending
from flipdeck.advice.odds.winning import Choice, WinChances, is_mistake
from flipdeck.engine.moves import argument
from flipdeck.engine.notation import Notation
from flipdeck.engine.packing import CHOICE_ASKED
from flipdeck.errors import BadInput, NotNow, quoted
from flipdeck.files.game_logs import ExportedGame
from flipdeck.games.rows.rules import HIT_OR_STAY, STAY, TARGET, RowGame
from flipdeck.replay.messages import recording_of
from flipdeck.replay.movers import Movers
from flipdeck.replay.recording import is_kind
from flipdeck.replay.verify import verify
from flipdeck.v1.review_pb2 import Mistake
from flipdeck.wire.descriptions import setup_of_log

# A review rates at most this many choices times seats. Of a longer game, it takes the end.
MOST_CHANCES = 72_000
# And at most this many choices that are played on, each of which takes as long as a hundred others.
MOST_ENDINGS = 300
# The end is near once a seat's total and row are within about one good round of the target.
NEAR_POINTS = 40

_PICKS = {
    "swap": "swapped the wrong cards",
    "steal": "stole the wrong card",
    "discard": "discarded the wrong card",
    "bonus": "used a Flip 7's 15 points badly",
}


@dataclass(frozen=True)
class Decision:
    event: int
    round: int
    # From 0, as in the engine.
    seat: int
    # Each seat's chance after the best move, and after the one that was made.
    best: list[float]
    made: list[float]
    mistake: Mistake | None

    @property
    def cost(self) -> float:
        return self.best[self.seat] - self.made[self.seat]


class Walk:
    """One pass through a game. Making it refuses a game that cannot be reviewed."""

    def __init__(self, entry: ExportedGame) -> None:
        header = entry.log.header
        self._game = _new_game(entry)
        self._recording = recording_of(entry.log)
        self._chances = WinChances(self._game)
        self.movers = Movers(header)
        events = self._recording.events
        choices = [number for number, event in enumerate(events, 1) if is_kind(event, CHOICE_ASKED)]
        # The choices before a fork were made by other players, in another game.
        self.from_event = header.live.forked_events
        self.from_reason = "fork" if self.from_event else ""
        for costly, most in ((choices, MOST_CHANCES // self._game.seats), (self._endings(), MOST_ENDINGS)):
            if len(costly) > most and costly[-most] > self.from_event:
                self.from_event, self.from_reason = costly[-most], "length"

    def decisions(self, seats: Container[int]) -> Iterator[Decision]:
        """Those of these seats, which count from 0."""
        for number, move in self._moves(seats):
            yield self._rated(number, move, self._chances.choice(self._game))

    def costs(self, seats: Container[int]) -> Iterator[tuple[int, int, Decision | None]]:
        """Quicker, for costs alone: each event, seat and decision, or None for a move that had no rival."""
        for number, move in self._moves(seats):
            choice = self._chances.choice(self._game)
            is_best = choice.contenders == [self._recording.setup.spec.notation.move(move)]
            yield number, self._game.turn, None if is_best else self._rated(number, move, choice)

    def ending(self) -> tuple[RowGame, list[float]]:
        """After `decisions`: the game as the log leaves it, and each seat's chance there."""
        return self._game, self._chances.now(self._game)

    def _moves(self, seats: Container[int]) -> Iterator[tuple[int, str]]:
        """Takes the game to each choice in turn, and gives its event and the move that was made."""
        game, events = self._game, self._recording.events
        for number, event in enumerate(events, 1):
            game.apply(event)
            if game.turn in seats and self.from_event <= number < len(events):
                yield number, self._recording.move_shown_by(events[number])

    def _endings(self) -> list[int]:
        game, found = self._recording.setup.new_game(), []
        assert isinstance(game, RowGame)
        for number, event in enumerate(self._recording.events, 1):
            game.apply(event)
            if is_kind(event, CHOICE_ASKED) and is_small_ending(game):
                found.append(number)
        return found

    def _rated(self, number: int, move_text: str, choice: Choice) -> Decision:
        game, seat, notation = self._game, self._game.turn, self._recording.setup.spec.notation
        move = notation.move(move_text)
        chances = self._chances.rated(game, choice, [move])
        better = next(iter(chances))
        best, made = chances[better], chances[move]
        mistake = None
        if is_mistake(made[seat], best[seat]):
            kind = kind_of(notation, game, move, better)
            occupant = self.movers.occupant(seat + 1, number + 1)
            at_stake = game.card_at_stake()
            mistake = Mistake(
                event=number,
                round=game.round,
                seat=seat + 1,
                move=move_text,
                better_move=notation.move_text(better),
                chance=made[seat],
                better_chance=best[seat],
                cost=best[seat] - made[seat],
                kind=kind.name,
                description=kind.description,
                made_by=self.movers.made_for_occupant(number + 1),
                name=occupant.name,
                player_id=occupant.player_id,
                total=game.totals[seat],
                points=game.points(seat),
                card=notation.cards[at_stake.card] if at_stake else "",
            )
        return Decision(number, game.round, seat, best, made, mistake)


def _new_game(entry: ExportedGame) -> RowGame:
    header, name = entry.log.header, quoted(entry.log.header.id)
    setup = setup_of_log(header)
    if not isinstance(game := setup.new_game(), RowGame):
        message = f"{setup.spec.title} has no chance to win to review by. Flip 7 and With a Vengeance have."
        raise BadInput("NO_REVIEW", message)
    if game.seats == 1:
        raise BadInput("ONE_SEAT", f"Game {name} has one seat, which wins whatever it does.")
    # The model must only meet positions that the rules can reach. A changed name does no harm, so the
    # header's checksum is not asked for.
    if not (verdict := verify(entry.log, entry.promised_events)).passed:
        raise BadInput("BAD_LOG", f"Game {name} cannot be reviewed. {verdict.message}")
    if not entry.log.events:
        raise NotNow("NOT_STARTED", f"Game {name} has not started, so there is nothing to review.")
    return game


class Kind(NamedTuple):
    name: str
    description: str


def kind_of(notation: Notation, game: RowGame, move: int, better: int) -> Kind:
    """Sorts mistakes into kinds, each of which is something that a player or a bot's author could change."""
    if game.decision == HIT_OR_STAY:
        return _of_hit_or_stay(notation, game, move)
    if game.decision == TARGET:
        return _of_aim(notation, game, move, better)
    decision = notation.decisions[game.decision]
    return Kind(f"wrong_{decision}", _PICKS[decision])


def _of_hit_or_stay(notation: Notation, game: RowGame, move: int) -> Kind:
    second_chance = notation.card_by_token.get("second-chance")
    if move == STAY and second_chance is not None and game.rows[game.turn].holds(second_chance):
        return Kind("stayed_protected", "stayed while holding a Second Chance")
    name, words = ("stayed_early", "stayed too early") if move == STAY else ("hit_long", "hit too long")
    standings = [game.totals[seat] + game.points(seat) for seat in range(game.seats)]
    if max(standings) < game.target - NEAR_POINTS:
        return Kind(f"{name}_far", f"{words}, far from the target")
    own = standings.pop(game.turn)
    place = "ahead" if own > max(standings) else "behind"
    return Kind(f"{name}_{place}", f"{words}, {place} near the end")


def _of_aim(notation: Notation, game: RowGame, move: int, better: int) -> Kind:
    token = notation.cards[game.card_to_aim().card]
    if token[0].isalpha():
        card, title = token.replace("-", "_"), token.replace("-", " ").title()
    else:
        card, title = "modifier", "a modifier"
    if argument(move, 0) == game.turn:
        return Kind(f"{card}_at_self", f"aimed {title} at its own seat, not at a rival")
    if argument(better, 0) == game.turn:
        return Kind(f"{card}_given_away", f"aimed {title} at a rival, not at its own seat")
    return Kind(f"{card}_wrong_rival", f"aimed {title} at the wrong rival")
