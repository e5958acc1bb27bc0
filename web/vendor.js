// Copies the site's libraries from node_modules, so that the site needs no Node. With --check, only compares.
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const FILES = {
  "preact.js": "preact/dist/preact.module.js",
  "preact-hooks.js": "preact/hooks/dist/hooks.module.js",
  "preact.LICENSE": "preact/LICENSE",
  "htm.js": "htm/dist/htm.module.js",
  "htm.LICENSE": "htm/LICENSE",
};

for (const [name, source] of Object.entries(FILES)) {
  const copy = new URL(`../services/flipdeck_web/static/vendor/${name}`, import.meta.url);
  const original = readFileSync(new URL(`node_modules/${source}`, import.meta.url), "utf8");
  const text = original.replace(/^\/\/# sourceMappingURL=.*\n?/m, "");
  if (!process.argv.includes("--check")) {
    writeFileSync(copy, text);
  } else if (!existsSync(copy) || readFileSync(copy, "utf8") !== text) {
    console.error(`static/vendor/${name} is out of date. Run: make vendor`);
    process.exitCode = 1;
  }
}
