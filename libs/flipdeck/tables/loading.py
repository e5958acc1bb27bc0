"""A table from its commits."""

from collections.abc import Iterable

from flipdeck.tables.table import Table
from flipdeck.v1.log_pb2 import Commit


def table_from(table_id: str, commits: Iterable[bytes]) -> Table:
    parsed = map(Commit.FromString, commits)
    if (first := next(parsed, None)) is None:
        raise LookupError(table_id)
    table = Table(table_id, first)
    for commit in parsed:
        table.apply(commit)
    return table
