"""A packaged game in the terminal, drawn and played from its description alone."""

import io
import random
from dataclasses import replace

import pytest
from rich.console import Console

from flipdeck.cli.boards.zones import ZonesBoard
from flipdeck.cli.games.catalog import Catalog
from flipdeck.cli.play.scene import Scene
from flipdeck.cli.play.screen import frame, rules_pages
from flipdeck.cli.play.typed_moves import typed_move
from flipdeck.engine.chance import ArenaChance
from flipdeck.engine.view import NoteView, ZoneView
from flipdeck.games.registry import setup_for
from flipdeck.packaged.description import CardKind
from flipdeck.tables.views.game_infos import game_infos
from flipdeck.text import some_moves
from flipdeck.v1.table_pb2 import PHASE_PLAYING, Player, Table, TableSettings, Update
from flipdeck.wire.views import view_message, view_of
from tests.support.bot_games import bot_game

NAMES = ["Ada", "Bo", "A name that is far too long", "Di", "Ed", "Flo", "Gus"]


@pytest.fixture(scope="module")
def catalog():
    """Another revision than the one installed, so that no spec has code."""
    games = game_infos()
    for game in games:
        game.revision += 1
    return Catalog(games)


def update_with(view):
    rules = {name: str(value).lower() for name, value in view.rules.items()}
    settings = TableSettings(game=view.game, seats=len(view.seats), rules=rules)
    players = [Player(seat=seat.seat, name=NAMES[seat.seat - 1]) for seat in view.seats]
    table = Table(settings=settings, phase=PHASE_PLAYING, players=players)
    return Update(table=table, view=view_message(view), seat=view.seat)


def scene_of(view, catalog):
    return Scene(update_with(view), view.seat, "", catalog)


def first_view(game="hearts", seats=4):
    setup = setup_for(game, seats, {})
    played = setup.new_game(ArenaChance())
    played.start()
    return setup.view(played, played.turn + 1)


def console_of(width=80, height=24, colours=None):
    return Console(file=io.StringIO(), width=width, height=height, color_system=colours, no_color=False)


def printed(console, content):
    with console.capture() as captured:
        console.print(content)
    return captured.get()


def screen(scene, picker, width=80, height=24, colours=None):
    console = console_of(width, height, colours)
    return printed(console, frame(console, scene, picker, False, False, False))


def test_a_view_is_read_with_typed_options_and_without_its_game():
    view = replace(first_view(), game="nowhere", rules={"target": 50, "jack": True, "moon": "add"})

    assert view_of(update_with(view)) == view


@pytest.mark.parametrize(("game", "seats"), [("hearts", 4), ("crazy-eights", 7)])
def test_a_game_is_played_with_the_keys_on_a_screen_that_has_every_card(catalog, game, seats):
    rng, spec = random.Random(1), catalog.spec(game)

    def press_keys(view):
        scene, move = scene_of(view, catalog), None
        picker = scene.new_picker()
        while move is None:
            key = rng.choice(list(picker.options()))
            if view.seat == 3 and view.round == 1:
                for width, height in [(80, 24), (40, 24), (32, 20)]:
                    check(view, screen(scene, picker, width, height), key, height)
                checked.append(view)
            move = picker.press(key)
        return move

    def check(view, shown, key, height):
        table, _, prompt = shown.partition(spec.notation.prompts[view.decision][:10])
        face_up = [*view.me.hand, *(z.cards[-1] for z in view.zones if z.layout in ("played", "pile"))]
        assert len(shown.splitlines()) <= height
        assert [card for card in face_up if spec.notation.labels[card] not in table] == []
        assert ("(you)" in table, f"[{key}]" in prompt) == (True, True)

    checked = []
    assert bot_game([press_keys] * seats, game=game, target=1).log.events[-1].type == "game_ended"
    assert (spec.code, len(checked) > 3) == (None, True)


def test_hearts_and_diamonds_are_red(catalog):
    view = replace(first_view(), legal=[])
    view.zone("hand", view.seat).cards[:4] = ["2c", "2d", "2s", "2h"]

    shown = screen(scene_of(view, catalog), None, colours="standard")

    assert all(face in shown for face in ("[30;107m2♣", "[31;107m2♦", "[30;107m2♠", "[31;107m2♥"))


def test_a_pass_is_typed_in_any_order_and_never_listed_whole(catalog):
    view = first_view()
    scene, (one, two, three) = scene_of(view, catalog), view.me.hand[2:5]
    spec = scene.setup.spec
    label = spec.notation.labels[one]

    def read(line):
        return typed_move(line, view, spec, scene.board)

    good = [f"pass {three} {one} {two}", f"{two}, {three}, {one}".upper(), f"pass {two} {label} {three}"]
    bad = [f"pass {one} {two}", f"pass {one} {one} {two}", f"play {one} {two} {three}", "a", "pass", ","]
    assert {read(line) for line in good} == {f"pass {one} {two} {three}"}
    assert {read(line) for line in bad} == {None}
    assert some_moves(view.legal) == f"{view.legal[0]}, …, {view.legal[-1]} (286 such moves)"


def test_a_games_text_is_never_markup_or_control_codes(catalog):
    view, nasty = first_view(), "[red]\x1b[2J:zap:\u202e"
    view.notes = [NoteView(nasty, 0, nasty), NoteView(nasty, 2, nasty)]
    view.zones += [ZoneView(nasty, owner, "row", ["2c", nasty], 2) for owner in (0, 2)]
    view.rules, view.legal = {nasty: 1}, [nasty, "2c"]
    scene = scene_of(view, catalog)
    scene.board = ZonesBoard([CardKind("2c", 1, "[/b]", 2, "[on red]")], {view.decision: "[/]"})
    scene.rules_text = f"# Title\n\n{nasty} &#8238; &#x9b; [here](http://x)\n\n```\n{nasty}\n```"
    console = console_of(200)

    table, rules = screen(scene, scene.new_picker(), 200), printed(console, *rules_pages(console, scene))

    assert (table.count(r"[red]\x1b[2J:zap:\u202e"), table.count("[/b]"), table.count("[/]:")) == (10, 3, 1)
    assert rules.count(r"[red]\x1b[2J:zap:\u202e") == 2
    assert not {"\x1b", "\u202e", "\x9b"} & {*table, *rules}


def test_a_long_run_of_numbers_is_offered_as_a_range(catalog):
    view = replace(first_view(), legal=[f"bid {number}" for number in range(500)])
    scene = scene_of(view, catalog)

    assert "(bid):  [0…499]\n" in screen(scene, scene.new_picker())
