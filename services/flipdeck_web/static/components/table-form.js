// The form for a new table. Its games, sizes, rules and bots are whatever the server lists.
import { useState } from "preact/hooks";
import { openTable } from "../lib/tables.js";
import { html, Problem, useAction } from "../lib/ui.js";
import { Card } from "./card.js";
import { RulesButton } from "./rules.js";

/** @typedef {{currentTarget: HTMLInputElement}} Typed */

const PACES = { Relaxed: 1.5, Lively: 0.8, Quick: 0.3, Instant: 0 };
const TURN_SECONDS = { "15 seconds": 15, "30 seconds": 30, "1 minute": 60, "5 minutes": 300, "1 day": 86400 };

/** @param {string} word */
const capital = (word) => word[0].toUpperCase() + word.slice(1);

/** @param {{label: string, name: string, choices: Record<string, number>, usual: number}} props */
const Choice = ({ label, name, choices, usual }) => html`<label class="field">
  ${label}
  <select name=${name}>
    ${Object.entries(choices).map(([text, value]) => html`<option value=${value} selected=${value === usual}>${text}</option>`)}
  </select>
</label>`;

/** @param {{option: GameOption}} props */
function Rule({ option }) {
  const name = `rule ${option.name}`;
  const choices = option.kind === "switch" ? ["false", "true"] : option.choices;
  /** @param {string} value */
  const label = (value) => (option.kind === "switch" ? (value === "true" ? "On" : "Off") : capital(value));
  return html`<label class="field">
    ${capital(option.name)}${option.instead_of && `, instead of ${option.instead_of}`}
    ${option.kind === "number"
      ? html`<input
          type="number" name=${name} min=${option.min_value} max=${option.max_value}
          defaultValue=${option.instead_of ? "" : option.default_value}
        />`
      : html`<select name=${name}>
          ${choices.map((value) => html`<option value=${value} selected=${value === option.default_value}>${label(value)}</option>`)}
        </select>`}
    <small>${option.description}</small>
  </label>`;
}

/** @param {{game: GameInfo, bot: GameInfo["bots"][number]}} props */
function Bot({ game, bot }) {
  const [name, takesNumber] = bot.name.split(":");
  return html`<div class="bot">
    <label>
      <input type="checkbox" name="bot" value=${bot.name} defaultChecked=${game.usual_bots.includes(bot.name)} />
      <span><b>${capital(name)}</b> <small>${bot.description}</small></span>
    </label>
    ${takesNumber && html`<input type="number" name=${`N ${bot.name}`} defaultValue="25" min="1" required aria-label=${`N for ${name}`} />`}
  </div>`;
}

/** @param {GameInfo} game @param {FormData} form @returns {TableSettings} */
function settingsFrom(game, form) {
  /** @type {Record<string, string>} */
  const rules = {};
  for (const option of game.options) {
    const value = String(form.get(`rule ${option.name}`));
    if (value) rules[option.name] = option.kind === "number" ? String(Number(value)) : value;
  }
  for (const option of game.options) if (option.name in rules) delete rules[option.instead_of];
  return {
    game: game.name,
    seats: Number(form.get("seats")),
    rules,
    bots: form.getAll("bot").map((bot) => String(bot).replace(/:N$/, `:${form.get(`N ${bot}`)}`)),
    private: form.has("private"),
    turn_seconds: Number(form.get("turn")),
    bot_pace_seconds: Number(form.get("pace")),
    lobby_seconds: 0,
  };
}

/** @param {{game: GameInfo}} props */
function Settings({ game }) {
  const [seats, setSeats] = useState(String(game.preset_seats[0]));
  return html`
    <fieldset>
      <legend>Seats</legend>
      <div class="row">
        ${game.preset_seats.map(String).map(
          (size) => html`<button type="button" aria-pressed=${size === seats} onClick=${() => setSeats(size)}>${size}</button>`,
        )}
        <input
          type="number" name="seats" aria-label="Number of seats" required min=${game.min_seats} max=${game.max_seats}
          value=${seats} onInput=${(/** @type {Typed} */ event) => setSeats(event.currentTarget.value)}
        />
        <small>Any from ${game.min_seats} to ${game.max_seats}</small>
      </div>
    </fieldset>
    <div class="fields">${game.options.map((option) => html`<${Rule} option=${option} />`)}</div>
    <details>
      <summary>Bots and timing</summary>
      <div class="stack">
        <fieldset>
          <legend>These bots take the empty seats, in turn</legend>
          ${game.bots.map((bot) => html`<${Bot} game=${game} bot=${bot} />`)}
        </fieldset>
        <div class="fields">
          <${Choice} label="Pace" name="pace" choices=${PACES} usual=${PACES.Lively} />
          <${Choice} label="Time for a move" name="turn" choices=${TURN_SECONDS} usual=${60} />
        </div>
      </div>
    </details>
  `;
}

/** Three cards to know a game by. @param {GameInfo} game */
const sample = ({ cards }) => [cards[7], cards.at(-4), cards.at(-1)].flatMap((card) => card?.token ?? []);

/** @param {{games: GameInfo[]}} props */
export function TableForm({ games }) {
  const [game, setGame] = useState(games[0]);
  const { busy, error, run } = useAction();
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  const submit = (event) => {
    event.preventDefault();
    const settings = settingsFrom(game, new FormData(event.currentTarget));
    run(() => openTable(settings, event.submitter?.getAttribute("name") === "start"));
  };
  return html`<section class="panel stack">
    <header class="row spread"><h2>Set up a table</h2><${RulesButton} game=${game} /></header>
    <form class="stack" onSubmit=${submit}>
      <div class="game-choices" role="radiogroup" aria-label="Game">
        ${games.map(
          (each) => html`<label class="game-choice">
            <span class="fan" aria-hidden="true">${sample(each).map((card) => html`<${Card} card=${card} />`)}</span>
            <span><input type="radio" name="game" checked=${each === game} onChange=${() => setGame(each)} /> ${each.title}</span>
          </label>`,
        )}
      </div>
      <${Settings} key=${game.name} game=${game} />
      <label><input type="checkbox" name="private" /> Private: only people with the invite link can join</label>
      <${Problem} error=${error} />
      <div class="row">
        <button class="primary" name="start" disabled=${busy}>Play against bots</button>
        <button name="wait" disabled=${busy}>Invite friends</button>
      </div>
    </form>
  </section>`;
}
