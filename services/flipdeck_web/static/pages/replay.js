// /replay finds a game, by its id, from the recent ones or in a file; /replay/ID shows one.
import { useState } from "preact/hooks";
import { call } from "../lib/api.js";
import { counted, when } from "../lib/figures.js";
import { listGames } from "../lib/games.js";
import { Empty, html, Link, Loading, loadStyles, navigate, Problem, useAction, useLoad, useTitle } from "../lib/ui.js";
import { Viewer } from "../replay/viewer.js";

loadStyles("/static/styles/replay.css");

/** Leaves room for the rest of a request, whose limit is 1 MiB. */
const MOST_FILE_BYTES = 1_000_000;

/** @param {{params: {id?: string}}} props */
export default function Replay({ params }) {
  useTitle("Replay");
  const [source, setSource] = useState(/** @type {{file: string, file_game: number} | undefined} */ (undefined));
  if (params.id) return html`<div class="replay stack"><${Viewer} source=${{ game_id: params.id }} /></div>`;
  if (source) {
    return html`<div class="replay stack">
      <${Viewer} source=${source} pick=${(/** @type {number} */ file_game) => setSource({ ...source, file_game })} />
      <p><button type="button" onClick=${() => setSource(undefined)}>Open another game</button></p>
    </div>`;
  }
  return html`<div class="replay replay-index stack">
    <header><h1>Replay</h1><p class="muted">Step through any game, hear what the advisor makes of it, and take over where you like.</p></header>
    <div class="replay-ways">
      <${ById} />
      <${FromFile} opened=${(/** @type {string} */ file) => setSource({ file, file_game: 1 })} />
    </div>
    <${Recent} />
  </div>`;
}

function ById() {
  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  const open = (event) => {
    event.preventDefault();
    const typed = String(new FormData(event.target).get("game")).trim();
    navigate(`/replay/${/\/(?:replay|t)\/([^/]+)\/?$/.exec(typed)?.[1] ?? encodeURIComponent(typed)}`);
  };
  return html`<form class="panel field" onSubmit=${open}>
    <label for="replay-game">A game's link or id</label>
    <div class="row"><input id="replay-game" name="game" required autocapitalize="none" spellcheck=${false} /><button class="primary">Open</button></div>
    <small>Game 17 of an arena run is RUN:17.</small>
  </form>`;
}

/** @param {File} file @returns {Promise<string>} */
function base64Of(file) {
  return new Promise((resolve, reject) => {
    if (file.size > MOST_FILE_BYTES) {
      throw new Error(`${file.name} is over 1 MB. Export fewer games, or open it with "flipdeck replay".`);
    }
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`));
    reader.readAsDataURL(file);
  });
}

/** @param {{opened: (base64: string) => void}} props */
function FromFile({ opened }) {
  const { error, run } = useAction();
  /** @param {{target: HTMLInputElement}} event */
  const read = ({ target }) => {
    const [file] = target.files ?? [];
    if (file) run(() => base64Of(file).then(opened));
  };
  return html`<div class="panel field">
    <label for="replay-file">A log file</label>
    <input id="replay-file" type="file" onChange=${read} />
    <small>It is checked against the rules and its seed, and is not stored.</small>
    <${Problem} error=${error} />
  </div>`;
}

function Recent() {
  const { data, error, loading, reload } = useLoad(async () => {
    const [games, found] = await Promise.all([listGames(), call("StatsService", "SearchTables", { page_size: 20 })]);
    return { games, tables: /** @type {(Table & {create_time: string})[]} */ (found.tables) };
  });
  return html`<section class="panel">
    <h2>Recent games</h2>
    ${loading && html`<${Loading} />`}
    <${Problem} error=${error} retry=${reload} />
    ${data?.tables.length === 0 &&
    html`<${Empty}>No game has finished yet. <${Link} href="/">Play one<//>, or find one in the <${Link} href="/arena">arena<//>.<//>`}
    <ul class="replay-recent">
      ${data?.tables.map(({ id, settings, players, winners, rounds, create_time }) => {
        const title = data.games.find(({ name }) => name === settings.game)?.title ?? settings.game;
        const won = players.filter(({ seat }) => winners.includes(seat)).map(({ name }) => name);
        return html`<li>
          <${Link} href="/replay/${id}">${title}, won by ${won.join(" and ")}<//>
          <small>${counted(players.length, "seat")} · ${counted(rounds.length, "round")} · ${when(create_time)}</small>
        </li>`;
      })}
    </ul>
  </section>`;
}
