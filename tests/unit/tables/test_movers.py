"""Who made each move: from a table's commits to its log, its file, its review, its replay and its rows."""

import csv
import json
from datetime import UTC, datetime

import pyarrow.parquet as pq
import pytest

from flipdeck.advice.reviews.game import review_game
from flipdeck.advice.reviews.habits import Habits
from flipdeck.analysis.output import Output
from flipdeck.client.recorded.for_analysis import add_live_game
from flipdeck.errors import BadInput
from flipdeck.files.game_logs import ExportedGame, log_lines, read_exported
from flipdeck.replay.movers import Movers
from flipdeck.replay.verify import verify
from flipdeck.tables.caller import Caller
from flipdeck.tables.commands.expiry import Expire
from flipdeck.tables.commands.hosting import Remove, Start
from flipdeck.tables.commands.playing import Delegate, Join, Leave
from flipdeck.tables.commands.resigning import Resign
from flipdeck.tables.commands.voiding import Void
from flipdeck.tables.history import game_log
from flipdeck.tables.views.feed import TableEventsWriter
from flipdeck.v1.feed_pb2 import TableEvents
from tests.support import invoke
from tests.unit.tables.given import ADA, BOTS, SECOND, Given

BO, CY = Caller.with_token("bo", "bo-id"), Caller.with_token("cy", "cy-id")
NAMES = {"bo-id": "Bo", "cy-id": "Cy"}


class Game(Given):
    """Notes each move as it is made: its first event, its seat, the name there, who made it and when."""

    def __init__(self):
        settings = {"seats": 3, "late_joining": True, "bots": ["gambler"], "rules": {"target": "400"}}
        super().__init__(Start(ADA), **settings)
        self.made = []
        self.seats = {1: ("Ada", "person", ADA), 2: ("gambler", "bot", BOTS), 3: ("gambler", "bot", BOTS)}

    def go_on(self, until):
        while not until(table := self.table):
            name, made_by, caller = self.seats[table.turn]
            self.made.append((table.event_count + 1, table.turn, name, made_by, table.time_ms + SECOND))
            self.when(self.move(caller, table.setup.legal_moves(table.game)[-1]), table.time_ms + SECOND)

    def rounds(self, count):
        goal = len(self.table.rounds) + count
        self.go_on(lambda table: len(table.rounds) >= goal)

    def packed(self, names=NAMES):
        packed = game_log("table", self.log, names)
        packed.header.rules_revision = self.table.setup.spec.revision
        return packed


@pytest.fixture(scope="module")
def game():
    """Seat 2 is a bot's, Bo's, a bot's again and Cy's. It ends when Cy and Di have resigned."""
    game = Game()
    game.rounds(1)
    game.go_on(lambda table: table.turn == 2)
    for command, seat in [
        (Join(BO), ("Bo", "person", BO)),
        (Remove(ADA, 2), ("gambler", "bot", BOTS)),
        (Join(CY), ("Cy", "person", CY)),
        (Delegate(CY, "tactician"), ("Cy", "delegate", BOTS)),
        (Leave(CY), ("Cy", "stand_in", BOTS)),
        (Join(CY), ("Cy", "person", CY)),
    ]:
        game.when(command)
        game.seats[2] = seat
        game.rounds(1)
    game.go_on(lambda table: table.turn == 1)
    game.made.append((game.table.event_count + 1, 1, "Ada", "timer", game.table.deadline_ms))
    game.when(Expire(), game.table.deadline_ms)
    late = Caller.with_token("di")
    game.when(Join(late, "Di"))
    game.when(Resign(CY))
    game.seats |= {2: ("Cy", "after_resigning", BOTS), 3: ("Di", "person", late)}
    game.rounds(2)
    game.when(Resign(late))
    return game


def reread(lines):
    (entry,) = read_exported("\n".join(lines).encode())
    return entry


def test_a_log_and_its_file_say_who_made_each_move(game):
    log = game.packed().whole()
    entry = reread(log_lines(log))
    movers = Movers(entry.log.header)

    told = [(movers.occupant(seat, at).name, movers.made_by(seat, at)) for at, seat, *_ in game.made]

    assert told == [(name, made_by) for _, _, name, made_by, _ in game.made]
    kinds = {"person", "bot", "delegate", "stand_in", "timer", "after_resigning"}
    assert {made_by for _, made_by in told} == kinds
    assert entry.log == log
    assert "by forfeit" in verify(entry.log, entry.promised_events, entry.header_intact).message


def test_an_erased_player_who_was_removed_has_no_name(game):
    header = game.packed({"cy-id": "Cy"}).header

    names = [each.name for each in header.occupants if each.seat == 2]

    assert names == ["gambler", "Former player", "gambler", "Cy"]


