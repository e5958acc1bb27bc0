// A game at one moment. It draws a view and keeps nothing of the past, so live play and replay share it.
import { tell } from "../lib/games.js";
import { usePicker } from "../lib/picking.js";
import { classes, html, loadStyles } from "../lib/ui.js";
import { Card } from "./card.js";
import { FlinchSeat, Stacks } from "./flinch.js";
import { Prompt } from "./prompt.js";
import { HeldCards, RowSeat } from "./rows.js";

export { ScoreSheet } from "./score-sheet.js";

loadStyles("/static/styles/board.css");

/** With more seats than this, each is drawn small. */
const ROOMY_SEATS = 6;

/** @param {View} view @param {string[]} names */
function status(view, names) {
  if (view.over) return "The game is over.";
  return view.turn && view.turn !== view.seat ? `${names[view.turn - 1]} is choosing…` : "";
}

/**
 * `names[0]` is seat 1's, and `events` are the newest ones. Without `onMove` nothing can be picked.
 * `children` go in the bar under the table, which is left out if there is neither.
 * @param {{game: GameInfo, view: View, names: string[], events?: GameEvent[], onMove?: (move: string) => void,
 *   children?: import("preact").ComponentChildren}} props
 */
export function Board({ game, view, names, events = [], onMove, children }) {
  const scene = { view, names, events, picker: usePicker(view, onMove) };
  const hasStocks = view.seats.some((seat) => seat.reserves.length);
  const [SeatOf, Middle] = hasStocks ? [FlinchSeat, Stacks] : [RowSeat, HeldCards];
  // The viewer sits nearest, and the others follow in the order of play.
  const others = [...view.seats.slice(view.seat), ...view.seats.slice(0, Math.max(view.seat - 1, 0))];
  const mine = view.seats[view.seat - 1];
  const news = events.map((event) => tell(game, event, names)).findLast(Boolean);
  return html`
    <div class=${classes("board", hasStocks ? "board-stocks" : "board-rows", view.seats.length > ROOMY_SEATS && "crowded")}>
      <div class="felt">
        <div class="seats">${others.map((seat) => html`<${SeatOf} key=${seat.seat} scene=${scene} seat=${seat} />`)}</div>
        <div class="middle">
          <div class="deck">
            <${Card} card="?" aria-label="The draw pile" />
            <span><b>${view.draw_pile}</b> cards left<br />Round ${view.round}</span>
          </div>
          <${Middle} scene=${scene} />
          <p key=${news} class="news">${news}</p>
        </div>
        ${mine && html`<${SeatOf} scene=${scene} seat=${mine} />`}
      </div>
      ${(onMove || children) && html`<${Prompt} scene=${scene} status=${status(view, names)}>${children}<//>`}
    </div>
  `;
}
