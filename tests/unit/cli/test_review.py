import json

import pytest

from tests.support import invoke, refusal
from tests.support.logs import arena_log, file_of, live_log, records

pytestmark = pytest.mark.usefixtures("few_play_outs")

LINES = records(live_log())

MANY = file_of(*(records(arena_log(number)) for number in (1, 2, 3)))


def review(text, *options):
    return invoke("review", "-", *options, input=text)


def test_a_file_that_windows_saved_is_reviewed_with_no_server(tmp_path):
    (path := tmp_path / "game.jsonl").write_text(file_of(LINES), "utf-16", newline="\r\n")

    shown = json.loads(invoke("review", path, "--json", "--seat", 2, "--data", tmp_path / "data").stdout)

    assert [seat["seat"] for seat in shown["seats"] if seat["result"]] == LINES[-1]["winners"]
    assert {mistake["seat"] for mistake in shown["mistakes"]} == {2}
    assert not (tmp_path / "data").exists()


def test_the_printed_figures_add_up_and_a_name_stays_text():
    moves = [line["number"] + 1 for line in LINES[1:] if line["type"] == "choice_asked"]
    header = LINES[0] | {"seats": ["\x1b[2J[red]", "b", "c"], "timer_moves": moves}

    told = review(file_of([header, *LINES[1:]]), "--seat", 1).stdout

    assert "\x1b" not in told
    *parts, result = map(
        float, [line for line in told.splitlines() if line.startswith("\\x1b[2J[red]")][1].split()[1:]
    )
    assert (len(parts), sum(parts)) == (4, pytest.approx(result))
    assert "(the timer's move)" in told


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (file_of(LINES), ["--seat", 4], "seats 1 to 3"),
        (file_of(LINES[:9] + LINES[10:]), [], "Event 9 is missing"),
        (MANY, [], "--pick"),
        (MANY, ["--bot", "solver"], "Choose from: 'Zoë', 'gambler'"),
        (MANY, ["--bot", "gambler", "--seat", 1], "Keep one"),
        (MANY, ["--bot", "gambler", "--games", "1e6"], "at most 100,000"),
        (MANY, ["--games", 2], "--bot"),
        ('{"game": "flip7", "seats": 2, "totals": [190, 0], "cards": [5, 6]}', [], "a scenario"),
    ],
    ids=range(8),
)
def test_bad_input_is_refused(text, options, words):
    assert words in refusal(review(text, *options))
