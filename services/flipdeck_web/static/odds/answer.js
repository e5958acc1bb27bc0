// The advisor's answer for a row.
import { Card } from "../components/card.js";
import { percent } from "../lib/figures.js";
import { html } from "../lib/ui.js";

/**
 * @typedef {{advice: string, can_stay: boolean, bust_cards: number, cards_left: number, bust_chance: number,
 *   duplicates: Record<string, number>, protected: boolean, safe: number, at_risk: number, check: string,
 *   stay_value: number, hit_value?: number, seven_chance?: number, exact: boolean, win_if_hit?: number,
 *   win_if_stay?: number, win_advice?: string}} Advice
 */

/** @param {{advice: Advice}} props */
export function Headline({ advice }) {
  return html`
    <strong class="odds-word">${advice.advice === "hit" ? "Hit" : "Stay"}</strong>
    <span><b>${percent(advice.bust_chance)}</b> to bust <small>${advice.bust_cards}/${advice.cards_left} cards</small></span>
    <span class="odds-risk" aria-hidden="true"><span style=${{ width: percent(advice.bust_chance) }} /></span>
  `;
}

/** @param {{advice: Advice}} props */
export function Reasons({ advice }) {
  const { hit_value, stay_value, seven_chance, win_if_hit, win_if_stay, win_advice, safe, at_risk, check } = advice;
  const duplicates = Object.entries(advice.duplicates).filter(([, copies]) => copies);
  const figures = {
    "Round score if you hit": hit_value !== undefined && `${advice.exact ? "" : "about "}${hit_value.toFixed(2)} on average`,
    "Round score if you stay": advice.can_stay ? String(stay_value) : "you may not stay",
    "One-flip check": `${safe} safe, ${at_risk} at risk: ${check}`,
    "Seven numbers, never staying": seven_chance !== undefined && percent(seven_chance),
    "Chance to win if you hit": win_if_hit !== undefined && `about ${percent(win_if_hit)}`,
    "Chance to win if you stay": win_if_stay !== undefined && `about ${percent(win_if_stay)}`,
    "Best for winning the game": win_advice,
  };
  return html`
    ${advice.protected && html`<p>Your Second Chance would stop the next duplicate.</p>`}
    <table><tbody>
      ${Object.entries(figures).map(
        ([name, value]) => value && html`<tr><th scope="row">${name}</th><td class="number">${value}</td></tr>`,
      )}
    </tbody></table>
    ${duplicates.length > 0 &&
    html`<h3>Duplicates in the pile</h3>
      <div class="odds-cards">
        ${duplicates.map(([card, copies]) => html`<span class="odds-slot"><${Card} card=${card} /><small>× ${copies}</small></span>`)}
      </div>`}
    <small>The advice is for the most points in this round.</small>
  `;
}
