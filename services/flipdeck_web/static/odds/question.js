// What the calculator asks the advisor, and the answer as it should be shown.
import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "../lib/api.js";
import { isTexts } from "../lib/remembered.js";
import { useLoad } from "../lib/ui.js";
import { MINE, PILES } from "./piles.js";
import { rivalName } from "./rivals.js";

/**
 * `question` is empty for hit or stay, or else like "aim freeze" or "pick swap". `into` is the pile that a tap adds to.
 * @typedef {{piles: string[][], into: number, rivals: import("./rivals.js").Rival[], rules: Record<string, string>,
 *   totals: string, question: string}} Form
 */

/** @type {Form} */
export const EMPTY_FORM = { piles: PILES.map(() => []), into: MINE, rivals: [], rules: {}, totals: "", question: "" };
const OLD_ANSWER_MILLISECONDS = 700;

/** @param {any} form */
export const isForm = ({ piles, into, rivals, rules, totals, question }) =>
  [piles, rivals].every(Array.isArray) && piles.length === PILES.length + rivals.length && piles.every(isTexts) && piles[into] &&
  rules && isTexts([totals, question]);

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

/** @param {string} game @param {Form} form @returns {Promise<import("./answer.js").Advice>} */
async function advise(game, { piles: [cards, others, gone, ...rows], rivals, rules, totals, question }) {
  const [verb, card] = question.split(" ");
  const row = {
    game,
    rules,
    cards,
    gone: [...others, ...gone],
    totals: totalsFrom(totals.trim() || (rivals.length ? "0" : "")),
    rivals: rivals.map(({ total, status }, index) => ({ total: rivalsTotal(total, index), status, cards: rows[index] })),
    ...(card && { [verb]: card }),
  };
  return (await call("AdviceService", "Advise", { row })).advice;
}

/** @param {string} game @param {Form} form */
export function useAdvice(game, form) {
  const { piles, rivals, rules, totals, question } = form;
  const isAsked = piles[MINE].length > 0 || question !== "";
  const answer = useLoad(async () => (isAsked ? advise(game, form) : undefined), [piles, rivals, rules, totals, question]);
  // The last answer stays for a moment, so that nothing flickers, but not so long that it is taken for the new one.
  const latest = useRef(answer.data);
  const [overdue, setOverdue] = useState(false);
  useEffect(() => {
    if (!answer.loading) return setOverdue(false);
    const timer = setTimeout(() => setOverdue(true), OLD_ANSWER_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [answer.loading]);
  if (!answer.loading || overdue) latest.current = answer.data;
  return { ...answer, advice: latest.current, isAsked };
}
