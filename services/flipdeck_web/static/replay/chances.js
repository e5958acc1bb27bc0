// Each seat's chance to win through a game, as a chart. It draws in a box of 100 by 100, which CSS stretches.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { classes, html } from "../lib/ui.js";

/** @typedef {import("./review.js").Review} Review @typedef {import("./review.js").Mistake} Mistake */

/** Beyond this many seats, colours cannot be told apart, so only one seat gets one. */
export const COLOURS = 6;
/** The least distance between two pins: a fingertip. */
const PIN_PIXELS = 46;
/** How far above the chart the pins' threads start. */
const PIN_RISE = 12;

/** The class that colours a seat. @param {number} seat @param {number} seats @param {number} lead */
export const toneOf = (seat, seats, lead) => (seats <= COLOURS ? `tone-${seat}` : seat === lead ? "tone-1" : "tone-none");

/** Moves rising positions just far enough apart that each can be tapped. @param {number[]} wanted @param {number} gap */
function spread(wanted, gap) {
  const places = [...wanted];
  for (let index = 0; index < places.length; index++) {
    places[index] = Math.max(places[index], (places[index - 1] ?? -gap / 2) + gap);
  }
  for (let index = places.length - 1; index >= 0; index--) {
    places[index] = Math.min(places[index], (places[index + 1] ?? 100 + gap / 2) - gap);
  }
  return places;
}

/** An element's width in pixels, kept up to date. */
function useWidth() {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const [width, setWidth] = useState(Infinity);
  useLayoutEffect(() => {
    const measure = () => setWidth(ref.current?.clientWidth || Infinity);
    measure();
    addEventListener("resize", measure);
    return () => removeEventListener("resize", measure);
  }, []);
  return { ref, width };
}

/**
 * `seat` is the one in focus, or 0. `lead` is the one that keeps its colour at a large table. `mistakes` are in order of cost.
 * @param {{review: Review, seat: number, lead: number, mistakes: Mistake[], at: number, label: string,
 *   describe: (mistake: Mistake) => string, seek: (event: number) => void, visit: (event: number) => void}} props
 */
export function ChanceChart({ review: { chances, seats }, seat, lead, mistakes, at, label, describe, seek, visit }) {
  const [first, last] = [chances[0], chances[chances.length - 1]];
  const across = (/** @type {number} */ event) => (100 * (event - first.event)) / (last.event - first.event || 1);
  const lines = useMemo(
    () => seats.map((_, index) => chances.map((each) => `${across(each.event).toFixed(2)},${(100 - 100 * each.chances[index]).toFixed(2)}`).join(" ")),
    [chances],
  );
  const inOrder = [...mistakes].sort((one, other) => one.event - other.event);
  const plot = useWidth();
  const pins = spread(inOrder.map(({ event }) => across(event)), (100 * PIN_PIXELS) / plot.width);
  const tone = (/** @type {number} */ number) => toneOf(number, seats.length, lead);
  const heightOf = (/** @type {Mistake} */ mistake) => 100 - 100 * mistake.better_chance;
  /** @param {MouseEvent & {currentTarget: Element}} event */
  const tapped = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    seek(Math.round(first.event + ((clientX - left) / width) * (last.event - first.event)));
  };
  // SVG has no z-index, so the seat that matters most is drawn last.
  const layers = seats.map((each) => each.seat).sort((one, other) => Number(one === lead) - Number(other === lead));
  return html`<div class=${classes("chances", pins.length && "pinned")}>
    <div class="scale" aria-hidden="true"><span>100%</span><span>50%</span><span>0%</span></div>
    <div class="plot" ref=${plot.ref}>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label=${label} onClick=${tapped}>
        <path class="rule" d="M0 0H100M0 50H100M0 100H100" />
        ${layers.map(
          (number) => html`<polyline key=${number} points=${lines[number - 1]} class=${classes(tone(number), seat && number !== seat && "faint")} />`,
        )}
        ${inOrder.map((mistake, index) => {
          const [x, y] = [across(mistake.event), heightOf(mistake)];
          return html`<path class="thread" d="M${pins[index]} ${-PIN_RISE}L${x} 0V${y}" /><path class="dot ${tone(mistake.seat)}" d="M${x} ${y}h0.01" />`;
        })}
        ${at >= first.event && html`<path class="now" d="M${Math.min(100, across(at))} 0V100" />`}
      </svg>
      ${inOrder.map((mistake, index) => {
        const rank = mistakes.indexOf(mistake) + 1;
        return html`<button type="button" key=${mistake.event} class="pin" style=${{ left: `${pins[index]}%` }} title=${describe(mistake)}
          aria-label="Costly decision ${rank}" aria-current=${mistake.event === at} onClick=${() => visit(mistake.event)}>
          <span class="rank ${tone(mistake.seat)}">${rank}</span>
        </button>`;
      })}
    </div>
    <div class="rounds" aria-hidden="true"><span>Round ${first.round || 1}</span><span>Round ${last.round || 1}</span></div>
  </div>`;
}
