// What the table must tell the keeper next, and the keys to tell it with.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Sheet } from "../components/sheet.js";
import { counted } from "../lib/figures.js";
import { cardName } from "../lib/games.js";
import { html } from "../lib/ui.js";
import { Choices, DeckKeys } from "./keys.js";
import { TurnOdds } from "./turn-odds.js";

/** @typedef {import("./standing.js").Standing} Standing */

/** Words that follow the player's name. @param {Standing} standing */
function request({ asks, view }) {
  const forcing = view.held.findLast((held) => held.forcing);
  /** @type {Record<string, string>} */
  const requests = {
    deal: "is dealt…",
    flip: forcing ? `must flip ${forcing.flips_left} more…` : "must flip…",
    hit_or_stay: "stays, or flips…",
    target: `gives ${cardName(view.card)} to…`,
    steal: "steals…",
    discard: "throws away…",
    swap: "swaps two cards…",
    bonus: "has a Flip 7, and…",
  };
  return requests[asks];
}

/** The second click of a double click would be taken for the next player's. @param {MouseEvent} event */
const ignoreSecondClick = (event) => event.detail > 1 && event.stopPropagation();
/** @param {KeyboardEvent} event */
const ignoreHeldEnter = (event) => event.repeat && event.key === "Enter" && event.preventDefault();

/**
 * Cards and stays may run ahead of the server. A choice depends on what is shown, so it waits until that is `settled`.
 * @param {{game: GameInfo, kept: import("./standing.js").Kept, standing: Standing, settled: boolean, stopped: boolean,
 *   enter: (entry: import("./standing.js").Entry) => void}} props
 */
export function Controls({ game, kept, standing, settled, stopped, enter }) {
  const { view, seat, next_cards, new_round, unseen_cards } = standing;
  const [askingWhoStarts, askWhoStarts] = useState(false);
  const cardsLeft = Object.values(next_cards).reduce((sum, count) => sum + count, 0);
  // With no card left to flip, even a hit is a plain choice.
  const choosing = !cardsLeft;
  const prompt = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    // The key that was pressed is gone, and took the focus with it.
    if (document.activeElement === document.body) prompt.current?.focus({ preventScroll: true });
  }, [standing]);
  /** @param {number} first_seat */
  const startWith = (first_seat) => {
    askWhoStarts(false);
    if (first_seat !== seat) enter({ first_seat });
  };

  return html`<fieldset
    class="keeper-controls" aria-label="Next entry" disabled=${stopped} onClickCapture=${ignoreSecondClick} onKeyDown=${ignoreHeldEnter}
  >
    <div class="keeper-prompt">
      <div>
        <p ref=${prompt} tabindex="-1" role="status"><bdi>${kept.names[seat - 1]}</bdi> <span>${request(standing)}</span></p>
        ${!stopped && html`<${TurnOdds} kept=${kept} standing=${standing} cardsLeft=${cardsLeft} settled=${settled} />`}
      </div>
      ${!choosing && view.legal.includes("stay") && html`<button class="gold" onClick=${() => enter({ move: "stay" })}>Stay</button>`}
      ${new_round && html`<button aria-haspopup="dialog" onClick=${() => askWhoStarts(true)}>Who starts?</button>`}
    </div>
    ${choosing
      ? html`<${Choices} view=${view} names=${kept.names} onMove=${(/** @type {string} */ move) => settled && enter({ move })} />`
      : html`<${DeckKeys} game=${game} left=${next_cards} onCard=${(/** @type {string} */ card) => enter({ card })} />`}
    <small>
      Round ${view.round} · ${counted(view.draw_pile, "card")} in the pile${unseen_cards && ", counting those of typed rounds. Reshuffle is under More."}
    </small>
    <${Sheet} open=${askingWhoStarts} title="Who gets the first card?" onClose=${() => askWhoStarts(false)}>
      <div class="keeper-choices">
        ${kept.names.map((name, index) => html`<button aria-pressed=${index + 1 === seat} onClick=${() => startWith(index + 1)}><bdi>${name}</bdi></button>`)}
      </div>
    <//>
  </fieldset>`;
}
