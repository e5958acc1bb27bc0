from flipdeck.files.scenarios import scenario_from
from flipdeck.games.generator import Generator
from flipdeck.strategies.registry import bot_named


def choice(bot, cards, moves="", seats=1, game="flip7", **more):
    """What a bot does after these cards, parted by spaces, and these moves, parted by commas."""
    moves = [move for move in moves.split(",") if move]
    scenario = scenario_from({"game": game, "seats": seats, "cards": cards.split(), "moves": moves, **more})
    position, _ = scenario.play()
    spec = scenario.setup.spec
    return spec.notation.move_text(bot_named(bot, spec).bot.choose(position, Generator(1)))
