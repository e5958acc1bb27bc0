// The front page: go back to a game, play at once, set up a table, or find one.
import { useState } from "preact/hooks";
import { Card } from "../components/card.js";
import { MyGames } from "../components/my-games.js";
import { NameField } from "../components/name-field.js";
import { OpenTables } from "../components/open-tables.js";
import { QuickMatch } from "../components/quick-match.js";
import { TableForm } from "../components/table-form.js";
import { listGames } from "../lib/games.js";
import { guestKey } from "../lib/seats.js";
import { openTable } from "../lib/tables.js";
import { html, Link, Loading, loadStyles, Problem, useAction, useLoad } from "../lib/ui.js";

loadStyles("/static/styles/lobby.css");

const SHOWPIECE = ["?", "freeze", "12", "7", "3", "x2", "second-chance"];

export default function Lobby() {
  const { data: games, error, loading, reload } = useLoad(listGames);
  // Read once: a first game makes a player, and the page must not shift under that click.
  const [isPlayer] = useState(() => Boolean(guestKey()));
  const quick = useAction();
  /** @param {SubmitEvent} event */
  const play = (event) => {
    event.preventDefault();
    quick.run(() => openTable({ game: "flip7" }, true));
  };
  return html`<div class="lobby stack">
    ${isPlayer && html`<${MyGames} games=${games ?? []} />`}
    <section class="hero">
      <div>
        <h1>Just one<br /><em>more card.</em></h1>
        <p>Flip seven different numbers, or stop while you are ahead. The same number twice, and you bust.</p>
        <form class="inline-form" onSubmit=${play}>
          <${NameField} />
          <button class="gold big" disabled=${quick.busy}>Play Flip 7</button>
        </form>
      </div>
      <div class="fan" aria-hidden="true">${SHOWPIECE.map((card) => html`<${Card} card=${card} />`)}</div>
    </section>
    <${Problem} error=${quick.error} />
    <${Problem} error=${error} retry=${reload} />
    ${loading && html`<${Loading}>Loading the games…<//>`}
    ${games &&
    html`<div class="lobby-columns">
      <${TableForm} games=${games} />
      <div class="stack">
        <${QuickMatch} games=${games} />
        <${OpenTables} games=${games} />
        <${Link} class="button" href="/leaderboard">See the best players<//>
      </div>
    </div>`}
  </div>`;
}
