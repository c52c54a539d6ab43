// Sending the draft to the boat: only as it is shown, and only once it has been checked.

import { status } from "./boat.js";
import { byId, cancelQuestion, confirmed, latest, pause, toast } from "./dom.js";
import { draft } from "./draft.js";
import { count } from "./format.js";
import { give } from "./orders.js";
import { planAgain, preview } from "./preview.js";

const POLL_MS = 50;
const OVERRIDE_WORD = "unsafe";

let asking = false;

/** To be called when the draft changes, since the question was about the old one. */
export function withdrawQuestion() {
  if (asking) {
    cancelQuestion();
    toast("the mission has changed, so nothing was sent; press Send again", true);
  }
}

/** A value that a field has refused is shown, but is not in the draft. */
const fieldsAreValid = () =>
  byId("waypoint-card").hidden ||
  [...byId("waypoint-card").querySelectorAll("input")].every((input) => input.reportValidity());

/** A boat on station sets out unless a person or a failsafe put it there. */
const describeSettingOut = () =>
  status.mode === "mission"
    ? "The boat will start at once."
    : status.mode === "station" && !status.mission?.paused
      ? "The boat may start at once."
      : "";

/** @param {Mission} mission */
async function isAgreed(mission) {
  const question =
    `Send “${mission.name}”, with ${count(mission.waypoints.length, "waypoint")} and ` +
    `${count(mission.fences.length, "fence")}? ${preview.doubt}`;
  const bad = preview.verdict === "bad";
  asking = true;
  try {
    return await confirmed(
      () => `${question} ${describeSettingOut()}`,
      bad ? "Send it anyway" : "Send",
      bad ? OVERRIDE_WORD : "",
    );
  } finally {
    asking = false;
  }
}

/** @param {() => boolean} superseded @param {() => void} showPlan */
async function checkAndSend(superseded, showPlan) {
  if (!fieldsAreValid()) {
    return;
  }
  // The boat may have moved since the last check. An edit meanwhile starts yet another.
  planAgain(showPlan);
  while (preview.verdict === "pending") {
    await pause(POLL_MS);
  }
  if (superseded() || byId("mission").hidden) {
    return;
  }
  if (preview.verdict === "invalid") {
    throw new Error(`the mission was not sent. ${preview.doubt}`);
  }
  const mission = structuredClone(draft);
  if ((await isAgreed(mission)) && fieldsAreValid()) {
    await give("mission", { mission });
    location.hash = "live";
  }
}

export const send = latest(checkAndSend);
