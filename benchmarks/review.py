"""Reviews of seeded games between bots that stay at 25: in process, as a command, and over gRPC."""

import asyncio
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.advice import awaited, timed
from benchmarks.measuring import fresh_stack, report
from flipdeck.advice.reviews.game import review_game
from flipdeck.client import AsyncClient
from flipdeck.files.game_logs import log_lines
from tests.support import cli
from tests.support.bot_games import bot_game

BOT = "threshold:25"


def spread(times):
    return f"median {median(times):,.0f} ms, worst {max(times):,.0f} ms"


def file_of(entry):
    return "\n".join(log_lines(entry.log)).encode()


def succeed(result):
    assert result.returncode == 0, result.stderr


async def beside_large_reviews(client):
    large = file_of(bot_game([BOT] * 36))
    reviews, others = asyncio.gather(*(client.review_file(large) for _ in range(5))), []
    while not reviews.done():
        others.append(await awaited(client.advise("12 9 5")))
    await reviews
    return others


async def on_a_server(stack):
    async with AsyncClient(stack.table) as client:
        run = await client.start_run([BOT] * 4, 500, seed=1)
        async for _ in client.watch_run(run.id):
            pass
        times = [await awaited(client.review(f"{run.id}:{number}")) for number in range(1, 21)]
        report("ReviewGame, 4 seats; the first starts a process", spread(times))
        report("Advise, while five 36-seat reviews run", spread(await beside_large_reviews(client)))
    took = timed(lambda: succeed(stack.cli("review", run.id, "--bot", BOT)))
    report("flipdeck review RUN --bot, 500 games, in all 4 seats", f"{took:,.0f} ms")


def run():
    for game in ("flip7", "vengeance"):
        for seats, games in ((4, 20), (36, 2)):
            entries = [bot_game([BOT] * seats, number, game) for number in range(1, games + 1)]
            report(f"In process, {game}, {seats} seats", spread([timed(review_game, e) for e in entries]))
    longest = bot_game(["threshold:0"] * 36, game="vengeance", target=10_000)
    report("In process, vengeance, 36 seats, 500 rounds", f"{timed(review_game, longest):,.0f} ms")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "game.jsonl")).write_bytes(file_of(bot_game([BOT] * 4)))
        times = [timed(lambda: succeed(cli("review", path))) for _ in range(5)]
        report("flipdeck review FILE, 4 seats", spread(times))
    with fresh_stack() as stack:
        asyncio.run(on_a_server(stack))
