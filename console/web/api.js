// Calls of the console's API. The token lasts as long as the tab, and is sent in no cookie or URL.

const TOKEN_KEY = "coxswain.token";
const COMMAND_TIMEOUT_MS = 25000;
/** For a command of which only one is under way at a time, and the next is as good. */
export const BRIEF_TIMEOUT_MS = 5000;

/** @type {Session} */
export const session = { name: "", role: "none", live: false, clock_s: 0 };
export const isOperator = () => session.role === "operator";

export class Refusal extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @param {string} token Empty to forget it. */
export const keepToken = (token) => sessionStorage.setItem(TOKEN_KEY, token.trim());

/** @typedef {Record<string, string | number>} Query */

let traffic = new AbortController();
const tabs = new BroadcastChannel("coxswain.clear-the-way");

function breakOffTraffic() {
  traffic.abort();
  traffic = new AbortController();
}
tabs.onmessage = breakOffTraffic;

/** Breaks off the requests of every tab, whose connections a stop needs. */
export function clearTheWay() {
  breakOffTraffic();
  tabs.postMessage(null);
}

/** Ends a request at its own signals, or when the way is cleared. @param {...AbortSignal} signals */
export const givingWay = (...signals) => AbortSignal.any([traffic.signal, ...signals]);

/**
 * @param {string} path
 * @param {Query} query
 * @param {RequestInit} options
 */
export async function request(path, query = {}, options = {}) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const search = new URLSearchParams(
    Object.entries(query).map(([key, value]) => [key, `${value}`]),
  );
  const headers = new Headers(token ? { Authorization: `Bearer ${encodeURI(token)}` } : {});
  const response = await fetch(`/api/${path}?${search}`, { ...options, headers }).catch(() => {
    throw new Refusal("lost", "the console does not answer");
  });
  if (!response.ok) {
    // Whatever stands between us and the console may answer in its place.
    const { code = "lost", error = `the console does not answer (HTTP ${response.status})` } =
      await response.json().catch(() => ({}));
    throw new Refusal(code, error);
  }
  return response;
}

// A browser makes six connections to a host, for all its tabs together. Streams and transfers share
// five, so that an order never waits behind them.
const LANES = { stream: 3, transfer: 2 };

/**
 * Runs the job in the first lane to be free.
 * @template T
 * @param {keyof typeof LANES} kind
 * @param {() => Promise<T>} job
 * @returns {Promise<T>}
 */
export function inLane(kind, job) {
  const queues = Array.from({ length: LANES[kind] }, () => new AbortController());
  let begun = false;
  return new Promise((resolve, reject) =>
    queues.forEach(({ signal }, lane) =>
      navigator.locks
        .request(`${kind} ${lane}`, { signal }, async () => {
          if (!begun) {
            begun = true;
            queues.forEach((queue, other) => other !== lane && queue.abort());
            await job().then(resolve, reject);
          }
        })
        .catch((error) => signal.aborted || reject(error)),
    ),
  );
}

/** @param {keyof typeof LANES} kind */
export async function isCrowded(kind) {
  const { held = [] } = await navigator.locks.query();
  return held.filter(({ name }) => name?.startsWith(kind)).length === LANES[kind];
}

/** @param {string} path @param {Query} [query] @param {object} [body] To post: a file, or JSON. */
export function transfer(path, query, body) {
  const options = body && {
    method: "POST",
    body: body instanceof Blob ? body : JSON.stringify(body),
  };
  return inLane("transfer", async () =>
    (await request(path, query, { ...options, signal: givingWay() })).blob(),
  );
}

/** The same, for a reply that is JSON. @type {(...args: Parameters<typeof transfer>) => Promise<any>} */
export const call = async (...args) => JSON.parse(await (await transfer(...args)).text());

// The console's clock less ours, by the message that came soonest. It forgets slowly, so that a
// drift between the two clocks cannot build up.
const DRIFT = 1e-3;
let offset_s = -Infinity;
let heard_s = 0;
const ownClock = () => performance.now() / 1000;

/** @param {number} clock_s @param {boolean} afresh After a break the console may be a new one. */
export function hearClock(clock_s, afresh) {
  const now_s = ownClock();
  offset_s = Math.max(clock_s - now_s, afresh ? -Infinity : offset_s - DRIFT * (now_s - heard_s));
  heard_s = now_s;
}

export const consoleClock = () => ownClock() + offset_s;

export const sender = crypto.getRandomValues(new Uint32Array(2)).join("-");
let number = 0;

/** A command's body, numbered and dated. @param {string} name @param {object} fields */
export const stamp = (name, fields) =>
  JSON.stringify({ ...fields, request: name, sender, number: ++number, sent_s: consoleClock() });

/**
 * It fails only with a Refusal.
 * @param {string} body
 * @param {RequestInit} options
 * @returns {Promise<Reply>}
 */
export async function post(body, options) {
  try {
    return await (await request("command", {}, { method: "POST", body, ...options })).json();
  } catch (error) {
    const refusal =
      error instanceof Refusal ? error : new Refusal("lost", "the answer was interrupted");
    refusal.message += refusal.code === "lost" ? "; it may or may not have been obeyed" : "";
    throw refusal;
  }
}

/** @param {string} name @param {object} fields @param {number} timeout_ms */
export const command = (name, fields = {}, timeout_ms = COMMAND_TIMEOUT_MS) =>
  post(stamp(name, fields), { signal: givingWay(AbortSignal.timeout(timeout_ms)) });

/** @param {string} name @param {object} [fields] @param {number} [timeout_ms] */
export const order = (name, fields, timeout_ms) =>
  command("order", { ...fields, order: name }, timeout_ms);
