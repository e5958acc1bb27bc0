"""A game's rules are its author's Markdown, and nothing in them may run in a player's browser."""

import re

import pytest

from flipdeck_web.pages import rules_html


@pytest.mark.parametrize(
    "markdown",
    [
        "<script>alert(1)</script>",
        "Text with <img src=x onerror=alert(1)> in it",
        "[link](javascript:alert(1))",
        "[link](JaVa&#115;cript:alert(1))",
        "<javascript:alert(1)>",
        "[link](data:text/html,x)",
    ],
)
def test_markup_and_scripts_stay_text(markdown):
    assert re.findall(r"<(\w+)", rules_html(markdown)) == ["p"]


def test_no_image_is_fetched():
    assert "<img" not in rules_html("![picture](/picture.png)")


def test_tables_are_drawn_without_style_attributes():
    page = rules_html("| Card |\n|--:|\n| `qs` |")

    assert "<code>qs</code></td>" in page
    assert " style=" not in page


async def test_a_built_in_games_rules_need_no_other_service(site):
    response = await site.get("/api/v1/rules/flinch")

    assert "Flinch</h1>" in response.json()["html"]
