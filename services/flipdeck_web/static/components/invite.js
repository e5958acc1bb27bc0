// The link and the code that bring friends to a table.
import { useState } from "preact/hooks";
import { html } from "../lib/ui.js";

/** Nothing for somebody who does not know a private table's code. @param {{table: Table, code?: string}} props */
export function Invite({ table, code }) {
  const [label, setLabel] = useState("Copy");
  if (table.settings.private && !code) return null;
  const link = location.origin + (code ? `/join/${code}` : `/t/${table.id}`);
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  const copy = async (event) => {
    event.preventDefault();
    event.currentTarget.querySelector("input")?.select();
    try {
      await navigator.clipboard.writeText(link);
      setLabel("Copied");
    } catch {
      // Only HTTPS and localhost have the clipboard.
      setLabel("Selected: copy it");
    }
  };
  // Closing the device's list of apps counts as a failure, and is none.
  const share = () => navigator.share({ title: "Play with me on Flipdeck", url: link }).catch(() => {});
  return html`
    <form class="inline-form" onSubmit=${copy}>
      <label class="field">Invite link<input readonly value=${link} /></label>
      <button aria-live="polite">${label}</button>
      ${"share" in navigator && html`<button type="button" onClick=${share}>Share</button>`}
    </form>
    ${code && html`<p class="muted">Or tell your friends the code <b class="table-code">${code}</b></p>`}
  `;
}
