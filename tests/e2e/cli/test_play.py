import re
import signal
import stat
import termios

import pytest

from flipdeck.cli.play.picker import ENTER
from flipdeck.client import Client
from tests.support import invoke, refusal

SOLO = ("--seats", "1", "--seed", "1", "--rule", "target=40")


def test_a_game_is_played_to_its_end_with_single_keys(terminal, stack, tmp_path):
    game = terminal("--pace", "0", "--rule", "target=40", "--seed", "1", "--name", "[red]Ada")

    game.expect(r"(?s)\[h\] hit.*\[\?\] hints")
    game.press("?")
    game.expect(r"Hint: (hit|stay)")
    game.press("?")
    game.press("h")
    table_id = game.play_to_the_end()

    with Client(stack.table) as client:
        updates = list(client.watch(table_id, 0))
    moves = {event.type for update in updates for event in update.events if event.seat == 1}
    assert {"card_flipped", "seat_stayed"} <= moves
    assert "timed_out" not in [notice.type for update in updates for notice in update.notices]
    assert all(
        words in game.raw.decode() for words in ("[red]Ada (you)", "╭──╮", "Score sheet", "\x1b[1;33m")
    )
    assert termios.tcgetattr(game.line)[3] & termios.ECHO
    assert list(tmp_path.rglob("*.seat")) == []


@pytest.mark.parametrize(
    ("game", "drawn", "made"),
    [
        ("vengeance", "With a Vengeance", {"card_flipped"}),
        ("flinch", "Your hand", {"hand_played", "card_reserved"}),
    ],
)
def test_the_other_games_are_played_with_keys(terminal, stack, game, drawn, made):
    with Client(stack.table) as client:
        screen = terminal("--game", game, "--seats", "2", "--pace", "0", "--seed", "1", "--public")
        table_id = screen.expect(r"--join (\S+)\s")[1]
        screen.press("\r")

        # Always the prompt's first key, with Enter for a number that could go on.
        while not made <= {e.type for e in client.get_table(table_id, after_version=0).events if e.seat == 1}:
            key = screen.expect(r"(?s)\A.*: +\[(\w+)\]|.")[1] or ""
            screen.press(key + ENTER * (key == "1"))

        assert "timed_out" not in [n.type for n in client.get_table(table_id, after_version=0).notices]
    screen.shows(drawn)


def test_two_names_get_two_seats_and_one_resumes_after_a_crash(terminal, tmp_path):
    host = terminal("--host", "--seats", "2", "--name", "Ada", NO_COLOR="1")
    code = host.expect(r"--join (\S+)\s")[1]
    friend = terminal("--join", code.lower(), "--name", "Bo")
    friend.shows("2 Bo (you)")
    friend.shows("1 Ada (host)")
    host.shows("Connected: Bo")
    host.press("\r")
    friend.expect("round 1")

    friend.process.send_signal(signal.SIGKILL)
    again = terminal("--resume", "--name", "Bo")

    again.expect(r"2 Bo \(you\)")
    again.press("q")
    again.expect("flipdeck play --resume")
    assert again.process.wait(30) == 0
    host.shows("A bot plays for: Bo")
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.rglob("*.seat")} == {0o600}
    assert not re.search(rb"\x1b\[([0-9]+;)*[349][0-9]m", host.raw)


def test_piped_lines_play_the_solo_challenge(env):
    done = invoke("play", *SOLO, env=env, input="\ufeffdance\r\nHIT\r\n" + "s\r\ntarget 1\r\n" * 100)

    assert (done.returncode, done.stderr) == (0, "")
    assert "You cannot play 'dance' now." in done.stdout
    assert done.stdout.count("hits and flips") == 1
    rounds = done.stdout.count("The round is scored")
    assert f"Challenge: 40 points reached in {rounds} rounds." in done.stdout
    assert "\x1b" not in done.stdout


def test_the_end_of_input_leaves_a_seat_that_can_be_resumed(env):
    left = invoke("play", "--seats", "1", "--seed", "1", "--rule", "target=20", "--pace", "10", env=env)
    back = invoke("play", "--resume", env=env, input="stay\ntarget 1\n" * 200)

    assert (left.returncode, back.returncode) == (0, 0)
    assert "--resume" in left.stdout
    assert "Challenge: 20 points" in back.stdout


def test_a_table_is_watched_without_input(env, stack):
    with Client(stack.table) as client:
        table_id = client.create_bot_table(bot_pace_seconds=0, rules={"target": 40}).table.id

    done = invoke("play", "--watch", table_id, env=env)

    assert done.returncode == 0
    assert done.stdout.count("Round 1 starts") == done.stdout.count("Winner: ") == 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--seats", "99"), "from 1 to 36"),
        (("--bots", "nobody"), "tactician"),
        (("--join", "ABC", "--seats", "3"), "Choose between --join and"),
        (("--resume",), "no seat"),
    ],
)
def test_bad_input_is_refused(env, arguments, words):
    assert words in refusal(invoke("play", *arguments, env=env))


def test_a_piped_player_can_ask_for_a_hint(stack, tmp_path):
    result = stack.invoke("play", *SOLO, env={"XDG_STATE_HOME": tmp_path}, input="hint\n")

    assert re.search(r"Hint: hit\.  bust \d+/\d+", result.stdout)
