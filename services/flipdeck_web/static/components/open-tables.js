// The tables to join, watch or go back to.
import { useEffect } from "preact/hooks";
import { call } from "../lib/api.js";
import { savedSeat } from "../lib/seats.js";
import { joinTable } from "../lib/tables.js";
import { Empty, html, Link, Loading, Problem, useAction, useLoad } from "../lib/ui.js";
import { CodeForm } from "./code-form.js";

const REFRESH_MILLISECONDS = 4000;

/** @param {{table: Table, games: GameInfo[], join: () => void, busy: boolean}} props */
function OpenTable({ table, games, join, busy }) {
  const { settings, players } = table;
  const mine = savedSeat(table.id);
  const waiting = table.phase === "PHASE_LOBBY";
  const people = players.filter((player) => player.human).map((player) => player.name);
  return html`<li>
    <div>
      <b>${games.find((game) => game.name === settings.game)?.title ?? settings.game}</b>${" "}
      <span class="badge">${waiting ? `${players.length} of ${settings.seats} seated` : `Round ${table.rounds.length + 1}`}</span>
      <small>${people.join(", ") || "Bots only"}</small>
    </div>
    ${!mine && waiting && players.length < settings.seats &&
    html`<button type="button" class="primary" disabled=${busy} onClick=${join}>Join</button>`}
    <${Link} class=${mine ? "button primary" : "button"} href=${`/t/${table.id}`}>${mine ? "Return" : "Watch"}<//>
  </li>`;
}

/** @param {{games: GameInfo[]}} props */
export function OpenTables({ games }) {
  const { data, error, loading, reload } = useLoad(() => call("TableService", "ListTables", { page_size: 20 }));
  const joining = useAction();
  useEffect(() => {
    const timer = setInterval(() => document.hidden || reload(), REFRESH_MILLISECONDS);
    return () => clearInterval(timer);
  }, []);
  return html`<section class="panel stack">
    <header class="row spread"><h2>Open tables</h2></header>
    ${loading && html`<${Loading}>Looking for tables…<//>`}
    <${Problem} error=${error ?? joining.error} />
    ${data?.tables.length === 0 && html`<${Empty}>No table is open. Start one, and it will be listed here.<//>`}
    ${data?.tables.length > 0 &&
    html`<ul class="open-tables">
      ${data.tables.map(
        (/** @type {Table} */ table) => html`<${OpenTable}
          key=${table.id} table=${table} games=${games} busy=${joining.busy}
          join=${() => joining.run(() => joinTable({ table_id: table.id }))}
        />`,
      )}
    </ul>`}
    <${CodeForm} />
  </section>`;
}
