// One update can bring a last flip, a round's scores and the next deal, but only the view after them all.
// So the moments between are sketched by moving the cards as each event says. That takes no rules, and
// no error in a sketch can last: every update ends on the server's own view.
import { isNumber } from "../components/card.js";

/** @param {string[]} cards @param {string} card */
function remove(cards, card) {
  if (cards.includes(card)) cards.splice(cards.lastIndexOf(card), 1);
}

/** @param {SeatView} seat @param {string} card */
const placeOf = (seat, card) => (isNumber(card) ? seat.numbers : seat.modifiers);
/** @param {SeatView} seat @param {string} card */
const give = (seat, card) => placeOf(seat, card).push(card);
/** @param {SeatView} seat @param {string} card */
const take = (seat, card) => remove(placeOf(seat, card), card);

/** @param {View} view @param {string} card */
function stack(view, card) {
  const below = view.stacks.indexOf(String(Number(card) - 1));
  if (below < 0) view.stacks.unshift(card);
  else view.stacks[below] = card;
}

/** @param {View} view @param {number} round */
function clear(view, round) {
  Object.assign(view, { round, held: [], stacks: [], over: false, winners: [] });
  for (const seat of view.seats) {
    Object.assign(seat, { points: 0, status: "active", numbers: [], modifiers: [], hand: [], hand_size: 0 });
    Object.assign(seat, { stock_top: "", stock_size: 0, reserves: seat.reserves.map(() => ({ cards: [] })) });
  }
}

/** @param {View} view @param {GameEvent} event */
function sketch(view, { type, card, ...event }) {
  const [seat, target, other] = [event.seat, event.target, event.other_seat].map((n) => view.seats[n - 1]);
  if (["card_dealt", "card_flipped", "card_forced", "card_drawn", "stock_dealt"].includes(type)) {
    view.draw_pile = Math.max(view.draw_pile - 1, 0);
  }
  if (["card_dropped", "card_received", "seat_frozen", "flips_ended", "flips_abandoned"].includes(type)) view.held.pop();
  switch (type) {
    case "round_started":
      return clear(view, event.round);
    case "round_scored":
      view.held = [];
      return view.seats.forEach((each, index) => (each.total += each.points = event.scores[index]));
    case "deck_reshuffled":
    case "reserves_reshuffled":
      return (view.draw_pile = event.count);
    case "card_dealt":
    case "card_flipped":
    case "card_forced":
    case "card_received":
      return give(seat, card);
    case "card_held":
      view.held.push({ card, seat: event.seat, target: 0, forcing: false, flips_left: 0, waiting: [] });
      return take(seat, card);
    case "card_aimed":
      return Object.assign(view.held.at(-1) ?? {}, { target: event.target });
    case "card_deferred":
      return take(seat, card);
    case "seat_saved":
      take(seat, "second-chance");
      return take(seat, card);
    case "seat_stayed":
      return (seat.status = "stayed");
    case "seat_busted":
      return Object.assign(seat, { status: "busted", points: 0 });
    case "seat_frozen":
      give(seat, "freeze");
      return (seat.status = "frozen");
    case "row_cleared":
      return Object.assign(seat, { numbers: ["unlucky7"], modifiers: [] });
    case "card_stolen":
      give(seat, card);
      return take(target, card);
    case "card_discarded":
      return take(target, card);
    case "cards_swapped":
      take(target, card);
      take(other, event.other_card);
      give(other, card);
      return give(target, event.other_card);
    case "stock_dealt":
      return Object.assign(seat, { stock_top: "?", stock_size: seat.stock_size + 1 });
    case "stock_revealed":
      return (seat.stock_top = card);
    case "stock_played":
      seat.stock_top = --seat.stock_size ? "?" : "";
      return stack(view, card);
    case "card_drawn":
      if (seat.seat === view.seat) seat.hand = [...seat.hand, card].sort((a, b) => Number(a) - Number(b));
      return seat.hand_size++;
    case "hand_played":
    case "card_reserved":
      remove(seat.hand, card);
      seat.hand_size = Math.max(seat.hand_size - 1, 0);
      return type === "hand_played" ? stack(view, card) : seat.reserves[event.pile - 1].cards.push(card);
    case "reserve_played":
      seat.reserves[event.pile - 1].cards.pop();
      return stack(view, card);
    case "stack_finished":
      return remove(view.stacks, "15");
  }
}

/**
 * The moments of an update: one for each event that is told, with the view just after it.
 * @param {GameInfo} game @param {View | undefined} before @param {GameEvent[]} events @param {View} after
 * @returns {{view: View, event?: GameEvent}[]}
 */
export function moments(game, before, events, after) {
  const told = new Set(game.event_types.filter((type) => !type.quiet).map((type) => type.name));
  const view = { ...structuredClone(before ?? after), legal: [], turn: 0 };
  const sketches = events.flatMap((event) => {
    sketch(view, event);
    return told.has(event.type) ? [{ view: structuredClone(view), event }] : [];
  });
  const last = sketches.pop();
  return [...sketches, { view: after, event: last?.event }];
}

const USUAL_PACE_SECONDS = 0.8;
const SCORES_MILLISECONDS = 1200;
/** @type {Record<string, number>} */
const MILLISECONDS = {
  card_dealt: 200,
  round_scored: 1000,
  seat_busted: 950,
  seat_saved: 950,
  seat_frozen: 950,
  seven_reached: 1600,
  hand_won: 1600,
  game_ended: 0,
};

/**
 * How long to dwell on an event. A table of quick bots, or one that is ahead of the screen, is shown
 * faster, but a round's scores always stay long enough to be read.
 * @param {GameEvent} event @param {TableSettings} settings @param {number} updatesWaiting
 */
export function dwell(event, settings, updatesWaiting) {
  const tempo = Math.min(Math.max((settings.bot_pace_seconds ?? USUAL_PACE_SECONDS) / USUAL_PACE_SECONDS, 0.05), 1);
  const usual = (MILLISECONDS[event.type] ?? 480) * tempo;
  return usual / (1 + updatesWaiting / 3) + (event.type === "round_scored" ? SCORES_MILLISECONDS : 0);
}
