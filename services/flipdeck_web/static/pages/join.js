// Where the invite link of a private table leads.
import { NameField } from "../components/name-field.js";
import { savedSeats, saveSeat } from "../lib/seats.js";
import { joinTable } from "../lib/tables.js";
import { html, Link, Problem, useAction, useTitle } from "../lib/ui.js";

/** @param {{params: {code: string}}} props */
export default function Join({ params: { code } }) {
  useTitle("Join a table");
  const { busy, error, run } = useAction();
  const held = savedSeats().find((grant) => grant.code?.toLowerCase() === code.toLowerCase());
  /** @param {SubmitEvent} event */
  const join = (event) => {
    event.preventDefault();
    run(async () => saveSeat({ ...(await joinTable({ code })), code }));
  };
  return html`<section class="panel stack narrow">
    <h1>You are invited</h1>
    ${held
      ? html`<${Link} class="button primary" href=${`/t/${held.table_id}`}>Return to your seat<//>`
      : html`<form class="inline-form" onSubmit=${join}>
          <${NameField} /><button class="primary" disabled=${busy}>Take a seat</button>
        </form>`}
    <${Problem} error=${error} />
  </section>`;
}
