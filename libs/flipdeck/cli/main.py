"""The entry point. Only the command that was asked for is imported, so help and small commands are quick.

A command's module has a Typer-annotated function `command`, which may be a coroutine function, or a Typer
`app` if it is a group. A FlipdeckError from any of them becomes one message, and exit status 2.
"""

import os
import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from inspect import iscoroutinefunction
from typing import Annotated, Any, NoReturn

import typer

from flipdeck.cli.common import print_error, with_detail
from flipdeck.errors import FlipdeckError

BAD_INPUT = 2
INTERRUPTED = 130
BROKEN_PIPE = 141

# Each command's module, and its line in `flipdeck --help`.
COMMANDS = {
    "arena": ("flipdeck.cli.arena.arena", "Let bots play many games, and see who wins."),
    "stats": ("flipdeck.cli.arena.stats", "Show a stored run's results."),
    "runs": ("flipdeck.cli.arena.runs", "List, cancel and delete runs."),
    "tournament": ("flipdeck.cli.arena.tournament", "Rank bots over table sizes and rules."),
    "odds": ("flipdeck.cli.games.odds", "Hit or stay? The exact odds for a row."),
    "play": ("flipdeck.cli.play.play", "Play at a live table in the terminal."),
    "games": ("flipdeck.cli.games.games", "List the games, with their rules and bots."),
    "history": ("flipdeck.cli.players.history", "List live games, and who has won them."),
    "events": ("flipdeck.cli.players.events", "Print or follow what happens at live tables."),
    "leaderboard": ("flipdeck.cli.players.leaderboard", "Rank a game's players by their ratings."),
    "me": ("flipdeck.cli.players.me", "Show your player id, change your name, or be forgotten."),
    "replay": ("flipdeck.cli.games.replay", "Show a game from its log, or verify it."),
    "review": ("flipdeck.cli.games.review", "See where a game was won and lost, or what costs a bot."),
    "export": ("flipdeck.cli.games.export", "Write out games, as events or as CSV."),
    "scenario": ("flipdeck.cli.games.scenario", "Play a game from a file of cards and moves."),
    "load": ("flipdeck.cli.load.load", "Keep many live tables playing, then audit them."),
    "rebuild": ("flipdeck.cli.operate.rebuild", "Rebuild all results from the log."),
    "players": ("flipdeck.cli.support.players", "Find, show, export, ban or unban a player."),
    "tables": ("flipdeck.cli.support.tables", "Show, cancel or void any table."),
    "forget": ("flipdeck.cli.support.forget", "Erase a player's profile."),
    "archive": ("flipdeck.cli.operate.archive", "Move old games from NATS to the archive now."),
    "check": ("flipdeck.cli.operate.check", "Verify the log, and name what is damaged."),
    "backup": ("flipdeck.cli.operate.backup", "Copy the log to a file, while games go on."),
    "restore": ("flipdeck.cli.operate.restore", "Fill an empty log from a backup."),
    "accept-loss": ("flipdeck.cli.operate.accept_loss", "Go on without what NATS has lost."),
    "up": ("flipdeck.cli.operate.up", "Run the embedded stack until interrupted."),
    "serve": ("flipdeck.cli.operate.serve", "Run one service."),
    "health": ("flipdeck.cli.operate.health", "Ask a service whether it is serving."),
}


def main() -> None:
    # gRPC's core otherwise writes its own lines among ours, and commands never fork.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    arguments = sys.argv[1:] or ["--help"]
    try:
        try:
            _app_for(next((word for word in arguments if word[:1] != "-"), ""))(arguments, "flipdeck")
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except (Exception, SystemExit) as error:
        # Typer and Rich turn a broken pipe into exit status 1, which here means a failed check.
        if isinstance(error, BrokenPipeError) or isinstance(error.__context__, BrokenPipeError):
            # Python flushes again as it exits, and would complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(BROKEN_PIPE)
        _report(error)


def _app_for(invoked: str) -> typer.Typer:
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback(context_settings={"help_option_names": ["-h", "--help"]})(_root)
    for name, (path, summary) in COMMANDS.items():
        if name != invoked:
            app.command(name, short_help=summary)(lambda: None)
        elif hasattr(module := import_module(path), "app"):
            app.add_typer(module.app, name=name, short_help=summary)
        else:
            app.command(name, short_help=summary)(_synchronous(module.command))
    return app


def _synchronous(command: Callable[..., Any]) -> Callable[..., Any]:
    """Typer cannot await. asyncio is slow to import, so only the commands that use it load it."""
    if not iscoroutinefunction(command):
        return command
    import asyncio

    return wraps(command)(lambda **options: asyncio.run(command(**options)))


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        from flipdeck.engine import COMPILED

        print(f"flipdeck {version('flipdeck')} ({'compiled' if COMPILED else 'interpreted'} engine)")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """An event-sourced backend for card games. Start with `flipdeck arena`."""


def _report(error: BaseException) -> NoReturn:
    """One line for an error that the user can act on. Any other is a bug, and keeps its traceback."""
    while isinstance(error, ExceptionGroup):
        error = error.exceptions[0]
    if not isinstance(error, FlipdeckError):
        raise error
    print_error(with_detail(error))
    sys.exit(BAD_INPUT)
