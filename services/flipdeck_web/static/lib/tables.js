// The ways to a seat. Each keeps the seat's token, and ends at the table's page.
import { call } from "./api.js";
import { newToken, playerName, saveSeat } from "./seats.js";
import { navigate } from "./ui.js";

/** @param {string} method @param {object} request @returns {Promise<SeatGrant>} */
async function takeSeat(method, request) {
  const { grant } = await call("TableService", method, { ...request, name: playerName(), seat_token: newToken() });
  saveSeat(grant);
  return grant;
}

/** @param {Partial<TableSettings>} settings @param {boolean} start */
export async function openTable(settings, start) {
  const grant = await takeSeat("CreateTable", { settings, start });
  navigate(`/t/${grant.table_id}`);
}

/** @param {{table_id: string} | {code: string}} which */
export async function joinTable(which) {
  const grant = await takeSeat("JoinTable", which);
  // The invitation is spent, so Back should not return to it.
  navigate(`/t/${grant.table_id}`, { replace: location.pathname !== "/" });
  return grant;
}
