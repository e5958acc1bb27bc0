// A field for each of a game's rules. A rule that is left alone is not sent.
import { html } from "../lib/ui.js";

/** @param {{game: GameInfo, rules: Record<string, string>, change: (rules: Record<string, string>) => void}} props */
export function RuleFields({ game, rules, change }) {
  return game.options.map((option) => {
    const { name, kind, description, default_value, choices, min_value, max_value, instead_of } = option;
    const rivals = [instead_of, ...game.options.filter((other) => other.instead_of === name).map((other) => other.name)];
    /** @param {{target: HTMLInputElement}} event */
    const set = ({ target }) =>
      change(Object.fromEntries(Object.entries({ ...rules, [name]: target.value }).filter(([key, value]) => value && !rivals.includes(key))));
    const inForce = !instead_of && !rivals.some((rival) => rival in rules);
    return html`<label class="field" key=${name}>
      ${name[0].toUpperCase() + name.slice(1)}
      ${kind === "number"
        ? html`<input type="number" min=${min_value} max=${max_value} value=${rules[name] ?? ""} placeholder=${inForce ? default_value : ""} onInput=${set} />`
        : html`<select value=${rules[name] ?? default_value} onChange=${set}>
            ${(kind === "switch" ? ["false", "true"] : choices).map((value) => html`<option>${value}</option>`)}
          </select>`}
      <small>${description}</small>
    </label>`;
  });
}
