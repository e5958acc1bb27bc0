// The gRPC API, through its JSON routes. Everything is a POST, so no token is ever part of a URL.
import { ensureGuestKey, guestKey } from "./seats.js";

const RETRY_MILLISECONDS = [200, 500, 1000, 2000, 3000];
const PASSING_STATUSES = [429, 502, 503, 504];
/** The first of these makes the visitor a player, so that a mere visit leaves no profile on the server. */
const NEEDS_A_PLAYER = /^(CreateTable|JoinTable|QuickMatch|Rematch|ForkTable|UpdateMe)$/;
/** These are the same for everybody, and the server can share one answer among callers with no credential. */
const PUBLIC_LISTS = /^(ListTables|ListGames|SearchTables)$/;

/** A refusal, or a failure to reach the server. */
export class ApiError extends Error {
  /** @param {{reason: string, message: string, code?: string}} refusal @param {boolean} passing */
  constructor({ reason, message, code }, passing) {
    super(message);
    this.reason = reason;
    this.code = code;
    /** The same request may succeed later. */
    this.passing = passing;
    /** The server, or a part of it, was away. */
    this.outage = passing && (!code || code === "UNAVAILABLE");
  }
}

export const disconnected = () =>
  new ApiError({ reason: "DISCONNECTED", message: "The server cannot be reached." }, true);

/** @param {number} milliseconds @returns {Promise<void>} */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

let clockError = 0;

/** The time by the server's clock, which is the one that deadlines use. */
export const serverNow = () => Date.now() + clockError;

/** The Date header is good to a second or two, so only a greater difference counts. @param {Response} response */
function noteServerClock(response) {
  const difference = Date.parse(response.headers.get("Date") ?? "") - Date.now();
  clockError = Math.abs(difference) > 3000 ? difference : 0;
}

/** @typedef {{adminToken?: string, key?: string, signal?: AbortSignal}} Options `key` replaces this browser's own. */

/** @param {string} credential @returns {Record<string, string>} */
const bearing = (credential) => (credential ? { Authorization: `Bearer ${credential}` } : {});

/** @param {string} path @param {RequestInit} [init] */
async function send(path, init) {
  const response = await fetch(`/api/v1/${path}`, init).catch((error) => {
    throw init?.signal?.aborted ? error : disconnected();
  });
  noteServerClock(response);
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  const refusal = body.error ?? { reason: "HTTP_ERROR", message: `The server answered ${response.status}.` };
  throw new ApiError(refusal, PASSING_STATUSES.includes(response.status));
}

/** A seat is asked for only after a rename has landed, so that the table shows the new name at once. */
let renaming = /** @type {Promise<unknown>} */ (Promise.resolve());

/** @param {string} service @param {string} method @param {object} request @param {Options} options */
async function post(service, method, request, { adminToken, key, signal }) {
  if (NEEDS_A_PLAYER.test(method)) ensureGuestKey();
  const credential = adminToken || key || (PUBLIC_LISTS.test(method) ? "" : guestKey());
  const headers = { "Content-Type": "application/json", ...bearing(credential) };
  const ask = () => send(`${service}/${method}`, { method: "POST", headers, body: JSON.stringify(request), signal });
  const response = NEEDS_A_PLAYER.test(method) ? renaming.then(ask) : ask();
  if (method === "UpdateMe") renaming = response.catch(() => {});
  return response;
}

/** One of the site's own GET routes, such as "rules/flip7". @param {string} path @returns {Promise<any>} */
export const get = async (path) => (await send(path, { headers: bearing(guestKey()) })).json();

/**
 * Calls a unary method. Reads are retried, and so is a request for a seat, whose token or player makes a repeat harmless.
 * @param {string} service @param {string} method @param {Record<string, any>} [request] @param {Options} [options]
 * @returns {Promise<any>}
 */
export async function call(service, method, request = {}, options = {}) {
  const safe = /^(Get|List|Search|Preview|Advise|Review)/.test(method) || "seat_token" in request;
  const pauses = safe ? [...RETRY_MILLISECONDS] : [];
  for (;;) {
    try {
      return await (await post(service, method, request, options)).json();
    } catch (error) {
      const pause = pauses.shift();
      if (!pause || !(error instanceof ApiError && error.passing)) throw error;
      await sleep(pause);
    }
  }
}

/** Whether the site and the table service behind it answer now. */
export const serverAnswers = () => post("TableService", "ListTables", { page_size: 1 }, {}).then(() => true, (error) => !error.outage);

/**
 * The responses of a streaming method. It throws if the stream breaks, and just ends if `signal` aborts it.
 * @param {string} service @param {string} method @param {object} [request] @param {Options} [options]
 * @returns {AsyncGenerator<any>}
 */
export async function* stream(service, method, request = {}, options = {}) {
  try {
    for await (const { event, data } of serverEvents(await post(service, method, request, options))) {
      if (event === "end" || options.signal?.aborted) return;
      const body = JSON.parse(data);
      if (event !== "error") yield body;
      else throw refusalInStream(body.error ?? body);
    }
    throw disconnected();
  } catch (error) {
    if (!options.signal?.aborted) throw error;
  }
}

/** @param {{reason: string, message: string, code: string}} refusal */
function refusalInStream(refusal) {
  const passing = ["UNAVAILABLE", "RESOURCE_EXHAUSTED", "CANCELLED", "DEADLINE_EXCEEDED"];
  return new ApiError(refusal, passing.includes(refusal.code));
}

/** @param {Response} response */
async function* serverEvents(response) {
  if (!response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  try {
    for (;;) {
      const { value } = await reader.read().catch(() => ({ value: undefined }));
      if (value === undefined) return;
      const blocks = (unread + value).split("\n\n");
      unread = blocks.pop() ?? "";
      for (const block of blocks) {
        const lines = block.split("\n");
        /** @param {string} name */
        const field = (name) => lines.find((line) => line.startsWith(name))?.slice(name.length).trim() ?? "";
        if (field("event:") || field("data:")) yield { event: field("event:"), data: field("data:") };
      }
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}
