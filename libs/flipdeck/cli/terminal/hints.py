"""The odds in a few phrases, worked out here from the player's own view."""

from rich.text import Text

from flipdeck.errors import FlipdeckError
from flipdeck.games.view import View
from flipdeck.odds.position import of_view


def hint_for(view: View) -> list[Text]:
    try:
        advice = of_view(view, view.seat).advice()
    except FlipdeckError as error:
        reason = "This game has no hints." if error.reason == "NO_ADVICE" else error.message
        return [Text(reason, "dim")]
    facts = [f"bust {advice.bust_cards}/{advice.cards_left} = {advice.bust_chance:.0%}"]
    if advice.hit_value is None:
        facts.append(f"{advice.safe} safe, {advice.at_risk} at risk")
    else:
        facts.append(f"points: hit {advice.hit_value:.1f}, stay {advice.stay_value:g}")
    if advice.win_advice:
        facts.append(f"win: hit {advice.win_if_hit:.1%}, stay {advice.win_if_stay:.1%}")
    verdict = Text(f"Hint: {advice.win_advice or advice.advice}.", "bold green")
    return [verdict, *(Text(fact, "green") for fact in facts)]
