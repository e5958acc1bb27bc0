"""The solver's tuned numbers. `scripts/tune_solver.py` makes the list at the end again."""

from typing import Final, final

from mypy_extensions import mypyc_attr


@final
@mypyc_attr(acyclic=True)
class Weights:
    def __init__(self, values: list[float]) -> None:
        # How much a point of lead is worth with one round to go, as log odds.
        self.sharpness: Final = values[0]
        # Rounds to go, beyond those that the leader needs at its `pace`.
        self.extra_rounds: Final = values[1]
        # Points a round by which it expects to outplay a rival.
        self.edge: Final = values[2]
        # The row at which a seat is expected to stay, and how far its final score is spread.
        self.rivals_goal: Final = values[3]
        self.spread: Final = values[4]
        # What flipping a Freeze or a Flip Three is worth, in points, with rivals to aim it at.
        self.freeze_worth: Final = values[5]
        self.flips_worth: Final = values[6]
        # How likely a rival's Freeze or Flip Three is to cost an active row, against an even share.
        self.exposure: Final = values[7]
        # Points added to the case for hitting, to make up for the look-ahead's horizon.
        self.boldness: Final = values[8]
        # How much each further flip adds to a seat's chance to bust.
        self.risk_growth: Final = values[9]
        # What a seat expects to make of a row that it plays on itself, beyond what a rival would.
        self.own_skill: Final = values[10]
        # The points that a leader makes in a round.
        self.pace: Final = values[11]


TUNED: Final = [0.062, 0.908, 3.225, 27.445, 1.87, 3.425, 3.169, 0.652, -0.096, 0.074, 0.222, 17.591]
