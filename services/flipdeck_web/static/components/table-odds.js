// The odds for the player's row, or for a spectator those of the seat on turn, and the cards that are left.
import { call } from "../lib/api.js";
import { chance } from "../lib/figures.js";
import { html, Problem, useLoad } from "../lib/ui.js";
import { bestMoveText, isHitOrStay, moveText, SHORT_PILE } from "../odds/answer.js";
import { Card } from "./card.js";

const MOVES_SHOWN = 3;

/** Asks about the view on the screen, since the table itself may be further on. @param {{settings: TableSettings, view: View, names: string[]}} props */
function Advice({ settings: { game, rules }, view, names }) {
  const { data, error, reload } = useLoad(() => call("AdviceService", "Advise", { view: { game, rules, view } }), [view]);
  if (error) return html`<${Problem} error=${error} retry=${reload} />`;
  if (!data) return html`<small>Working out the odds…</small>`;
  /** @type {import("../odds/answer.js").Advice} */
  const advice = data.advice;
  const { bust_chance, bust_cards, cards_left, hit_value, stay_value, moves } = advice;
  const best = bestMoveText(advice, names);
  const chances = moves.slice(0, MOVES_SHOWN).map(({ move, win_chance }) => `${moveText(move, names, advice.card)} ${chance(win_chance)}`);
  const winning = moves.length > 0 && html`<small>Chance to win: ${chances.join(", ")}</small>`;
  if (!isHitOrStay(advice)) return html`<b>Best to ${best}</b>${winning}`;
  return html`
    <b>${chance(bust_chance, 0)} to bust · best to ${best}</b>
    <meter value=${bust_chance} aria-label="Chance to bust" />
    <small class="odds-detail">
      ${bust_cards} of ${cards_left} cards. Stay: ${stay_value}${hit_value !== undefined && `, hit: ${hit_value.toFixed(1)}`}
    </small>
    ${advice.short_pile && html`<small>${SHORT_PILE}</small>`}
    ${winning}
  `;
}

/** @param {{settings: TableSettings, view: View, names: string[]}} props */
export function TableOdds({ settings, view, names }) {
  const isRated = view.decision === "hit_or_stay" || view.seats.length > 1;
  const wanted = isRated && view.turn && (!view.seat || view.seat === view.turn);
  return wanted ? html`<div class="table-odds"><${Advice} settings=${settings} view=${view} names=${names} /></div>` : null;
}

/** @param {{game: GameInfo, view: View}} props */
export const CardsLeft = ({ game, view }) => html`<ul class="cards-left">
  ${game.cards.map(({ token }) => {
    const count = view.cards_left[token] ?? 0;
    return html`<li class=${count ? "" : "gone"}><${Card} card=${token} />${count}</li>`;
  })}
</ul>`;
