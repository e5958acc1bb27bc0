// Plays a game against bots, knowing nothing but proto/. Run: npm ci && node client.js HOST:PORT
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import protoLoader from "@grpc/proto-loader";

const { ABORTED, CANCELLED, DEADLINE_EXCEEDED, UNAVAILABLE } = grpc.status;
const OUTAGES = [UNAVAILABLE, CANCELLED, DEADLINE_EXCEEDED];
const CLOSED = ["PHASE_FINISHED", "PHASE_ABANDONED"];

const address = process.argv[2] ?? process.env.FLIPDECK_SERVER;
if (!address) {
  console.error("Usage: node client.js HOST:PORT");
  process.exit(2);
}

const definition = protoLoader.loadSync("flipdeck/v1/table_service.proto", {
  includeDirs: [fileURLToPath(new URL("../../proto", import.meta.url))],
  enums: String,
  defaults: true,
});
const { TableService } = grpc.loadPackageDefinition(definition).flipdeck.v1;
const tables = new TableService(address, grpc.credentials.createInsecure(), { "grpc.enable_http_proxy": 0 });

// Every call is safe to repeat, so riding out a restart takes only a loop.
async function retrying(attempt) {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!OUTAGES.includes(error.code) || failures === 30) throw error;
      await sleep(500 + Math.random() * 500);
    }
  }
}

const call = (method, request) =>
  retrying(() => promisify(tables[method]).call(tables, request, { deadline: Date.now() + 10_000 }));

// The server lists the legal moves, so the client needs no rules.
function decide({ legal, seats, seat }) {
  return legal.includes("stay") && seats[seat - 1].points >= 25 ? "stay" : legal[0];
}

async function main() {
  const seatToken = randomUUID();
  const settings = { seats: 4, botPaceSeconds: 0 };
  const { grant } = await call("CreateTable", { name: "Node", seatToken, settings, start: true });
  const seat = { tableId: grant.tableId, seatToken };

  let latest = { version: 0 };
  while (!CLOSED.includes(latest.table?.phase)) {
    await retrying(async () => {
      for await (const { update } of tables.Watch({ ...seat, afterVersion: latest.version })) {
        if (!update) continue; // a heartbeat
        if (update.view?.legal.length) {
          const move = { version: update.version, move: decide(update.view), commandId: randomUUID() };
          await call("Act", { ...seat, ...move }).catch((error) => {
            if (error.code !== ABORTED) throw error; // else the turn's timer moved first
          });
        }
        for (const event of update.events) {
          if (event.type === "round_scored") console.log(`Round scores: ${event.scores.join(" ")}`);
        }
        latest = update;
      }
    });
  }
  const { id, players, winners } = latest.table;
  console.log(`Game ${id} was won by ${winners.map((winner) => players[winner - 1].name).join(", ")}.`);
}

try {
  await main();
} catch (error) {
  console.error(`Error: ${error.details ?? error.message}`);
  process.exitCode = 1;
} finally {
  tables.close();
}
