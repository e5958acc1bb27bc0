// Hits while one more flip gains more than it risks. Run: flipdeck arena --bots "exec:node bot.js,solver"
const lines = require("node:readline").createInterface({ input: process.stdin });

function decide(view) {
  if (view.decision !== "hit_or_stay" || !view.legal.includes("stay")) {
    return view.legal.find((move) => !move.endsWith(` ${view.seat}`)) ?? view.legal[0];
  }
  let gain = 0;
  for (const [card, count] of Object.entries(view.cards_left)) {
    if (view.me.numbers.includes(card)) gain -= count * view.me.points;
    else if (/^\d+$/.test(card)) gain += count * Number(card);
  }
  return gain > 0 ? "hit" : "stay";
}

lines.on("line", (line) => {
  const view = JSON.parse(line);
  // A game's last view has no legal moves, and gets no answer.
  if (view.legal.length > 0) console.log(decide(view));
});
