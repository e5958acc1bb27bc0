// The table of Flip 7 and With a Vengeance: a row of cards for each seat.
import { cardName } from "../lib/games.js";
import { classes, html } from "../lib/ui.js";
import { Card, keyed } from "./card.js";
import { Pick, Seat } from "./seat.js";

/** @typedef {import("./seat.js").Scene} Scene */

const FULL_ROW = 7;
/** A small seat has room only for the sign. @type {Record<string, [string, string]>} */
const STATUSES = { stayed: ["✓", "Stayed"], busted: ["✕", "Bust"], frozen: ["❄", "Frozen"] };

/** @param {{scene: Scene, seat: SeatView}} props */
export function RowSeat({ scene, seat }) {
  const owner = scene.names[seat.seat - 1];
  /** @param {string[]} cards */
  const slots = (cards) =>
    keyed(cards).map(({ card, key }) => {
      const twin = seat.status === "busted" && seat.numbers.filter((other) => other === card).length > 1;
      return html`<span key=${key} class=${classes("slot", twin && "twin")}>
        <${Card} card=${card} />
        <${Pick} picker=${scene.picker} spot=${`card ${seat.seat} ${card}`} copy=${key} label=${`${cardName(card)} of ${owner}`} />
      </span>`;
    });
  const gaps = Array.from({ length: FULL_ROW - seat.numbers.length }, (_, index) => seat.numbers.length + index);
  const [sign, status] = STATUSES[seat.status] ?? [];
  const standing = html`
    ${status && html`<span class="seat-status"><span aria-hidden="true">${sign}</span> <span class="status-word">${status}</span></span>`}
    <span class="seat-points" title="This round">${seat.points > 0 && "+"}${seat.points}</span>
  `;
  return html`
    <${Seat} scene=${scene} seat=${seat} unit="total" standing=${standing}>
      <div class="row-cards">
        <div class="numbers">${slots(seat.numbers)}${gaps.map((place) => html`<span key=${place} class="gap" />`)}</div>
        <div class="modifiers">${slots(seat.modifiers)}</div>
      </div>
    <//>
  `;
}

/** The actions and modifiers that are on their way. @param {{scene: Scene}} props */
export function HeldCards({ scene: { view, names } }) {
  return view.held.map(
    (held, depth) => html`<div key=${`${depth} ${held.card}`} class="held">
      <span class="slot"><${Card} card=${held.card} /></span>
      <span class="held-words">
        <b>${cardName(held.card)}${held.forcing && `, ${held.flips_left} to flip`}</b>
        <span><bdi>${names[held.seat - 1]}</bdi>${held.target ? html` → <bdi>${names[held.target - 1]}</bdi>` : " to choose"}</span>
        ${held.waiting.length > 0 && html`<span>Waiting: ${held.waiting.map(cardName).join(", ")}</span>`}
      </span>
    </div>`,
  );
}
