// A round's scores, typed. The server says which scores the game allows.
import { useState } from "preact/hooks";
import { html, Problem } from "../lib/ui.js";

/** @param {{kept: import("./standing.js").Kept, view: View, ready: boolean, enter: (entry: import("./standing.js").Entry) => void}} props */
export function RoundForm({ kept: { names, rules }, view, ready, enter }) {
  const [typed, setTyped] = useState(names.map(() => ""));
  const [complaint, setComplaint] = useState("");
  /** @param {number} index @param {string} text */
  const type = (index, text) => {
    setComplaint("");
    setTyped((now) => now.with(index, text));
  };
  /** @param {SubmitEvent} event */
  const add = (event) => {
    event.preventDefault();
    if (!ready) return;
    const texts = typed.map((text) => text.trim().replace("−", "-"));
    const wrong = texts.findIndex((text) => !/^(-?\d{1,6})?$/.test(text));
    if (wrong >= 0) return setComplaint(`The score of ${names[wrong]} must be a whole number, in digits only.`);
    // Or else a second press would add a round of zeros.
    if (!texts.some(Boolean)) return setComplaint("Type at least one score, even if it is 0.");
    enter({ round: { scores: texts.map((text, index) => (text ? Number(text) : view.seats[index].points)) } });
  };
  // A phone's number pad has no minus sign.
  const keyboard = rules.brutal === "true" ? "text" : "numeric";

  return html`<form class="panel keeper-round" onSubmit=${add}>
    <h2>Round ${view.round}</h2>
    ${view.seats.map(
      ({ total, points }, index) => html`<label>
        <bdi>${names[index]}</bdi>
        <small>${total} +</small>
        <input
          aria-label="Score of ${names[index]}" inputmode=${keyboard} autocomplete="off" placeholder=${points} value=${typed[index]}
          onInput=${(/** @type {{target: HTMLInputElement}} */ { target }) => type(index, target.value)}
        />
      </label>`,
    )}
    <${Problem} error=${complaint ? { message: complaint } : undefined} />
    <button class="primary" aria-disabled=${!ready}>Add the round</button>
  </form>`;
}
