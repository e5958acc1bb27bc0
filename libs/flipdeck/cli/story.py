"""Tells a game to a person: what happened, flip by flip, and the score sheet."""

from collections.abc import Mapping, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from flipdeck.files.text import plain
from flipdeck.games.notation import Notation, tell
from flipdeck.replay.recording import Recording
from flipdeck.replay.scenario import Result

_STYLES = {
    "round_started": "bold",
    "round_scored": "cyan",
    "game_ended": "bold green",
    "seat_busted": "red",
    "seat_saved": "green",
    "seat_frozen": "blue",
    "seven_reached": "bold yellow",
    "deck_reshuffled": "dim",
}
_ROUNDS_DOWN_THE_PAGE_UP_TO_SEATS = 8


def seat_names(seats: int) -> list[str]:
    return [f"Seat {seat}" for seat in range(1, seats + 1)]


def line_for(notation: Notation, facts: Mapping[str, object], names: Sequence[str]) -> Text | None:
    """None for an event that is only bookkeeping."""
    event_type = notation.events[str(facts["type"])]
    if event_type.quiet:
        return None
    return Text(plain(tell(event_type.sentence, facts, names)), _STYLES.get(event_type.name, ""))


def score_sheet(rounds: Sequence[Sequence[int]], totals: Sequence[int], names: Sequence[str]) -> Table:
    grid = [["Round", *map(plain, names)]]
    grid += [[str(number), *map(str, scores)] for number, scores in enumerate(rounds, 1)]
    grid.append(["Total", *map(str, totals)])
    if len(names) > _ROUNDS_DOWN_THE_PAGE_UP_TO_SEATS:
        grid = [list(column) for column in zip(*grid, strict=True)]
    table = Table(box=None, title="Score sheet", title_justify="left", title_style="bold", min_width=12)
    for heading in grid[0]:
        table.add_column(Text(heading), justify="right")
    for row in grid[1:]:
        table.add_row(*map(Text, row), style="bold" if row[0] == "Total" else "")
    return table


def tell_game(console: Console, recording: Recording, result: Result, names: Sequence[str]) -> None:
    for number, facts in enumerate(recording.facts(), 1):
        if line := line_for(recording.setup.spec.notation, facts, names):
            console.print(Text.assemble((f"{number:>5}  ", "dim"), line), soft_wrap=True)
    console.print()
    console.print(score_sheet(result["rounds"], result["totals"], names))
    if result["turn"]:
        chooser = plain(names[result["turn"] - 1])
        console.print(Text(f"{chooser} is to choose: {', '.join(result['legal'])}."))
