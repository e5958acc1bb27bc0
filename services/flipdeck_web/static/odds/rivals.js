// The other seats at the asker's table, each with a total and a status. Their cards are tapped in like any others.
import { html } from "../lib/ui.js";

/** @typedef {{total: string, status: string}} Rival */

/** @param {number} index */
export const rivalName = (index) => `Rival ${index + 1}`;

/** @param {{game: GameInfo, index: number, rival: Rival, change: (rival: Rival) => void}} props */
export function RivalFields({ game, index, rival, change }) {
  const canFreeze = game.cards.some(({ token }) => token === "freeze");
  /** @param {keyof Rival} key */
  const set = (key) => (/** @type {{target: HTMLInputElement}} */ { target }) => change({ ...rival, [key]: target.value });
  return html`<div class="odds-rival">
    <label class="field">${rivalName(index)}'s total<input value=${rival.total} placeholder="0" onInput=${set("total")} /></label>
    <label class="field">
      ${rivalName(index)}'s status
      <select value=${rival.status} onChange=${set("status")}>
        ${["active", "stayed", "busted", ...(canFreeze ? ["frozen"] : [])].map((status) => html`<option>${status}</option>`)}
      </select>
    </label>
  </div>`;
}
