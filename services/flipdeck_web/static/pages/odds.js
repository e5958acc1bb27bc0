// The odds for a game with real cards: tap what you hold and what is gone.
import { useRef, useState } from "preact/hooks";
import { RuleFields } from "../arena/rules.js";
import { Card, keyed } from "../components/card.js";
import { call } from "../lib/api.js";
import { cardName, listGames } from "../lib/games.js";
import { html, Loading, loadStyles, Problem, useLoad, useTitle } from "../lib/ui.js";
import { Headline, Reasons } from "../odds/answer.js";

loadStyles("/static/styles/odds.css");

/** @typedef {import("../odds/answer.js").Advice} Advice */
/** @typedef {{cards: string[], gone: string[]}} Piles */

const PILES = /** @type {const} */ ([
  ["cards", "My row", "No cards yet."],
  ["gone", "Gone", "Other rows, and all set aside since the last shuffle."],
]);

export default function Odds() {
  useTitle("Odds");
  const { data, error, reload } = useLoad(listGames);
  const [chosen, choose] = useState(0);
  if (!data) return error ? html`<${Problem} error=${error} retry=${reload} />` : html`<${Loading} />`;
  const games = data.filter(({ has_advice }) => has_advice);
  return html`<div class="odds stack">
    <header class="row">
      <h1>Hit or stay?</h1>
      <div class="row" role="group" aria-label="Game">
        ${games.map(({ title }, index) => html`<button aria-pressed=${index === chosen} onClick=${() => choose(index)}>${title}</button>`)}
      </div>
    </header>
    <${Calculator} key=${chosen} game=${games[chosen]} />
  </div>`;
}

/** @param {string} typed */
function totalsFrom(typed) {
  const totals = typed.replaceAll("−", "-").split(/[\s,;]+/).filter(Boolean);
  if (totals.every((total) => /^-?\d{1,6}$/.test(total))) return totals.map(Number);
  throw new Error("Totals must be whole numbers, yours first, such as 120, 150, 90.");
}

/** @param {{game: GameInfo}} props */
function Calculator({ game }) {
  const [piles, setPiles] = useState(/** @type {Piles} */ ({ cards: [], gone: [] }));
  const [into, setInto] = useState(/** @type {keyof Piles} */ ("cards"));
  const [rules, setRules] = useState(/** @type {Record<string, string>} */ ({}));
  const [totals, setTotals] = useState("");
  const { data, error, loading } = useLoad(async () => {
    if (!piles.cards.length) return undefined;
    const row = { game: game.name, rules, ...piles, totals: totalsFrom(totals) };
    return /** @type {Advice} */ ((await call("AdviceService", "Advise", { row })).advice);
  }, [piles, rules, totals]);
  // The last answer stays up, dimmed, until the next is in.
  const latest = useRef(data);
  const advice = loading ? latest.current : (latest.current = data);
  const taken = [...piles.cards, ...piles.gone];
  /** @param {keyof Piles} pile @param {number} place */
  const putBack = (pile, place) => setPiles({ ...piles, [pile]: piles[pile].filter((_, index) => index !== place) });

  return html`<div class="odds-layout">
    <div class="panel odds-headline" role="status" aria-busy=${loading}>
      ${advice
        ? html`<${Headline} advice=${advice} />`
        : html`<p class=${error ? "odds-refusal" : "muted"}>
            ${error?.message ?? (piles.cards.length ? "Working it out…" : "Tap the cards in your row to see the odds.")}
          </p>`}
    </div>
    <div class="stack odds-input">
      <section class="panel stack" aria-label="Deck">
        <div class="row" role="group" aria-label="Where a tapped card goes">
          <b>Add cards to</b>
          ${PILES.map(([pile, name]) => html`<button aria-pressed=${into === pile} onClick=${() => setInto(pile)}>${name}</button>`)}
        </div>
        <div class="odds-cards odds-deck">
          ${game.cards.map(({ token, count }) => {
            const left = count - taken.filter((card) => card === token).length;
            return html`<span class="odds-slot">
              <${Card} card=${token} aria-label="${cardName(token)}, ${left} left" aria-disabled=${!left}
                onClick=${() => left && setPiles({ ...piles, [into]: [...piles[into], token] })} />
              <small aria-hidden="true">${left} left</small>
            </span>`;
          })}
        </div>
      </section>
      <section class="panel stack">
        ${PILES.map(
          ([pile, name, hint]) => html`<div role="group" aria-label="Cards: ${name}">
            <h2>${name} ${piles[pile].length > 0 && html`<small>Tap one to put it back.</small>`}</h2>
            <div class="odds-cards odds-tray">
              ${keyed(piles[pile]).map(
                ({ card, key }, place) =>
                  html`<${Card} key=${key} card=${card} aria-label="Put back ${cardName(card)}" onClick=${() => putBack(pile, place)} />`,
              )}
              ${!piles[pile].length && html`<small>${hint}</small>`}
            </div>
          </div>`,
        )}
        <div class="row">
          <button disabled=${!piles.cards.length} title="Your row joins the cards that are gone" onClick=${() => setPiles({ cards: [], gone: taken })}>Next round</button>
          <button disabled=${!piles.gone.length} title="The cards that are gone return to the pile" onClick=${() => setPiles({ ...piles, gone: [] })}>Reshuffle</button>
          <button disabled=${!taken.length} onClick=${() => setPiles({ cards: [], gone: [] })}>Clear</button>
        </div>
      </section>
    </div>
    <div class="stack odds-detail">
      ${advice && html`<section class="panel stack" aria-label="Reasons" aria-busy=${loading}><${Reasons} advice=${advice} /></section>`}
      <section class="panel stack">
        <h2>Totals and rules</h2>
        <label class="field">
          Totals
          <input placeholder="120, 150, 90" onChange=${(/** @type {{target: HTMLInputElement}} */ { target }) => setTotals(target.value)} />
          <small>Optional: each seat's total before this round, yours first. Adds the chance to win, in a game that has one.</small>
        </label>
        <${RuleFields} game=${game} rules=${rules} change=${setRules} />
      </section>
    </div>
  </div>`;
}
