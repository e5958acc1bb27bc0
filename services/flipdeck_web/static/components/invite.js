// The link and the code that bring friends to a table.
import { html } from "../lib/ui.js";
import { CopyLink } from "./copy-link.js";

/** Nothing for somebody who does not know a private table's code. @param {{table: Table, code?: string}} props */
export function Invite({ table, code }) {
  if (table.settings.private && !code) return null;
  const link = location.origin + (code ? `/join/${code}` : `/t/${table.id}`);
  // Closing the device's list of apps counts as a failure, and is none.
  const share = () => navigator.share({ title: "Play with me on Flipdeck", url: link }).catch(() => {});
  return html`
    <${CopyLink} label="Invite link" link=${link}>
      ${"share" in navigator && html`<button type="button" onClick=${share}>Share</button>`}
    <//>
    ${code && html`<p class="muted">Or tell your friends the code <b class="table-code">${code}</b></p>`}
  `;
}
