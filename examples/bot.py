"""A bot that stays once one flip in four would bust it. Run: python examples/bot.py HOST:PORT"""

import random
import sys

from flipdeck.client import Client, View


def decide(view: View, rng: random.Random) -> str:
    if view.decision != "hit_or_stay":
        return rng.choice(view.legal)
    busting = sum(view.cards_left.get(card, 0) for card in view.me.numbers)
    return "stay" if "stay" in view.legal and 4 * busting >= view.draw_pile else "hit"


with Client(sys.argv[1] if sys.argv[1:] else None) as client:
    table = client.create_table("Careful", start=True, bot_pace_seconds=0).play(decide).table
    print(f"Game {table.id} was won by {table.players[table.winners[0] - 1].name}.")
