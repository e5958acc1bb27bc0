"""`flipdeck history`: one page of live games, or of the results that they add up to."""

from collections.abc import Sequence
from datetime import UTC
from typing import Annotated

import typer
from rich.text import Text

from flipdeck.cli.common import Data, Json, Server, connect, print_json
from flipdeck.cli.output.results_view import plain_table, terminal
from flipdeck.errors import BadInput, quoted
from flipdeck.games.registry import game_named
from flipdeck.runtime.paging import LARGEST_PAGE, page_number
from flipdeck.text import plain
from flipdeck.v1 import stats_service_pb2 as api
from flipdeck.v1.table_pb2 import PHASE_FINISHED, PHASE_LOBBY, PHASE_PLAYING, Phase, Table

_RESULT_KEYS = ("game", "name", "human", "games", "seats", "wins", "win_rate", "low", "high", "player_id")


async def command(
    player: Annotated[str, typer.Option(metavar="NAME", help="Only this name, exactly.")] = "",
    game: Annotated[str, typer.Option("--game", metavar="GAME", help="Only this game.")] = "",
    open_tables: Annotated[bool, typer.Option("--open", help="List the tables that are open.")] = False,
    results: Annotated[bool, typer.Option("--results", help="Show results by player and by bot.")] = False,
    limit: Annotated[int, typer.Option(metavar="N", help=f"Lines in a page, at most {LARGEST_PAGE}.")] = 20,
    page: Annotated[str, typer.Option(metavar="TOKEN", help="Go on from an earlier page.")] = "",
    server: Server = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """List finished live games, newest first. Private tables are never listed."""
    if open_tables and results:
        raise BadInput("BAD_ARGUMENTS", "Open tables have no results yet. Choose --open or --results.")
    if not 1 <= limit <= LARGEST_PAGE:
        raise BadInput("BAD_NUMBER", f"--limit must be from 1 to {LARGEST_PAGE}, not {limit}.")
    if player.encode(errors="replace").decode() != player:
        raise BadInput("BAD_NAME", f"The name {quoted(player)} is not UTF-8 text.")
    page_number(page)
    game = game and game_named(game).name

    async with connect(server, data) as client:
        if results:
            query = api.ListPlayerResultsRequest(game=game, name=player, page_size=limit, page_token=page)
            query.with_players = True
            more = _show_results(await client.page_of_results(query), json)
        else:
            phases = [PHASE_LOBBY, PHASE_PLAYING] if open_tables else [PHASE_FINISHED]
            search = api.SearchTablesRequest(
                phases=phases, game=game, player=player, page_size=limit, page_token=page
            )
            more = _show_tables(await client.page_of_tables(search), json)
    if more and not json:
        terminal(stderr=True).print(f"There is more. For the next page, add --page {plain(more)}")


def _show_tables(page: api.SearchTablesResponse, json: bool) -> str:
    if json:
        print_json({"tables": list(map(_table_json, page.tables)), "next_page": page.next_page_token or None})
    elif page.tables:
        _print_tables(page.tables)
    else:
        print("No public table matches. Start one with `flipdeck play`.")
    return page.next_page_token


def _show_results(page: api.ListPlayerResultsResponse, json: bool) -> str:
    if json:
        lines = [{key: getattr(line, key) for key in _RESULT_KEYS} for line in page.results]
        print_json({"results": lines, "next_page": page.next_page_token or None})
    elif page.results:
        _print_results(page.results)
    else:
        print("No results match. Only finished games with a fair deal and at least two seats count.")
    return page.next_page_token


def _phase_of(table: Table) -> str:
    return Phase.Name(table.phase).removeprefix("PHASE_").lower()


def _table_json(table: Table) -> dict[str, object]:
    return {
        "id": table.id,
        "game": table.settings.game,
        "rules": dict(sorted(table.settings.rules.items())),
        "seats": table.settings.seats,
        "phase": _phase_of(table),
        "create_time": table.create_time.ToJsonString(),
        "players": [
            {"seat": p.seat, "name": p.name, "human": p.human, "total": p.total} for p in table.players
        ],
        "rounds": [list(line.scores) for line in table.rounds],
        "winners": list(table.winners),
        "warnings": list(table.warnings),
    }


def _print_tables(tables: Sequence[Table]) -> None:
    grid = plain_table()
    for label in ("Table", "Opened", "Game", "State"):
        grid.add_column(label, no_wrap=True)
    grid.add_column("Seats", justify="right", no_wrap=True)
    grid.add_column("Players", overflow="fold")
    for table in tables:
        grid.add_row(
            Text(plain(table.id), "bold"),
            f"{table.create_time.ToDatetime(UTC).astimezone():%Y-%m-%d %H:%M}",
            plain(table.settings.game),
            _phase_of(table),
            f"{len(table.players)}/{table.settings.seats}",
            _standings(table),
        )
    terminal().print(grid)


def _standings(table: Table) -> Text:
    lines = []
    for player in sorted(table.players, key=lambda player: -player.total):
        line = plain(player.name) + (f" {player.total}" if table.rounds else "")
        lines.append(Text(f"{line} (won)", "bold") if player.seat in table.winners else Text(line))
    return Text(", ").join(lines)


def _print_results(results: Sequence[api.PlayerResults]) -> None:
    grid = plain_table()
    grid.add_column("Name", overflow="fold")
    for label in ("Is", "Game"):
        grid.add_column(label, no_wrap=True)
    for label in ("Games", "Seats", "Wins", "Win rate", "95% interval"):
        grid.add_column(label, justify="right", no_wrap=True)
    for line in results:
        grid.add_row(
            Text(plain(line.name), "bold"),
            plain(f"player {line.player_id}".strip()) if line.human else "bot",
            plain(line.game),
            *(f"{count:,}" for count in (line.games, line.seats, line.wins)),
            f"{line.win_rate:.1%}",
            f"{line.low:.1%} to {line.high:.1%}",
        )
    terminal().print(grid)
