// Which game, and who plays it.
import { useRef, useState } from "preact/hooks";
import { RuleFields } from "../components/rule-fields.js";
import { newToken } from "../lib/seats.js";
import { html, Link, Problem } from "../lib/ui.js";

/** @typedef {import("./standing.js").Kept} Kept */

const FEWEST_PLAYERS = 2;
const LONGEST_NAME = 40;

/** @param {{games: GameInfo[], last?: Kept, onStart: (kept: Kept) => void, onBack: () => void}} props */
export function SetupForm({ games, last, onStart, onBack }) {
  const [game, setGame] = useState(games.find(({ name }) => name === last?.game) ?? games[0]);
  const [rules, setRules] = useState(last?.rules ?? {});
  const [typed, setTyped] = useState(last?.names ?? Array.from({ length: FEWEST_PLAYERS }, () => ""));
  const [complaint, setComplaint] = useState("");
  const fields = useRef(/** @type {HTMLElement | null} */ (null));
  /** @param {string[]} changed */
  const setNames = (changed) => {
    setComplaint("");
    setTyped(changed);
  };
  const addPlayer = () => {
    setNames([...typed, ""]);
    requestAnimationFrame(() => [...(fields.current?.querySelectorAll("input") ?? [])][typed.length]?.focus());
  };
  /** @param {GameInfo} other */
  const choose = (other) => {
    if (other !== game) setRules({});
    setGame(other);
  };
  /** @param {SubmitEvent} event */
  const start = (event) => {
    event.preventDefault();
    const names = typed.map((name, index) => name.trim() || `Player ${index + 1}`);
    const twin = names.find((name, index) => names.indexOf(name) < index);
    if (twin) setComplaint(`Two players are called ${twin}. Give one of them another name.`);
    else onStart({ id: newToken(), game: game.name, rules, names, entries: [], tab: last?.tab ?? "Cards" });
  };

  return html`<form class="keeper-setup narrow panel stack" onSubmit=${start}>
    <h1>Score keeper</h1>
    <p class="muted">
      Playing with real cards? Tap each card as it is flipped, or just type each round's scores. For one row's odds, there
      is the <${Link} href="/odds">quick calculator<//>.
    </p>
    <div class="row" role="group" aria-label="Game">
      ${games.map((each) => html`<button type="button" aria-pressed=${each === game} onClick=${() => choose(each)}>${each.title}</button>`)}
    </div>
    <fieldset ref=${fields} class="keeper-names">
      <legend>Players, in turn order</legend>
      ${typed.map(
        (name, index) => html`<div>
          <input
            aria-label="Player ${index + 1}" placeholder="Player ${index + 1}" maxlength=${LONGEST_NAME} autocomplete="off" value=${name}
            onInput=${(/** @type {{target: HTMLInputElement}} */ { target }) => setNames(typed.with(index, target.value))}
          />
          <button
            type="button" aria-label="Remove player ${index + 1}" disabled=${typed.length <= FEWEST_PLAYERS}
            onClick=${() => setNames(typed.toSpliced(index, 1))}
          >✕</button>
        </div>`,
      )}
      <button type="button" disabled=${typed.length >= game.max_seats} onClick=${addPlayer}>Add a player</button>
    </fieldset>
    <div class="keeper-rules"><${RuleFields} game=${game} rules=${rules} change=${setRules} /></div>
    <${Problem} error=${complaint ? { message: complaint } : undefined} />
    ${last?.entries.length ? html`<p>A new game replaces the score sheet that you have now.</p>` : null}
    <div class="row">
      <button class="primary big">Start</button>
      ${last && html`<button type="button" onClick=${onBack}>Back to the game</button>`}
    </div>
  </form>`;
}
