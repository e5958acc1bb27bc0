"""What `flipdeck load` shows, and what makes it fail."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.live import Live
from rich.table import Table
from rich.text import Text

from flipdeck.text import plain
from flipdeck.v1.audit_service_pb2 import AuditLoadResponse
from flipdeck.v1.load_service_pb2 import LOAD_CLIENTS_APPS, WatchLoadResponse

_SECONDS_BETWEEN_LINES = 5


def failures_of(
    results: dict[str, Any], min_rate: float | None, max_p99_ms: float | None, max_errors: int | None
) -> list[str]:
    failures = [f"{results[key]:,} moves were {key}." for key in ("lost", "duplicated") if results[key]]
    if not results["acknowledged"]:
        failures.append("no move was acknowledged.")
    if min_rate is not None and results["moves_per_second"] < min_rate:
        failures.append(f"{results['moves_per_second']:,.0f} moves a second is below {min_rate:,.0f}.")
    if max_p99_ms is not None and results["p99_ms"] > max_p99_ms:
        failures.append(f"a p99 of {results['p99_ms']:,.1f} ms is above {max_p99_ms:g} ms.")
    if max_p99_ms is not None and (results["seen_p99_ms"] or 0) > max_p99_ms:
        seen = f"a p99 of {results['seen_p99_ms']:,.1f} ms until others saw a move"
        failures.append(f"{seen} is above {max_p99_ms:g} ms.")
    if max_errors is not None and results["errors"] > max_errors:
        failures.append(f"{results['errors']:,} errors is above {max_errors:,}.")
    return failures


def _rate(seen: WatchLoadResponse) -> float:
    return seen.moves / seen.seconds if seen.seconds else 0.0


def results_of(seen: WatchLoadResponse, audit: AuditLoadResponse, lag: float, kept: bool) -> dict[str, Any]:
    plan = seen.load.plan
    is_apps = plan.clients == LOAD_CLIENTS_APPS
    return {
        "load": seen.load.id,
        "clients": "apps" if is_apps else "batched",
        "tables_at_once": plan.tables,
        "people": plan.tables * plan.people,
        "think_seconds": plan.think_seconds if is_apps else None,
        "kept": kept,
        "game": seen.load.plan.settings.game,
        "workers": seen.workers,
        "seconds": round(seen.seconds, 3),
        "moves": seen.moves,
        "bot_moves": seen.bot_moves,
        "moves_per_second": round(_rate(seen), 1),
        "offered_per_second": round(plan.tables / plan.think_seconds, 1)
        if plan.think_seconds
        else plan.rate or None,
        **{key: round(getattr(seen, key), 2) for key in ("p50_ms", "p99_ms", "max_ms")},
        **{
            key: round(getattr(seen, key), 2) or None for key in ("seen_p50_ms", "seen_p99_ms", "seen_max_ms")
        },
        "errors": sum(seen.errors.values()),
        "errors_by_reason": dict(seen.errors),
        "spectator_updates": seen.spectator_updates,
        "projection_lag_seconds": round(lag, 3),
        **{
            key: getattr(audit, key)
            for key in ("acknowledged", "logged", "projected", "lost", "duplicated", "unaudited")
        },
        **{key: getattr(audit, key) for key in ("tables", "finished_tables", "open_tables")},
        "findings": list(audit.findings),
    }


@contextmanager
def progress() -> Iterator[Callable[[WatchLoadResponse, float], None]]:
    """One line that changes on a terminal; otherwise a new one every few seconds."""
    console, printed = Console(stderr=True), time.monotonic()
    with Live(console=console, transient=True, auto_refresh=False, redirect_stdout=False) as live:

        def report(seen: WatchLoadResponse, lag: float) -> None:
            nonlocal printed
            line = Text(
                f"{seen.seconds:.0f} of {seen.load.plan.seconds:g} s: {_rate(seen):,.0f} moves a second, "
                f"p99 {seen.p99_ms:,.1f} ms, "
                f"{sum(seen.errors.values()):,} errors, Postgres {lag:.1f} s behind"
                if seen.seconds
                else f"Opening {seen.load.plan.tables:,} tables: {seen.acknowledged:,} moves so far"
            )
            if console.is_terminal:
                live.update(line, refresh=True)
            elif time.monotonic() - printed >= _SECONDS_BETWEEN_LINES:
                printed = time.monotonic()
                console.print(line, soft_wrap=True)

        yield report


def clients_of(r: dict[str, Any]) -> str:
    if r["clients"] == "batched":
        return f"batched: {r['tables_at_once']:,} tables of bots, on a few streams"
    who = f"{r['people']:,} people at {r['tables_at_once']:,} tables"
    return f"apps: {who}, thinking for {r['think_seconds']:.3g} s"


def _spread(r: dict[str, Any], prefix: str = "") -> str:
    return ", ".join(f"{name} {r[f'{prefix}{name}_ms']:,.1f} ms" for name in ("p50", "p99", "max"))


def show(r: dict[str, Any]) -> None:
    offered = f"{r['offered_per_second']:,.0f} offered" if r["offered_per_second"] else "flat out"
    errors = ", ".join(f"{count:,} {reason}" for reason, count in r["errors_by_reason"].items())
    rows = {
        "Clients": clients_of(r),
        "Moves": f"{r['moves']:,} in {r['seconds']:g} s, from {r['workers']} workers",
        "A second": f"{r['moves_per_second']:,.0f} ({offered})",
        "Latency": _spread(r),
        "Others see": r["seen_p50_ms"] and _spread(r, "seen_"),
        "Errors": errors or "none",
        "Postgres": f"at most {r['projection_lag_seconds']:.1f} s behind",
        "Games": f"{r['finished_tables']:,} finished, of {r['tables']:,} opened",
        "Audit": f"{r['acknowledged']:,} acknowledged, with the ramp's: "
        f"{r['lost']:,} lost, {r['duplicated']:,} duplicated, {r['unaudited']:,} unaudited",
    }
    if r["spectator_updates"]:
        rows["Spectators"] = f"{r['spectator_updates']:,} updates"
    if r["kept"]:
        rows["Kept"] = f"`flipdeck load --delete {r['load']}` removes its games"
    table = Table.grid(padding=(0, 2))
    for label, value in (*rows.items(), *(("Fault", finding) for finding in r["findings"])):
        if value:
            table.add_row(Text(label, "bold"), Text(plain(value)))
    Console().print(table)
