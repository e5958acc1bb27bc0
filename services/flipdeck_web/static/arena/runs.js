// Runs as the API has them: starting one, and following its results.
import { useEffect, useState } from "preact/hooks";
import { ApiError, call, get, sleep, stream } from "../lib/api.js";
import { newToken } from "../lib/seats.js";
import { html, Problem, useLoad } from "../lib/ui.js";

/**
 * @typedef {{id: string, game: string, rules: Record<string, string>, bots: string[], games: string,
 *   seed: string, state: string, failure: string, start_time: string, games_played?: string,
 *   rules_revision: number, bot_revisions: Record<string, number>}} Run
 * @typedef {{name: string, label: string, value: number, share: boolean}} Metric
 * @typedef {{bot: string, seats: number, wins: string, win_rate: number, low: number, high: number,
 *   ties: string, win_share: number,
 *   mean_round_score: number, metrics: Metric[], round_scores: {score: number, rounds: string}[]}} BotResults
 * @typedef {{run: Run, games: string, seconds: number, mean_rounds: number, bots: BotResults[],
 *   wins_by_seat: string[], notable_games: {kind: string, game_id: string, value: string, unremarkable: boolean}[],
 *   seconds_left?: number, metrics: Metric[], workers: number, tied_games: string, complete: boolean}} Results
 * @typedef {{results?: Results, history: Sample[], error?: Error, reconnecting?: boolean}} Watched
 * @typedef {Map<string, {low: number, high: number, rate: number}>} Sample
 */

const MOST_SAMPLES = 120;
const RECONNECT_MILLISECONDS = 1000;

/** Kept in memory alone, so it goes with the tab. */
let adminToken = "";

/** @param {string} method @param {object} request */
const asAdmin = (method, request) => call("BotService", method, request, { adminToken: adminToken.trim() });

/** The request id of each plan whose start has had no answer. The run may have begun all the same. @type {Map<string, string>} */
const unanswered = new Map();

/**
 * Asking again after a lost reply finds the run that the first request started.
 * @param {Pick<Run, "game" | "rules" | "bots" | "games"> & {seed?: string}} plan @returns {Promise<Run>}
 */
export async function startRun({ game, rules, bots, games, seed }) {
  const key = JSON.stringify([game, Object.entries(rules).sort(), bots, games, seed]);
  const request_id = unanswered.get(key) ?? newToken();
  unanswered.set(key, request_id);
  const { run } = await asAdmin("StartRun", { game, rules, bots, games, seed, request_id });
  unanswered.delete(key);
  return run;
}

/** @param {string} id @returns {Promise<Run>} */
export const cancelRun = async (id) => (await asAdmin("CancelRun", { run_id: id })).run;

/** Nothing, on a server that needs no token. */
export function AdminToken() {
  const { data, error, reload } = useLoad(() => get("site"));
  if (error) return html`<${Problem} error=${error} retry=${reload} />`;
  if (!data?.admin_token_needed) return null;
  return html`<label class="field">
    Admin token
    <input type="password" required autocomplete="off" defaultValue=${adminToken}
      onInput=${(/** @type {{target: HTMLInputElement}} */ event) => (adminToken = event.target.value)} />
    <small>Anyone may watch, but starting or stopping a run needs it. It is not saved.</small>
  </label>`;
}

/** A run's latest results, and the win rates on the way there. @param {string} id @returns {Watched} */
export function useRun(id) {
  const [watched, setWatched] = useState(/** @type {Watched} */ ({ history: [] }));
  useEffect(() => {
    const leaving = new AbortController();
    if (id) follow(id, leaving.signal, setWatched);
    return () => leaving.abort();
  }, [id]);
  return watched;
}

/** @param {string} id @param {AbortSignal} signal @param {(change: (old: Watched) => Watched) => void} update */
async function follow(id, signal, update) {
  while (!signal.aborted) {
    try {
      for await (const { results } of stream("StatsService", "WatchRunResults", { run_id: id }, { signal })) {
        update((old) => ({ results, history: extended(old, results) }));
      }
      return;
    } catch (error) {
      if (!(error instanceof ApiError && error.passing)) {
        return update((old) => ({ ...old, reconnecting: false, error: /** @type {Error} */ (error) }));
      }
      update((old) => ({ ...old, reconnecting: true }));
      await sleep(RECONNECT_MILLISECONDS);
    }
  }
}

/** @param {Watched} old @param {Results} results */
function extended({ history, results: before }, results) {
  if (results.games === "0" || results.games === before?.games) return history;
  const kept = history.length < MOST_SAMPLES ? history : history.filter((_, index) => index % 2 === 0);
  return [...kept, new Map(results.bots.map(({ bot, low, high, win_rate }) => [bot, { low, high, rate: win_rate }]))];
}

/** @type {Record<string, string>} */
const STATES = { RUNNING: "Running", FINISHED: "Finished", CANCELLED: "Cancelled", FAILED: "Failed" };

/** @param {Run} run */
export const stateOf = (run) => STATES[run.state.replace("RUN_STATE_", "")] ?? "Deleted";

/** @param {Run} run */
export const rulesOf = (run) =>
  Object.entries(run.rules).map(([name, value]) => `${name}=${value}`).sort();
