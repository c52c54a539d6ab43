// The emergency stop: sending it until the boat confirms it, and showing it while it is latched.

import { clearTheWay, post, Refusal, stamp } from "./api.js";
import { isFresh, status } from "./boat.js";
import { byId, cancelQuestion, fill, messageOf, pause, toast } from "./dom.js";

// A connection that has died silently carries nothing until TCP tries again, which may be many
// seconds after the link is back. So volleys of short tries go out, each on another connection.
// Three of them use up the five other dead connections that a browser may have kept. Beside them
// one patient try at a time waits for the answer, which on a slow link no short try would see.
const VOLLEY_MS = 250;
const VOLLEY_TRIES = 2;
const PATIENT_MS = 6000;

// A connection that is still being opened cannot be broken off, and TCP repeats its first packet at
// ever longer intervals. Requests without cookies have six connections of their own, and these are
// opened one after another, so that their repeats fall at different times.
const SPARE_CONNECTIONS = 6;
const STAGGER_MS = 800;

const STORAGE_KEY = "coxswain.stop";
const HOPELESS = ["unauthorised", "forbidden"];

/** The stop that is being sent. Every try has the same number, so it is obeyed only once. */
let sending = new AbortController();
let unconfirmed = "";

export function showStop() {
  const latched = status.mode === "stopped";
  fill(
    byId("stopped"),
    isFresh()
      ? "The emergency stop is latched. The motor is off, and the boat drifts."
      : "The emergency stop was latched when the boat was last heard.",
  );
  byId("stopped").hidden = !latched;
  fill(byId("stopping"), unconfirmed);
  byId("stopping").hidden = !unconfirmed || (latched && isFresh());
}

/** @param {string} text */
function setUnconfirmed(text) {
  unconfirmed = text;
  showStop();
}

export function endSending() {
  sending.abort();
  sessionStorage.removeItem(STORAGE_KEY);
  setUnconfirmed("");
}

/** @param {string} body @param {AbortSignal} ended @param {number} timeout_ms @param {RequestInit} [options] */
async function attempt(body, ended, timeout_ms, options) {
  const signal = AbortSignal.any([ended, AbortSignal.timeout(timeout_ms)]);
  const reply = await post(body, { ...options, signal }).catch(
    (/** @type {Refusal} */ refusal) => refusal,
  );
  if (ended.aborted) {
    return;
  }
  if (!(reply instanceof Refusal) || reply.code === "repeated") {
    endSending();
    toast(reply instanceof Refusal ? "the emergency stop reached the boat" : reply.text);
    // The stream may still be waiting on a dead connection.
    return isFresh() || clearTheWay();
  }
  if (HOPELESS.includes(reply.code)) {
    endSending();
    setUnconfirmed(`The stop is NOT confirmed: ${messageOf(reply)}`);
  } else if (reply.code !== "busy") {
    setUnconfirmed(`The stop is NOT confirmed, and is being sent again: ${messageOf(reply)}`);
  }
}

/** @param {string} body @param {AbortSignal} ended @param {RequestInit} [options] */
async function tryPatiently(body, ended, options) {
  while (!ended.aborted) {
    await Promise.all([attempt(body, ended, PATIENT_MS, options), pause(STAGGER_MS)]);
  }
}

/** @param {string} body @param {AbortSignal} ended */
async function tryInVolleys(body, ended) {
  await pause(VOLLEY_MS);
  if (!ended.aborted) {
    clearTheWay();
  }
  while (!ended.aborted) {
    const tries = Array.from({ length: VOLLEY_TRIES }, () => attempt(body, ended, VOLLEY_MS));
    await Promise.all([...tries, pause(VOLLEY_MS)]);
  }
}

/** @param {string} body @param {AbortSignal} ended */
async function tryOnSpares(body, ended) {
  for (let spare = 0; spare < SPARE_CONNECTIONS; spare++) {
    await pause(STAGGER_MS);
    tryPatiently(body, ended, { credentials: "omit" });
  }
}

/** @param {string} body */
function send(body) {
  sending.abort();
  sending = new AbortController();
  tryPatiently(body, sending.signal);
  tryInVolleys(body, sending.signal);
  tryOnSpares(body, sending.signal);
  setUnconfirmed("The stop is on its way, and not yet confirmed");
  sessionStorage.setItem(STORAGE_KEY, body);
}

export function emergencyStop() {
  cancelQuestion();
  send(stamp("order", { order: "stop" }));
}

/** Goes on with a stop that was not yet confirmed when the page was reloaded. */
export function resumeStop() {
  const body = sessionStorage.getItem(STORAGE_KEY);
  if (body) {
    send(body);
  }
}

addEventListener(
  "beforeunload",
  (event) => sessionStorage.getItem(STORAGE_KEY) && event.preventDefault(),
);
