// The odds for the player's row, or for a spectator those of the seat on turn, and the cards that are left.
import { call } from "../lib/api.js";
import { html, useLoad } from "../lib/ui.js";
import { Card } from "./card.js";

/** Asks about the view on the screen, since the table itself may be further on. @param {{settings: TableSettings, view: View}} props */
function Advice({ settings: { game, rules }, view }) {
  const { data, error } = useLoad(() => call("AdviceService", "Advise", { view: { game, rules, view } }), [view]);
  if (!data) return html`<small>${error?.message ?? "Working out the odds…"}</small>`;
  const { bust_chance, bust_cards, cards_left, hit_value, stay_value, advice } = data.advice;
  return html`
    <b>${Math.round(bust_chance * 100)}% to bust · best to ${advice}</b>
    <meter value=${bust_chance} aria-label="Chance to bust" />
    <small>
      ${bust_cards} of ${cards_left} cards. Stay: ${stay_value}${hit_value !== undefined && `, hit: ${hit_value.toFixed(1)}`}
    </small>
  `;
}

/** @param {{settings: TableSettings, view: View}} props */
export function TableOdds({ settings, view }) {
  const wanted = view.decision === "hit_or_stay" && view.turn && (!view.seat || view.seat === view.turn);
  return wanted ? html`<div class="table-odds"><${Advice} settings=${settings} view=${view} /></div>` : null;
}

/** @param {{game: GameInfo, view: View}} props */
export const CardsLeft = ({ game, view }) => html`<ul class="cards-left">
  ${game.cards.map(({ token }) => {
    const count = view.cards_left[token] ?? 0;
    return html`<li class=${count ? "" : "gone"}><${Card} card=${token} />${count}</li>`;
  })}
</ul>`;
