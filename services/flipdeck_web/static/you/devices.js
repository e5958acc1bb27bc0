// Carrying on with another device. The link holds the guest key after its "#", which a browser sends to no server.
import { useEffect, useState } from "preact/hooks";
import { CopyLink } from "../components/copy-link.js";
import { Confirm } from "../components/sheet.js";
import { call } from "../lib/api.js";
import { become } from "../lib/player.js";
import { guestKey, playerName } from "../lib/seats.js";
import { html, Problem, useAction } from "../lib/ui.js";

const GUEST_KEY = /guest_[!-~]{16,122}/;

/** @typedef {{key: string, profile: import("../lib/player.js").Profile}} Found */

/** @param {string} text A link, or a bare key. @returns {Promise<Found>} */
async function playerIn(text) {
  const [key] = GUEST_KEY.exec(text) ?? [];
  if (!key) throw new Error("That is not a whole link to a player. Copy it again from the other device.");
  if (key === guestKey()) throw new Error("That link is for the player that this browser already is.");
  const { profile } = await call("PlayerService", "GetMe", {}, { key });
  const { tables } = await call("PlayerService", "ListMyTables", { page_size: 1 }, { key });
  // The server takes any new key for a new player, so this is how a wrong one shows.
  if (!profile.has_name && !tables.length) {
    throw new Error("That link leads to no name and no games. It may be cut short, or its player may have been forgotten.");
  }
  return { key, profile };
}

function MyLink() {
  const [shown, setShown] = useState(false);
  const link = `${location.origin}/you#${guestKey()}`;
  return html`
    <p class="muted">Open your link there to carry on with your name and games. Whoever has it can play as you, so send it only to yourself.</p>
    <button type="button" aria-expanded=${shown} onClick=${() => setShown(!shown)}>${shown ? "Hide my link" : "Show my link"}</button>
    ${shown && html`<${CopyLink} label="Your secret link" link=${link} />`}
  `;
}

/** @param {{onChanged: (news: string) => void}} props */
export function Devices({ onChanged }) {
  const [found, setFound] = useState(/** @type {Found | undefined} */ (undefined));
  const [text, setText] = useState("");
  const { busy, error, run } = useAction();
  /** @param {string} link */
  const look = (link) => run(() => playerIn(link).then(setFound));
  useEffect(() => {
    const follow = () => {
      const link = location.href;
      if (!location.hash) return;
      // The key should not stay in the address bar. It waits in the form, in case this attempt fails.
      history.replaceState(null, "", location.pathname);
      setText(link);
      look(link);
    };
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  /** @param {SubmitEvent} event */
  const submit = (event) => {
    event.preventDefault();
    look(text);
  };
  const accept = () => {
    if (!found) return;
    become(found.key, found.profile);
    setText("");
    onChanged(`This browser now plays as ${found.profile.name}.`);
  };
  return html`<section class="panel stack" aria-label="Another device">
    <h2>Another device</h2>
    ${guestKey() && html`<${MyLink} key=${guestKey()} />`}
    <form class="inline-form" onSubmit=${submit}>
      <label class="field">
        Have a link from another device?
        <input
          required value=${text} autocomplete="off" autocapitalize="none" spellcheck=${false}
          onInput=${(/** @type {{target: HTMLInputElement}} */ { target }) => setText(target.value)}
        />
      </label>
      <button disabled=${busy}>Use link</button>
    </form>
    <${Problem} error=${error} />
    <${Confirm} open=${Boolean(found)} title="Carry on here?" action="Carry on" onConfirm=${accept} onClose=${() => setFound(undefined)}>
      <p>This browser will play as <b>${found?.profile.name}</b>. Go on only if that is you: whoever made the link can see and play these games.</p>
      ${guestKey() &&
      html`<p>It now plays as <b>${playerName() || "another player"}</b>, whose games will be out of reach unless you have kept that player's link.</p>`}
    <//>
  </section>`;
}
