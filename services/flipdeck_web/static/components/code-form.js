// Where a code is typed, or an invite link pasted.
import { html, navigate } from "../lib/ui.js";

/**
 * The page that a code or a link leads to. The server reads a code in any case, with or without its dash.
 * @param {string} typed A code, or any text with a link to a table in it.
 */
export function invitePath(typed) {
  // Chat apps and phone keyboards change dashes, and add characters that cannot be seen.
  const text = typed.normalize("NFKC").replace(/\p{Cf}/gu, "").replace(/[\p{Pd}−]/gu, "-");
  const [, page, name] = /\/(join|t)\/((?:[\w-]|%20)+)/i.exec(text) ?? [];
  if (page) return `/${page}/${name}`.toLowerCase();
  const code = text.replace(/[\s"'“”‘’.,!]/g, "");
  return code && `/join/${encodeURIComponent(code.slice(0, 64))}`;
}

/** @param {{label?: string}} props */
export function CodeForm({ label = "Have a code?" }) {
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  const follow = (event) => {
    event.preventDefault();
    const input = /** @type {HTMLInputElement} */ (event.currentTarget.elements.namedItem("code"));
    const path = invitePath(input.value);
    if (path && path !== location.pathname) return navigate(path);
    input.setCustomValidity(path ? "That is this page's own address. Type a code, such as ABCD-EF23." : "Type a code, such as ABCD-EF23.");
    input.reportValidity();
  };
  return html`<form class="inline-form" onSubmit=${follow}>
    <label class="field">
      ${label}
      <input
        name="code" required placeholder="Code or link" autocomplete="off" autocapitalize="characters" spellcheck=${false}
        onInput=${(/** @type {{target: HTMLInputElement}} */ { target }) => target.setCustomValidity("")}
      />
    </label>
    <button>Use code</button>
  </form>`;
}
