"""The terminal's side of players: keys, names, open games, quick match, rematches and a host's doings."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from flipdeck.client import Client, new_guest_key
from tests.support import FLIPDECK, clean_env, eventually, invoke, refusal
from tests.support.login_provider import LoginProvider
from tests.support.replica import Replica

ADMIN_TOKEN = "the-operators-own-long-token-for-tests"
SHORT = {"rules": {"target": 10}, "bot_pace_seconds": 0, "lobby_seconds": 0}
SOLO = ("play", "--seats", "1", "--seed", "1", "--rule", "target=10")
# A line that is not legal is passed over, so these answer any question at a table of up to three.
MOVES = "stay\ntarget 1\ntarget 2\ntarget 3\nhit\n" * 200


def first_or_stay(view):
    return "stay" if "stay" in view.legal else view.legal[0]


def json_from(done):
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


@pytest.fixture
def ada(stack):
    with Client(stack.table, player=new_guest_key()) as client:
        client.rename("Ada")
        yield client


@pytest.fixture
def piped(env):
    """Starts `flipdeck play` with pipes that stay open. Its `until` reads up to a line with some text."""
    started = []

    def start(*arguments):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        process = subprocess.Popen([*FLIPDECK, "play", *arguments], env=clean_env(env), **pipes)
        process.until = lambda text: next(line for line in process.stdout if text in line)
        started.append(process)
        return process

    yield start
    for process in started:
        with process:
            process.kill()


def test_open_games_are_listed_and_resumed_on_another_machine(env, ada, stack):
    key = new_guest_key()
    with Client(stack.table, player=key) as bo:
        settings = {"rules": {"target": 10}, "private": True, "untimed_alone": True}
        older = bo.create_table("[b]Bo", seats=1, seed="1", start=True, **settings).table_id
        newer = bo.create_table(lobby_seconds=0).table_id
    env |= {"FLIPDECK_PLAYER": key}

    listed = invoke("play", "--list", env=env).stdout
    played = invoke("play", "--resume", older, env=env, input=MOVES)
    [finished] = json_from(invoke("history", "--mine", "--json", env=env))["tables"]

    assert re.search(rf"{newer}.*lobby.*\n.*{older}.*\[b\]Bo +your turn *\n", listed)
    assert "Challenge: 10 points" in played.stdout
    assert (finished["id"], finished["private"], finished["seat"], finished["deadline"]) == (
        older,
        True,
        1,
        None,
    )
    assert f"--join {newer}" in invoke("play", "--resume", env=env).stdout
    assert key not in listed + played.stdout


def test_a_player_is_renamed_plays_again_and_is_forgotten(env, stack, tmp_path):
    command = re.search(
        r"flipdeck (play --rematch (\w+) --name Bo)",
        invoke(*SOLO, "--name", "Bo", env=env, input=MOVES).stdout,
    )
    assert "Bo (you)" in invoke(*command[1].split(), env=env).stdout

    renamed = json_from(invoke("me", "--name", "Bo", "--rename", "Cy", "--json", env=env))
    with Client(stack.table) as client:
        [player] = client.get_table(command[2]).table.players
        assert (player.name, player.player_id) == ("Cy", renamed["player_id"])

        assert "--yes" in refusal(invoke("me", "--name", "Cy", "--forget", env=env))
        assert invoke("me", "--name", "Cy", "--forget", "--yes", env=env).returncode == 0
        assert client.get_table(command[2]).table.players[0].name == "Former player"
    assert list(tmp_path.rglob("*.key")) == []


@pytest.mark.parametrize(
    "command", [("me",), SOLO, ("play", "--list"), ("leaderboard",), ("history", "--mine")]
)
def test_a_saved_key_that_was_withdrawn_is_replaced(env, stack, command):
    path = Path(json_from(invoke("me", "--json", env=env))["key_file"])
    with Client(stack.table, player=(key := path.read_text())) as elsewhere:
        elsewhere.forget_me()

    assert "withdrawn" in refusal(invoke(*command, env=env | {"FLIPDECK_PLAYER": key}))
    done = invoke(*command, env=env, input=MOVES)

    assert (done.returncode, "You are a new guest" in done.stderr) == (0, True)
    assert path.read_text() != key
    assert json_from(invoke("me", "--json", env=env))["key_file"] == str(path)


def test_a_name_given_at_the_terminal_is_still_found_in_the_history(env):
    invoke(
        "play", "--seats", "2", "--pace", "0", "--rule", "target=10", "--name", "Found", env=env, input=MOVES
    )

    [table] = json_from(invoke("history", "--player", "Found", "--json", env=env))["tables"]
    [result] = json_from(invoke("history", "--player", "Found", "--results", "--json", env=env))["results"]

    assert (table["players"][0]["name"], result["games"]) == ("Found", 1)
    assert result["player_id"] == table["players"][0]["player_id"] is not None


def test_a_server_that_takes_no_guests_seats_a_jwt_and_its_operator(stack, env):
    with LoginProvider("ES256") as login:
        settings = {name.removeprefix("FLIPDECK_"): value for name, value in login.env.items()}
        with Replica(stack, require_login="on", admin_token=ADMIN_TOKEN, **settings) as server:
            env |= {"FLIPDECK_SERVER": server.address}
            signed_in = env | {"FLIPDECK_PLAYER": login.token("terminal")}
            operator = env | {"FLIPDECK_ADMIN_TOKEN": ADMIN_TOKEN}

            assert "FLIPDECK_PLAYER" in refusal(invoke(*SOLO, env=env, input=MOVES))
            assert "--rematch" in invoke(*SOLO, env=signed_in, input=MOVES).stdout
            assert len(json_from(invoke("history", "--mine", "--json", env=signed_in))["tables"]) == 1
            assert "--resume" in invoke(*SOLO, "--pace", "10", env=operator).stdout
            assert "Challenge" in invoke("play", "--resume", env=operator, input=MOVES).stdout


def test_the_screen_tells_of_a_rematch_and_a_key_accepts_it(terminal, ada):
    seat = ada.create_table(seats=2, private=True, **SHORT)
    screen = terminal("--join", seat.code, "--name", "Bo")
    screen.shows("2 Bo (you)")
    seat.start()
    with ThreadPoolExecutor() as pool:
        again = pool.submit(lambda: (seat.play(first_or_stay), seat.rematch())[1])
        while b"flipdeck replay" not in screen.raw:
            screen.press(screen.expect(r"(?s)\A.*\[(s|h|\d)\] |.")[1] or "")

    screen.shows("[r] rematch")
    screen.shows("Ada wants to play again.")
    screen.press("r")

    screen.expect("round 1")
    assert [(p.name, p.held) for p in again.result().refresh().table.players] == [
        ("Bo", False),
        ("Ada", False),
    ]


def test_the_screen_asks_before_it_resigns(terminal, ada):
    seat = ada.create_table(seats=2, lobby_seconds=0)
    screen = terminal("--join", seat.table_id, "--name", "Bo")
    screen.shows("2 Bo (you)")
    seat.start()
    screen.shows("[!] resign")

    screen.press("!")
    screen.shows("Give up this game for good?")
    assert not seat.refresh().table.winners
    screen.press("!")

    screen.shows("Winner: Ada.")


def test_a_pipe_can_resign(env):
    done = invoke(*SOLO, env=env, input="resign\n")

    assert (done.returncode, done.stderr) == (0, "")
    assert "Winner: nobody." in done.stdout


def test_a_pipe_that_stays_can_ask_for_a_rematch_and_one_that_does_not_ends(piped, ada):
    seat = ada.create_table(seats=3, **SHORT)
    bo = piped("--join", seat.table_id, "--name", "Bo", "--stay")
    cy = piped("--join", seat.table_id, "--name", "Cy")
    for process in (bo, cy):
        process.until("Connected: ")
        process.stdin.write(MOVES)
    seat.start()
    seat.play(first_or_stay)

    assert cy.wait(60) == 0
    again = seat.rematch()
    bo.until("Ada wants to play again.")
    bo.stdin.write("rematch\n")
    bo.until("Cy (has not accepted yet)")
    assert [p.name for p in again.refresh().table.players if p.held] == ["Cy"]


def test_the_terminal_follows_a_host_who_changes_the_table_and_cancels(terminal, ada, tmp_path):
    seat = ada.create_table(seats=4, **SHORT)
    seat.seat_bot(2, "gambler")
    screen = terminal("--join", seat.table_id, "--name", "Bo")
    screen.shows("3 Bo (you)")

    seat.kick(2)
    seat.change_settings(game="flinch", seats=2)
    screen.shows("2 Bo (you)")
    seat.start()
    screen.shows("Your hand")
    seat.cancel()

    screen.shows("The game was cancelled")
    assert screen.process.wait(30) == 0
    assert list(tmp_path.rglob("*.seat")) == []


@pytest.mark.parametrize("started", [False, True])
def test_a_player_who_is_removed_is_told_so(piped, ada, tmp_path, started):
    seat = ada.create_table(seats=2, **SHORT)
    bo = piped("--join", seat.table_id, "--name", "Bo")
    bo.until("2 Bo (you)")
    if started:
        seat.start()

    seat.kick(2)

    assert bo.wait(60) == 0
    assert bo.stdout.read().endswith("The host has removed you from this table.\n")
    assert list(tmp_path.rglob("*.seat")) == []


def test_a_quick_match_meets_the_sdk_and_reaches_the_leaderboard(piped, env, ada):
    bo = piped("--quick", "--seats", "2", "--turn-time", "77", "--pace", "0", "--name", "[b]Bo")
    bo.until("[b]Bo (you)")
    seat = ada.quick_match(seats=2, turn_seconds=77, bot_pace_seconds=0)
    # Only the standard rules are rated, and a game by them is long.
    bo.stdin.write("resign\n")
    bo.stdin.close()
    assert seat.play(first_or_stay).table.rated
    assert bo.wait(60) == 0

    def page(*options):
        return json_from(
            invoke("leaderboard", "--json", "--limit", "1", "--name", "[b]Bo", *options, env=env)
        )

    eventually(ada.my_standing)
    first = page()
    second = page("--page", first["next_page"])
    [best], [runner_up] = first["standings"], second["standings"]
    assert (best["rank"], runner_up["rank"]) == (1, 1 if runner_up["rating"] == best["rating"] else 2)
    assert (first["mine"]["name"], first["mine"]["rated_games"]) == ("[b]Bo", 1)
    assert re.search(r"\[b\]Bo +\w+ \(you\)", invoke("leaderboard", "--name", "[b]Bo", env=env).stdout)
    elsewhere = page("--board", "week-1")
    assert (elsewhere["board"], elsewhere["standings"], elsewhere["mine"]["rank"]) == ("week-1", [], None)
    assert list(ada.leaderboard(board="week-1")) == []
    assert ada.get_player(first["mine"]["player_id"]).standings[0].rating == first["mine"]["rating"]
