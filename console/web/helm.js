// The manual helm, by keyboard, gamepad or touch. It sends only while a control is held, and each
// order lasts a second aboard, so the motor stops when the hand, the page or the link does.

import { BRIEF_TIMEOUT_MS, order, Refusal, sender } from "./api.js";
import { isFresh, status } from "./boat.js";
import { byId, control, fill, messageOf, toast } from "./dom.js";
import { emergencyStop } from "./stop.js";

const INTERVAL_MS = 100;
const DEAD_ZONE = 0.15;
const STICK_TRAVEL_PIXELS = 46;
const GAMEPAD_STOP_BUTTON = 1;

/** Steering and throttle of each key. @type {Record<string, [number, number]>} */
const KEYS = {
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  KeyW: [0, 1],
  KeyS: [0, -1],
  KeyA: [-1, 0],
  KeyD: [1, 0],
};

/** What is being held: keys by their codes, and the pad. @type {Map<string, [number, number]>} */
const held = new Map();
let timer = 0;
let state = { confirmed: false, sending: false, moving: false, gamepadCentred: false };

export const hasHelm = () => timer !== 0;

/** The name of whoever else has manual control, or "". */
export const otherHelmsman = () =>
  status.helm && status.helm.holder !== sender ? status.helm.author : "";

const limit = (/** @type {number} */ value) => Math.max(-1, Math.min(1, value));
const gamepad = () => navigator.getGamepads?.().find((pad) => pad?.mapping === "standard");

/** A stick that is not centred as the helm is taken may be lying under something. */
function readGamepad() {
  const [x, y] = (gamepad()?.axes ?? [0, 0]).map((axis) => (Math.abs(axis) < DEAD_ZONE ? 0 : axis));
  state.gamepadCentred ||= Boolean(gamepad()) && x === 0 && y === 0;
  return state.gamepadCentred && document.hasFocus() ? [x, -y] : [0, 0];
}

/** @param {number} throttle @param {number} steering */
async function send(throttle, steering) {
  Object.assign(state, { sending: true, moving: throttle !== 0 || steering !== 0 });
  try {
    await order("manual", { throttle, steering, holder: sender }, BRIEF_TIMEOUT_MS);
  } catch (error) {
    // The next order makes up for one that a slow link spoiled.
    if (!(error instanceof Refusal && ["late", "repeated"].includes(error.code))) {
      leaveHelm();
    }
    toast(messageOf(error), true);
  }
  state.sending = false;
}

function steer() {
  const ours = status.helm?.holder === sender;
  state.confirmed ||= ours;
  if (state.confirmed && otherHelmsman()) {
    toast(`${otherHelmsman()} has taken manual control from you`, true);
  }
  if (!isFresh() || byId("live").hidden || (state.confirmed && !ours)) {
    return leaveHelm();
  }
  if (gamepad()?.buttons[GAMEPAD_STOP_BUTTON]?.pressed) {
    leaveHelm();
    return emergencyStop();
  }
  const inputs = [...held.values(), readGamepad()];
  const [steering, push] = [0, 1].map((axis) =>
    limit(inputs.reduce((sum, input) => sum + input[axis], 0)),
  );
  const power = control("power").valueAsNumber;
  fill(byId("power-shown"), `${Math.round(100 * power)}%`);
  byId("stick").style.translate =
    `${steering * STICK_TRAVEL_PIXELS}px ${-push * STICK_TRAVEL_PIXELS}px`;
  if (!state.sending && (state.moving || steering !== 0 || push !== 0)) {
    send(push * power, steering);
  }
}

/** Whether the key is meant for the browser, a field or a question. @param {KeyboardEvent} event */
const isForOthers = ({ ctrlKey, metaKey, altKey, shiftKey, target }) =>
  ctrlKey ||
  metaKey ||
  altKey ||
  shiftKey ||
  (target instanceof Element && target.matches("input, select, textarea, dialog *"));

const releaseKeys = () => Object.keys(KEYS).forEach((code) => held.delete(code));

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  if (isForOthers(event)) {
    // With the Command key down, macOS does not report that another key has come up.
    releaseKeys();
  } else if (hasHelm() && Object.hasOwn(KEYS, event.code)) {
    event.preventDefault();
    // A repeat may be of a shortcut whose modifier was let go first.
    if (!event.repeat) {
      held.set(event.code, KEYS[event.code]);
    }
  }
}

/** @param {PointerEvent} event */
function onPointer(event) {
  const pad = byId("pad");
  if (event.type === "pointerdown") {
    pad.setPointerCapture(event.pointerId);
  }
  if (pad.hasPointerCapture(event.pointerId)) {
    const box = pad.getBoundingClientRect();
    held.set("pad", [
      (event.clientX - box.left - box.width / 2) / STICK_TRAVEL_PIXELS,
      (box.top + box.height / 2 - event.clientY) / STICK_TRAVEL_PIXELS,
    ]);
  }
}

export function takeHelm() {
  state = { confirmed: false, sending: false, moving: false, gamepadCentred: false };
  timer ||= setInterval(steer, INTERVAL_MS);
  byId("helm").hidden = false;
}

export function leaveHelm() {
  clearInterval(timer);
  timer = 0;
  held.clear();
  byId("helm").hidden = true;
}

addEventListener("keydown", onKeyDown);
addEventListener("keyup", (event) => held.delete(event.code));
// The arrows steer again as soon as the power has been set by hand.
byId("power").onpointerup = () => byId("power").blur();
addEventListener("blur", () => held.clear());
byId("pad").onpointerdown = byId("pad").onpointermove = onPointer;
byId("pad").addEventListener("lostpointercapture", () => held.delete("pad"));
