// The stored runs, of which two can be picked to compare.
import { useEffect, useState } from "preact/hooks";
import { call } from "../lib/api.js";
import { counted, when } from "../lib/figures.js";
import { Empty, html, Link, Loading, navigate, Problem, useAction, useLoad } from "../lib/ui.js";
import { rulesOf, stateOf } from "./runs.js";

const REFRESH_MILLISECONDS = 2000;

/** @typedef {{runs: import("./runs.js").Run[], next_page_token: string}} RunsPage */

/** @returns {Promise<RunsPage>} */
const runsPage = (page_token = "") => call("BotService", "ListRuns", { page_size: 12, page_token });

/** @param {{games: GameInfo[]}} props */
export function PastRuns({ games }) {
  const { data, error, loading, reload } = useLoad(runsPage);
  const [older, setOlder] = useState(/** @type {RunsPage[]} */ ([]));
  const [picked, setPicked] = useState(/** @type {string[]} */ ([]));
  const more = useAction();
  const pages = data ? [data, ...older] : [];
  const [runs, token] = [pages.flatMap((page) => page.runs), pages.at(-1)?.next_page_token];
  useEffect(() => {
    if (older.length || !runs.some((run) => stateOf(run) === "Running")) return;
    const timer = setTimeout(reload, REFRESH_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [data, older]);
  /** @param {string} id */
  const pick = (id) => setPicked(picked.includes(id) ? picked.filter((each) => each !== id) : [...picked, id].slice(-2));
  const showOlder = () => more.run(async () => setOlder([...older, await runsPage(token)]));
  return html`<section class="panel stack">
    <header class="row spread">
      <h2>Past runs</h2>
      ${runs.length > 1 &&
      html`<button disabled=${picked.length < 2} onClick=${() => navigate(`/arena/${picked.join(",")}`)}>
        ${picked.length < 2 ? "Tick two to compare" : "Compare"}
      </button>`}
    </header>
    ${loading && html`<${Loading} />`}
    ${data && !runs.length && html`<${Empty}>No runs yet. Start the first one.<//>`}
    <ul class="past-runs">
      ${runs.map(
        (run) => html`<li key=${run.id}>
          <input type="checkbox" aria-label="Compare run ${run.id}" checked=${picked.includes(run.id)} onChange=${() => pick(run.id)} />
          <div>
            <${Link} href="/arena/${run.id}">
              ${games.find(({ name }) => name === run.game)?.title ?? run.game}, ${counted(run.bots.length, "seat")},${" "}
              ${counted(run.games, "game")}
            <//>
            <small>${[...new Set(run.bots)].join(", ")}</small>
            <small>${[...rulesOf(run), when(run.start_time)].join(" · ")}</small>
          </div>
          <span class="badge run-state ${stateOf(run).toLowerCase()}">${stateOf(run)}</span>
        </li>`,
      )}
    </ul>
    <${Problem} error=${error ?? more.error} retry=${error ? reload : showOlder} />
    ${token && html`<button disabled=${more.busy} onClick=${showOlder}>Older runs</button>`}
  </section>`;
}
