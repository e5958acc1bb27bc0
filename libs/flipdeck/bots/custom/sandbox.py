"""Runs users' bots and packaged games in a child process, so that a hang or a crash takes nothing else.

It protects against bugs, but is not a security boundary: the child has its parent's permissions.
"""

import asyncio
import json
import os
import pickle
import signal
import sys
import tempfile
from contextlib import suppress
from dataclasses import asdict

from flipdeck.bots.custom.protocol import (
    EXIT_SECONDS,
    LENGTH,
    LOAD_SECONDS,
    MOVE_SECONDS,
    PROGRESS_BYTES,
    Answer,
    ChooseMove,
    Fault,
    GameFault,
    LoadBot,
    PlayGames,
    Progress,
    Request,
    SharedProgress,
    ending,
    framed,
)
from flipdeck.engine.packing import split_events
from flipdeck.engine.view import View
from flipdeck.games.registry import setup_for
from flipdeck.packaged.failures import GameFailed
from flipdeck.runtime.tasks import running
from flipdeck.text import plain

_TICK_SECONDS = 0.25
_FLUSH = " A program must end each move with a line break, and flush its output."


class BotFailed(Exception):
    """Its text names the bot and the game, and gives the error and the view."""

    def __init__(self, text: str, bot: str = "", loading: bool = False, summary: str = "") -> None:
        super().__init__(text)
        # For a log that is written while the game goes on: it has nothing that the seat saw.
        self.summary = summary
        # Empty if no one bot is to blame.
        self.bot = bot
        # It did not get as far as choosing a move.
        self.loading = loading


class Sandbox:
    def __init__(self, *, silent: bool = False) -> None:
        """A `silent` one drops whatever its bots write. Otherwise that goes to our standard error."""
        self._silent = silent
        self._child: tuple[asyncio.subprocess.Process, SharedProgress] | None = None
        self._turn = asyncio.Lock()

    async def ask(self, request: Request) -> bytes:
        async with self._turn:
            process, progress = self._child = self._child or await _start(self._silent)
            try:
                answer = await _in_time(process, progress, request)
            except BaseException:
                await self._kill()
                raise
            if isinstance(answer, bytes):
                return answer
            await self._kill()
            if isinstance(answer, GameFault):
                raise GameFailed("GAME_FAILED", answer.message, answer.detail)
            last = progress.read()
            raise BotFailed(_report(request, last, answer), last.bot, last.loading, _summary(last, answer))

    async def close(self) -> None:
        """The next request starts a new process. Programs get a moment to read their last view."""
        try:
            if self._child and (requests := self._child[0].stdin):
                requests.close()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._child[0].wait(), EXIT_SECONDS)
        finally:
            await self._kill()

    async def _kill(self) -> None:
        if self._child:
            (process, _), self._child = self._child, None
            # The whole group, since a bot may have started processes of its own.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            await process.communicate()


async def _start(silent: bool) -> tuple[asyncio.subprocess.Process, SharedProgress]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("FLIPDECK_")}
    with tempfile.TemporaryFile() as file:
        file.truncate(PROGRESS_BYTES)
        progress = SharedProgress(file.fileno())
        progress.write("", loading=True)
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "flipdeck.bots.custom.process", str(file.fileno())),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL if silent else None,
            pass_fds=(file.fileno(),),
            # A bot that goes through a set of cards must meet them in the same order in every process.
            env=environment | {"PYTHONHASHSEED": "0"},
            # Ctrl-C is for the command, which cancels the run.
            start_new_session=True,
        )
    return process, progress


async def _in_time(process: asyncio.subprocess.Process, progress: SharedProgress, request: object) -> Answer:
    # Ticks are counted instead of the clock, so that a machine which has slept does not blame a bot.
    writes, waited = progress.writes, 0.0
    async with running(_exchange(process, request)) as exchange:
        while not (await asyncio.wait([exchange], timeout=_TICK_SECONDS))[0]:
            waited = waited + _TICK_SECONDS if progress.writes == writes else 0.0
            writes = progress.writes
            if process.returncode is not None:
                return Fault(ending(process.returncode))
            loading = progress.read().loading
            if loading and waited > LOAD_SECONDS:
                return Fault(f"took more than {LOAD_SECONDS} seconds to load.")
            if not loading and waited > MOVE_SECONDS:
                return Fault(f"took more than {MOVE_SECONDS} seconds over one move.")
        return exchange.result()


async def _exchange(process: asyncio.subprocess.Process, request: object) -> Answer:
    assert process.stdin and process.stdout
    try:
        process.stdin.write(framed(request))
        (length,) = LENGTH.unpack(await process.stdout.readexactly(LENGTH.size))
        answer: Answer = pickle.loads(await process.stdout.readexactly(length))
    except (asyncio.IncompleteReadError, ConnectionError):
        return Fault(ending(await process.wait()))
    return answer


def _summary(last: Progress, fault: Fault) -> str:
    who = f"The bot {last.bot!r}" if last.bot else "Python, started for the bots,"
    return "\n".join(map(plain, f"{who} {fault.summary or fault.text}".split("\n")))


def _report(request: Request, last: Progress, fault: Fault) -> str:
    if not last.bot and not last.loading and isinstance(request, PlayGames) and request.description:
        return f"In game {last.game}, the code of {request.description.title} {fault.text}"
    if not last.bot:
        return f"Python, started for the bots, {fault.text}"
    if isinstance(request, LoadBot):
        return "\n".join(map(plain, f"The bot {last.bot!r} {fault.text}".split("\n")))
    if isinstance(request, ChooseMove):
        where, view = "At a live table", request.view
    else:
        where, view = f"In game {last.game}", _view_after(request, last)
    seen, bots = json.dumps(asdict(view)), [request.bot] if isinstance(request, ChooseMove) else request.bots
    is_program = any(not isinstance(bot, str) and bot.name == last.bot and bot.command for bot in bots)
    advice = _FLUSH if is_program and fault.text.startswith("took") else ""
    text = f"{where}, the bot {last.bot!r} at seat {view.seat} {fault.text}{advice}\nIts view: {seen}"
    return "\n".join(map(plain, text.split("\n")))


def _view_after(request: PlayGames, last: Progress) -> View:
    setup = setup_for(request.game, len(request.bots), request.rules)
    game = setup.new_game()
    for event in split_events(last.events):
        game.apply(event)
    return setup.view(game, last.seat)
