// /replay finds a game, by its id, from the recent ones or in a file; /replay/ID shows one.
import { html, Link, loadStyles, navigate, useTitle } from "../lib/ui.js";
import { FromFile, useOpenFile } from "../replay/files.js";
import { Recent } from "../replay/recent.js";
import { Viewer } from "../replay/viewer.js";

loadStyles("/static/styles/replay.css");
loadStyles("/static/styles/review.css");

/** @param {{params: {id?: string}}} props */
export default function Replay({ params }) {
  useTitle("Replay");
  const file = useOpenFile();
  const source = params.id ? { game_id: params.id } : file.source;
  if (source) {
    return html`<div class="replay stack">
      <${Viewer} source=${source} pick=${file.pick} />
      <p><${Link} class="button" href="/replay">Open another game<//></p>
    </div>`;
  }
  return html`<div class="replay replay-index stack">
    <header><h1>Replay</h1><p class="muted">Step through any game, see where it was won and lost, and take over where you like.</p></header>
    <div class="replay-ways"><${ById} /><${FromFile} lost=${file.lost} /></div>
    <${Recent} />
  </div>`;
}

function ById() {
  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  const open = (event) => {
    event.preventDefault();
    const typed = String(new FormData(event.target).get("game")).trim();
    const [, linked, moment = ""] = /\/(?:replay|t)\/([^/?#]+)\/?(\?at=\d+)?(?:[?#&].*)?$/.exec(typed) ?? [];
    navigate(`/replay/${linked ?? encodeURIComponent(typed)}${moment}`);
  };
  return html`<form class="panel field" onSubmit=${open}>
    <label for="replay-game">A game's link or id</label>
    <div class="row"><input id="replay-game" name="game" required autocapitalize="none" spellcheck=${false} /><button class="primary">Open</button></div>
    <small>Game 17 of an arena run is RUN:17.</small>
  </form>`;
}
