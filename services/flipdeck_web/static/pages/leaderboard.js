// The best rated players of each game, and the visitor's own place among them.
import { useState } from "preact/hooks";
import { Pager, usePages } from "../components/pager.js";
import { call } from "../lib/api.js";
import { whole } from "../lib/figures.js";
import { listGames } from "../lib/games.js";
import { Empty, html, Link, Loading, loadStyles, Problem, useLoad, useTitle } from "../lib/ui.js";

loadStyles("/static/styles/you.css");

const PAGE_SIZE = 20;

/** @param {string} game @param {string} page_token @returns {Promise<{standings: Standing[], mine?: Standing, next_page_token: string}>} */
const standings = (game, page_token) => call("PlayerService", "GetLeaderboard", { game, page_size: PAGE_SIZE, page_token });

/** Rounding first keeps a rating just below zero from showing as "-0.0". @param {Standing} standing */
const ratingOf = ({ rating }) => (Math.round(rating * 10) / 10).toFixed(1).replace("-", "−");

/** @param {Standing} mine */
function myPlace(mine) {
  const record = `Counting unrated games too, you have won ${whole(mine.wins)} of ${whole(mine.games)}.`;
  return mine.rank ? `You are number ${whole(mine.rank)}, rated ${ratingOf(mine)}. ${record}` : `You have no rating yet. ${record}`;
}

/** @param {{line: Standing, isMine: boolean}} props */
const Line = ({ line, isMine }) => html`<tr class=${isMine ? "my-line" : undefined}>
  <td class="number">${whole(line.rank)}</td>
  <th scope="row">${line.name} ${isMine && html`<span class="badge">You</span>`}</th>
  <td class="number"><b>${ratingOf(line)}</b></td>
  <td class="number">${whole(line.rated_wins)}/${whole(line.rated_games)}</td>
</tr>`;

/** @param {{game: GameInfo}} props */
function Standings({ game }) {
  const { data, error, loading, reload, paging } = usePages((token) => standings(game.name, token), [game.name]);
  return html`<section class="panel stack" aria-label=${game.title}>
    ${loading && html`<${Loading} />`}
    <${Problem} error=${error} retry=${reload} />
    ${data?.mine && html`<p class="my-place">${myPlace(data.mine)}</p>`}
    ${data?.standings.length === 0 && html`<${Empty}>Nobody has a rating in ${game.title} yet. <${Link} href="/">Play a quick match<//><//>`}
    ${data && data.standings.length > 0 &&
    html`<table class="standings">
      <thead>
        <tr><th class="number">Rank</th><th>Player</th><th class="number">Rating</th><th class="number">Won</th></tr>
      </thead>
      <tbody>
        ${data.standings.map((line) => html`<${Line} key=${line.player_id} line=${line} isMine=${line.player_id === data.mine?.player_id} />`)}
      </tbody>
    </table>`}
    <${Pager} paging=${paging} label="the leaderboard" />
  </section>`;
}

export default function Leaderboard() {
  useTitle("Leaderboard");
  const { data: games, error, loading, reload } = useLoad(listGames);
  const [name, setName] = useState(new URLSearchParams(location.search).get("game"));
  const game = games?.find((each) => each.name === name) ?? games?.[0];
  /** @param {GameInfo} chosen */
  const choose = (chosen) => {
    history.replaceState(null, "", `?game=${chosen.name}`);
    setName(chosen.name);
  };
  return html`<div class="leaderboard stack">
    <h1>Leaderboard</h1>
    <p class="muted">Quick matches with at least two people in them are rated. A rating starts at 0, and grows as you finish ahead of others.</p>
    ${loading && html`<${Loading} />`}
    <${Problem} error=${error} retry=${reload} />
    ${games &&
    html`<div class="row" role="group" aria-label="Game">
        ${games.map((each) => html`<button type="button" aria-pressed=${each === game} onClick=${() => choose(each)}>${each.title}</button>`)}
      </div>
      <${Standings} game=${game} />`}
  </div>`;
}
