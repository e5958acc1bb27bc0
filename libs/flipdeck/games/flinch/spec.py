"""Flinch as the rest of Flipdeck sees it. Each hand is a round, scored 1 for its winner."""

from flipdeck.games.chance import Chance
from flipdeck.games.flinch import rules, state, view
from flipdeck.games.flinch.spot import HIGHEST, STOCK_SIZE
from flipdeck.games.game import MOST_ROUNDS
from flipdeck.games.notation import HIDDEN_CARD, EventType, Notation
from flipdeck.games.spec import GameSpec, Metric, Option, Rules

_MOVES = {
    rules.PLAY_STOCK: "play stock",
    rules.PLAY_HAND: "play hand CARD",
    rules.PLAY_RESERVE: "play reserve PILE",
    rules.DISCARD: "discard CARD PILE",
    rules.PASS: "pass",
}
_EVENTS = (
    EventType(
        state.STOCK_DEALT,
        "stock_dealt",
        "{seat} is dealt {card} for the stock.",
        draws=True,
        quiet=True,
        seen_by="nobody",
    ),
    EventType(state.STOCK_REVEALED, "stock_revealed", "{seat} turns up {card} on the stock."),
    EventType(state.CARD_DRAWN, "card_drawn", "{seat} draws {card}.", draws=True, quiet=True, seen_by="seat"),
    EventType(state.TURN_STARTED, "turn_started", "{seat} has the turn.", quiet=True),
    EventType(state.STOCK_PLAYED, "stock_played", "{seat} plays {card} from the stock.", "play stock"),
    EventType(state.HAND_PLAYED, "hand_played", "{seat} plays {card} from the hand.", "play hand {card}"),
    EventType(
        state.RESERVE_PLAYED,
        "reserve_played",
        "{seat} plays {card} from reserve {pile}.",
        "play reserve {pile}",
    ),
    EventType(state.STACK_FINISHED, "stack_finished", "A stack is finished, and set aside."),
    EventType(
        state.CARD_RESERVED,
        "card_reserved",
        "{seat} discards {card} to reserve {pile}.",
        "discard {card} {pile}",
    ),
    EventType(state.SEAT_PASSED, "seat_passed", "{seat} has no hand, and passes.", "pass"),
    EventType(
        state.RESERVES_RESHUFFLED,
        "reserves_reshuffled",
        "{count} buried reserve cards are shuffled into a new pile.",
    ),
    EventType(state.HAND_BLOCKED, "hand_blocked", "The hand is blocked."),
    EventType(state.HAND_WON, "hand_won", "{seat} wins the hand."),
)


def _new(seats: int, chosen: Rules, chance: Chance) -> rules.Flinch:
    return rules.Flinch(seats, int(chosen.get("wins", 0)), int(chosen.get("hands", 0)), chance)


FLINCH = GameSpec(
    name="flinch",
    title="Flinch",
    revision=1,
    seats=range(2, 9),
    presets=(2, 4, 8),
    options=(
        Option("wins", "The first seat to win this many hands wins the game.", 1, most=MOST_ROUNDS),
        Option(
            "hands",
            "Play this many hands; the most wins takes the game.",
            1,
            most=MOST_ROUNDS,
            instead_of="wins",
        ),
    ),
    notation=Notation(
        [HIDDEN_CARD, *map(str, range(1, HIGHEST + 1))], _MOVES, {rules.PLAY: "play"}, _EVENTS, {}
    ),
    metrics=(
        Metric("hands_won", "Hands won", "hand_won", "seat_round"),
        Metric(
            "stock_left", "Stock left", "stock_played", "seat_round", share=False, base=STOCK_SIZE, sign=-1
        ),
        Metric("turns_per_hand", "Turns a hand", "turn_started", "round", share=False),
        Metric("blocked_hands", "Blocked hands", "hand_blocked", "round"),
    ),
    new=_new,
    show=view.show,
    restore=view.restore,
)
