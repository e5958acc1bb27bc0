"""Seeded random play, for any game."""

import random

from flipdeck.engine.chance import ArenaChance
from flipdeck.engine.packing import split_events
from flipdeck.engine.seats import NOBODY
from flipdeck.replay.recording import Recording

# The most that a number among the options may be, so that games are short.
_MOST = {"target": 80}


def _values(option):
    if option.most:
        return range(1, _MOST.get(option.name, 2) + 1)
    return option.choices or (False, True)


def random_setup(spec, seats, luck):
    rules = {option.name: luck.choice(_values(option)) for option in spec.options}
    for option in spec.options:
        if option.instead_of:
            del rules[luck.choice([option.name, option.instead_of])]
    return spec.setup(seats, rules)


def started(setup, seed):
    chance = ArenaChance()
    chance.rekey(seed, 1)
    game = setup.new_game(chance)
    game.start()
    return game


def random_move(game, luck):
    """Leans to the first move, which is to hit or to play a card, so that rows get long and piles run out."""
    moves = list(game.legal_moves())
    return moves[0] if luck.random() < 0.5 else luck.choice(moves)


def decisions(game, seed):
    """Stops at each decision, and then makes a random move."""
    luck = random.Random(seed)
    while game.turn != NOBODY:
        yield
        game.play(random_move(game, luck))


def random_game(setup, seed):
    game = started(setup, seed)
    for _ in decisions(game, seed):
        pass
    return game, Recording(setup, split_events(game.take_events()))


def state_of(game):
    return (
        (game.round, game.turn, game.over, game.winners, list(game.totals), game.round_points()),
        (list(game.pile.counts), game.cards_in_play(), list(game.legal_moves())),
    )
