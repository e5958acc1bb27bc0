// The table of Flip 7 and With a Vengeance: a row of cards for each seat.
import { cardName } from "../lib/games.js";
import { classes, html } from "../lib/ui.js";
import { Card, keyed } from "./card.js";
import { Pick, Seat } from "./seat.js";

/** @typedef {import("./seat.js").Scene} Scene */

const FULL_ROW = 7;
/** @type {Record<string, string>} */
const STATUSES = { stayed: "✓ Stayed", busted: "✕ Bust", frozen: "❄ Frozen" };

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
  return html`
    <${Seat} scene=${scene} seat=${seat} unit="total">
      <div class="seat-line">
        <div class="modifiers">${slots(seat.modifiers)}</div>
        <span class="seat-status">${STATUSES[seat.status]}</span>
        <span class="seat-points" title="This round">${seat.points > 0 && "+"}${seat.points}</span>
      </div>
      <div class="numbers">${slots(seat.numbers)}${gaps.map((place) => html`<span key=${place} class="gap" />`)}</div>
    <//>
  `;
}

/** The actions and modifiers that are on their way. @param {{scene: Scene}} props */
export function HeldCards({ scene: { view, names } }) {
  return view.held.map(
    (held, depth) => html`<div key=${`${depth} ${held.card}`} class="held">
      <span class="slot"><${Card} card=${held.card} /></span>
      <span>
        <b>${cardName(held.card)}</b><br />
        <bdi>${names[held.seat - 1]}</bdi>${held.target ? html` → <bdi>${names[held.target - 1]}</bdi>` : " to aim"}
        ${held.forcing && html`<br />${held.flips_left} to flip`}
        ${held.waiting.length > 0 && html`<br />Waiting: ${held.waiting.map(cardName).join(", ")}`}
      </span>
    </div>`,
  );
}
