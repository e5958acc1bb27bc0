// A seat among whoever else wants the same game now.
import { quickMatch } from "../lib/tables.js";
import { html, loadStyles, Problem, useAction } from "../lib/ui.js";

loadStyles("/static/styles/settings.css");

/** @param {{games: GameInfo[]}} props */
export function QuickMatch({ games }) {
  const { busy, error, run } = useAction();
  return html`<section class="panel stack" aria-label="Quick match">
    <h2>Quick match</h2>
    <p class="muted">Play whoever else is looking for a game. After a short wait, bots take the empty seats.</p>
    <div class="form-buttons">
      ${games.map(
        ({ name, title }) => html`<button type="button" disabled=${busy} aria-label=${`Quick match of ${title}`} onClick=${() => run(() => quickMatch(name))}>
          ${title}
        </button>`,
      )}
    </div>
    <${Problem} error=${error} />
  </section>`;
}
