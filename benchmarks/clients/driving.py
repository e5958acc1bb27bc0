"""What the players' programs share. It imports nothing that release 1.1 lacks."""

import asyncio
import secrets
import sys

import uvloop

TABLES, PEOPLE = 50, 4
SETTINGS = {"seats": PEOPLE, "turn_seconds": 600, "bot_pace_seconds": 0}


def new_guest():
    return f"guest_{secrets.token_hex()}"


def choice(legal, points):
    return legal[-1] if points >= 25 else legal[0]


def move_for(view):
    return choice(view.legal, view.seats[view.seat - 1].points)


def drive(seated):
    """`seated` opens a table, and gives a coroutine that plays its game and counts the moves.

    The program says when all are seated, plays once it is told to, and says how many moves were made.
    """

    async def main():
        games = await asyncio.gather(*(seated(*sys.argv[1:]) for _ in range(TABLES)))
        print("seated", flush=True)
        await asyncio.to_thread(input)
        print(sum(await asyncio.gather(*games)), flush=True)

    uvloop.run(main())
