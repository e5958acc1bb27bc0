// The frame round every page. A page's code is fetched when its address is first visited.
import { render } from "preact";
import { useEffect, useErrorBoundary, useRef, useState } from "preact/hooks";
import { Empty, html, Link, Loading, Problem, stylesLoaded, useLoad } from "./lib/ui.js";

/** @type {[RegExp, string][]} */
const ROUTES = [
  [/^\/$/, "lobby"],
  [/^\/t\/(?<id>[^/]+)\/?$/, "table"],
  [/^\/join\/(?<code>[^/]+)\/?$/, "join"],
  [/^\/arena(?:\/(?<run>[^/]+))?\/?$/, "arena"],
  [/^\/replay(?:\/(?<id>[^/]+))?\/?$/, "replay"],
  [/^\/odds\/?$/, "odds"],
  [/^\/keeper\/?$/, "keeper"],
];
const SECTIONS = { Play: "/", Score: "/keeper", Odds: "/odds", Replay: "/replay", Arena: "/arena" };

/** @param {string} path */
async function open(path) {
  for (const [pattern, name] of ROUTES) {
    const match = pattern.exec(path);
    if (!match) continue;
    const parts = Object.entries(match.groups ?? {}).filter(([, value]) => value);
    const params = Object.fromEntries(parts.map(([key, value]) => [key, decodeURIComponent(value)]));
    const page = await import(`./pages/${name}.js`);
    await stylesLoaded();
    return html`<${page.default} params=${params} />`;
  }
  return html`<${Empty}>There is no such page. <${Link} href="/">Go to the lobby<//><//>`;
}

/** @param {{path: string}} props */
function Page({ path }) {
  const { data, error } = useLoad(() => open(path), [path]);
  const [crash] = useErrorBoundary((cause) => console.error(cause));
  if (error || crash) return html`<${Problem} error=${error ?? crash} retry=${() => location.reload()} />`;
  return data ?? html`<${Loading} />`;
}

function App() {
  const [{ path }, setAddress] = useState({ path: location.pathname });
  const main = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => addEventListener("popstate", () => setAddress({ path: location.pathname })), []);
  useEffect(() => {
    // A new page starts at its top, for the eye and for the keyboard.
    return () => {
      document.title = "Flipdeck";
      scrollTo(0, 0);
      main.current?.focus({ preventScroll: true });
    };
  }, [path]);
  const current = Object.values(SECTIONS).findLast((href) => path.startsWith(href));
  return html`
    <header class="masthead">
      <${Link} href="/" class="brand" aria-label="Flipdeck"><img src="/static/icon.svg" alt="" width="30" height="30" /><span>Flipdeck</span><//>
      <nav aria-label="Sections">
        ${Object.entries(SECTIONS).map(
          ([name, href]) => html`<${Link} href=${href} aria-current=${href === current && "page"}>${name}<//>`,
        )}
      </nav>
    </header>
    <main ref=${main} tabindex="-1"><${Page} key=${path} path=${path} /></main>
  `;
}

const root = /** @type {HTMLElement} */ (document.getElementById("app"));
root.replaceChildren();
render(html`<${App} />`, root);
