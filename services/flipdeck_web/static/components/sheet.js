// Modal dialogs. The browser's own element keeps the focus inside while it is open, and closes on Escape.
import { useLayoutEffect, useRef } from "preact/hooks";
import { classes, html, loadStyles } from "../lib/ui.js";

loadStyles("/static/styles/sheet.css");

/** @typedef {{title: string, onClose: () => void, class?: string, children?: import("preact").ComponentChildren}} Props */

/** The second click of the double click that opened a dialog lands on whatever is now under the pointer. */
function useGuardAgainstOpeningClick() {
  const clicked = useRef(false);
  return (/** @type {MouseEvent} */ event) => {
    if (clicked.current || event.detail < 2) return void (clicked.current = true);
    event.preventDefault();
    event.stopPropagation();
  };
}

/** @param {Props} props */
function OpenSheet({ title, onClose, class: extra, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const guard = useGuardAgainstOpeningClick();
  useLayoutEffect(() => {
    const element = dialog.current;
    const opener = /** @type {HTMLElement | null} */ (document.activeElement);
    element?.showModal();
    return () => {
      element?.close();
      (opener?.isConnected ? opener : document.querySelector("main"))?.focus({ preventScroll: true });
    };
  }, []);
  // A dialog that is already off the page was closed by its owner, who needs no telling.
  const closed = (/** @type {Event} */ event) => /** @type {Node} */ (event.target).isConnected && onClose();
  // The contents fill the dialog, so only a click on the backdrop has the dialog itself as its target.
  const clicked = (/** @type {MouseEvent} */ event) => event.target === dialog.current && onClose();
  // A held Enter would open the dialog and then press its first button.
  const pressed = (/** @type {KeyboardEvent} */ event) => event.repeat && event.key === "Enter" && event.preventDefault();
  return html`<dialog
    ref=${dialog} class=${classes("sheet", extra)} aria-label=${title}
    onClose=${closed} onClickCapture=${guard} onClick=${clicked} onKeyDown=${pressed}
  >
    <header><h2>${title}</h2><button type="button" aria-label="Close" onClick=${onClose}>✕</button></header>
    <div class="sheet-body" tabindex="0">${children}</div>
  </dialog>`;
}

/** Its children exist only while it is open. When it closes, the focus goes back to where it was. @param {Props & {open: boolean}} props */
export const Sheet = ({ open, ...props }) => (open ? html`<${OpenSheet} ...${props} />` : null);

/**
 * Asks before something that is hard to undo. `action` labels the button that calls `onClose` and then `onConfirm`.
 * @param {Props & {open: boolean, action: string, onConfirm: () => void}} props
 */
export function Confirm({ action, onConfirm, children, ...props }) {
  /** @param {MouseEvent} event */
  const confirm = (event) => {
    if (event.detail > 1) return;
    props.onClose();
    onConfirm();
  };
  return html`<${Sheet} ...${props} class="sheet-confirm">
    <div>${children}</div>
    <div class="sheet-buttons">
      <button type="button" onClick=${props.onClose}>Cancel</button>
      <button type="button" class="primary" onClick=${confirm}>${action}</button>
    </div>
  <//>`;
}
