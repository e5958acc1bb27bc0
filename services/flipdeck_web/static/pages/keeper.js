// The score keeper for a game with real cards. This browser holds the entries, and the server's engine scores them.
import { useState } from "preact/hooks";
import { KeptGame } from "../keeper/game.js";
import { SetupForm } from "../keeper/setup.js";
import { listGames } from "../lib/games.js";
import { isTexts, useRemembered } from "../lib/remembered.js";
import { html, Loading, loadStyles, Problem, useLoad, useTitle } from "../lib/ui.js";

loadStyles("/static/styles/keeper.css");

/** @typedef {import("../keeper/standing.js").Kept} Kept */

/** @param {any} kept */
const isSound = ({ names, entries, rules }) => isTexts(names) && Array.isArray(entries) && rules;

export default function Keeper() {
  useTitle("Score keeper");
  const { data, error, reload } = useLoad(listGames);
  const [kept, update] = useRemembered("keeper", /** @type {Kept | null} */ (null), isSound);
  const [settingUp, setSettingUp] = useState(false);
  if (!data) return error ? html`<${Problem} error=${error} retry=${reload} />` : html`<${Loading} />`;
  const games = data.filter(({ has_advice }) => has_advice);
  const game = games.find(({ name }) => name === kept?.game);
  if (kept && game && !settingUp) {
    // Another tab may start a new game, for which this one's last answer will not do.
    return html`<${KeptGame} key=${kept.id} game=${game} kept=${kept} update=${update} onNewGame=${() => setSettingUp(true)} />`;
  }
  /** @param {Kept} fresh */
  const start = (fresh) => {
    update(() => fresh);
    setSettingUp(false);
  };
  return html`<${SetupForm} games=${games} last=${game && kept} onStart=${start} onBack=${() => setSettingUp(false)} />`;
}
