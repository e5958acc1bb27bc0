// A table before its game: who has come, and how to bring more.
import { gameInfo } from "../lib/games.js";
import { callAt, joinTable } from "../lib/tables.js";
import { html, Problem, useAction, useLoad } from "../lib/ui.js";
import { Chairs } from "./chairs.js";
import { ChangeSettings, CloseTable, HostedChairs } from "./host-controls.js";
import { Invite } from "./invite.js";
import { SitDown } from "./sit-down.js";
import { Timer } from "./timer.js";

/** @param {{table: Table}} props */
function Start({ table }) {
  const { busy, error, run } = useAction();
  const { data: game } = useLoad(() => gameInfo(table.settings.game), [table.settings.game]);
  const here = table.players.filter((player) => !player.held).length;
  const empty = table.settings.seats - here;
  /** "Invite friends" was where these buttons may now be. @param {boolean} without_empty_seats */
  const start = (without_empty_seats) => (/** @type {MouseEvent} */ { detail }) =>
    detail > 1 || run(() => callAt("StartGame", table, { without_empty_seats }));
  return html`
    <${Problem} error=${error} />
    <button type="button" class="gold big" disabled=${busy} onClick=${start(false)}>Start the game</button>
    ${empty > 0 && html`<small>${empty > 1 ? `Bots take the ${empty} empty seats.` : "A bot takes the empty seat."}</small>`}
    <div class="form-buttons">
      ${empty > 0 && game && here >= game.min_seats &&
      html`<button type="button" disabled=${busy} onClick=${start(true)}>${here > 1 ? `Start with just these ${here}` : "Start alone"}</button>`}
      <${ChangeSettings} table=${table} />
      <${CloseTable} table=${table} />
    </div>
  `;
}

/** @param {{table: Table, onSeated: (grant: SeatGrant) => void}} props */
function HeldSeat({ table, onSeated }) {
  const { busy, error, run } = useAction();
  return html`
    <button type="button" class="gold big" disabled=${busy} onClick=${() => run(() => joinTable({ table_id: table.id }).then(onSeated))}>
      Accept the rematch
    </button>
    <${Problem} error=${error} />
  `;
}

/** @param {Table} table */
function whenItStarts({ quick_match, players }) {
  if (quick_match) return "The game starts when the table is full. If the time runs out, bots take the empty seats.";
  return players.some((player) => player.held) ? "The game starts when everybody has accepted." : "The host will start the game.";
}

/** @param {{update: Update, grant?: SeatGrant, onSeated: (grant: SeatGrant) => void}} props */
export function WaitingRoom({ update, grant, onSeated }) {
  const { table, seat } = update;
  const me = table.players.find((player) => player.seat === seat);
  const hosting = Boolean(me) && seat === table.host;
  const awaited = table.players.some((player) => player.held);
  const heading = table.quick_match ? "Looking for players" : awaited ? "Waiting for the rematch" : "Waiting for players";
  return html`<section class="panel stack narrow waiting-room">
    <header class="row spread">
      <h2>${heading}</h2>
      <small class="row">${table.settings.lobby_seconds ? "Starts in" : "Closes if idle for"}<${Timer} update=${update} /></small>
    </header>
    ${!me && grant && html`<p role="alert">You no longer have a seat here.</p>`}
    ${!me && html`<${SitDown} table=${table} code=${grant?.code} onSeated=${onSeated} />`}
    ${me?.held && html`<${HeldSeat} table=${table} onSeated=${onSeated} />`}
    ${me && table.players.length < table.settings.seats && html`<${Invite} table=${table} code=${grant?.code} />`}
    <${hosting ? HostedChairs : Chairs} update=${update} />
    ${(!hosting || awaited) && html`<p class="muted" role="status">${whenItStarts(table)}</p>`}
    ${hosting && html`<${Start} table=${table} />`}
  </section>`;
}
