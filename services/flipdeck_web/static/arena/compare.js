// Two runs: starting the second, and what changed between them.
import { percent } from "../lib/figures.js";
import { html, navigate, Problem, useAction } from "../lib/ui.js";
import { ranked } from "./results.js";
import { AdminToken, startRun } from "./runs.js";

/** Offers the same run under each other value of a rule. @param {{run: import("./runs.js").Run, game: GameInfo}} props */
export function WhatIf({ run, game }) {
  const { busy, error, run: act } = useAction();
  const changes = game.options.flatMap(({ name, kind, choices }) =>
    (kind === "switch" ? ["true", "false"] : choices)
      .filter((value) => value !== run.rules[name])
      .map((value) => ({ name, value })),
  );
  if (!changes.length) return null;
  /** @param {SubmitEvent} event */
  const start = (event) => {
    event.preventDefault();
    const { name, value } = /** @type {HTMLButtonElement} */ (event.submitter);
    act(async () => {
      const other = await startRun({ ...run, rules: { ...run.rules, [name]: value } });
      navigate(`/arena/${run.id},${other.id}`);
    });
  };
  return html`<form class="panel stack" onSubmit=${start}>
    <h2>What if?</h2>
    <p class="muted">Play the same line-up from the same seed under another rule, and see the two side by side.</p>
    <${AdminToken} />
    <div class="row">
      ${changes.map(
        ({ name, value }) =>
          html`<button class="primary" name=${name} value=${value} disabled=${busy}>Compare with ${name}=${value}</button>`,
      )}
    </div>
    <${Problem} error=${error} />
  </form>`;
}

/** @param {{pair: import("./runs.js").Results[]}} props */
export function Differences({ pair: [first, second] }) {
  const rows = ranked(first).flatMap((before) =>
    second.bots.filter(({ bot }) => bot === before.bot).map((after) => ({ before, after })),
  );
  if (!rows.length) return null;
  const changed = Object.keys(first.run.rules).filter((name) => first.run.rules[name] !== second.run.rules[name]);
  /** @param {import("./runs.js").Results} results */
  const ownRules = ({ run }) =>
    changed.filter((name) => name in run.rules).map((name) => html` <span class="badge">${name}=${run.rules[name]}</span>`);
  return html`<section class="panel stack">
    <h2>What changed</h2>
    <div class="scroll"><table class="differences" aria-label="What changed">
      <thead><tr>
        <th>Win rate</th><th class="number">A${ownRules(first)}</th><th class="number">B${ownRules(second)}</th>
        <th class="number">Change</th><th>Intervals</th>
      </tr></thead>
      <tbody>
        ${rows.map(({ before, after }) => {
          const change = 100 * (after.win_rate - before.win_rate);
          const apart = after.low > before.high || after.high < before.low;
          return html`<tr>
            <th scope="row">${before.bot}</th>
            <td class="number">${percent(before.win_rate, 2)}</td><td class="number">${percent(after.win_rate, 2)}</td>
            <td class="number ${apart ? (change > 0 ? "gain" : "loss") : "muted"}">
              ${change < 0 ? "−" : "+"}${Math.abs(change).toFixed(2)}
            </td>
            <td class=${apart ? "" : "muted"}>${apart ? "apart" : "overlap"}</td>
          </tr>`;
        })}
      </tbody>
    </table></div>
  </section>`;
}
