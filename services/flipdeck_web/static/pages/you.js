// The player's own page: their name, their past games, their other devices, and the way out.
import { useState } from "preact/hooks";
import { Confirm } from "../components/sheet.js";
import { listGames } from "../lib/games.js";
import { forgetMe, rename, useMe } from "../lib/player.js";
import { guestKey } from "../lib/seats.js";
import { html, Link, loadStyles, Problem, useAction, useLoad, useTitle } from "../lib/ui.js";
import { Devices } from "../you/devices.js";
import { History } from "../you/history.js";

loadStyles("/static/styles/you.css");

/** @typedef {{onChanged: (news: string) => void}} Props */

/** @param {Props} props */
function Rename({ onChanged }) {
  const me = useMe();
  const [typed, setTyped] = useState(/** @type {string | undefined} */ (undefined));
  const { busy, error, run } = useAction();
  const name = typed ?? me.name;
  /** @param {SubmitEvent} event */
  const save = (event) => {
    event.preventDefault();
    run(async () => {
      await rename(name.trim());
      setTyped(undefined);
      onChanged("Your name is saved. It shows at all your tables, past ones too.");
    });
  };
  return html`<section class="panel stack" aria-label="Profile">
    <form class="inline-form" onSubmit=${save}>
      <label class="field">
        Your name
        <input
          required value=${name} maxlength="32" autocomplete="nickname"
          onInput=${(/** @type {{target: HTMLInputElement}} */ { target }) => setTyped(target.value)}
        />
      </label>
      <button class="primary" disabled=${busy}>Save</button>
    </form>
    <${Problem} error=${error} />
    <p class="muted">There is no sign-up. This browser keeps the key to your name and games, so clearing its data loses them.</p>
  </section>`;
}

/** @param {Props} props */
function Forget({ onChanged }) {
  const [asking, setAsking] = useState(false);
  const { busy, error, run } = useAction();
  const forget = () => run(() => forgetMe().then(() => onChanged("You have been forgotten.")));
  return html`<section class="panel stack" aria-label="Leaving">
    <h2>Leaving</h2>
    <p class="muted">You can have your name erased. Your games stay for the others who played, under “Former player”.</p>
    <button type="button" class="danger" disabled=${busy} onClick=${() => setAsking(true)}>Forget me</button>
    <${Problem} error=${error} />
    <${Confirm} open=${asking} title="Forget you?" action="Erase for good" onConfirm=${forget} onClose=${() => setAsking(false)}>
      You will lose your name, your history, your ratings and your games in progress, on every device. This cannot be undone.
    <//>
  </section>`;
}

export default function You() {
  useTitle("You");
  const me = useMe();
  const { data: games, error, reload } = useLoad(listGames);
  const [news, setNews] = useState("");
  /** @param {string} text */
  const announce = (text) => {
    setNews(text);
    scrollTo(0, 0);
  };
  const player = guestKey();
  return html`<div class="you-page stack">
    <header class="row spread"><h1>${me.name || "You"}</h1><${Link} class="more" href="/leaderboard">Leaderboard<//></header>
    <p class="you-news" role="status">${news}</p>
    <div class="you-columns">
      <${Rename} onChanged=${announce} />
      <div class="you-history">
        <${Problem} error=${error} retry=${reload} />
        ${games && html`<${History} key=${player} games=${games} />`}
      </div>
      <div class="stack">
        <${Devices} onChanged=${announce} />
        ${(player || me.name) && html`<${Forget} onChanged=${announce} />`}
      </div>
    </div>
  </div>`;
}
