// Calls the packed SDK's methods at a real server, for test_typescript_sdk.py. Prints a seat that it resumed, saved again.
import assert from "node:assert/strict";
import { BadInput, Client, Forbidden, newGuestKey, NotFound } from "flipdeck";

const [site, backendKey, savedByPython] = process.argv.slice(2);
const backend = new Client(site, { backendKey });
const [anybody, ada, bo] = [backend.as({}), backend.forUser("ada"), backend.as({ player: newGuestKey() })];
const cautious = ({ legal }) => (legal.includes("stay") ? "stay" : legal[0]);

async function all(items) {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}

/** The lists come from Postgres, which is a moment behind. */
async function listed(list, count) {
  for (const deadline = Date.now() + 30_000; ; await new Promise((resolve) => setTimeout(resolve, 100))) {
    const found = await all(list());
    if (found.length >= count || Date.now() > deadline) return found;
  }
}

assert.equal((await anybody.listGames())[0].name, "flip7");
await ada.rename("Ada");
assert.equal((await ada.me()).name, "Ada");
await assert.rejects(anybody.getTable({ table_id: "0".repeat(16) }), (error) => error instanceof NotFound || error instanceof BadInput);
await assert.rejects(anybody.me(), { name: "Unauthenticated", reason: "CREDENTIAL_NEEDED" });

// A lobby, and its host.
const settings = { private: true, seats: 4, rules: { target: 40 }, lobby_seconds: 0, bot_pace_seconds: 0 };
// With this seed the host has the first choice, so there is always something to advise on.
const host = await ada.createTable({ settings, seed: "ada" });
assert.equal((await bo.previewTable(host.code)).table.players[0].name, "Ada");
const guest = await bo.joinTable({ code: host.code, name: "Bo" });
const stranger = await anybody.joinTable({ code: host.code, name: "Cy" });
await stranger.leave();
const returned = await anybody.resume(stranger.save());
assert.equal(returned.update.table.players[returned.number - 1].name, "Cy");
await assert.rejects(guest.start(), (error) => error instanceof Forbidden && error.reason === "NOT_HOST");
await host.kick(returned.number);
await host.seatBot(3, "gambler");
assert.equal((await host.changeSettings({ turn_seconds: 600 })).table.settings.turn_seconds, 600);
await host.start({ without_empty_seats: true });
assert.deepEqual(host.update.table.players.map(({ bot }) => bot), ["", "", "gambler"]);
assert.equal((await bo.seatAt(host.tableId)).number, guest.number);
assert.ok((await host.presence()).connected.includes(host.number));
assert.ok((await host.advise()).cards_left > 0);

// A game, with a spectator.
const presences = [];
const watching = all(anybody.watch({ table_id: host.tableId, after_version: 0, frames: true }, { onPresence: (now) => presences.push(now) }));
await guest.delegate("gambler");
const [last] = await Promise.all([host.play(cautious), guest.play(async (view) => cautious(view))]);
const updates = await watching;
assert.equal(last.table.phase, "PHASE_FINISHED");
assert.deepEqual(updates.map(({ version }) => version), Array.from({ length: last.version }, (_, index) => index + 1));
assert.ok(presences.length && updates.some(({ frames }) => frames.length));
assert.deepEqual((await ada.gameLog(host.tableId)).events, updates.flatMap(({ events }) => events));

// After it.
const offer = guest.waitForRematch();
const again = await host.rematch();
assert.equal((await offer).table.rematch_id, again.tableId);
assert.equal((await again.cancel()).table.phase, "PHASE_ABANDONED");
const fork = await ada.forkTable({ game_id: host.tableId, event: last.events.at(-1).number, start: true });
assert.equal(fork.update.table.phase, "PHASE_PLAYING");
const matched = await Promise.all([ada, bo].map((client) => client.quickMatch({ settings: { seats: 2 } })));
assert.equal(matched[0].tableId, matched[1].tableId);
await Promise.all(matched.map((seat) => seat.play(cautious)));

// Lists and streams.
assert.equal((await listed(() => ada.myTables({ page_size: 1 }), 4)).length, 4);
assert.equal((await listed(() => anybody.history(), 1))[0].id, matched[0].tableId);
assert.equal((await listed(() => anybody.leaderboard({ page_size: 1 }), 2)).length, 2);
assert.deepEqual(await all(anybody.listTables()), []);
const feed = await all(backend.events({ table_ids: [host.tableId], until_caught_up: true }));
assert.deepEqual(feed.slice(0, last.version).map(({ version }) => version), updates.map(({ version }) => version));
const { run } = await anybody.call("BotService", "StartRun", { bots: ["gambler", "wildcard"], games: "20" });
assert.equal((await all(anybody.watchRun(run.id))).at(-1).games, "20");
assert.equal((await all(anybody.listRuns()))[0].id, run.id);

// A league's game, in which a guest signs in and somebody resigns.
const [key, account] = [newGuestKey(), backend.forUser("di")];
const visitor = backend.as({ player: key });
const ids = [await ada.me(), await bo.me(), await visitor.rename("Di")].map(({ player_id }) => player_id);
const { table } = await backend.openTableFor(ids, { rated: true, board: "cup", turn_seconds: 600 });
await assert.rejects(bo.openTableFor(ids), { reason: "BACKEND_KEY_NEEDED" });
assert.equal((await account.link(` ${key}\n`)).player_id, ids[2]);
await assert.rejects(visitor.me(), { name: "Unauthenticated", reason: "KEY_WITHDRAWN" });
const [winner, forgotten, resigner] = await Promise.all([ada, bo, account].map((client) => client.joinTable({ table_id: table.id })));
await resigner.resign();
const elsewhere = await account.resume(resigner.save());
assert.ok(resigner.hasResigned && elsewhere.hasResigned && !winner.hasResigned);
assert.deepEqual([await all(elsewhere.turns()), await elsewhere.tryAct("hit")], [[], undefined]);

const cutOff = assert.rejects(all(forgotten.watch()), ({ reason }) => ["PLAYER_FORGOTTEN", "KEY_WITHDRAWN"].includes(reason));
await bo.forgetMe();
await cutOff;
await assert.rejects(anybody.resume(forgotten.save()), { name: "Forbidden", reason: "PLAYER_FORGOTTEN" });
assert.deepEqual((await all(winner.watch())).at(-1).table.winners, [winner.number]);
assert.deepEqual((await all(anybody.leaderboard({ board: "cup" }))).map(({ name }) => name), ["Ada", "Di"]);
const figures = await anybody.getPlayer({ player_id: ids[2], board: "cup" });
assert.deepEqual([figures.name, figures.standings[0].rank], ["Di", 2]);
assert.deepEqual(await account.myStanding({ board: "cup" }), figures.standings[0]);
assert.equal(await backend.forUser("new").myStanding(), undefined);

console.log((await anybody.resume(savedByPython)).save());
