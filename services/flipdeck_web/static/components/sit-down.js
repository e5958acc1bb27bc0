// The way to a seat for somebody who has none, before the start or after it.
import { hasRoom, joinTable, replaceableBot } from "../lib/tables.js";
import { html, Problem, useAction } from "../lib/ui.js";
import { CodeForm } from "./code-form.js";
import { NameField } from "./name-field.js";

/** @param {{table: Table, code?: string, onSeated?: (grant: SeatGrant) => void}} props */
export function SitDown({ table, code, onSeated }) {
  const { busy, error, run } = useAction();
  const started = table.phase !== "PHASE_LOBBY";
  if (!hasRoom(table)) {
    return html`<p role="status">${started ? "This game has started, and has no seat for you." : "Every seat is taken."} You can still watch.</p>`;
  }
  if (table.settings.private && !code) return html`<${CodeForm} label="This table is private. To sit down, give its code" />`;
  /** @param {SubmitEvent} event */
  const join = (event) => {
    event.preventDefault();
    run(() => joinTable({ table_id: table.id, code }).then(onSeated));
  };
  return html`
    ${started && html`<p>This game has started, but you can take over from the bot <b>${replaceableBot(table)?.name}</b>, with its cards and its score.</p>`}
    <form class="inline-form" onSubmit=${join}><${NameField} /><button class="primary" disabled=${busy}>Take a seat</button></form>
    <${Problem} error=${error} />
  `;
}
