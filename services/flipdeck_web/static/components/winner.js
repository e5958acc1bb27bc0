// The end of a game.
import { useEffect, useRef } from "preact/hooks";
import { openTable } from "../lib/tables.js";
import { html, Link, Problem, useAction } from "../lib/ui.js";

const CONFETTI = Array.from({ length: 28 }, (_, index) => ({
  "--hue": index * 83,
  left: `${(index * 37) % 100}%`,
  top: `${(index * 53) % 90}%`,
  rotate: `${index * 47}deg`,
  animationDelay: `${(index % 7) * 70}ms`,
}));

/** @param {{table: Table, names: string[], seat: number}} props */
export function Winner({ table, names, seat }) {
  const { busy, error, run } = useAction();
  const heading = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, []);
  const { winners, players } = table;
  const who = new Intl.ListFormat("en").format(winners.map((each) => (each === seat ? "You" : names[each - 1])));
  const verb = winners.length > 1 || winners[0] === seat ? "win" : "wins";
  const ranked = players.toSorted((a, b) => b.total - a.total).slice(0, 3);
  // With friends at the table, the next one waits for them.
  const alone = players.filter((player) => player.human).length < 2;
  return html`<section class="winner" aria-label="Result">
    ${winners.length > 0 && CONFETTI.map((style) => html`<i style=${style} />`)}
    <h2 ref=${heading} tabindex="-1">${winners.length ? `${who} ${verb}!` : "This table closed with no winner."}</h2>
    ${winners.length > 0 &&
    html`<ol class="row">${ranked.map((player) => html`<li><bdi>${names[player.seat - 1]}</bdi> <b>${player.total}</b></li>`)}</ol>`}
    <div class="row">
      <button type="button" class="gold big" disabled=${busy} onClick=${() => run(() => openTable(table.settings, alone))}>
        Play again
      </button>
      ${table.rounds.length > 0 && html`<${Link} class="button big" href=${`/replay/${table.id}`}>Replay<//>`}
    </div>
    <${Problem} error=${error} />
  </section>`;
}
