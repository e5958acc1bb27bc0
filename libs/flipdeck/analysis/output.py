"""Writes a table in groups of rows, so that memory holds two of them however many games there are.

A thread writes one group while the next is gathered. The file has a temporary name until it is whole.
"""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Protocol

from flipdeck.analysis.columns import Cells
from flipdeck.analysis.csv_file import CsvFile
from flipdeck.analysis.decisions import Decisions
from flipdeck.analysis.events import Events
from flipdeck.analysis.rounds import Rounds
from flipdeck.analysis.sheet import Played, Sheet
from flipdeck.errors import BadInput, quoted
from flipdeck.extras import require

SHEETS: dict[str, Callable[[], Sheet]] = {"decisions": Decisions, "rounds": Rounds, "events": Events}
GROUP_ROWS = 1 << 18


class _File(Protocol):
    def prepare(self, columns: list[Cells]) -> Callable[[], None]:
        """Returns the slow part of writing these rows, for another thread to call."""

    def close(self) -> None: ...


class Output:
    """Raises BadInput if the file cannot be written. Any error in its block leaves `path` as it was."""

    def __init__(self, path: Path, table: str, group_rows: int = GROUP_ROWS) -> None:
        self.games = self.rows = 0
        self._path = path
        self._group_rows = group_rows
        self._sheet = SHEETS[table]()
        self._table = table
        self._writing: Future[None] | None = None

    def __enter__(self) -> "Output":
        ending = self._path.suffix.lower()
        if ending not in (".parquet", ".csv"):
            raise BadInput("BAD_OUTPUT", f"End the file's name in .parquet or .csv, not {self._name()}.")
        with self._explained(), ExitStack() as cleanup:
            self._target = Path(os.path.realpath(self._path))
            if not self._target.parent.is_dir():
                raise BadInput("BAD_OUTPUT", f"Cannot write {self._name()}: its folder does not exist.")
            if self._target.exists() and not self._target.is_file():
                raise BadInput("BAD_OUTPUT", f"Cannot write {self._name()}: it is not an ordinary file.")
            self._partial = self._target.with_name(f".flipdeck-{secrets.token_hex(6)}.partial")
            self._partial.touch(exist_ok=False)
            cleanup.callback(self._partial.unlink, missing_ok=True)
            if self._target.exists():
                # A file that its owner made private stays so, and one made read-only is refused.
                shutil.copymode(self._target, self._partial)
            self._file = self._open(ending)
            cleanup.callback(self._abandon)
            self._thread = cleanup.enter_context(ThreadPoolExecutor(1))
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self._explained(), self._cleanup:
            if failure is None:
                self._flush()
                self._wait()
                self._file.close()
                # A power cut must not leave an empty file in the older one's place.
                with self._partial.open("ab") as whole:
                    os.fsync(whole.fileno())
                self._partial.replace(self._target)

    def add(self, played: Played) -> None:
        self._sheet.add(played)
        self.games += 1
        if self._sheet.rows >= self._group_rows:
            with self._explained():
                self._flush()

    def _open(self, ending: str) -> _File:
        if ending == ".csv":
            return CsvFile(self._partial, self._sheet.take())
        require("pyarrow", "Writing Parquet, unlike CSV,")
        from flipdeck.analysis.parquet import ParquetFile

        return ParquetFile(self._partial, self._table, self._sheet.take())

    def _flush(self) -> None:
        if self._sheet.rows:
            self.rows += self._sheet.rows
            write = self._file.prepare(self._sheet.take())
            self._wait()
            self._writing = self._thread.submit(write)

    def _wait(self) -> None:
        if self._writing:
            self._writing.result()

    def _abandon(self) -> None:
        # On a full disk closing fails too, and the first error is the one to report.
        with suppress(OSError):
            self._file.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else error
            raise BadInput("UNWRITABLE_FILE", f"Cannot write {self._name()}: {cause}.") from None

    def _name(self) -> str:
        return quoted(str(self._path), 200)
