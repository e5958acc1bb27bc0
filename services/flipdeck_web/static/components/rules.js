// A game's rules in a dialog. The browser's own element keeps the focus inside, and closes on Escape.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { get } from "../lib/api.js";
import { html, Loading, Problem, useLoad } from "../lib/ui.js";

/** @param {{game: GameInfo, onClose: () => void}} props */
function Rules({ game, onClose }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const { data, error, loading, reload } = useLoad(() => get(`rules/${game.name}`), [game]);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return html`<dialog ref=${dialog} class="panel rules" aria-label=${`The rules of ${game.title}`} onClose=${onClose}>
    <form method="dialog"><button>Close</button></form>
    ${loading && html`<${Loading}>Loading the rules…<//>`}
    <${Problem} error=${error} retry=${reload} />
    ${data && html`<div dangerouslySetInnerHTML=${{ __html: data.html }} />`}
  </dialog>`;
}

/** @param {{game: GameInfo}} props */
export function RulesButton({ game }) {
  const [open, setOpen] = useState(false);
  return html`
    <button type="button" onClick=${() => setOpen(true)}>Rules</button>
    ${open && html`<${Rules} game=${game} onClose=${() => setOpen(false)} />`}
  `;
}
