// One game on the screen: the board at a position, and all that can be done from there.
import { useEffect, useRef, useState } from "preact/hooks";
import { Board, ScoreSheet } from "../components/board.js";
import { call } from "../lib/api.js";
import { counted } from "../lib/figures.js";
import { gameInfo, tell } from "../lib/games.js";
import { newToken, playerName, saveSeat } from "../lib/seats.js";
import { Empty, html, Link, Loading, navigate, Problem, useAction, useLoad } from "../lib/ui.js";
import { Controls } from "./controls.js";
import { Reel, useFramesAround } from "./reel.js";
import { Advisor, Story } from "./story.js";

const ADDRESS_MILLISECONDS = 250;

/** @param {{source: import("./reel.js").Source, pick?: (place: number) => void}} props */
export function Viewer({ source, pick }) {
  const { data, error, reload } = useLoad(async () => {
    const reel = await Reel.open(source);
    return { reel, game: await gameInfo(reel.outline.header.game) };
  }, Object.values(source));
  if (!data) return error ? html`<${Problem} error=${error} retry=${reload} />` : html`<${Loading}>Loading the game…<//>`;
  const { header, events, open, verdict, file_games } = data.reel.outline;
  return html`
    <header class="row">
      <h1>${data.game.title} replay</h1>
      <span class="badge">${counted(header.seats.length, "seat")}</span>
      ${Object.entries(header.rules).sort().map(([name, value]) => html`<span class="badge">${name}=${value}</span>`)}
      <small>${header.id}</small>
      ${"file" in source && file_games > 1 &&
      html`<select aria-label="Game in the file" value=${source.file_game}
        onChange=${(/** @type {{target: HTMLSelectElement}} */ { target }) => pick?.(Number(target.value))}>
        ${Array.from({ length: file_games }, (_, index) => html`<option value=${index + 1}>Game ${index + 1} of ${file_games}</option>`)}
      </select>`}
    </header>
    ${verdict &&
    html`<p class="panel replay-verdict" role="status">
      <b class=${verdict.verified ? "agrees" : "differs"}>${verdict.verified ? "✓ Verified." : "✗ Not verified."}</b> ${verdict.message}
    </p>`}
    ${open && "game_id" in source &&
    html`<p class="panel">This game is still on, so this is what a spectator has seen so far. <${Link} href="/t/${header.id}">Go to the table<//></p>`}
    ${events ? html`<${Player} ...${data} />` : html`<${Empty}>This game has no events to show.<//>`}
  `;
}

/** Seats of the same name get their numbers. @param {string[]} seats */
const namesOf = (seats) =>
  seats.map((name, index) => (name && seats.indexOf(name) === seats.lastIndexOf(name) ? name : `${name || "Seat"} #${index + 1}`));

/** @param {{reel: Reel, game: GameInfo}} props */
function Player({ reel, game }) {
  const { header, events, round_starts, rounds, open, verdict, frames: opening } = reel.outline;
  const stored = "game_id" in reel.source;
  const firstChoice = opening.find(({ view }) => view.turn)?.event.number ?? 1;
  const [at, seek] = useState(() => {
    const linked = Math.trunc(Number(new URLSearchParams(location.search).get("at")));
    return stored && linked > 0 ? Math.min(linked, events) : firstChoice;
  });
  const { error, retry } = useFramesAround(reel, at);
  useEffect(() => {
    if (!stored) return;
    const timer = setTimeout(() => history.replaceState(null, "", `?at=${at}`), ADDRESS_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [at]);

  // The last frame stays up while the next page is fetched.
  const latest = useRef(opening[0]);
  const here = reel.frame(at);
  const { event, view } = (latest.current = here ?? latest.current);
  const [names, frames] = [namesOf(header.seats), reel.leadingTo(event.number)];
  const lingers = here && Boolean(view.turn || tell(game, event, names));
  return html`
    <${Controls} at=${at} seek=${seek} events=${events} starts=${round_starts} lingers=${lingers} />
    <${Problem} error=${error} retry=${retry} />
    <div class="replay-layout">
      <div aria-busy=${!here}><${Board} game=${game} view=${view} names=${names} events=${[event]} /></div>
      <div class="stack replay-side">
        ${game.has_advice && html`<${Advisor} reel=${reel} frames=${frames} names=${names} />`}
        <section class="panel stack">
          ${!open && verdict?.verified !== false && html`<${Fork} id=${header.id} event=${Math.max(at, firstChoice)} names=${names} />`}
          ${stored ? html`<${Share} id=${header.id} at=${at} />` : html`<small>To play from a file, this server must have its game too.</small>`}
        </section>
        <${Story} reel=${reel} game=${game} frames=${frames} names=${names} />
      </div>
      <section class="panel">
        <h2>Score sheet</h2>
        <${ScoreSheet} names=${names} winners=${view.winners} rounds=${rounds.filter((line) => line.event <= event.number)} />
      </section>
    </div>
  `;
}

/** @param {{id: string, event: number, names: string[]}} props */
function Fork({ id, event, names }) {
  const { busy, error, run } = useAction();
  const [seat, setSeat] = useState(0);
  const fork = async () => {
    const request = { game_id: id, event, seat, name: playerName(), seat_token: newToken(), start: true };
    const { grant } = await call("TableService", "ForkTable", request);
    saveSeat(grant);
    navigate(`/t/${grant.table_id}`);
  };
  return html`
    <div class="row replay-fork">
      <button type="button" class="gold" disabled=${busy} onClick=${() => run(fork)}>Play from here</button>
      <select aria-label="Seat to take" value=${seat} onChange=${(/** @type {{target: HTMLSelectElement}} */ { target }) => setSeat(Number(target.value))}>
        ${["Seat on turn", ...names].map((name, index) => html`<option value=${index}>${name}</option>`)}
      </select>
    </div>
    <${Problem} error=${error} />
  `;
}

/** @param {{id: string, at: number}} props */
function Share({ id, at }) {
  const [copied, setCopied] = useState({ at: 0, note: "" });
  const copy = async () => {
    const link = `${location.origin}${location.pathname}?at=${at}`;
    try {
      await navigator.clipboard.writeText(link);
      setCopied({ at, note: "Copied a link to this moment." });
    } catch {
      setCopied({ at, note: `Copy this link: ${link}` });
    }
  };
  return html`<div class="row">
    <button type="button" onClick=${copy}>Copy link</button>
    <a class="button" href="/api/v1/games/${encodeURIComponent(id)}/log" download>Download log</a>
    <small role="status">${copied.at === at && copied.note}</small>
  </div>`;
}
