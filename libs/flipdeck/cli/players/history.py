"""`flipdeck history`: one page of live games, or of the results that they add up to."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

import typer
from rich.text import Text

from flipdeck.cli.common import Data, Json, Name, Server, connect, fields_of, print_json
from flipdeck.cli.console import plain_table, terminal
from flipdeck.cli.games.catalog import Catalog, known_here
from flipdeck.cli.players.saved_key import usable
from flipdeck.cli.players.tables_view import (
    Limit,
    Page,
    check_limit,
    my_table_json,
    print_my_tables,
    print_next_page,
    print_tables,
    table_json,
)
from flipdeck.client.saved.keys import Keys
from flipdeck.errors import BadInput, quoted
from flipdeck.runtime.paging import page_number
from flipdeck.text import plain
from flipdeck.v1 import stats_service_pb2 as api
from flipdeck.v1.player_service_pb2 import ListMyTablesRequest
from flipdeck.v1.table_pb2 import PHASE_FINISHED, PHASE_LOBBY, PHASE_PLAYING

_RESULT_KEYS = ("game", "name", "human", "games", "seats", "wins", "win_rate", "low", "high")


async def command(
    player: Annotated[str, typer.Option(metavar="NAME", help="Only this whole name, in any case.")] = "",
    game: Annotated[str, typer.Option("--game", metavar="GAME", help="Only this game.")] = "",
    open_tables: Annotated[bool, typer.Option("--open", help="List the tables that are open.")] = False,
    results: Annotated[bool, typer.Option("--results", help="Show results by player and by bot.")] = False,
    mine: Annotated[bool, typer.Option("--mine", help="Only your own games, private ones too.")] = False,
    name: Name = None,
    limit: Limit = 20,
    page: Page = "",
    server: Server = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """List finished live games, newest first. Private tables are listed only by --mine."""
    if open_tables and results:
        raise BadInput("BAD_ARGUMENTS", "Open tables have no results yet. Choose --open or --results.")
    if mine and (results or player):
        raise BadInput(
            "BAD_ARGUMENTS", f"Choose between --mine and {'--results' if results else '--player'}."
        )
    if name is not None and not mine:
        raise BadInput("BAD_ARGUMENTS", "--name goes with --mine. To search for a name, use --player.")
    if player.encode(errors="replace").decode() != player:
        raise BadInput("BAD_NAME", f"The name {quoted(player)} is not UTF-8 text.")
    check_limit(limit)
    page_number(page)
    spec = known_here(game, server) if game else None
    phases = [PHASE_LOBBY, PHASE_PLAYING] if open_tables else [PHASE_FINISHED]
    keys = Keys(server, data, name)
    key = keys.known() if mine else None

    async with connect(server, data) as client:
        if game:
            game = spec.name if spec else (await Catalog.of(client)).spelled(game)
        if mine:
            key = await usable(client, keys, key)
            asked = ListMyTablesRequest(phases=phases, game=game, page_size=limit, page_token=page)
            own = await client.as_player(key).call(lambda r: r.players.ListMyTables, asked)
            rows, next_page = list(map(my_table_json, own.tables)), own.next_page_token
            print_rows = partial(print_my_tables, own.tables)
            if_empty = "None of your games match. Start one with `flipdeck play`."
        elif results:
            query = api.ListPlayerResultsRequest(
                game=game, name=player, with_players=True, page_size=limit, page_token=page
            )
            totals = await client.call(lambda r: r.stats.ListPlayerResults, query)
            rows, next_page = list(map(_result_json, totals.results)), totals.next_page_token
            print_rows = partial(_print_results, totals.results)
            if_empty = "No results match. Only finished games with a fair deal and at least two seats count."
        else:
            search = api.SearchTablesRequest(
                phases=phases, game=game, player=player, page_size=limit, page_token=page
            )
            found = await client.call(lambda r: r.stats.SearchTables, search)
            rows, next_page = list(map(table_json, found.tables)), found.next_page_token
            print_rows = partial(print_tables, found.tables)
            if_empty = "No public table matches. Start one with `flipdeck play`."
    if json:
        print_json({"results" if results else "tables": rows, "next_page": next_page or None})
        return
    if rows:
        print_rows()
    else:
        print(if_empty)
    print_next_page(next_page)


def _result_json(line: api.PlayerResults) -> dict[str, object]:
    return fields_of(line, *_RESULT_KEYS) | {"player_id": line.player_id or None}


def _print_results(results: Sequence[api.PlayerResults]) -> None:
    figures = ("Games", "Seats", "Wins", "Win rate", "95% interval")
    grid = plain_table("Name", "Is", "Game", *figures, numbers=figures, wrapped=["Name"])
    for line in results:
        grid.add_row(
            Text(plain(line.name), "bold"),
            f"player {plain(line.player_id)}".strip() if line.human else "bot",
            plain(line.game),
            *(f"{count:,}" for count in (line.games, line.seats, line.wins)),
            f"{line.win_rate:.1%}",
            f"{line.low:.1%} to {line.high:.1%}",
        )
    terminal().print(grid)
