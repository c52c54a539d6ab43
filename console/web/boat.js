// The boat's status, kept up to date from the console's stream of changes.

import {
  BRIEF_TIMEOUT_MS,
  command,
  consoleClock,
  givingWay,
  hearClock,
  inLane,
  isCrowded,
  isOperator,
  Refusal,
  request,
} from "./api.js";
import { pause } from "./dom.js";

const STALE_S = 1.5;
const TICK_MS = 200;
const HEARTBEAT_MS = 1400;
const SILENCE_MS = 6000;
const RETRY_MS = 1000;

export const status = /** @type {Status} */ ({ connected: false, problem: "" });

/** Whether coxd has ever answered, so that the status is whole. */
export const isKnown = () => status.mode !== undefined;

export const age = () => consoleClock() - status.seen_s;
export const isFresh = () => status.connected && age() < STALE_S;

/** Where the boat is now, if that is known. */
export const position = () =>
  isFresh() && status.own.lat !== null ? { lat: status.own.lat, lon: status.own.lon } : null;

/** @type {(() => void)[]} */
const watchers = [];

/** Calls the watcher at each new status, and often while it is stale. @param {() => void} watcher */
export const watch = (watcher) => watchers.push(watcher);
const notify = () => watchers.forEach((watcher) => watcher());

/** @param {unknown} value @returns {value is Record<string, unknown>} */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @param {object} target @param {object} changes */
function merge(target, changes) {
  const members = /** @type {Record<string, unknown>} */ (target);
  for (const [key, value] of Object.entries(changes)) {
    const old = members[key];
    if (isObject(old) && isObject(value)) {
      merge(old, value);
    } else {
      members[key] = value;
    }
  }
}

// A heartbeat answers a fresh status, so it proves a link in both directions. No timer sends it,
// since a browser slows the timers of a tab that is in the background.
const heartbeat = { sent_ms: -Infinity, waiting: false };

async function answerStatus() {
  const now_ms = performance.now();
  if (
    isOperator() &&
    isFresh() &&
    !heartbeat.waiting &&
    now_ms - heartbeat.sent_ms > HEARTBEAT_MS
  ) {
    Object.assign(heartbeat, { sent_ms: now_ms, waiting: true });
    // One at a time leaves the browser's few connections free for orders.
    await command("heartbeat", {}, BRIEF_TIMEOUT_MS).catch(() => {});
    heartbeat.waiting = false;
  }
}

async function readStream() {
  const breaker = new AbortController();
  let watchdog = setTimeout(() => breaker.abort(), SILENCE_MS);
  const response = await request(
    "stream",
    {},
    { signal: givingWay(breaker.signal), cache: "no-store" },
  );
  const reader = /** @type {ReadableStream} */ (response.body)
    .pipeThrough(new TextDecoderStream())
    .getReader();
  for (let text = "", afresh = true; ;) {
    const { value, done } = await reader.read();
    if (done) {
      return;
    }
    clearTimeout(watchdog);
    watchdog = setTimeout(() => breaker.abort(), SILENCE_MS);
    const events = (text + value).split("\n\n");
    text = events.pop() ?? "";
    for (const event of events) {
      merge(status, JSON.parse(event.slice("data: ".length)));
      hearClock(status.clock_s, afresh);
      afresh = false;
    }
    answerStatus();
    notify();
  }
}

export async function follow() {
  setInterval(() => isFresh() || notify(), TICK_MS);
  for (;;) {
    if (await isCrowded("stream")) {
      status.problem = "other tabs are following the boat; close them";
    }
    const interval = pause(RETRY_MS);
    const fault = await inLane("stream", readStream).catch((error) => error);
    status.connected = false;
    status.problem = fault instanceof Refusal ? fault.message : "the console does not answer";
    await interval;
  }
}
