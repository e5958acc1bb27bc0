// A table before its game: who has come, and how to bring more.
import { useState } from "preact/hooks";
import { call } from "../lib/api.js";
import { joinTable } from "../lib/tables.js";
import { html, Problem, useAction } from "../lib/ui.js";
import { NameField } from "./name-field.js";
import { Avatar } from "./seat.js";
import { Timer } from "./timer.js";

/** @param {{link: string}} props */
function Invite({ link }) {
  const [label, setLabel] = useState("Copy");
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  const copy = async (event) => {
    event.preventDefault();
    event.currentTarget.querySelector("input")?.select();
    try {
      await navigator.clipboard.writeText(link);
      setLabel("Copied");
    } catch {
      // Only HTTPS and localhost have the clipboard.
      setLabel("Selected: copy it");
    }
  };
  return html`<form class="inline-form" onSubmit=${copy}>
    <label class="field">Invite link<input readonly value=${link} /></label>
    <button aria-live="polite">${label}</button>
  </form>`;
}

/** @param {{update: Update, grant?: SeatGrant, onSeated: (grant: SeatGrant) => void}} props */
export function WaitingRoom({ update, grant, onSeated }) {
  const { id, settings, players, host } = update.table;
  const { busy, error, run } = useAction();
  const free = settings.seats - players.length;
  const start = () => run(() => call("TableService", "StartGame", { table_id: id, seat_token: grant?.seat_token }));
  /** @param {SubmitEvent} event */
  const join = (event) => {
    event.preventDefault();
    run(() => joinTable({ table_id: id }).then(onSeated));
  };
  const chairs = Array.from({ length: settings.seats }, (_, index) => {
    const player = players.find((each) => each.seat === index + 1);
    return html`<li class=${player ? "taken" : "muted"}>
      <${Avatar} seat=${index + 1} /><bdi class="seat-name">${player?.name ?? "Free"}</bdi>
      ${player && player.seat === grant?.seat && html`<span class="badge">You</span>`}
      ${player?.seat === host && html`<span class="badge">Host</span>`}
    </li>`;
  });
  return html`<section class="panel stack narrow">
    <header class="row spread">
      <h2>Waiting for players</h2>
      <small class="row">${settings.lobby_seconds ? "Starts in" : "Closes if idle for"}<${Timer} update=${update} /></small>
    </header>
    <ol class="chairs" aria-label="Seats">${chairs}</ol>
    ${(grant?.code || !settings.private) &&
    html`<${Invite} link=${location.origin + (grant?.code ? `/join/${grant.code}` : `/t/${id}`)} />`}
    ${grant?.code && html`<p class="muted">Or tell your friends the code <b>${grant.code}</b>.</p>`}
    ${!grant && free > 0 && !settings.private &&
    html`<form class="inline-form" onSubmit=${join}>
      <${NameField} /><button class="primary" disabled=${busy}>Take a seat</button>
    </form>`}
    <${Problem} error=${error} />
    ${grant?.seat === host
      ? html`<button type="button" class="gold big" disabled=${busy} onClick=${start}>Start the game</button>`
      : html`<p class="muted" role="status">The host will start the game.</p>`}
    ${free > 0 && html`<small>Bots take the seats that are still free.</small>`}
  </section>`;
}
