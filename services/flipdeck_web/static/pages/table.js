// A live table, for its players and its spectators.
import { useState } from "preact/hooks";
import { Board, ScoreSheet } from "../components/board.js";
import { PlayersButton } from "../components/players.js";
import { RulesButton } from "../components/rules.js";
import { CardsLeft, TableOdds } from "../components/table-odds.js";
import { Timer } from "../components/timer.js";
import { WaitingRoom } from "../components/waiting-room.js";
import { Winner } from "../components/winner.js";
import { call } from "../lib/api.js";
import { isClosed, namesAt, useLiveTable } from "../lib/live.js";
import { forgetSeat, recall, remember, savedSeat } from "../lib/seats.js";
import { html, Loading, loadStyles, navigate, Problem, useAction, useTitle } from "../lib/ui.js";

loadStyles("/static/styles/table.css");

/** @typedef {import("../lib/live.js").Shown} Shown */

/** The game has moved on, which the screen is about to show. */
const TOO_LATE = ["STALE_VERSION", "NOT_YOUR_TURN", "TABLE_CLOSED"];
/** @type {Record<string, string>} */
const SWITCHES = { true: "on", false: "off" };

/** @param {{shown: Shown, view: View, seat: object, odds: boolean}} props */
function Game({ shown: { game, update, events, rounds, lines }, view, seat, odds }) {
  const { table, version } = update;
  const names = namesAt(table);
  const [answered, setAnswered] = useState(0);
  const { error, run } = useAction();
  /** @param {string} move */
  const act = (move) => {
    setAnswered(version);
    const acting = call("TableService", "Act", { ...seat, version, move }).catch((refusal) => {
      if (TOO_LATE.includes(refusal.reason)) return;
      setAnswered(0);
      throw refusal;
    });
    run(() => acting);
  };
  const open = !isClosed(table);
  return html`<div class="game">
    <div class="stack">
      <${Problem} error=${error} />
      <${Board} game=${game} view=${view} names=${names} events=${events} onMove=${open && answered !== version ? act : undefined}>
        ${open && html`${odds && html`<${TableOdds} settings=${table.settings} view=${view} names=${names} />`}
        ${view.turn > 0 && html`<${Timer} update=${update} />`}`}
      <//>
    </div>
    <aside class="stack">
      <section class="panel">
        <h2>Scores</h2>
        <${ScoreSheet} names=${names} rounds=${rounds} winners=${view.winners} seat=${view.seat} />
      </section>
      <section class="panel">
        <h2>Commentary</h2>
        <div class="commentary scroll" role="log" aria-label="Commentary" tabindex="0">
          ${lines.map(({ key, type, text }) => html`<p key=${key} class=${`told-${type}`}>${text}</p>`)}
        </div>
      </section>
      <details class="panel"><summary>Cards not yet seen</summary><${CardsLeft} game=${game} view=${view} /></details>
    </aside>
  </div>`;
}

/** @param {{shown: Shown, grant?: SeatGrant, onSeated: (grant: SeatGrant) => void}} props */
function Room({ shown, grant, onSeated }) {
  const { game, update, view } = shown;
  const { table } = update;
  const seat = { table_id: table.id, seat_token: grant?.seat_token };
  const open = !isClosed(table);
  const [odds, setOdds] = useState(() => recall("odds", false));
  const { busy, error, run } = useAction();
  useTitle(view?.legal.length ? "Your turn" : game.title);

  const switchOdds = () => {
    remember("odds", !odds);
    setOdds(!odds);
  };
  const leave = async () => {
    await call("TableService", "LeaveTable", seat);
    if (!view) forgetSeat(table.id);
    navigate("/");
  };
  const standIn = open && table.players.find((player) => player.seat === grant?.seat)?.bot;
  return html`
    <header class="row table-bar">
      <h1>${game.title}</h1>
      <div class="row">
        ${game.options.map(({ name, description }) => {
          const value = table.settings.rules[name];
          return value && html`<span class="badge" title=${description}>${name}: ${SWITCHES[value] ?? value}</span>`;
        })}
        ${!grant && html`<span class="badge">Watching</span>`}
      </div>
      ${game.has_advice && view && open &&
      html`<label class="button"><input type="checkbox" checked=${odds} onChange=${switchOdds} />Odds</label>`}
      <${RulesButton} game=${game} update=${update} />
      ${view && open && html`<${PlayersButton} update=${update} grant=${grant} onSeated=${onSeated} />`}
      ${grant && open && html`<button type="button" disabled=${busy} onClick=${() => run(leave)}>Leave</button>`}
    </header>
    ${table.warnings.map((warning) => html`<p class="notice">${warning}</p>`)}
    ${standIn &&
    html`<p class="notice floating" role="alert">
      A bot is playing for you.
      <button type="button" class="primary" onClick=${() => run(() => call("TableService", "JoinTable", seat))}>
        Take my seat back
      </button>
    </p>`}
    <${Problem} error=${error} />
    ${!open && html`<${Winner} table=${table} names=${namesAt(table)} seat=${grant?.seat} />`}
    ${view
      ? html`<${Game} shown=${shown} view=${view} seat=${seat} odds=${odds && game.has_advice} />`
      : open && html`<${WaitingRoom} update=${update} grant=${grant} onSeated=${onSeated} />`}
  `;
}

/** @param {{params: {id: string}}} props */
export default function TablePage({ params: { id } }) {
  const [grant, setGrant] = useState(() => savedSeat(id));
  const { shown, connected, error, retry } = useLiveTable(id, grant?.seat_token ?? "");
  const giveUpSeat = () => {
    forgetSeat(id);
    setGrant(undefined);
  };
  return html`<div class="stack table-page">
    ${!connected && !error && html`<p class="notice floating" role="alert">Disconnected. Reconnecting…</p>`}
    <${Problem} error=${error} retry=${error?.reason === "WRONG_TOKEN" ? giveUpSeat : retry} />
    ${shown
      ? html`<${Room} shown=${shown} grant=${grant} onSeated=${setGrant} />`
      : !error && html`<${Loading}>Finding the table…<//>`}
  </div>`;
}
