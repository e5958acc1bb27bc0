// The time that is left, as a ring and a number.
import { useEffect, useState } from "preact/hooks";
import { serverNow } from "../lib/api.js";
import { classes, html } from "../lib/ui.js";

const URGENT_SECONDS = 10;

/** @param {number} seconds */
function short(seconds) {
  if (seconds < 100) return String(seconds);
  return seconds < 6000 ? `${Math.round(seconds / 60)}m` : `${Math.round(seconds / 3600)}h`;
}

/** @param {{update: Update}} props */
export function Timer({ update: { deadline, time } }) {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), 500);
    return () => clearInterval(timer);
  }, []);
  if (!deadline) return null;
  const whole = Date.parse(deadline) - Date.parse(time);
  const left = Math.min(Math.max(Date.parse(deadline) - serverNow(), 0), whole);
  const seconds = Math.ceil(left / 1000);
  return html`<span
    class=${classes("timer", seconds <= URGENT_SECONDS && "urgent")} style=${{ "--left": left / whole }}
    role="timer" aria-label=${`${seconds} seconds left`}
  >${short(seconds)}</span>`;
}
