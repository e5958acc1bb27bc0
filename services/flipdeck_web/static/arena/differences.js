// What changed between two runs: first in how they were set up, since only that explains their win rates.
import { counted, percent } from "../lib/figures.js";
import { html } from "../lib/ui.js";
import { ranked } from "./results.js";

/** @typedef {import("./runs.js").Run} Run @typedef {import("./runs.js").Results} Results */

/** Why their win rates cannot be set side by side, or "". @param {Run} a @param {Run} b @param {GameInfo[]} games */
function whyIncomparable(a, b, games) {
  const title = (/** @type {Run} */ run) => games.find(({ name }) => name === run.game)?.title ?? run.game;
  if (a.game !== b.game) return `A played ${title(a)} and B played ${title(b)}. Win rates in different games cannot be compared.`;
  if (a.bots.length === b.bots.length) return "";
  const [first, second] = [a, b].map(({ bots }) => `${counted(bots.length, "seat")}, where an even share is ${percent(1 / bots.length)}`);
  return `A had ${first}. B had ${second}. Win rates at different table sizes cannot be compared.`;
}

/** Every difference in set-up that can move a win rate. @param {Run} a @param {Run} b */
function changesOf(a, b) {
  const rules = [...new Set([a, b].flatMap((run) => Object.keys(run.rules)))].sort();
  const revised = Object.keys(a.bot_revisions).filter((bot) => bot in b.bot_revisions).sort();
  const compared = [
    ...rules.map((name) => [`The rule ${name}`, a.rules[name] ?? "not set", b.rules[name] ?? "not set"]),
    ["The line-up", a.bots.join(", "), b.bots.join(", ")],
    ["The revision of the rules", a.rules_revision, b.rules_revision],
    ...revised.map((bot) => [`The revision of ${bot}`, a.bot_revisions[bot], b.bot_revisions[bot]]),
  ];
  return compared.filter(([, before, after]) => before !== after).map(([what, before, after]) => `${what}: ${before} in A; ${after} in B.`);
}

/** @param {{pair: Results[], games: GameInfo[]}} props */
export function Differences({ pair: [first, second], games }) {
  const obstacle = whyIncomparable(first.run, second.run, games);
  const changes = changesOf(first.run, second.run);
  return html`<section class="panel stack" aria-label="What changed">
    <h2>What changed</h2>
    ${obstacle
      ? html`<p>${obstacle}</p>`
      : html`${changes.length
            ? html`<ul class="changes">${changes.map((change) => html`<li>${change}</li>`)}</ul>`
            : html`<p>The runs have the same rules and line-up, so any change is chance.</p>`}
          <${Rates} first=${first} second=${second} />`}
  </section>`;
}

/** @param {{first: Results, second: Results}} props */
function Rates({ first, second }) {
  const rows = ranked(first).flatMap((before) =>
    second.bots.filter(({ bot }) => bot === before.bot).map((after) => ({ before, after })),
  );
  if (!rows.length) return html`<p>No bot played in both.</p>`;
  return html`<table class="differences" aria-label="Win rates in both runs">
    <thead><tr>
      <th>Win rate</th><th class="number">A</th><th class="number">B</th><th class="number">Change</th><th>Intervals</th>
    </tr></thead>
    <tbody>
      ${rows.map(({ before, after }) => {
        const change = 100 * (after.win_rate - before.win_rate);
        const apart = after.low > before.high || after.high < before.low;
        return html`<tr>
          <th scope="row">${before.bot}</th>
          <td class="number">${percent(before.win_rate, 2)}</td><td class="number">${percent(after.win_rate, 2)}</td>
          <td class="number ${apart ? (change > 0 ? "gain" : "loss") : "muted"}">${change < 0 ? "−" : "+"}${Math.abs(change).toFixed(2)}</td>
          <td class=${apart ? "" : "muted"}>${apart ? "apart" : "overlap"}</td>
        </tr>`;
      })}
    </tbody>
  </table>`;
}
