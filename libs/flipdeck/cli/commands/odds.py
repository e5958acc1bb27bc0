"""`flipdeck odds`: advice on a row, with no server. It imports little, so that it answers at once."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Annotated

import typer

from flipdeck.cli.common import Json, Rule, print_json
from flipdeck.cli.units import parse_rules
from flipdeck.errors import BadInput, unknown
from flipdeck.odds.advice import HIT, Advice
from flipdeck.odds.lengths import LengthRisk, risk_by_length
from flipdeck.odds.position import of_row

_OPTIONS = ("--gone", "--totals", "--game", "--seats", "--rule", "--table", "--json", "--help")

# A card such as -4 looks like an option.
app = typer.Typer(
    context_settings={"ignore_unknown_options": True, "allow_interspersed_args": True},
    subcommand_metavar="",
)


@app.callback(invoke_without_command=True)
def command(
    cards: Annotated[
        list[str] | None, typer.Argument(metavar="CARD", help="Your row, such as 12 9 5 +4.")
    ] = None,
    gone: Annotated[
        list[str] | None,
        typer.Option(metavar="CARD,CARD,...", help="Every other card that has left the draw pile."),
    ] = None,
    totals: Annotated[
        str | None, typer.Option(metavar="MINE,OTHER,...", help="Each seat's total, for the chance to win.")
    ] = None,
    game: Annotated[str | None, typer.Option(metavar="G", help="Which game; by default flip7.")] = None,
    seats: Annotated[str | None, typer.Option(metavar="N", help="Above 18 there are two decks.")] = None,
    rule: Rule = None,
    table: Annotated[bool, typer.Option("--table", help="Show the bust chance by row length.")] = False,
    json: Json = False,
) -> None:
    """Hit or stay? The exact odds for a row, counting the cards that are gone."""
    for word in cards or []:
        if word.startswith("--"):
            raise unknown("option", word, _OPTIONS)
    if table and (cards or totals):
        raise BadInput("BAD_OPTIONS", "--table covers every row. Leave out your cards and --totals.")
    position = of_row(cards or [], gone or [], [totals or ""], game, seats, parse_rules(rule or []))
    if table and json:
        print_json({"lengths": [asdict(length) for length in risk_by_length(position)]})
    elif table:
        typer.echo("\n".join(_table(risk_by_length(position))))
    elif json:
        print_json(asdict(position.advice()))
    else:
        typer.echo("\n".join(_answer(position.advice(), position.race)))


def _answer(advice: Advice, race: bool) -> Iterator[str]:
    row = " ".join(f"[{card}]" for card in advice.row) or "an empty row"
    verdict = typer.style(advice.advice.upper(), "green" if advice.advice == HIT else "yellow", bold=True)
    if not advice.can_stay:
        yield f"{verdict} on {row}: you may not stay."
    elif advice.win_advice not in (None, advice.advice):
        other = typer.style(str(advice.win_advice).upper(), bold=True)
        yield f"{verdict} on {row} for the most points, but {other} to win the game."
    else:
        yield f"{verdict} on {row}"
    yield ""
    for label, text in _facts(advice, race):
        yield f"  {typer.style(label.ljust(16), dim=True)}{text}"


def _facts(advice: Advice, race: bool) -> Iterator[tuple[str, str]]:
    yield "Bust chance", f"{advice.bust_cards}/{advice.cards_left} = {advice.bust_chance:.1%}"
    if advice.duplicates:
        behind = ", ".join(f"[{card}] × {copies}" for card, copies in advice.duplicates.items())
        yield "Duplicates", behind + ("; your Second Chance covers one" if advice.protected else "")
    yield "One-flip check", f"{advice.safe} safe against {advice.at_risk} at risk: {advice.check}"
    if advice.hit_value is None:
        yield "Round score", f"{advice.stay_value:g} as it stands"
    else:
        hit = f"{'' if advice.exact else 'about '}{advice.hit_value:.2f} on average if you hit"
        yield "Round score", hit + (f", {advice.stay_value:g} if you stay" if advice.can_stay else "")
    if advice.seven_chance is not None:
        yield "Seven numbers", f"{advice.seven_chance:.1%} if you never stay"
    if advice.win_advice:
        stay = f", {advice.win_if_stay:.1%} if you stay" if advice.can_stay else ""
        yield "Chance to win", f"about {advice.win_if_hit:.1%} if you hit{stay}"
    elif race:
        yield "Chance to win", "not estimated for this game"


def _table(lengths: list[LengthRisk]) -> Iterator[str]:
    yield typer.style("Numbers  Safest    Mean  Riskiest  Safest row         Riskiest row", bold=True)
    for risk in lengths:
        safest, riskiest = (" ".join(map(str, row)) for row in (risk.safest_row, risk.riskiest_row))
        figures = f"{risk.safest:>8.1%}{risk.mean:>8.1%}{risk.riskiest:>10.1%}"
        yield f"{risk.numbers:>7}{figures}  {safest:<19}{riskiest}"
