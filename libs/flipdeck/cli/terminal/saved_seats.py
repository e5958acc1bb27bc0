"""Seats that can be returned to: a file each, which only the user can read, in a folder for each server."""

import os
from pathlib import Path

from platformdirs import user_state_path

from flipdeck.client.seat import AsyncSeat
from flipdeck.errors import BadInput
from flipdeck.ids import id_from


class SavedSeats:
    def __init__(self, server: str | None, data: Path | None) -> None:
        place = server or (str(data.expanduser().resolve()) if data else "")
        self._folder = user_state_path("flipdeck") / "seats" / id_from(place)
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            message = f"Cannot keep seats in {self._folder}: {error.strerror}. Set XDG_STATE_HOME."
            raise BadInput("BAD_STATE_FOLDER", message) from None

    def keep(self, seat: AsyncSeat) -> None:
        with os.fdopen(os.open(self._path(seat), os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
            file.write(seat.save())

    def forget(self, seat: AsyncSeat) -> None:
        self._path(seat).unlink(missing_ok=True)

    def newest_first(self) -> list[Path]:
        return sorted(self._folder.glob("*.seat"), key=lambda path: path.stat().st_mtime_ns, reverse=True)

    def _path(self, seat: AsyncSeat) -> Path:
        return self._folder / f"{id_from(seat.table_id)}-{seat.number}.seat"
