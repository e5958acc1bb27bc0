"""Adds the chance to win after each move to a seat's advice."""

from dataclasses import replace

from flipdeck.games.notation import Notation
from flipdeck.games.rows.rules import HIT_OR_STAY, RowGame
from flipdeck.odds.advice import HIT, STAY, Advice, MoveChance, better
from flipdeck.odds.winning import WinChances


def with_chances(advice: Advice, notation: Notation, game: RowGame) -> Advice:
    """The advice is for the seat on turn."""
    by_move = WinChances(game).by_move(game)
    chances = {notation.move_text(move): seats[game.turn] for move, seats in by_move.items()}
    if game.decision == HIT_OR_STAY:
        hit, stay = chances[HIT], chances[STAY]
        # Where the model sees no difference, as in a game that is as good as lost, the points decide.
        choice = advice.advice if hit == stay else better(hit, stay, advice.can_stay)
        advice = replace(advice, win_if_hit=hit, win_if_stay=stay, win_advice=choice)
        chances = {choice: chances[choice]} | chances if advice.can_stay else {HIT: hit}
    moves = [MoveChance(move, chance) for move, chance in chances.items()]
    return replace(advice, moves=moves, best_move=moves[0].move)
