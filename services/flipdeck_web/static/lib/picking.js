// Moves are made by pointing. Each legal move is spelled as the one or two spots on the table that stand
// for it, so whatever can be pointed at leads to a move that the server has offered. Any other move is a button.
import { useState } from "preact/hooks";

/** The ways to point out a move. @param {string} move @param {View} view @returns {string[][]} */
function gestures(move, view) {
  const [verb, first, second, third, fourth] = move.split(" ");
  if (first !== undefined && view.seats[0].reserves.length) {
    if (verb === "discard") return [[`hand ${first}`, `reserve ${second}`]];
    return [first === "hand" ? [`hand ${second}`, "stacks"] : [move.slice("play ".length)]];
  }
  if (["target", "penalize"].includes(verb)) return [[`seat ${first}`]];
  if (!["steal", "discard", "swap"].includes(verb) || second === undefined) return [[`button ${move}`]];
  const card = `card ${first} ${second}`;
  if (third === undefined) return [[card]];
  const other = `card ${third} ${fourth}`;
  return [[card, other], [other, card]];
}

/**
 * @typedef {object} Picker
 * @property {string[]} spots What can be pointed at now.
 * @property {string} chosen The first spot of a move that needs a second, or "".
 * @property {string} copy Which copy of the chosen card was pointed at.
 * @property {(spot: string, copy?: string) => void} pick
 * @property {() => void} cancel
 */

/** @param {View} view @param {(move: string) => void} [onMove] @returns {Picker} */
export function usePicker(view, onMove) {
  const [begun, begin] = useState(/** @type {{view?: View, spot: string, copy: string}} */ ({ spot: "", copy: "" }));
  const chosen = onMove && begun.view === view ? begun.spot : "";

  /** Each spot, with the move that it completes, or "" if it only begins one. @type {Map<string, string>} */
  const moves = new Map();
  for (const move of onMove ? view.legal : []) {
    for (const [first, second] of gestures(move, view)) {
      if (!second) {
        if (!chosen) moves.set(first, move);
        continue;
      }
      if (!moves.has(first)) moves.set(first, "");
      if (first === chosen) moves.set(second, move);
    }
  }

  const cancel = () => begin({ spot: "", copy: "" });
  /** @type {Picker["pick"]} */
  const pick = (spot, copy = "") => {
    const move = moves.get(spot);
    if (move === undefined) return;
    if (move || (spot === chosen && copy === begun.copy)) cancel();
    else begin({ view, spot, copy });
    if (move) onMove?.(move);
  };
  return { spots: [...moves.keys()], chosen, copy: begun.copy, pick, cancel };
}
