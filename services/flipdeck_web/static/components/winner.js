// The end of a game, and the way to the next one.
import { useEffect, useRef } from "preact/hooks";
import { useRematch, useWhyClosed } from "../lib/aftermath.js";
import { declineRematch, openTable, rematch } from "../lib/tables.js";
import { html, Link, loadStyles, Problem, useAction } from "../lib/ui.js";

loadStyles("/static/styles/gathering.css");

const PODIUM = 3;
const CONFETTI = Array.from({ length: 28 }, (_, index) => ({
  "--hue": index * 83,
  left: `${(index * 37) % 100}%`,
  top: `${(index * 53) % 90}%`,
  rotate: `${index * 47}deg`,
  animationDelay: `${(index % 7) * 70}ms`,
}));

/** @typedef {{table: Table, names: string[], seat?: number}} Props */

/** @param {Props} props */
function headline({ table: { winners }, names, seat }) {
  if (!winners.length) return "This table closed with no winner.";
  if (winners.length > PODIUM) return `${winners.length} players share the win!`;
  const who = new Intl.ListFormat("en").format(winners.map((each) => (each === seat ? "You" : names[each - 1])));
  return `${who} ${winners.length > 1 || winners[0] === seat ? "win" : "wins"}!`;
}

/** The best totals, and the viewer's own. @param {Props} props */
function Podium({ table: { players }, names, seat }) {
  const shown = players.toSorted((a, b) => b.total - a.total).filter((player, index) => index < PODIUM || player.seat === seat);
  return html`<ol aria-label="Totals">
    ${shown.map(({ seat, total }) => html`<li><bdi>${names[seat - 1]}</bdi> <b>${total}</b></li>`)}
  </ol>`;
}

/** @param {Props} props */
function PlayAgain({ table, seat }) {
  const { busy, error, run } = useAction();
  const next = useRematch(table);
  const gathering = next?.phase === "PHASE_LOBBY" ? next : undefined;
  const asker = gathering?.players.find((player) => player.seat === gathering.host);
  const me = table.players.find((player) => player.seat === seat);
  // Everybody keeps their seat, unless the host has since made the table smaller.
  const mine = me && gathering?.players.find((each) => (me.player_id ? each.player_id === me.player_id : each.human && each.seat === seat));
  const offered = Boolean(mine?.held);
  /** The last move's double click must not start another game. @param {string} label @param {() => Promise<unknown>} action */
  const button = (label, action, style = "gold") =>
    html`<button type="button" class=${style} disabled=${busy} onClick=${(/** @type {MouseEvent} */ { detail }) => detail > 1 || run(action)}>${label}</button>`;
  const alone = table.players.filter((player) => player.human).length < 2 && table.rounds.length > 0;
  const newTable = () => openTable({ ...table.settings, rated: false, labels: {}, lobby_seconds: 0 }, alone);
  return html`
    <p role="status">${offered && html`<bdi>${asker?.name ?? "Somebody"}</bdi> wants a rematch.`}</p>
    <div class="row">
      ${offered && gathering
        ? [button("Accept the rematch", () => rematch(table)), button("No, thanks", () => declineRematch(table, gathering), "")]
        : me && !next
          ? button("Play again", () => rematch(table))
          : button("New table", newTable)}
      ${next && !offered && next.phase !== "PHASE_ABANDONED" && html`<${Link} class="button" href=${`/t/${next.id}`}>Go to the rematch<//>`}
      ${table.rounds.length > 0 && html`<${Link} class="button" href=${`/replay/${table.id}`}>Replay<//>`}
    </div>
    <${Problem} error=${error} />
  `;
}

/** @param {Props} props */
export function Winner(props) {
  const won = props.table.winners.length > 0;
  const why = useWhyClosed(props.table);
  const heading = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, []);
  return html`<section class="winner" aria-label="Result">
    ${won && CONFETTI.map((style) => html`<i style=${style} />`)}
    <h2 ref=${heading} tabindex="-1">${headline(props)}</h2>
    ${won ? html`<${Podium} ...${props} />` : html`<p>${why}</p>`}
    <${PlayAgain} ...${props} />
  </section>`;
}
