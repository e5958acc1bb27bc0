// A link in a field, with the button that copies it.
import { useState } from "preact/hooks";
import { html } from "../lib/ui.js";

/** `children` go after the button. @param {{label: string, link: string, children?: import("../lib/ui.js").Children}} props */
export function CopyLink({ label, link, children }) {
  const [action, setAction] = useState("Copy");
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  const copy = async (event) => {
    event.preventDefault();
    event.currentTarget.querySelector("input")?.select();
    try {
      await navigator.clipboard.writeText(link);
      setAction("Copied");
    } catch {
      // Only HTTPS and localhost have the clipboard.
      setAction("Selected: copy it");
    }
  };
  return html`<form class="inline-form" onSubmit=${copy}>
    <label class="field">${label}<input readonly value=${link} /></label>
    <button aria-live="polite">${action}</button>
    ${children}
  </form>`;
}
