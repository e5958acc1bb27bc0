"""The table of a game of rows: a tile for each seat, with large cards if they fit and small ones if not."""

from collections.abc import Sequence

from rich.text import Text

from flipdeck.games.view import SeatView, View

_TILE_WIDTH = 40
_LABEL_WIDTH = 17
_LARGEST_CHALLENGE = 2
_NUMBER_COLOURS = ("white", "cyan", "green", "yellow", "magenta", "bright_blue", "bright_red")
_STATUS_COLOURS = {"busted": "red", "frozen": "cyan", "stayed": "green"}
_SHORT_NAMES = {"second-chance": "2nd", "flip-three": "F3", "freeze": "Frz"}


class RowsBoard:
    def draw(self, view: View, names: Sequence[str], width: int, height: int) -> list[Text]:
        across = max(1, width // _TILE_WIDTH)
        for tile in (_large_tile, _small_tile):
            tiles = [tile(view, seat, names[seat.seat - 1]) for seat in view.seats]
            lines = [
                line for i in range(0, len(tiles), across) for line in _side_by_side(tiles[i : i + across])
            ]
            if len(lines) <= height:
                return lines
        # Too many even so: show the part of the table that the viewer is in.
        end_of_own = ((view.seat or view.turn or 1) - 1) // across * 2 + 2
        shown = max(2, height - height % 2)
        return lines[max(0, end_of_own - shown) :][:shown]

    def question(self, view: View) -> str:
        return f"Aim {view.card} at" if view.decision == "target" else "Your turn"

    def describe(self, chosen: Sequence[str], word: str, names: Sequence[str]) -> str:
        return names[int(word) - 1] if list(chosen) == ["target"] else word

    def verdict(self, view: View) -> str:
        if len(view.seats) > _LARGEST_CHALLENGE:
            return ""
        rounds = f"{view.round} round{'s' * (view.round != 1)}"
        return f"Challenge: {view.rules['target']} points reached in {rounds}."


def _large_tile(view: View, seat: SeatView, name: str) -> list[Text]:
    heading = Text.assemble(_name(view, seat, name, 21), " ", _score(seat))
    modifiers = Text(" ").join(_chip(f" {card} ", "yellow") for card in seat.modifiers)
    if modifiers.cell_len > _TILE_WIDTH - 5:
        modifiers = _small_modifiers(seat)
    top, face, bottom = Text(), Text(), Text()
    for card in seat.numbers:
        inside, colour = max(2, len(card)), _colour(card)
        top.append(f"╭{'─' * inside}╮", colour)
        face.append("│", colour).append(card.rjust(inside), f"bold {colour}").append("│", colour)
        bottom.append(f"╰{'─' * inside}╯", colour)
    return [heading, *(Text("    ") + _dimmed(seat, line) for line in (modifiers, top, face, bottom))]


def _small_tile(view: View, seat: SeatView, name: str) -> list[Text]:
    numbers = Text(" ").join(_chip(card.rjust(2), _colour(card)) for card in seat.numbers)
    labels = (_name(view, seat, name, _LABEL_WIDTH), Text("  ") + _score(seat))
    return [
        Text.assemble(_fitted(label, _LABEL_WIDTH), " ", _dimmed(seat, cards))
        for label, cards in zip(labels, (_small_modifiers(seat), numbers), strict=True)
    ]


def _small_modifiers(seat: SeatView) -> Text:
    return Text(" ".join(_SHORT_NAMES.get(card, card) for card in seat.modifiers), "yellow")


def _name(view: View, seat: SeatView, name: str, width: int) -> Text:
    style = "bold yellow" if seat.seat == view.turn else "bold" if seat.seat == view.seat else ""
    name = name.removesuffix(f" {seat.seat}")
    label = Text(f"{'▶' if seat.seat == view.turn else ' '}{seat.seat:>2} {name}", style)
    if seat.seat == view.seat:
        label.truncate(width - 6, overflow="ellipsis")
        label.append(" (you)")
    return _dimmed(seat, _fitted(label, width))


def _score(seat: SeatView) -> Text:
    status = "" if seat.status == "active" else seat.status
    return Text.assemble(
        (f"{seat.total:>3}", "bold"), f" {seat.points:<+3} ", (status, _STATUS_COLOURS.get(status, ""))
    )


def _colour(card: str) -> str:
    return _NUMBER_COLOURS[int(card) % len(_NUMBER_COLOURS)] if card.isdigit() else "white"


def _chip(text: str, colour: str) -> Text:
    return Text(text, f"reverse {colour}")


def _dimmed(seat: SeatView, text: Text) -> Text:
    if seat.status != "active":
        text.stylize("dim not bold")
    return text


def _fitted(text: Text, width: int) -> Text:
    text.truncate(width, overflow="ellipsis", pad=True)
    return text


def _side_by_side(tiles: Sequence[Sequence[Text]]) -> list[Text]:
    return [
        Text(" ").join(_fitted(part, _TILE_WIDTH - 1) for part in parts) for parts in zip(*tiles, strict=True)
    ]
