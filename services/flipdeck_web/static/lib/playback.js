// One update can bring a last flip, a round's scores and the next deal. The server sends the view after
// each of them, and the page shows those in turn.

/**
 * The moments of an update. Only the last, which has the update's own view, offers moves.
 * @param {Update} update @param {View} after @returns {{view: View, event?: GameEvent}[]}
 */
export function moments({ frames }, after) {
  const passing = frames.slice(0, -1).map(({ event, view }) => ({ event, view: { ...view, turn: 0, legal: [] } }));
  return [...passing, { event: frames.at(-1)?.event, view: after }];
}

const USUAL_PACE_SECONDS = 0.8;
const SCORES_MILLISECONDS = 1200;
/** @type {Record<string, number>} */
const MILLISECONDS = {
  card_dealt: 200,
  round_scored: 1000,
  seat_busted: 950,
  seat_saved: 950,
  seat_frozen: 950,
  seven_reached: 1600,
  hand_won: 1600,
  game_ended: 0,
};

/**
 * How long to dwell on an event. A table of quick bots, or one that is ahead of the screen, is shown
 * faster, but a round's scores always stay long enough to be read.
 * @param {GameEvent} event @param {TableSettings} settings @param {number} updatesWaiting
 */
export function dwell(event, settings, updatesWaiting) {
  const tempo = Math.min(Math.max((settings.bot_pace_seconds ?? USUAL_PACE_SECONDS) / USUAL_PACE_SECONDS, 0.05), 1);
  const usual = (MILLISECONDS[event.type] ?? 480) * tempo;
  return usual / (1 + updatesWaiting / 3) + (event.type === "round_scored" ? SCORES_MILLISECONDS : 0);
}
