"""A game whose `decide` first does whatever `slip` does. Unless a test replaces that, it never returns."""

from tests.support.little_games import Dealt, HighCard, Shown  # noqa: F401


def slip():
    while True:
        pass


class Stalling(HighCard):
    def decide(self, state, move, chance):
        slip()
        yield from super().decide(state, move, chance)
