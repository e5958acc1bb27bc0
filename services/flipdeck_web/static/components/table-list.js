// What the lists of tables share: a table's line, and the choice of a game.
import { html, loadStyles } from "../lib/ui.js";

loadStyles("/static/styles/table-list.css");

/** @typedef {import("preact").ComponentChildren} Children */

/** @param {Table} table @param {GameInfo[]} games */
export const titleOf = ({ settings }, games) => games.find((game) => game.name === settings.game)?.title ?? settings.game;

/** How far an open table has got. @param {Table} table */
export const progressOf = ({ phase, players, settings, rounds }) =>
  phase === "PHASE_LOBBY" ? `${players.filter((player) => !player.held).length} of ${settings.seats} seated` : `Round ${rounds.length + 1}`;

/** Its children are its buttons. @param {{table: Table, games: GameInfo[], badge: string, lit?: boolean, details: Children, children: Children}} props */
export const TableLine = ({ table, games, badge, lit, details, children }) => html`<li>
  <div>
    <p>
      <b>${titleOf(table, games)}</b>${" "}
      <span class=${lit ? "badge lit" : "badge"}>${badge}</span>${" "}
      ${table.settings.private && html`<span class="badge">Private</span>`}
    </p>
    ${details}
  </div>
  ${children}
</li>`;

/** The empty value stands for every game. @param {{games: GameInfo[], game: string, choose: (game: string) => void}} props */
export const GameFilter = ({ games, game, choose }) => html`<label class="field">
  Game
  <select value=${game} onChange=${(/** @type {{target: HTMLSelectElement}} */ { target }) => choose(target.value)}>
    <option value="">All games</option>
    ${games.map(({ name, title }) => html`<option value=${name}>${title}</option>`)}
  </select>
</label>`;
