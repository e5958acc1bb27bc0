"""`flipdeck play`: finds a seat, shows the table until the game ends, and keeps the seat if it has not."""

import asyncio
import getpass
import os
import shlex
from contextlib import aclosing, suppress
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from flipdeck.cli.common import Data, Rule, Server, connect
from flipdeck.cli.terminal.boards import board_for
from flipdeck.cli.terminal.full_screen import FullScreen
from flipdeck.cli.terminal.line_by_line import LineByLine
from flipdeck.cli.terminal.saved_seats import SavedSeats
from flipdeck.cli.terminal.scene import Scene
from flipdeck.cli.units import parse_rules
from flipdeck.client.async_client import AsyncClient
from flipdeck.client.options import TableOptions
from flipdeck.client.seat import AsyncSeat
from flipdeck.client.transport import is_closed
from flipdeck.errors import BadInput, FlipdeckError, Forbidden, NotFound
from flipdeck.games.registry import DEFAULT_GAME, game_named, setup_for
from flipdeck.ids import new_id
from flipdeck.text import plain
from flipdeck.v1.table_pb2 import Update

_LEAVE_SECONDS = 3
_LAST_LINES = 6


async def command(
    game: Annotated[
        str | None, typer.Option(metavar="G", help=f"Which game; by default {DEFAULT_GAME}.")
    ] = None,
    seats: Annotated[
        str | None,
        typer.Option(metavar="N", help="Any legal size; by default the game's usual, or you and --bots."),
    ] = None,
    rule: Rule = None,
    bots: Annotated[str | None, typer.Option(metavar="A,B,...", help="The bots for the empty seats.")] = None,
    name: Annotated[str | None, typer.Option(help="Your name at the table; by default your login.")] = None,
    pace: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="A bot's pause before a move.")
    ] = None,
    turn_time: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="The time for each move.")
    ] = None,
    seed: Annotated[str | None, typer.Option(metavar="S", help="Fixes the cards; all are told.")] = None,
    host: Annotated[bool, typer.Option("--host", help="Wait for friends, who join by a code.")] = False,
    public: Annotated[bool, typer.Option("--public", help="Wait for anybody, at a listed table.")] = False,
    join: Annotated[str | None, typer.Option(metavar="CODE|ID", help="Join a table.")] = None,
    watch: Annotated[str | None, typer.Option(metavar="ID", help="Watch a table.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Return to the seat that you last left.")] = False,
    server: Server = None,
    data: Data = None,
) -> None:
    """Play at a live table: against bots, or with friends. With piped input, give one move on each line."""
    ways = {"--join": join is not None, "--watch": watch is not None, "--resume": resume}
    new_table = (game, seats, rule or None, bots, pace, turn_time, seed, host or None, public or None)
    ways["the options for a new table"] = any(option is not None for option in new_table)
    if len(given := [way for way, wanted in ways.items() if wanted]) > 1:
        raise BadInput("BAD_OPTIONS", f"Choose between {' and '.join(given)}.")

    player = _login() if name is None else name.encode(errors="replace").decode()
    line_up = [plain(bot.strip()) for bot in (bots or "").split(",") if bot.strip()]
    size = seats or (len(line_up) + 1 if line_up and not (host or public) else game_named(game).presets[0])
    setup = setup_for(game, size, parse_rules(rule or []))
    settings = TableOptions(
        game=setup.spec.name,
        seats=setup.seats,
        rules=setup.rules,
        bots=line_up,
        private=host and not public,
        turn_seconds=turn_time,
        lobby_seconds=0 if host and not public else None,
        bot_pace_seconds=board_for(setup.spec.name).pace if pace is None else pace,
    )
    saved = SavedSeats(server, data)
    where = (
        f" --server {shlex.quote(server)}" if server else f" --data {shlex.quote(str(data))}" if data else ""
    )
    async with connect(server, data) as client:
        place: AsyncSeat | Update
        if watch is not None:
            place = await client.get_table(plain(watch.strip()), after_version=0)
        elif join is not None:
            place = await _join(client, player, plain(join.strip()))
        elif resume:
            place = await _resume(client, saved)
        else:
            # A server takes only a printable seed.
            printable = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in seed or "")
            place = await client.create_table(player, start=not (host or public), seed=printable, **settings)
        await _play(client, place, saved, where)


def _login() -> str:
    try:
        return getpass.getuser()[:32]
    except (OSError, KeyError):
        return "Player"


async def _join(client: AsyncClient, name: str, target: str) -> AsyncSeat:
    if len(target) == len(new_id()):
        return await client.join_table(name, table_id=target.lower())
    return await client.join_table(name, code=target)


async def _resume(client: AsyncClient, saved: SavedSeats) -> AsyncSeat:
    for path in saved.newest_first():
        try:
            return await client.resume(path.read_text(errors="replace"))
        except (BadInput, Forbidden, NotFound):
            continue
    raise NotFound("NO_SAVED_SEAT", "You have no seat to return to here. Start a game with `flipdeck play`.")


async def _play(client: AsyncClient, place: AsyncSeat | Update, saved: SavedSeats, where: str) -> None:
    """`place` is a seat to play, or a table to watch. `where` is the flag that leads back to this server."""
    console = Console(highlight=False)
    seat, first = (place, place.update) if isinstance(place, AsyncSeat) else (None, place)
    if seat:
        saved.keep(seat)
    invitation = f"flipdeck play --join {(seat and seat.code) or first.table.id}{where}"
    scene = Scene(first, seat.number if seat else 0, invitation)
    on_terminal = os.isatty(0) and console.is_terminal and not console.is_dumb_terminal
    try:
        async with aclosing(seat.watch() if seat else client.watch(first.table.id, first.version)) as updates:
            await (FullScreen if on_terminal else LineByLine)(console, scene, seat).run(updates)
    finally:
        if is_closed(scene.update):
            _conclude(console, scene, recap=on_terminal)
        elif seat:
            await _leave(console, seat, scene, where)
        if seat and (is_closed(scene.update) or scene.in_lobby):
            saved.forget(seat)


def _conclude(console: Console, scene: Scene, recap: bool) -> None:
    for line in list(scene.commentary)[-_LAST_LINES:] if recap else []:
        console.print(line)
    console.print()
    console.print(scene.sheet())
    console.print()
    for line in scene.outcome():
        console.print(line, soft_wrap=True)


async def _leave(console: Console, seat: AsyncSeat, scene: Scene, where: str) -> None:
    # If the server cannot be told, its timers hand the seat to a bot anyway.
    with suppress(FlipdeckError, TimeoutError):
        scene.advance(await asyncio.wait_for(seat.leave(), _LEAVE_SECONDS))
    if scene.view is None:
        console.print("You have left the table.")
    else:
        console.print(
            Text(f"A bot has your seat. Return with: flipdeck play --resume{where}"), soft_wrap=True
        )
