"""A tournament's results, for a terminal, as JSON and as CSV."""

import csv
import sys
from dataclasses import dataclass

from rich.console import Console
from rich.table import Table
from rich.text import Text

from flipdeck.arena.ranking import EVEN, Standing, WinShare
from flipdeck.cli.output.results_view import plain_table, terminal
from flipdeck.cli.units import counted, duration
from flipdeck.games.spec import Setup
from flipdeck.text import csv_cell, plain

_CELL_WIDTH = 6
_CSV_BOT = ("game", "seed", "seats", "rules", "rank", "bot")
_CSV_SCORE = ("opponent", "score", "low", "high", "within_noise_of")
_KEY = (
    "A score is the mean share of the wins against each other bot; 50% is even. Head to head gives the row's "
    "share against the column's rank, and ~ marks one that is within the noise of 50."
)


@dataclass(frozen=True)
class Section:
    # None for all tables together.
    table: Setup | None
    games: int
    standings: list[Standing]
    # Those that are still in the log.
    runs: list[str]


@dataclass(frozen=True)
class Report:
    game: str
    seed: int
    seconds: float
    tables: list[Section]
    overall: Section


def report_json(report: Report) -> dict[str, object]:
    return {
        "game": report.game,
        "seed": report.seed,
        "games": report.overall.games,
        "seconds": report.seconds,
        "tables": [_section_json(section) for section in report.tables],
        "overall": _section_json(report.overall),
    }


def _section_json(section: Section) -> dict[str, object]:
    table = section.table
    where = {"seats": table.seats, "rules": table.rules_as_text(), "runs": section.runs} if table else {}
    return where | {"games": section.games, "ranking": [_standing_json(s) for s in section.standings]}


def _standing_json(standing: Standing) -> dict[str, object]:
    return {
        "rank": standing.rank,
        "bot": standing.bot,
        "score": standing.score.value,
        "low": standing.score.low,
        "high": standing.score.high,
        "within_noise_of": standing.level_with,
        "against": {
            bot: {"score": share.value, "low": share.low, "high": share.high, "within_noise": share.is_even}
            for bot, share in standing.against.items()
        },
    }


def write_csv(report: Report) -> None:
    """A row with no opponent is a bot's line in the ranking. One with no seats is for all tables."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(_CSV_BOT + _CSV_SCORE)
    for section in (*report.tables, report.overall):
        where = (section.table.seats, _rules(section.table)) if section.table else ("", "")
        for standing in section.standings:
            whose = (report.game, report.seed, *where, standing.rank, standing.bot)
            rows = [("", standing.score, " ".join(standing.level_with))]
            rows += [(bot, share, bot if share.is_even else "") for bot, share in standing.against.items()]
            for opponent, share, level in rows:
                figures = (round(figure, 6) for figure in (share.value, share.low, share.high))
                writer.writerow(map(csv_cell, (*whose, opponent, *figures, level)))


def print_tables(report: Report) -> None:
    console = terminal()
    facts = f"{report.game}, {counted(len(report.overall.standings), 'bot')}, seed {report.seed}"
    console.print(Text.assemble(("Tournament", "bold"), f": {facts}"))
    for section in (*report.tables, report.overall) if len(report.tables) > 1 else report.tables:
        title = f"{section.table.seats} seats, {_rules(section.table)}" if section.table else "Overall"
        console.print()
        console.print(Text.assemble((title, "bold magenta"), f": {counted(section.games, 'game')}\n"))
        console.print(_ranking(section.standings))
        _print_head_to_head(console, section.standings)
    console.print(f"\n{_KEY}", style="dim")
    console.print(f"{counted(report.overall.games, 'game')} in {duration(report.seconds)}.")


def _rules(table: Setup) -> str:
    return " ".join(f"{name}={value}" for name, value in sorted(table.rules_as_text().items()))


def _ranking(standings: list[Standing]) -> Table:
    ranks = {standing.bot: standing.rank for standing in standings}
    table = plain_table()
    for heading in ("Rank", "Bot", "Score", "95% interval", "Within the noise of"):
        table.add_column(
            heading, justify="right" if heading in ("Rank", "Score") else "left", overflow="fold"
        )
    for standing in standings:
        score = standing.score
        table.add_row(
            str(standing.rank),
            plain(standing.bot),
            f"{score.value:.1%}",
            f"{score.low:.1%} to {score.high:.1%}",
            ", ".join(f"#{ranks[bot]}" for bot in standing.level_with),
        )
    return table


def _print_head_to_head(console: Console, standings: list[Standing]) -> None:
    """In as many blocks of columns as the terminal's width takes."""
    labels = [f"#{standing.rank} {plain(standing.bot)}" for standing in standings]
    fitting = max(1, (console.width - max(12, *map(len, labels)) - 1) // (_CELL_WIDTH + 2))
    for start in range(0, len(standings), fitting):
        columns = standings[start : start + fitting]
        table = plain_table()
        table.add_column("Head to head")
        for column in columns:
            table.add_column(f"#{column.rank}", justify="right")
        for label, row in zip(labels, standings, strict=True):
            table.add_row(label, *(_cell(row.against.get(column.bot)) for column in columns))
        console.print()
        console.print(table)


def _cell(share: WinShare | None) -> Text:
    if share is None:
        return Text("-", "dim")
    if share.is_even:
        return Text(f"~{100 * share.value:.1f}", "dim")
    return Text(f"{100 * share.value:.1f}", "green" if share.value > EVEN else "red")
