// The replay's keys. They work wherever the focus is, unless the focused thing has a better claim.
import { useLayoutEffect, useRef } from "preact/hooks";

const TYPED_IN = 'textarea, input:not([type="range"], [type="checkbox"], [type="radio"])';
const PRESSED_BY_SPACE = 'button, summary, select, [type="checkbox"], [type="radio"]';

/** @param {Record<string, () => void>} keys */
export function useKeys(keys) {
  // A click leaves the focus on a button, but only somebody who tabbed there means Space to press it.
  const tabbed = useRef(false);
  useLayoutEffect(() => {
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      if (event.key === "Tab") tabbed.current = true;
      const owners = event.key === " " && tabbed.current ? `${TYPED_IN}, ${PRESSED_BY_SPACE}` : TYPED_IN;
      const taken = document.querySelector("dialog[open]") || (event.target instanceof Element && event.target.closest(owners));
      if (taken || event.metaKey || event.ctrlKey || event.altKey || !keys[event.key]) return;
      event.preventDefault();
      keys[event.key]();
    };
    const point = () => (tabbed.current = false);
    addEventListener("keydown", press);
    addEventListener("pointerdown", point);
    return () => {
      removeEventListener("keydown", press);
      removeEventListener("pointerdown", point);
    };
  });
}
