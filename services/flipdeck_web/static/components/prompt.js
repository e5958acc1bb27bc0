// The bar under the table: who is asked what, the moves that are plain buttons, and the keyboard.
import { useLayoutEffect, useRef } from "preact/hooks";
import { cardName } from "../lib/games.js";
import { classes, html } from "../lib/ui.js";

/** @typedef {import("./seat.js").Scene} Scene */

/** A button's label and key. Any other button shows its move, and has no key. @type {Record<string, [string, string]>} */
const BUTTONS = { hit: ["Hit", "h"], stay: ["Stay", "s"], pass: ["Pass", "p"], bonus: ["Take the bonus", "b"] };
/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** @param {Scene} scene */
function question({ view, picker }) {
  /** @type {Record<string, string>} */
  const questions = {
    hit_or_stay: "Hit or stay?",
    target: `Who gets ${cardName(view.card)}? Pick a seat.`,
    steal: "Pick a card to steal.",
    discard: "Pick a card to discard.",
    swap: picker.chosen ? "Pick the card to swap it with." : "Pick two cards to swap.",
    bonus: "Take the bonus, or pick a seat to lose points.",
    play: !picker.chosen
      ? "Pick a card to play or discard."
      : picker.spots.includes("stacks")
        ? "Pick the stacks to play it, or a reserve to end your turn."
        : "Pick a reserve pile. That ends your turn.",
  };
  return questions[view.decision];
}

/** @param {Scene["picker"]} picker @param {KeyboardEvent} event */
function press(picker, event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.metaKey || event.ctrlKey || event.altKey || target.closest("input, select, dialog")) return;
  if (event.key === "Escape") picker.cancel();
  const move = Object.keys(BUTTONS).find((name) => BUTTONS[name][1] === event.key.toLowerCase());
  if (move && !event.repeat) picker.pick(`button ${move}`);
  if (event.key in ARROWS && picker.spots.length && target.closest(".board")) {
    event.preventDefault();
    const spots = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-spot]")]);
    spots.at((spots.indexOf(target) + ARROWS[event.key]) % spots.length)?.focus();
  }
}

/** @param {{scene: Scene, status: string, children?: import("preact").ComponentChildren}} props */
export function Prompt({ scene, status, children }) {
  const { picker } = scene;
  const asked = picker.spots.length > 0;
  const text = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    /** @param {KeyboardEvent} event */
    const listener = (event) => press(picker, event);
    addEventListener("keydown", listener);
    // The last move's button is gone, and took the focus with it.
    if (asked && document.activeElement?.matches("body, main")) text.current?.focus({ preventScroll: true });
    return () => removeEventListener("keydown", listener);
  });
  const buttons = picker.spots.filter((spot) => spot.startsWith("button ")).map((spot) => spot.slice("button ".length));
  return html`<div class=${classes("prompt", asked && "asked")}>
    <p ref=${text} tabindex="-1" role="status">
      ${asked ? html`<b>Your turn.</b> ${question(scene)}` : status}
    </p>
    ${children}
    <div class="prompt-buttons">
      ${buttons.map(
        (move, index) => html`<button
          key=${move} type="button" class=${classes("big", index ? "primary" : "gold")} data-spot=${`button ${move}`}
          aria-keyshortcuts=${BUTTONS[move]?.[1]} onClick=${() => picker.pick(`button ${move}`)}
        >${BUTTONS[move]?.[0] ?? move}${move in BUTTONS && html`<kbd aria-hidden="true">${BUTTONS[move][1].toUpperCase()}</kbd>`}</button>`,
      )}
      ${asked && !buttons.length && html`<span aria-hidden="true"><kbd>←</kbd> <kbd>→</kbd> <kbd>Enter</kbd></span>`}
      ${picker.chosen && html`<button type="button" onClick=${picker.cancel}>Cancel</button>`}
    </div>
  </div>`;
}
