"""The solver's choice to hit or stay: an expectimax search, a few flips deep, over the cards that are left.

Each score that the row might end on is valued by `Race`, as a chance to win the whole game.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from flipdeck.games.flip7.rules import DOUBLER, FLIP_THREE, FREEZE, NUMBERS, SECOND_CHANCE, Flip7, doubled
from flipdeck.games.rows.row import BONUS, FULL_ROW
from flipdeck.games.sets import CardSet, includes, only
from flipdeck.strategies.outlook import Outlook, outlook_of
from flipdeck.strategies.race import Race
from flipdeck.strategies.weights import TUNED, Weights

DEEPEST: Final = 4
_SCORES: Final = 256
# A Flip Three costs about this share of the rows that it is aimed at.
_FLIPS_HARM: Final = 0.4


def rivals_of(game: Flip7, weights: Weights) -> list[Outlook]:
    """In seat order, without the seat on turn."""
    pile = game.cards_to_come()
    return [outlook_of(game, seat, pile, weights) for seat in range(game.seats) if seat != game.turn]


def win_chances(game: Flip7) -> tuple[float, float]:
    """The modelled chance that the seat on turn wins the game if it hits, and if it stays."""
    lookahead = Lookahead(game, Weights(TUNED))
    return lookahead.if_hit(DEEPEST), lookahead.if_stay()


@final
class Lookahead:
    def __init__(self, game: Flip7, weights: Weights) -> None:
        self._game: Final = game
        self._row: Final = game.rows[game.turn]
        self._weights: Final = weights
        pile = game.cards_to_come()
        self._counts: Final = pile.counts[:]
        self._size: Final = pile.size
        rivals = rivals_of(game, weights)
        self._race: Final = Race(
            outlook_of(game, game.turn, pile, weights), rivals, float(game.target), weights
        )
        self._chances: Final = vec[float]([-1.0] * _SCORES)
        self._if_bust: Final = self._race.chance(0.0)
        self._is_alone: Final = game.active == only(game.turn)
        # The search changes these, and the counts, on its way down, and restores them on its way back.
        self._extra = self._row.extra
        self._doublers = self._row.scalers
        self._plus_cards: i64 = 0
        plus_points: i64 = 0
        for card in range(i64(NUMBERS), DOUBLER):
            self._plus_cards += pile.counts[card]
            plus_points += pile.counts[card] * game.faces.values[card]
        self._plus_points: Final = plus_points // max(self._plus_cards, 1)
        self._exposure: Final = self._chance_of_attack(rivals)

    def if_stay(self) -> float:
        return self._chance(self._game.points(self._game.turn))

    def if_hit(self, depth: i64) -> float:
        row = self._row
        guards = i64(row.holds(SECOND_CHANCE))
        return self._hit(row.clashes, row.numbers, row.sum, guards, self._size, depth)

    def hits(self) -> bool:
        staying = self.if_stay()
        points = self._game.points(self._game.turn)
        # What a point is worth here, on the way up, against what a bust would cost.
        margin = self._weights.boldness * (staying - self._if_bust) / float(max(points, 1))
        # A deeper search only adds to the case for hitting, so the first that favours it is enough.
        for depth in range(i64(1), DEEPEST + 1):
            hitting = self.if_hit(depth)
            if hitting + margin > staying or staying == 0:
                return True
            if depth >= 2 and staying - hitting > 0.1 * (staying - self._if_bust) and staying > 0.02:
                break
        return False

    def _chance_of_attack(self, rivals: list[Outlook]) -> float:
        """That the row is lost to a rival's action card before the seat's next turn."""
        game = self._game
        flippers = 0.0
        for rival in rivals:
            flippers += min(rival.flips, 1.0)
        active = 0.0
        for seat in range(game.seats):
            active += float(i64(includes(game.active, seat)))
        harmful = _FLIPS_HARM * float(self._counts[FLIP_THREE]) + (
            0.0 if game.freeze_banks else float(self._counts[FREEZE])
        )
        share = self._weights.exposure / max(active - 1, 1.0)
        return min(flippers * share * harmful / float(max(self._size, 1)), 0.5)

    def _chance(self, score: i64) -> float:
        if score >= _SCORES:
            return self._race.chance(float(score))
        if self._chances[score] < 0:
            self._chances[score] = self._race.chance(float(score))
        return self._chances[score]

    def _best(self, held: CardSet, numbers: i64, total: i64, guards: i64, size: i64, depth: i64) -> float:
        """The chance after a flip that did not bust, with the best choice at the next turn."""
        points = doubled(total, self._doublers) + self._extra
        if numbers == FULL_ROW:
            return self._chance(points + BONUS)
        chance = self._chance(points)
        if depth > 0 and size > 0:
            chance = max(chance, self._hit(held, numbers, total, guards, size, depth))
        return chance + self._exposure * (self._if_bust - chance)

    def _hit(self, held: CardSet, numbers: i64, total: i64, guards: i64, size: i64, depth: i64) -> float:
        counts, left, deeper = self._counts, size - 1, depth - 1
        chance = 0.0
        duplicates: i64 = 0
        for card in range(i64(NUMBERS)):
            count = counts[card]
            if includes(held, card):
                duplicates += count
            elif count > 0:
                counts[card] = count - 1
                after = self._best(held | only(card), numbers + 1, total + card, guards, left, deeper)
                counts[card] = count
                chance += float(count) * after
        # The search does not know which duplicate was spent, so it leaves that card in the pile.
        saved = self._best(held, numbers, total, 0, size, deeper) if guards > 0 else self._if_bust
        chance += float(duplicates) * saved
        if self._plus_cards > 0:
            self._plus_cards -= 1
            self._extra += self._plus_points
            after = self._best(held, numbers, total, guards, left, deeper)
            self._extra -= self._plus_points
            self._plus_cards += 1
            chance += float(self._plus_cards) * after
        if counts[DOUBLER] > 0:
            counts[DOUBLER] -= 1
            self._doublers += 1
            after = self._best(held, numbers, total, guards, left, deeper)
            self._doublers -= 1
            counts[DOUBLER] += 1
            chance += float(counts[DOUBLER]) * after
        if counts[SECOND_CHANCE] > 0:
            # A flip that cannot bust is always taken, so it is looked at even at the horizon.
            counts[SECOND_CHANCE] -= 1
            after = self._best(held, numbers, total, 1, left, max(deeper, 1 - guards))
            counts[SECOND_CHANCE] += 1
            chance += float(counts[SECOND_CHANCE]) * after
        risk = 0.0 if guards > 0 else float(duplicates) / float(size)
        return (chance + self._actions(doubled(total, self._doublers) + self._extra, risk)) / float(size)

    def _actions(self, points: i64, risk: float) -> float:
        """The chances after flipping a Freeze or a Flip Three, summed over those cards."""
        weights = self._weights
        if self._is_alone:
            frozen = self._chance(points if self._game.freeze_banks else i64(0))
            survival = max(
                (1 - risk) * (1 - risk - weights.risk_growth) * (1 - risk - 2 * weights.risk_growth), 0.0
            )
            flipped = survival * self._chance(points + 20) + (1 - survival) * self._if_bust
        else:
            # The worth is the rival's loss, so it must not be what takes the seat past the target.
            slope = (self._chance(points) - self._if_bust) / float(max(points, 10))
            frozen = min(self._chance(points) + slope * weights.freeze_worth, 1.0)
            flipped = min(self._chance(points) + slope * weights.flips_worth, 1.0)
        return float(self._counts[FREEZE]) * frozen + float(self._counts[FLIP_THREE]) * flipped
