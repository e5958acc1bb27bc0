// A line for each player: the row as it lies on the table, its points, and the total so far.
import { useLayoutEffect, useRef } from "preact/hooks";
import { Card, keyed } from "../components/card.js";
import { classes, html } from "../lib/ui.js";

/** @type {Record<string, string>} */
const STATUSES = { stayed: "Stayed", busted: "Bust", frozen: "Frozen" };

/** @param {number} points */
const signed = (points) => (points < 0 ? `−${-points}` : `+${points}`);

/** @param {{names: string[], standing: import("./standing.js").Standing}} props */
export function Players({ names, standing: { view, seat: onTurn, rounds, new_round } }) {
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" }), [view]);
  const lastScores = new_round ? rounds.at(-1)?.scores : undefined;
  return html`<ol ref=${list} class="keeper-players" aria-label="Players" tabindex="0">
    ${view.seats.map(
      ({ seat, status, numbers, modifiers, points, total }) => html`<li
        key=${seat} class=${classes(status === "busted" && "keeper-bust")} aria-current=${seat === onTurn ? "true" : undefined}
      >
        <span class="keeper-name"><bdi title=${names[seat - 1]}>${names[seat - 1]}</bdi><small>${STATUSES[status]}</small></span>
        <span class="keeper-row">
          ${keyed([...numbers, ...modifiers]).map(({ card, key }) => html`<${Card} key=${key} card=${card} />`)}
          ${lastScores && html`<small>${signed(lastScores[seat - 1])} last round</small>`}
        </span>
        <span class="keeper-total"><b title="Total">${total}</b><small title="This round">${signed(points)}</small></span>
      </li>`,
    )}
  </ol>`;
}
