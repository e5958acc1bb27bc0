// Narrows a list to one game.
import { html } from "../lib/ui.js";

/** `value` is a game's name, or "" for all. @param {{games: GameInfo[], value: string, change: (name: string) => void}} props */
export const GameFilter = ({ games, value, change }) =>
  html`<label class="field">
    Game
    <select value=${value} onChange=${(/** @type {{target: HTMLSelectElement}} */ { target }) => change(target.value)}>
      <option value="">All games</option>
      ${games.map(({ name, title }) => html`<option value=${name}>${title}</option>`)}
    </select>
  </label>`;
