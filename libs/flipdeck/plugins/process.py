"""The child process in which users' bots run. It answers its sandbox's requests until its input is closed."""

import hashlib
import linecache
import os
import pickle
import pkgutil
import signal
import sys
import traceback
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from flipdeck.arena.player import Player
from flipdeck.errors import BadInput, quoted
from flipdeck.games.game import Game
from flipdeck.games.generator import Generator
from flipdeck.games.registry import setup_for
from flipdeck.games.spec import Setup
from flipdeck.games.view import View
from flipdeck.plugins.catalog import OutsideBot
from flipdeck.plugins.deciding import with_generator
from flipdeck.plugins.protocol import LENGTH, LOAD_SECONDS, ChooseMove, Fault, PlayGames, Slate, framed
from flipdeck.plugins.seating import random_from
from flipdeck.strategies.bot import Delegate
from flipdeck.strategies.registry import bot_named
from flipdeck.text import text_of

_FRAMES_SHOWN = 8
_MOST_ERROR_CHARACTERS = 3000


class _Faulted(Exception):
    pass


class Host:
    def __init__(self, slate: Slate) -> None:
        self._slate = slate
        self._parent = os.getppid()
        self._game_number = 0
        # Each seat's bot with its generator, for the game that is being played.
        self._seats: dict[int, Callable[[View], str]] = {}

    def answer(self, request: PlayGames | ChooseMove) -> bytes | Fault:
        try:
            return self._play(request) if isinstance(request, PlayGames) else self._choose(request)
        except _Faulted as fault:
            return Fault(str(fault))
        finally:
            signal.alarm(0)

    def _play(self, request: PlayGames) -> bytes:
        setup = setup_for(request.game, len(request.bots), request.rules)
        lineup = [
            bot_named(bot, setup.spec).bot if isinstance(bot, str) else self._seated(bot, setup)
            for bot in request.bots
        ]
        player = Player(setup, lineup, request.seed)
        games = []
        for self._game_number in range(request.first, request.first + request.count):
            self._seats.clear()
            games.append(player.play(self._game_number, 1))
        return b"".join(games)

    def _seated(self, bot: OutsideBot, setup: Setup) -> Delegate:
        def choose(game: Game, luck: Generator) -> int:
            events = game.journal.getvalue()
            if game.turn not in self._seats:
                self._seats[game.turn] = self._load(bot, luck, events)
            self._begin(bot, events)
            view = setup.view(game, game.turn + 1)
            view.rules = dict(view.rules)
            return _move(self._seats[game.turn], view, setup)

        return Delegate(choose)

    def _choose(self, request: ChooseMove) -> bytes:
        view = request.view
        setup = setup_for(view.game, len(view.seats), view.rules)
        decide = self._load(request.bot, Generator(request.seed), b"")
        self._begin(request.bot, b"")
        return setup.spec.notation.move_text(_move(decide, view, setup)).encode()

    def _load(self, bot: OutsideBot, luck: Generator, events: bytes) -> Callable[[View], str]:
        self._begin(bot, events, loading=True)
        try:
            return with_generator(_function(bot), random_from(luck))
        except _Faulted:
            raise
        except BaseException as error:
            raise _Faulted(f"could not be loaded:\n{_trace(error)}") from None

    def _begin(self, bot: OutsideBot, events: bytes, loading: bool = False) -> None:
        # The sandbox keeps the time. If it has died, these two see that this process does not outlive it.
        if os.getppid() != self._parent:
            os._exit(1)
        signal.alarm(LOAD_SECONDS + 10 if loading else LOAD_SECONDS // 2)
        self._slate.write(bot.name, self._game_number, events, loading)


def _move(decide: Callable[[View], str], view: View, setup: Setup) -> int:
    legal = view.legal[:]
    try:
        answer: object = decide(view)
    except BaseException as error:
        raise _Faulted(f"raised an error:\n{_trace(error)}") from None
    try:
        if isinstance(answer, str):
            move = _parsed(setup.spec.notation.move, answer)
            if answer in legal or setup.spec.notation.move_text(move) in legal:
                return move
    except BadInput:
        pass
    raise _Faulted(
        f"made an illegal move, {quoted(answer, 200)}. It may return: {', '.join(map(repr, legal))}."
    )


@cache
def _parsed(parse: Callable[[str], int], text: str) -> int:
    return parse(text)


@cache
def _function(bot: OutsideBot) -> Any:
    if bot.source is None:
        return pkgutil.resolve_name(bot.target)
    path, _, name = bot.target.rpartition(":")
    module = _module(path, bot.source)
    if not callable(function := getattr(module, name, None)):
        own = [n for n, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
        raise _Faulted(f"has no function {name!r}. Its file has: {', '.join(own) or 'none'}.")
    return function


@cache
def _module(path: str, source: bytes) -> ModuleType:
    module = ModuleType(f"_bot_{hashlib.sha256(os.fsencode(path)).hexdigest()[:8]}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    # As for a script, the modules beside it can be imported.
    sys.path.insert(0, str(Path(path).parent))
    text = text_of(source).read()
    linecache.cache[path] = (len(text), None, text.splitlines(keepends=True), path)
    exec(compile(text, path, "exec"), vars(module))
    return module


def _trace(error: BaseException) -> str:
    """The bot's own frames, and the error."""
    ours = (__file__, with_generator.__code__.co_filename)
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename not in ours]
    where = "".join(traceback.format_list(frames[-_FRAMES_SHOWN:]))[-_MOST_ERROR_CHARACTERS:]
    return (where + "".join(traceback.format_exception_only(error))[:_MOST_ERROR_CHARACTERS]).rstrip()


def main() -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A bot finds nothing to read, and what it prints goes to standard error.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    host = Host(Slate(int(sys.argv.pop())))
    while length := requests.read(LENGTH.size):
        answers.write(framed(host.answer(pickle.loads(requests.read(*LENGTH.unpack(length))))))
        answers.flush()
    # Threads that a bot has started must not keep the process alive.
    os._exit(0)


if __name__ == "__main__":
    main()
