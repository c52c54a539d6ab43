// The buttons that command the boat. Whatever sets it moving, or adrift, asks first.

import { isOperator, order, sender } from "./api.js";
import { isFresh, status } from "./boat.js";
import { button, byId, confirmed, fill, make, press, reporting, toast } from "./dom.js";
import { count, distance } from "./format.js";
import { hasHelm, leaveHelm, otherHelmsman, takeHelm } from "./helm.js";
import { fromLeaflet, isPlace } from "./sea.js";
import { endSending } from "./stop.js";

const isArmed = () => !["disarmed", "stopped"].includes(status.mode);
const hasWork = () => status.mission?.complete === false;

/** @param {string} name @param {object} [fields] */
export async function give(name, fields) {
  if (!isFresh()) {
    throw new Error("the boat's status is out of date, so the order was not sent");
  }
  leaveHelm();
  toast((await order(name, fields)).text);
}

/** @param {string} name @param {string | (() => string)} question @param {string} verb */
const giveIfConfirmed = async (name, question, verb) =>
  (await confirmed(question, verb)) && give(name);

function describeArming() {
  const { mission } = status;
  return mission && hasWork() && !mission.paused
    ? `Arm, and start “${mission.name}”, of ${count(mission.waypoints, "waypoint")}?`
    : "Arm, and keep station here?";
}

const arm = () => giveIfConfirmed("arm", describeArming, "Arm");

const describeTakingHelm = () =>
  `${otherHelmsman() ? `${otherHelmsman()} has manual control. Take it over?` : "Take manual control?"} ` +
  "Nothing will avoid land or traffic for you.";

async function releaseStop() {
  if (await confirmed("Release the stop? The boat stays disarmed.", "Release")) {
    endSending();
    await give("release");
  }
}

async function toggleHelm() {
  if (hasHelm()) {
    leaveHelm();
  } else if (await confirmed(describeTakingHelm, "Take it")) {
    await give("arm-manual");
    await order("manual", { throttle: 0, steering: 0, holder: sender, take: true });
    takeHelm();
  }
}

/** @param {boolean} aiming */
function aim(aiming) {
  byId("goto-hint").hidden = !aiming;
  byId("live-map").classList.toggle("aiming", aiming);
}

const isAiming = () => !byId("goto-hint").hidden;

/** @type {{label: string, act: () => unknown, allowed: () => boolean, on?: () => boolean}[]} */
const ACTIONS = [
  { label: "Arm", act: arm, allowed: () => ["disarmed", "manual", "halted"].includes(status.mode) },
  { label: "Pause", act: () => give("pause"), allowed: () => status.mode === "mission" },
  {
    label: "Resume",
    act: () => give("resume"),
    allowed: () => isArmed() && hasWork() && status.mode !== "mission",
  },
  { label: "Keep station", act: () => give("station"), allowed: isArmed },
  {
    label: "Return",
    act: () => giveIfConfirmed("return", "Sail home?", "Return"),
    allowed: isArmed,
  },
  { label: "Go to…", act: () => aim(!isAiming()), allowed: isArmed, on: isAiming },
  { label: "Helm", act: toggleHelm, allowed: () => status.mode !== "stopped", on: hasHelm },
  {
    label: "Disarm",
    act: () => giveIfConfirmed("disarm", "Disarm? The boat will drift.", "Disarm"),
    // A bench test drives the motor while the boat is disarmed.
    allowed: () => isArmed() || status.drive.enabled,
  },
];

const buttons = ACTIONS.map(({ label, act }) => button(label, act));
const release = button("Release the stop", releaseStop, "primary");

export function showOrders() {
  aim(isAiming() && isFresh() && isArmed());
  ACTIONS.forEach(({ allowed, on }, index) => {
    buttons[index].disabled = !(isOperator() && isFresh() && allowed());
    if (on) {
      press(buttons[index], on());
    }
  });
  buttons[0].classList.toggle("primary", status.mode === "disarmed");
  fill(byId("helmsman"), `${otherHelmsman()} has manual control.`);
  byId("helmsman").hidden = !otherHelmsman();
  release.hidden = !(isOperator() && status.mode === "stopped");
}

/** @param {import("./sea.js").Sea} sea @param {L.LatLng} latlng */
async function goTo(sea, latlng) {
  aim(false);
  const goal = fromLeaflet(latlng);
  const away = isPlace(status.own) ? latlng.distanceTo(sea.toLeaflet(status.own)) : null;
  const where = `${goal.lat.toFixed(5)}, ${goal.lon.toFixed(5)}`;
  if (await confirmed(`Go to ${where}, ${distance(away)} away?`, "Go")) {
    await give("goto", goal);
  }
}

/** @param {import("./sea.js").Sea} sea */
export function setUpOrders(sea) {
  fill(byId("orders"), ...buttons);
  byId("orders").after(
    isOperator() ? release : make("p", "faint", "Orders need an operator's token."),
  );
  sea.map.on(
    "click",
    (/** @type {L.LeafletMouseEvent} */ { latlng }) => isAiming() && reporting(goTo)(sea, latlng),
  );
}
