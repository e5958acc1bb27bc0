// The table of Flinch: shared stacks in the middle, and a stock, reserves and a hand for each seat.
import { html } from "../lib/ui.js";
import { Card, keyed } from "./card.js";
import { Pick, Seat } from "./seat.js";

/** @typedef {import("./seat.js").Scene} Scene */

const BURIED_SHOWN = 2;

/** @param {{card?: string}} props */
const Top = ({ card }) => (card ? html`<${Card} key=${card} card=${card} />` : html`<span class="gap" />`);

/** @param {{scene: Scene, seat: SeatView}} props */
export function FlinchSeat({ scene, seat }) {
  const { picker, view } = scene;
  const mine = seat.seat === view.seat;
  /** @param {string} spot @param {string} label @param {string} [copy] */
  const pick = (spot, label, copy) =>
    mine && html`<${Pick} picker=${picker} spot=${spot} label=${label} copy=${copy} />`;

  const reserves = seat.reserves.map(({ cards }, index) => {
    const pile = index + 1;
    const buried = cards.slice(0, -1).reverse();
    const label = picker.chosen ? `Discard to reserve ${pile}` : `Play ${cards.at(-1)} from reserve ${pile}`;
    return html`<div class="pile">
      <span class="slot"><${Top} card=${cards.at(-1)} />${pick(`reserve ${pile}`, label)}</span>
      <small title=${`Underneath: ${buried.join(", ") || "nothing"}`}>
        ${buried.slice(0, BURIED_SHOWN).join(" ")}${buried.length > BURIED_SHOWN && "…"}
      </small>
    </div>`;
  });
  const hand = keyed(seat.hand.length ? seat.hand : Array(seat.hand_size).fill("?")).map(
    ({ card, key }) => html`<span key=${key} class="slot">
      <${Card} card=${card} />${pick(`hand ${card}`, `${card} in your hand`, key)}
    </span>`,
  );
  return html`
    <${Seat} scene=${scene} seat=${seat} unit="won">
      <div class="flinch-cards">
        <div class="piles">
          <div class="pile stock">
            <span class="slot"><${Top} card=${seat.stock_top} />${pick("stock", `Play ${seat.stock_top} from your stock`)}</span>
            <small>Stock <b>${seat.stock_size}</b></small>
          </div>
          <div class="piles" role="group" aria-label="Reserves">${reserves}</div>
        </div>
        <div class=${seat.hand.length ? "hand" : "hand hidden-hand"} role="group" aria-label=${`Hand of ${seat.hand_size}`}>
          ${hand}
        </div>
      </div>
    <//>
  `;
}

/** @param {{scene: Scene}} props */
export function Stacks({ scene: { view, picker } }) {
  return html`<div class="stacks" role="group" aria-label="Stacks">
    ${keyed(view.stacks).map(({ card, key }) => html`<span key=${key} class="slot"><${Card} card=${card} /></span>`)}
    <span class="gap">Start with 1</span>
    <${Pick} picker=${picker} spot="stacks" label="Play it on the stacks" />
  </div>`;
}
