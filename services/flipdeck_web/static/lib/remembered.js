// State that survives a reload, and is the same in every tab.
import { useEffect, useRef, useState } from "preact/hooks";
import { recall, remember } from "./seats.js";

/** @param {unknown} value @returns {value is string[]} */
export const isTexts = (value) => Array.isArray(value) && value.every((each) => typeof each === "string");

/**
 * `change` is given the newest value, so two quick taps both count. A stored value that fails `isSound` is ignored.
 * @template T @param {string} key @param {T} otherwise @param {(stored: any) => unknown} isSound
 * @returns {[T, (change: (value: T) => T) => void]}
 */
export function useRemembered(key, otherwise, isSound) {
  const read = () => {
    const stored = recall(key, otherwise);
    return stored !== otherwise && isSound(stored) ? stored : otherwise;
  };
  const [value, setValue] = useState(read);
  const newest = useRef(value);
  useEffect(() => {
    /** @param {StorageEvent} event */
    const follow = (event) => (!event.key || event.key.endsWith(`.${key}`)) && setValue((newest.current = read()));
    addEventListener("storage", follow);
    return () => removeEventListener("storage", follow);
  }, [key]);
  /** @param {(value: T) => T} change */
  const update = (change) => {
    newest.current = change(newest.current);
    remember(key, newest.current);
    setValue(newest.current);
  };
  return [value, update];
}
