// What the server says about its games, and events told in its sentences.
import { call } from "./api.js";

/** @type {Promise<GameInfo[]> | undefined} */
let games;

/** @returns {Promise<GameInfo[]>} */
export function listGames() {
  return (games ??= call("TableService", "ListGames").then(
    (response) => response.games,
    (error) => {
      games = undefined;
      throw error;
    },
  ));
}

/** @param {string} name */
export async function gameInfo(name) {
  const game = (await listGames()).find((each) => each.name === name);
  if (!game) throw new Error(`This server has no game called ${name}.`);
  return game;
}

/** @type {Record<string, string>} */
const CARD_NAMES = { "?": "a hidden card", x2: "×2", "/2": "÷2", unlucky7: "Unlucky 7", lucky13: "Lucky 13" };

/** A card as people say it: "flip-three" is "Flip Three". @param {string} token */
export const cardName = (token) =>
  CARD_NAMES[token] ??
  token.replace(/^-/, "−").replaceAll("-", " ").replace(/\b[a-z]/g, (letter) => letter.toUpperCase());

/**
 * An event as a sentence, or "" for bookkeeping. `names[0]` is seat 1's.
 * @param {GameInfo} game @param {GameEvent} event @param {string[]} names
 */
export function tell(game, event, names) {
  const type = game.event_types.find(({ name }) => name === event.type);
  if (!type || type.quiet) return "";
  return type.sentence.replace(/\{(\w+)\}/g, (_, /** @type {keyof GameEvent} */ field) => {
    const values = [event[field]].flat();
    if (["seat", "target", "other_seat", "winners"].includes(field)) {
      return values.map((seat) => names[Number(seat) - 1] ?? `Seat ${seat}`).join(", ");
    }
    return field.endsWith("card") ? cardName(String(event[field])) : values.join(", ");
  });
}
