// Who sits at a table, as a list of its seats.
import { html, loadStyles } from "../lib/ui.js";
import { Avatar } from "./seat.js";

loadStyles("/static/styles/board.css");
loadStyles("/static/styles/gathering.css");

/** @typedef {Table["players"][number]} Player */

/** @param {Update} update @param {Player} player */
function remarks({ table, seat, presence }, player) {
  const mine = player.seat === seat;
  const gone = player.human && !mine && presence && !presence.connected.includes(player.seat);
  return [
    mine && "You",
    player.seat === table.host && "Host",
    !player.human && "Bot",
    player.held ? "Not here yet" : player.human && player.bot ? "A bot stands in" : gone && "Not connected",
  ].filter(Boolean);
}

/** `control` gives what goes at the end of a seat. @param {{update: Update, control?: (seat: number, player?: Player) => unknown}} props */
export function Chairs({ update, control }) {
  const { settings, players } = update.table;
  return html`<ol class="chairs" aria-label="Seats">
    ${Array.from({ length: settings.seats }, (_, index) => {
      const seat = index + 1;
      const player = players.find((each) => each.seat === seat);
      return html`<li key=${seat} class=${player ? (player.held ? "held" : "taken") : "muted"}>
        <${Avatar} seat=${seat} />
        <div>
          <bdi title=${player?.name}>${player?.name ?? "Free"}</bdi>
          ${player && html`<small>${remarks(update, player).map((remark) => html`<span>${remark}</span>`)}</small>`}
        </div>
        ${control?.(seat, player)}
      </li>`;
    })}
  </ol>`;
}
