// Follows a table. Updates queue up as they come, and are shown one event at a time.
import { useEffect, useState } from "preact/hooks";
import { ApiError, call, sleep, stream } from "./api.js";
import { gameInfo, tell } from "./games.js";
import { dwell, moments } from "./playback.js";

/** Three missed heartbeats. */
const SILENCE_MILLISECONDS = 16_000;
const RECONNECT_MILLISECONDS = 1000;
const KEPT_LINES = 150;
/** With more updates waiting than this, the screen skips ahead. */
const LONGEST_QUEUE = 100;

/**
 * @typedef {object} Shown What is on the screen.
 * @property {GameInfo} game
 * @property {Update} update The last one that has been shown to its end.
 * @property {View} [view]
 * @property {GameEvent[]} events
 * @property {{scores: number[]}[]} rounds
 * @property {{key: string, type: string, text: string}[]} lines The commentary, newest first.
 */

/** @param {Table} table */
export const isClosed = (table) => ["PHASE_FINISHED", "PHASE_ABANDONED"].includes(table.phase);

/** Names that several seats share get their seat's number. @param {Table} table */
export function namesAt({ settings, players }) {
  return Array.from({ length: settings.seats }, (_, index) => {
    const name = players.find((player) => player.seat === index + 1)?.name ?? "Seat";
    return players.filter((player) => player.name === name).length === 1 ? name : `${name} #${index + 1}`;
  });
}

/**
 * Every update after `latest`, through any number of broken connections.
 * @param {object} seat @param {Update} latest @param {AbortSignal} signal @param {(up: boolean) => void} onConnection
 */
async function* watch(seat, latest, signal, onConnection) {
  while (!signal.aborted && !isClosed(latest.table)) {
    const silence = new AbortController();
    let timer = setTimeout(() => silence.abort(), SILENCE_MILLISECONDS);
    try {
      const request = { ...seat, after_version: latest.version };
      const options = { signal: AbortSignal.any([signal, silence.signal]) };
      for await (const { update } of stream("TableService", "Watch", request, options)) {
        clearTimeout(timer);
        timer = setTimeout(() => silence.abort(), SILENCE_MILLISECONDS);
        onConnection(true);
        if (update) yield (latest = update);
      }
    } catch (error) {
      if (!(error instanceof ApiError && error.passing)) throw error;
    } finally {
      clearTimeout(timer);
    }
    if (signal.aborted || isClosed(latest.table)) return;
    onConnection(false);
    await sleep(RECONNECT_MILLISECONDS);
    // A quiet table's stream says nothing for seconds, so ask whether the server is back.
    await call("TableService", "GetTable", seat, { signal }).then(() => onConnection(true), () => {});
  }
}

/** @param {Shown} shown @param {Update} update @param {GameEvent[]} events */
function withEvents(shown, update, events) {
  const names = namesAt(update.table);
  const lines = events
    .map((event) => ({ key: `event ${event.number}`, type: event.type, text: tell(shown.game, event, names, update.events) }))
    .filter((line) => line.text);
  return {
    ...shown,
    lines: [...lines.reverse(), ...shown.lines].slice(0, KEPT_LINES),
    rounds: [...shown.rounds, ...events.filter((event) => event.type === "round_scored")],
  };
}

/** The screens that an update passes through. @param {Shown} shown @param {Update} update @returns {Generator<Shown>} */
function* screens(shown, update) {
  const notices = update.notices.map((notice, index) => ({ ...notice, key: `notice ${update.version} ${index}` }));
  shown = { ...shown, lines: [...notices.reverse(), ...shown.lines] };
  if (!update.view) return yield { ...shown, update };
  for (const { view, event } of moments(shown.game, shown.view, update.events, update.view)) {
    const events = event ? [event] : [];
    shown = { ...withEvents(shown, update, events), view, events };
    // The first deal needs the bots' names, and cannot wait for its own end.
    if (view === update.view || !shown.update.view) shown.update = update;
    yield shown;
  }
}

/**
 * @param {{table_id: string, seat_token: string}} seat @param {AbortSignal} signal
 * @param {(change: {shown?: Shown, connected?: boolean}) => void} report
 */
async function follow(seat, signal, report) {
  /** @type {{update: Update}} */
  const { update } = await call("TableService", "GetTable", { ...seat, after_version: 0 }, { signal });
  const game = await gameInfo(update.table.settings.game);
  const { events } = update;
  const player = update.table.players.find((each) => each.seat === update.view?.seat);
  if (player?.bot && !isClosed(update.table)) await call("TableService", "JoinTable", seat, { signal });

  /** @type {Shown} */
  let shown = withEvents({ game, update, view: update.view, events: events.slice(-3), rounds: [], lines: [] }, update, events);
  report({ shown });

  let showing = Promise.resolve();
  let waiting = 0;
  /** @param {Update} next */
  const show = async (next) => {
    waiting--;
    for (shown of screens(shown, next)) {
      if (signal.aborted) return;
      report({ shown });
      const [event] = shown.events;
      if (event && !document.hidden && waiting < LONGEST_QUEUE) await sleep(dwell(event, next.table.settings, waiting));
    }
  };
  for await (const next of watch(seat, update, signal, (connected) => report({ connected }))) {
    waiting++;
    showing = showing.then(() => show(next));
  }
  await showing;
}

/** @param {string} tableId @param {string} token Empty for a spectator. */
export function useLiveTable(tableId, token) {
  const [state, setState] = useState(/** @type {{shown?: Shown, connected: boolean, error?: ApiError}} */ ({ connected: true }));
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    const leaving = new AbortController();
    /** @param {Partial<typeof state>} change */
    const report = (change) => leaving.signal.aborted || setState((old) => ({ ...old, ...change }));
    report({ error: undefined });
    follow({ table_id: tableId, seat_token: token }, leaving.signal, report).catch((error) =>
      // The log has gone back in time, as after a restore, so the page starts again from what it has now.
      error.reason === "UNKNOWN_VERSION" ? setAttempt(attempt + 1) : report({ error }),
    );
    return () => leaving.abort();
  }, [tableId, token, attempt]);
  return { ...state, retry: () => setAttempt(attempt + 1) };
}