def test_a_review_charges_each_occupant_with_their_own_decisions(game, few_play_outs):
    log = game.packed().whole()
    entry, made = ExportedGame(log, len(log.events)), {at - 1: rest for at, *rest in game.made}

    review = review_game(entry)

    assert {"gambler", "Bo", "Cy"} <= {mistake.name for mistake in review.mistakes if mistake.seat == 2}
    for mistake in review.mistakes:
        _, name, made_by, _ = made[mistake.event]
        assert (mistake.name, mistake.made_by) == (name, "" if made_by in ("person", "bot") else made_by)
    for seat in review.seats:
        assert seat.decisions == sum(name == seat.name for _, name, _, _ in made.values())
        assert seat.mistakes == sum(mistake.name == seat.name for mistake in review.mistakes)
        assert seat.start + seat.own_decisions + seat.rivals_decisions + seat.luck == pytest.approx(
            seat.result
        )
    assert ([bool(seat.from_event) for seat in review.seats], review.forfeited) == ([False, True, True], True)
    for bot in ("gambler", "bo"):
        (habits := Habits(bot)).add(entry)
        assert habits.decisions == sum(name.lower() == bot for _, name, _, _ in made.values())


def rows_of(packed, table, path):
    with Output(path, table, group_rows=20) as output:
        for _ in range(2):
            add_live_game(output, packed.whole(), packed.times.of(1, packed.count))
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_exported_decisions_have_the_mover_the_time_and_the_winner_by_forfeit(game, tmp_path):
    ids = {name: player_id for player_id, name in NAMES.items()}

    rows, lines = (rows_of(game.packed(), "decisions", tmp_path / name) for name in ("t.parquet", "t.csv"))

    columns = ("event", "bot", "player_id", "made_by", "time", "won")
    assert [tuple(map(row.get, columns)) for row in rows] == 2 * [
        (at - 1, name, ids.get(name), made_by, datetime.fromtimestamp(ms / 1000, UTC), seat == 1)
        for at, seat, name, made_by, ms in game.made
    ]
    assert [datetime.fromisoformat(line["time"]) for line in lines] == [row["time"] for row in rows]
    assert lines[0]["time"] == "1970-01-01T00:00:01.000Z"


def test_exported_rounds_and_events_name_the_occupant_of_their_time(game, tmp_path):
    rounds, events = (rows_of(game.packed(), table, tmp_path / "t.parquet") for table in ("rounds", "events"))

    assert [row["bot"] for row in rounds if row["seat"] == 2][:4] == ["gambler", "Bo", "gambler", "Cy"]
    assert {row["time"] for row in rounds} == {row["time"] for row in events if row["scores"]}
    stays = {row["event"]: row["bot"] for row in events if row["type"] == "seat_stayed"}
    assert stays and stays.items() <= {at: name for at, _, name, _, _ in game.made}.items()


@pytest.mark.slow
def test_the_commands_name_the_mover_and_know_that_the_game_is_over(game, tmp_path):
    (path := tmp_path / "game.jsonl").write_text("\n".join(log_lines(game.packed().whole())))

    text, review = invoke("replay", path).stdout, invoke("review", path, "--seat", 2).stdout
    shown = json.loads(invoke("replay", path, "--verify", "--json").stdout)

    lines = {
        int(line[:5]): line[7:] for line in text.splitlines() if line[:5].strip().isdigit() and "." in line
    }
    for at, _, name, made_by, _ in game.made:
        assert lines[at].startswith(name)
        assert lines[at].endswith(")") == (made_by not in ("person", "bot"))
    assert "Bo takes seat 2." in text and "won by Ada by forfeit" in text and "abandoned" not in text
    assert [shown[key] for key in ("over", "winners", "forfeited", "verified")] == [True, [1], True, True]
    assert "Cy came late" in review and "(then in seat 2)" in review


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        ({"occupants": [7]}, "must be an object"),
        ({"occupants": [{"seat": 4}]}, "occupant's 'seat'"),
        ({"occupants": [{"seat": 1, "first_event": 1}]}, "occupant has no 'name'"),
        ({"winners": [0]}, "'winners'"),
        ({"forfeited": "no"}, "true or false"),
    ],
)
def test_a_header_that_makes_no_sense_is_refused(game, edit, named):
    header, *events = log_lines(game.packed().whole())

    with pytest.raises(BadInput, match=named):
        reread([json.dumps(json.loads(header) | edit), *events])


def test_the_feed_has_rules_bots_resignations_and_a_void_with_no_reason():
    given = Given(Join(BO), Start(ADA), seats=3, bots=["gambler"], rules={"target": "400"})
    writer = TableEventsWriter(given.table)

    forfeit = TableEvents.FromString(writer.serialized(given.when(Resign(BO))))
    void = writer.serialized(given.when(Void("they colluded")))

    assert (forfeit.rules["target"], forfeit.resigned_seats, forfeit.voided) == ("400", [2], False)
    assert forfeit.bots == ["", given.table.seating.occupants[2].bot, "gambler"]
    assert (forfeit.result.forfeited, forfeit.result.winners) == (True, [1])
    assert TableEvents.FromString(void).voided and not TableEvents.FromString(void).HasField("result")
    assert b"colluded" not in void
