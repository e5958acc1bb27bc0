// A field for a whole number. The browser's own number field would take "1.000" for 1, and say nothing.
import { useLayoutEffect, useRef } from "preact/hooks";
import { html } from "../lib/ui.js";

/** @param {string} text @param {number} min @param {number} max */
export const isWholeNumber = (text, min, max) => /^\d+$/.test(text) && Number(text) >= min && Number(text) <= max;

/**
 * While its text is not a number in range, it says so and keeps its form from being sent.
 * @param {{value: string, min: number, max: number, change: (text: string) => void, required?: boolean} & Record<string, any>} props
 */
export function WholeNumber({ value, min, max, change, ...rest }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const fine = isWholeNumber(value, min, max) || (!value && !rest.required);
  const complaint = fine ? "" : `Type a whole number from ${min} to ${max}, in digits only.`;
  useLayoutEffect(() => input.current?.setCustomValidity(complaint), [complaint]);
  return html`
    <input
      ...${rest} ref=${input} inputmode="numeric" autocomplete="off" value=${value} aria-invalid=${!fine}
      onInput=${(/** @type {{target: HTMLInputElement}} */ { target }) => change(target.value.trim())}
    />
    ${complaint && html`<small class="complaint" style="color: var(--bad)" role="status">${complaint}</small>`}
  `;
}
