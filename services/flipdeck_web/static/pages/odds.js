// The odds for a game with real cards: tap what you hold and what is gone.
import { useRef, useState } from "preact/hooks";
import { RuleFields } from "../components/rule-fields.js";
import { Card, isAimed, keyed } from "../components/card.js";
import { call } from "../lib/api.js";
import { cardName, listGames } from "../lib/games.js";
import { html, Loading, loadStyles, Problem, useLoad, useTitle } from "../lib/ui.js";
import { Headline, Reasons } from "../odds/answer.js";
import { RivalFields, rivalName } from "../odds/rivals.js";

loadStyles("/static/styles/odds.css");

/** @typedef {import("../odds/answer.js").Advice} Advice */
/** @typedef {import("../odds/rivals.js").Rival} Rival */

/** Each pile's name, and what it says when empty. The rivals' rows come after these. */
const PILES = [
  ["My row", "No cards yet."],
  ["Gone", "All set aside since the last shuffle, and rows not listed here."],
];
const PICKS = ["swap", "steal", "discard"];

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

/** @param {string} typed @param {number} index */
function rivalsTotal(typed, index) {
  const total = typed.replace("−", "-").trim() || "0";
  if (/^-?\d{1,6}$/.test(total)) return Number(total);
  throw new Error(`${rivalName(index)}'s total must be a whole number.`);
}

