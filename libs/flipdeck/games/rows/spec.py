"""The words that both games of rows use."""

from flipdeck.games.notation import EventType
from flipdeck.games.rows import rules, state
from flipdeck.games.spec import Metric, Option

SEATS = range(1, 37)
PRESETS = (4, 8, 18)
TARGET = Option("target", "The total that ends the game.", 200, most=10_000)

MOVES = {rules.HIT: "hit", rules.STAY: "stay", rules.AIM: "target SEAT"}
DECISIONS = {rules.HIT_OR_STAY: "hit_or_stay", rules.TARGET: "target"}

EVENTS = (
    EventType(state.CARD_DEALT, "card_dealt", "{seat} is dealt {card}.", draws=True),
    EventType(state.CARD_FLIPPED, "card_flipped", "{seat} hits and flips {card}.", "hit", draws=True),
    EventType(state.CARD_FORCED, "card_forced", "{seat} is made to flip {card}.", draws=True),
    EventType(state.SEAT_STAYED, "seat_stayed", "{seat} stays.", "stay"),
    EventType(state.SEAT_BUSTED, "seat_busted", "{seat} busts on {card}."),
    EventType(state.SEVEN_REACHED, "seven_reached", "{seat} has seven numbers: Flip 7!"),
    EventType(state.CARD_HELD, "card_held", "{seat} takes up {card} to aim it.", quiet=True),
    EventType(state.CARD_DEFERRED, "card_deferred", "{seat} keeps {card} waiting until the flips end."),
    EventType(state.CARD_AIMED, "card_aimed", "{seat} aims {card} at {target}.", "target {target}"),
    EventType(state.CARD_DROPPED, "card_dropped", "{seat} sets {card} aside unused."),
    EventType(state.CARD_RECEIVED, "card_received", "{seat} receives {card}."),
    EventType(state.FLIPS_STARTED, "flips_started", "{seat} must flip {count} for {card}."),
    EventType(state.FLIPS_ENDED, "flips_ended", "{seat} has made the flips.", quiet=True),
    EventType(state.FLIPS_ABANDONED, "flips_abandoned", "{seat} flips no more.", quiet=True),
    EventType(state.DECK_EXHAUSTED, "deck_exhausted", "No number is left for {seat} to flip.", "hit"),
)

METRICS = (
    Metric("bust_rate", "Busts", "seat_busted", "seat_round"),
    Metric("flip7_rate", "Flip 7s", "seven_reached", "seat_round"),
)
