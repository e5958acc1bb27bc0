// The player's name, which goes with them from table to table.
import { useState } from "preact/hooks";
import { rename, useMe } from "../lib/player.js";
import { guestKey, remember } from "../lib/seats.js";
import { html, Problem, useAction } from "../lib/ui.js";

/** @typedef {{currentTarget: HTMLInputElement}} Typing */

export function NameField() {
  const me = useMe();
  const [typed, setTyped] = useState(/** @type {string | undefined} */ (undefined));
  const { error, run } = useAction();
  /** @param {Typing} event */
  const type = ({ currentTarget: { value } }) => {
    setTyped(value);
    // Somebody who is not a player yet gets this name with their first seat.
    if (!guestKey()) remember("name", value);
  };
  /** @param {Typing} event */
  const save = ({ currentTarget: { value } }) => {
    if (guestKey() && value.trim()) run(() => rename(value.trim()));
    else setTyped(undefined);
  };
  return html`<div class="field">
    <label class="field">
      Your name
      <input value=${typed ?? me.name} maxlength="32" placeholder="Player" autocomplete="nickname" onInput=${type} onChange=${save} />
    </label>
    <${Problem} error=${error} />
  </div>`;
}
