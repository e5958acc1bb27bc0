"""Plays the runs behind docs/strategy.md, prints its tables and draws its plot. It needs matplotlib."""

import json
import subprocess
import sys
from itertools import product
from pathlib import Path
from typing import Any

PLOT = Path(__file__).parents[1] / "docs/images/thresholds.svg"
SEATS = (4, 8, 18)
FREEZES = ("bank", "zero")
USUAL = "threshold:25"


def flipdeck(*arguments: object) -> Any:
    command = [sys.executable, "-m", "flipdeck", *map(str, arguments), "--seed", "1", "--json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def alone(bot: str, rival: str, seats: int, freeze: str, games: int) -> str:
    lineup = ",".join([bot] + [rival] * (seats - 1))
    result = flipdeck("arena", "--bots", lineup, "--games", games, "--rule", f"freeze={freeze}")["bots"][0]
    return f"{100 * result['win_rate']:.1f} ±{50 * (result['high'] - result['low']):.1f}"


def print_table(bots: list[str], rival: str, sizes: tuple[int, ...]) -> None:
    tables = list(product(sizes, FREEZES))
    print("| Bot |", " | ".join(f"{seats}, {freeze}" for seats, freeze in tables), "|")
    print("|---|" + "--:|" * len(tables))
    print("| a fair share |", " | ".join(f"{100 / seats:.1f}" for seats, _ in tables), "|")
    for bot in bots:
        print(f"| `{bot}` |", " | ".join(alone(bot, rival, *table, games=20_000) for table in tables), "|")
    print()


def plot_thresholds() -> None:
    from matplotlib.figure import Figure

    sizes, rules = ",".join(map(str, SEATS)), f"freeze={','.join(FREEZES)}"
    results = flipdeck("tournament", "--bots", "threshold:15..39/2", "--seats", sizes, "--rule", rules)
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for table in results["tables"]:
        seats, freeze, best = table["seats"], table["rules"]["freeze"], table["ranking"][0]
        print(f"{seats} seats, {freeze}: {best['bot']}, within the noise of {best['within_noise_of']}")
        points = sorted((int(row["bot"].partition(":")[2]), 100 * row["score"]) for row in table["ranking"])
        style = f"C{SEATS.index(seats)}{'os^'[SEATS.index(seats)]}{'-' if freeze == 'bank' else '--'}"
        axes.plot(*zip(*points, strict=True), style, markersize=4, label=f"{seats} seats, freeze={freeze}")
    axes.set(xlabel="Stays at", ylabel="Share of wins against the other thresholds, %")
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    figure.savefig(PLOT, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    print_table(["solver", "counter", "tactician", "gambler", "wildcard"], USUAL, SEATS)
    print_table(["solver"], "counter", (2, *SEATS))
    for bot in ("counter", "solver"):
        print(bot, alone(bot, USUAL, 4, "bank", games=100_000))
    plot_thresholds()
