// What can be done from a position: taking over a seat, or sharing the moment.
import { useMemo, useState } from "preact/hooks";
import { call } from "../lib/api.js";
import { useMe } from "../lib/player.js";
import { newToken, playerName, savedSeat, saveSeat } from "../lib/seats.js";
import { UNHURRIED } from "../lib/tables.js";
import { html, navigate, Problem, useAction, useLoad } from "../lib/ui.js";
import { retryIfPassing } from "./reel.js";

/** The seat that this visitor had in a game, or 0. @param {import("./reel.js").ReplayPage["header"]} header */
export function useOwnSeat({ id, player_ids }) {
  const { player_id } = useMe();
  // A seat from before there were players has only its token. Its saved number may be from before the start.
  const { data: byToken } = useLoad(async () => {
    const seat_token = player_ids.length ? "" : savedSeat(id)?.seat_token;
    return seat_token ? (await call("TableService", "GetTable", { table_id: id, seat_token })).update.seat : 0;
  }, [id]);
  return (player_id && player_ids.indexOf(player_id) + 1) || byToken || 0;
}

/** @param {{id: string, event: number, names: string[], ownSeat: number}} props */
export function Fork({ id, event, names, ownSeat }) {
  const [chosen, setChosen] = useState(/** @type {number | undefined} */ (undefined));
  const seat = chosen ?? ownSeat;
  const { busy, error, run } = useAction();
  // The same token finds the same table, so asking again after a lost reply opens no second one.
  const token = useMemo(newToken, [id, event, seat]);
  const [tried, setTried] = useState("");
  const fork = () => {
    setTried(token);
    run(async () => {
      const request = { game_id: id, event, seat, name: playerName(), seat_token: token, start: true, settings: UNHURRIED };
      const { grant } = await call("TableService", "ForkTable", request);
      saveSeat(grant);
      navigate(`/t/${grant.table_id}`);
    });
  };
  return html`
    <div class="row replay-fork">
      <button type="button" class="gold" disabled=${busy} onClick=${fork}>Play from here</button>
      <select aria-label="Seat to take" value=${seat} onChange=${(/** @type {{target: HTMLSelectElement}} */ { target }) => setChosen(Number(target.value))}>
        ${["Seat on turn", ...names].map((name, index) => html`<option value=${index}>${name}${index > 0 && index === ownSeat ? " (you)" : ""}</option>`)}
      </select>
    </div>
    ${tried === token && html`<${Problem} error=${error} retry=${retryIfPassing(error, fork)} />`}
  `;
}

/** @param {{id: string, at: number}} props */
export function Share({ id, at }) {
  const [copied, setCopied] = useState({ at: 0, note: "" });
  const copy = async () => {
    const link = `${location.origin}${location.pathname}?at=${at}`;
    try {
      await navigator.clipboard.writeText(link);
      setCopied({ at, note: "Copied a link to this moment." });
    } catch {
      setCopied({ at, note: `Copy this link: ${link}` });
    }
  };
  return html`<div class="row">
    <button type="button" onClick=${copy}>Copy link</button>
    <a class="button" href="/api/v1/games/${encodeURIComponent(id)}/log" download>Download log</a>
    <small role="status">${copied.at === at && copied.note}</small>
  </div>`;
}
