"""Tries each legal move in games that quick bots finish, and makes the one that won most."""

from flipdeck import lab

GAMES = 200


def decide(view, rng):
    # Every move meets the same cards, so that luck cancels out when they are compared.
    seed = rng.getrandbits(64)
    game = lab.from_view(view, seed=seed)

    def chance_to_win(move):
        outcome = lab.rollouts(game, "threshold:25", games=GAMES, seed=seed, move=move)
        return outcome.win_rates[view.seat - 1]

    return max(view.legal, key=chance_to_win)
