// Small charts. Each draws in a box of 100 by 100, which CSS stretches; the words stay outside, as text.
import { percent, whole } from "../lib/figures.js";
import { html } from "../lib/ui.js";

/** @param {{kind: string, label: string, children: import("../lib/ui.js").Children}} props */
const Chart = ({ kind, label, children }) =>
  html`<svg class="chart ${kind}" viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label=${label}>
    ${children}
  </svg>`;

/**
 * A win rate as a bar, with its interval as a bracket and an even share as a dashed line.
 * @param {{bot: import("./runs.js").BotResults, even: number, most: number}} props
 */
export function RateBar({ bot, even, most }) {
  const [rate, low, high, share] = [bot.win_rate, bot.low, bot.high, even].map((value) => (100 * value) / most);
  return html`<${Chart} kind="rate" label="${percent(bot.win_rate)}, where an even share is ${percent(even)}">
    <rect class="track" y="18" width="100" height="64" />
    <rect class="bar" y="18" width=${rate} height="64" />
    <path class="even" d="M${share} 0V100" />
    <path class="interval" d="M${low} 28V72M${low} 50H${high}M${high} 28V72" />
  <//>`;
}

/**
 * One bot's interval as it narrowed. The early samples, where most of that happens, get more room.
 * @param {{history: import("./runs.js").Sample[], bot: string}} props
 */
export function Settling({ history, bot }) {
  const samples = history.flatMap((sample) => sample.get(bot) ?? []);
  const [least, most] = [Math.min(...samples.map(({ low }) => low)), Math.max(...samples.map(({ high }) => high))];
  /** @param {"low" | "high" | "rate"} key */
  const points = (key) =>
    samples.map((sample, index) => {
      const height = (sample[key] - least) / (most - least || 1);
      return `${100 * Math.sqrt(index / (samples.length - 1 || 1))},${100 - 100 * height}`;
    });
  const widths = [samples[0], samples.at(-1)].map((sample) => percent(sample ? sample.high - sample.low : 0, 2));
  return html`<${Chart} kind="settling" label="The interval's width went from ${widths[0]} to ${widths[1]}">
    <polygon class="band" points=${[...points("high"), ...points("low").reverse()].join(" ")} />
    <polyline class="line" points=${points("rate").join(" ")} />
  <//>`;
}

/**
 * Bars side by side, where `most` is the full height.
 * @param {{bars: {name: string, share: number}[], most: number, label: string}} props
 */
export function Histogram({ bars, most, label }) {
  const width = 100 / bars.length;
  return html`<${Chart} kind="histogram" label=${label}>
    ${bars.map(({ name, share }, index) => {
      const height = 100 * Math.min(1, share / (most || 1));
      return html`<rect class="bar" x=${(index + 0.08) * width} y=${100 - height} width=${0.84 * width} height=${height}>
        <title>${name}: ${percent(share)}</title>
      </rect>`;
    })}
  <//>`;
}

const MOST_BARS = 24;
const RARE = 0.001;

/**
 * Each bot's round scores, all on one scale. Rounds of no points would dwarf the rest, so they are a figure.
 * @param {{bots: import("./runs.js").BotResults[], among: import("./runs.js").BotResults[]}} props
 */
export function ScoreCharts({ bots, among }) {
  const usual = among.flatMap(sharesOf).filter(({ score, share }) => score && share >= RARE);
  const scores = [0, ...usual.map(({ score }) => score)];
  const step = Math.ceil((Math.max(...scores) - Math.min(...scores) + 1) / MOST_BARS);
  const [first, last] = [Math.min(...scores), Math.max(...scores)].map((score) => Math.floor(score / step));
  /** @param {import("./runs.js").BotResults} bot */
  const barsOf = (bot) => {
    const bars = Array.from({ length: last - first + 1 }, (_, index) => {
      const from = (first + index) * step;
      return { name: step === 1 ? `${from}` : `${from} to ${from + step - 1}`, share: 0 };
    });
    for (const { score, share } of sharesOf(bot)) {
      if (score) bars[Math.min(last, Math.max(first, Math.floor(score / step))) - first].share += share;
    }
    return bars;
  };
  const most = Math.max(...among.flatMap(barsOf).map(({ share }) => share));
  return html`<div class="score-charts">
    ${bots.map((bot) => {
      const bars = barsOf(bot);
      const peak = bars.reduce((best, bar) => (bar.share > best.share ? bar : best));
      const nothing = sharesOf(bot).find(({ score }) => !score)?.share ?? 0;
      const label = peak.share ? `Most often ${peak.name}, in ${percent(peak.share)} of rounds` : "It never scored";
      return html`<figure>
        <figcaption><b>${bot.bot}</b><small>${percent(nothing, 0)} score 0</small></figcaption>
        <${Histogram} bars=${bars} most=${most} label=${label} />
        <div class="axis" aria-hidden="true">
          <span>${first * step}</span><span>${whole(((first + last + 1) * step) / 2)}</span><span>${last * step}+</span>
        </div>
      </figure>`;
    })}
  </div>`;
}

/** @param {import("./runs.js").BotResults} bot */
function sharesOf({ round_scores }) {
  const all = round_scores.reduce((sum, { rounds }) => sum + Number(rounds), 0);
  return round_scores.map(({ score, rounds }) => ({ score, share: Number(rounds) / all }));
}
