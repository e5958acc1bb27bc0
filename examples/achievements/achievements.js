// Awards achievements from the feed in NATS, knowing nothing but proto/. `flipdeck up` prints the feed's URL.
// Run: npm ci && node achievements.js nats://reader:PASSWORD@HOST:PORT [awards.json]
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { AckPolicy, jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import protobuf from "protobufjs";

// For each achievement, the seats that earn it in one version of a table.
const ACHIEVEMENTS = {
  "Flip 7": ({ events }) => events.filter((event) => event.type === "seven_reached").map((event) => event.seat),
  "First win": ({ result }) => result?.winners ?? [],
};

const [address = "", file = "awards.json"] = process.argv.slice(2);
if (!address.split(",").every((url) => url.startsWith("nats://") && URL.canParse(url))) {
  console.error("Usage: node achievements.js nats://reader:PASSWORD@HOST:PORT [awards.json]");
  process.exit(2);
}

const protos = new protobuf.Root();
protos.resolvePath = (_, name) => fileURLToPath(new URL(`../../proto/${name}`, import.meta.url));
const TableEvents = protos.loadSync("flipdeck/v1/feed.proto").lookupType("flipdeck.v1.TableEvents");

// By player id, then by achievement, the table where it was earned.
const awards = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};

// A message can come twice, so this is idempotent.
function award(player, achievement, table) {
  if (awards[player]?.[achievement]) return;
  awards[player] = { ...awards[player], [achievement]: table };
  writeFileSync(`${file}.new`, JSON.stringify(awards, null, 2), { flush: true });
  renameSync(`${file}.new`, file);
  console.log(`${player} earned "${achievement}" at table ${table}.`);
}

const urls = address.split(",").map((url) => new URL(url));
const nats = await connect({
  servers: urls.map((url) => url.host),
  user: urls[0].username,
  pass: decodeURIComponent(urls[0].password),
  inboxPrefix: "_READER",
  maxReconnectAttempts: -1,
});
const manager = await jetstreamManager(nats, { apiPrefix: "flipdeck.reader" });

// NATS remembers how far a durable consumer has got, so after a restart this finds it again and goes on.
await manager.consumers.add("FLIPDECK_EVENTS", {
  durable_name: "achievements",
  filter_subject: "flipdeck.events.public.>",
  ack_policy: AckPolicy.Explicit,
  ack_wait: 5e9, // In nanoseconds: how soon a message comes again if we die while holding it.
});
const consumer = await manager.jetstream().consumers.get("FLIPDECK_EVENTS", "achievements");

// Pulls are short, so that one that is lost in a restart of the server is soon asked again. If the feed is filled
// afresh, its consumers are deleted: this then ends with an error, and its next start makes a new one.
for await (const message of await consumer.consume({ expires: 2000, abort_on_missing_resource: true })) {
  const version = TableEvents.decode(message.data);
  for (const [achievement, earners] of Object.entries(ACHIEVEMENTS)) {
    for (const seat of earners(version)) {
      const player = version.playerIds[seat - 1];
      if (player && !version.botSeats.includes(seat)) award(player, achievement, version.tableId);
    }
  }
  // Only once the award is saved: a crash before this line loses nothing.
  message.ack();
}
