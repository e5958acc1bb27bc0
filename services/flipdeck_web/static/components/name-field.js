// The player's name, which the browser keeps from table to table.
import { playerName, remember } from "../lib/seats.js";
import { html } from "../lib/ui.js";

export const NameField = () => html`<label class="field">
  Your name
  <input
    defaultValue=${playerName()} maxlength="32" placeholder="Player" autocomplete="nickname"
    onInput=${(/** @type {{currentTarget: HTMLInputElement}} */ event) => remember("name", event.currentTarget.value)}
  />
</label>`;