/** @param {{game: GameInfo}} props */
function Calculator({ game }) {
  const [piles, setPiles] = useState(/** @type {string[][]} */ ([[], []]));
  const [into, setInto] = useState(0);
  const [rivals, setRivals] = useState(/** @type {Rival[]} */ ([]));
  const [rules, setRules] = useState(/** @type {Record<string, string>} */ ({}));
  const [totals, setTotals] = useState("");
  // Empty for hit or stay, or else like "aim freeze" or "pick swap".
  const [question, setQuestion] = useState("");
  const [cards, gone, ...rows] = piles;
  const isAsked = cards.length > 0 || question !== "";
  const { data, error, loading } = useLoad(async () => {
    if (!isAsked) return undefined;
    const [verb, card] = question.split(" ");
    const row = {
      game: game.name,
      rules,
      cards,
      gone,
      totals: totalsFrom(totals.trim() || (rivals.length ? "0" : "")),
      rivals: rivals.map(({ total, status }, index) => ({ total: rivalsTotal(total, index), status, cards: rows[index] })),
      ...(card && { [verb]: card }),
    };
    return /** @type {Advice} */ ((await call("AdviceService", "Advise", { row })).advice);
  }, [piles, rivals, rules, totals, question]);
  // The last answer stays up, dimmed, until the next is in.
  const latest = useRef(data);
  const advice = loading ? latest.current : (latest.current = data);
  const taken = piles.flat();
  const labels = [...PILES, ...rivals.map((_, index) => [rivalName(index), "Not dealt to yet."])];
  const names = ["yourself", ...Array.from({ length: game.max_seats - 1 }, (_, index) => rivalName(index))];
  const aimed = game.cards.map(({ token }) => token).filter(isAimed);
  /** @param {number} pile @param {string[]} changed */
  const setPile = (pile, changed) => setPiles(piles.map((each, index) => (index === pile ? changed : each)));
  /** @param {string[]} setAside */
  const clearRows = (setAside) => {
    setPiles([[], setAside, ...rows.map(() => [])]);
    setRivals(rivals.map((rival) => ({ ...rival, status: "active" })));
    setQuestion("");
  };
  const addRival = () => {
    setRivals([...rivals, { total: "", status: "active" }]);
    setPiles([...piles, []]);
    setInto(piles.length);
  };
  const removeRival = () => {
    setRivals(rivals.slice(0, -1));
    setPiles(piles.slice(0, -1));
    setInto(0);
  };

  return html`<div class="odds-layout">
    <div class="panel odds-headline" role="status" aria-busy=${loading}>
      ${advice
        ? html`<${Headline} advice=${advice} names=${names} />`
        : html`<p class=${error ? "odds-refusal" : "muted"}>
            ${error?.message ?? (isAsked ? "Working it out…" : "Tap the cards in your row to see the odds.")}
          </p>`}
    </div>
    <div class="stack odds-input">
      <section class="panel stack" aria-label="Deck">
        <div class="row" role="group" aria-label="Where a tapped card goes">
          <b>Add cards to</b>
          ${labels.map(([name], pile) => html`<button aria-pressed=${into === pile} onClick=${() => setInto(pile)}>${name}</button>`)}
        </div>
        <div class="odds-cards odds-deck">
          ${game.cards.map(({ token, count }) => {
            const left = count - taken.filter((card) => card === token).length;
            return html`<span class="odds-slot">
              <${Card} card=${token} aria-label="${cardName(token)}, ${left} left" aria-disabled=${!left}
                onClick=${() => left && setPile(into, [...piles[into], token])} />
              <small aria-hidden="true">${left} left</small>
            </span>`;
          })}
        </div>
      </section>
      <section class="panel stack">
        ${labels.map(
          ([name, hint], pile) => html`<div role="group" aria-label="Cards: ${name}">
            <h2>${name} ${piles[pile].length > 0 && html`<small>Tap one to put it back.</small>`}</h2>
            <div class="odds-cards odds-tray">
              ${keyed(piles[pile]).map(
                ({ card, key }, place) =>
                  html`<${Card} key=${key} card=${card} aria-label="Put back ${cardName(card)}" onClick=${() => setPile(pile, piles[pile].filter((_, index) => index !== place))} />`,
              )}
              ${!piles[pile].length && html`<small>${hint}</small>`}
            </div>
            ${pile >= PILES.length &&
            html`<${RivalFields} game=${game} index=${pile - PILES.length} rival=${rivals[pile - PILES.length]}
              change=${(/** @type {Rival} */ changed) => setRivals(rivals.map((each, index) => (index === pile - PILES.length ? changed : each)))} />`}
          </div>`,
        )}
        <div class="row">
          <button title="In turn order after you" onClick=${addRival}>Add a rival</button>
          ${rivals.length > 0 && html`<button onClick=${removeRival}>Remove ${rivalName(rivals.length - 1)}</button>`}
          <button disabled=${taken.length === gone.length} title="Every row joins the cards that are gone" onClick=${() => clearRows(taken)}>Next round</button>
          <button disabled=${!gone.length} title="The cards that are gone return to the pile" onClick=${() => setPile(1, [])}>Reshuffle</button>
          <button disabled=${!taken.length} onClick=${() => clearRows([])}>Clear</button>
        </div>
      </section>
    </div>
    <div class="stack odds-detail">
      ${advice && html`<section class="panel stack" aria-label="Reasons" aria-busy=${loading}><${Reasons} advice=${advice} names=${names} /></section>`}
      <section class="panel stack">
        <h2>Totals and rules</h2>
        <label class="field">
          Totals
          <input placeholder=${rivals.length ? "0" : "120, 150, 90"} onChange=${(/** @type {{target: HTMLInputElement}} */ { target }) => setTotals(target.value)} />
          <small>Optional: each seat's total before this round, yours first, or with rivals only yours. Adds the chance to win.</small>
        </label>
        <label class="field">
          Question
          <select value=${question} onChange=${(/** @type {{target: HTMLSelectElement}} */ { target }) => setQuestion(target.value)}>
            <option value="">Hit or stay?</option>
            ${aimed.map((card) => html`<option value="aim ${card}">Whom do I aim ${cardName(card)} at?</option>`)}
            ${aimed.map((card) => PICKS.includes(card) && html`<option value="pick ${card}">What do I ${card}?</option>`)}
          </select>
        </label>
        <${RuleFields} game=${game} rules=${rules} change=${setRules} />
      </section>
    </div>
  </div>`;
}
