// The panels of one run's results. `among` is every bot on the page, so that two runs share their scales.
import { counted, percent, when, whole } from "../lib/figures.js";
import { html, Link, Problem, useAction } from "../lib/ui.js";
import { Histogram, RateBar, ScoreCharts, Settling } from "./charts.js";
import { AdminToken, cancelRun, rulesOf, stateOf } from "./runs.js";

/** @typedef {import("./runs.js").Results} Results @typedef {import("./runs.js").BotResults} BotResults */

/** @param {import("./runs.js").Metric} metric */
const shown = ({ value, share }) => (share ? percent(value) : value.toFixed(1));

/** @param {Results} results */
export const ranked = ({ bots }) => [...bots].sort((one, other) => other.win_rate - one.win_rate);

/** @param {{results: Results, title: string}} props */
export function Progress({ results, title }) {
  const { run, games, seconds, workers, complete } = results;
  const cancel = useAction();
  const state = !complete && stateOf(run) === "Finished" ? "Counting" : stateOf(run);
  const figures = {
    "Games played": whole(games),
    ...(Number(results.tied_games) ? { "Tied games": whole(results.tied_games) } : {}),
    "Games a second": seconds ? whole(Number(games) / seconds) : "–",
    Workers: workers,
    "Rounds a game": results.mean_rounds.toFixed(1),
    ...Object.fromEntries(results.metrics.map((metric) => [metric.label, shown(metric)])),
  };
  /** @param {Event} event */
  const stop = (event) => {
    event.preventDefault();
    cancel.run(() => cancelRun(run));
  };
  return html`<section class="panel stack run-progress">
    <header class="row">
      <h2>${title}</h2>
      ${rulesOf(run).map((rule) => html`<span class="badge">${rule}</span>`)}
      <span class="badge run-state ${state.toLowerCase()}" role="status">${state}</span>
    </header>
    <dl class="figures">
      ${Object.entries(figures).map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}
    </dl>
    <progress max=${run.games} value=${games} aria-label="Games played" />
    <small>${whole(games)} of ${counted(run.games, "game")} · seed ${run.seed} · run ${run.id} · ${when(run.start_time)}</small>
    ${state === "Running" &&
    html`<form class="row" onSubmit=${stop}><${AdminToken} /><button disabled=${cancel.busy}>Cancel run</button></form>`}
    <${Problem} error=${run.failure ? { message: run.failure } : cancel.error} />
  </section>`;
}

/** @param {{results: Results, history: import("./runs.js").Sample[], among: BotResults[]}} props */
export function WinRates({ results, history, among }) {
  const even = 1 / results.run.bots.length;
  const most = Math.min(1, 1.08 * Math.max(even, ...among.map(({ high }) => high)));
  const settling = history.length > 2;
  const tied = results.bots.some(({ ties }) => Number(ties));
  return html`<section class="panel stack">
    <h2>Win rates</h2>
    <table class="win-rates" aria-label="Win rates">
      <thead><tr>
        <th>Bot</th><th class="wide">Wins for each seat</th><th class="number">Rate</th>
        ${tied && html`<th class="number">Ties</th>`}
        ${settling && html`<th class="roomy">Settling</th>`}
      </tr></thead>
      <tbody>
        ${ranked(results).map(
          (bot) => html`<tr key=${bot.bot}>
            <th scope="row">${bot.bot}${bot.seats > 1 && html` <small>×${bot.seats}</small>`}</th>
            <td class="wide"><${RateBar} bot=${bot} even=${even} most=${most} /></td>
            <td class="number"><b>${percent(bot.win_rate, 2)}</b><small>${percent(bot.low, 2)} to ${percent(bot.high, 2)}</small></td>
            ${tied && html`<td class="number">${whole(bot.ties)}<small>share ${percent(bot.win_share, 2)}</small></td>`}
            ${settling && html`<td class="roomy"><${Settling} history=${history} bot=${bot.bot} /></td>`}
          </tr>`,
        )}
      </tbody>
    </table>
    <small>The bracket is the 95% interval. The dashed line is an even share, ${percent(even)}.</small>
    ${tied && html`<small>The rate counts a tie as a win for each seat in it. The share splits it among them.</small>`}
  </section>`;
}

/** @param {{results: Results, among: BotResults[]}} props */
export function RoundScores({ results, among }) {
  const bots = ranked(results);
  return html`<section class="panel stack">
    <h2>Round scores</h2>
    <${ScoreCharts} bots=${bots} among=${among} />
    <div class="scroll"><table>
      <thead><tr>
        <th>Bot</th><th class="number">Mean</th>${bots[0].metrics.map(({ label }) => html`<th class="number">${label}</th>`)}
      </tr></thead>
      <tbody>
        ${bots.map(
          (bot) => html`<tr>
            <th scope="row">${bot.bot}</th><td class="number">${bot.mean_round_score.toFixed(2)}</td>
            ${bot.metrics.map((metric) => html`<td class="number">${shown(metric)}</td>`)}
          </tr>`,
        )}
      </tbody>
    </table></div>
  </section>`;
}

/** @type {Record<string, (value: string) => [string, string]>} */
const RECORDS = {
  closest: (value) => ["Closest game", value === "0" ? "a shared win" : `won by ${whole(value)}`],
  longest: (value) => ["Longest game", counted(value, "round")],
  best_round: (value) => ["Best round", counted(value, "point")],
};

/** @param {{results: Results}} props */
export function Highlights({ results }) {
  const bars = results.wins_by_seat.map((wins, index) => ({
    name: `Seat ${index + 1}`,
    share: Number(wins) / Number(results.games),
  }));
  const shares = bars.map(({ share }) => share);
  const label = bars.map(({ name, share }) => `${name}: ${percent(share)}`).join(", ");
  return html`<section class="panel stack">
    <h2>Notable games</h2>
    <div class="notable">
      ${results.notable_games.map(({ kind, game_id, value }) => {
        const [name, figure] = RECORDS[kind]?.(value) ?? [kind, value];
        return html`<${Link} class="button" href="/replay/${game_id}">${name} <small>${figure}</small><//>`;
      })}
    </div>
    <figure>
      <figcaption>
        <b>Wins by seat</b><small>from ${percent(Math.min(...shares))} to ${percent(Math.max(...shares))}</small>
      </figcaption>
      <${Histogram} bars=${bars} most=${Math.max(...shares)} label=${label} />
      <div class="axis" aria-hidden="true"><span>Seat 1</span><span>Seat ${bars.length}</span></div>
    </figure>
  </section>`;
}
