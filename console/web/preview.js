// The draft's legs as the boat would plan them, and the verdict on them.

import { call, isOperator, Refusal, session } from "./api.js";
import { position, status } from "./boat.js";
import { byId, fill, latest, make, messageOf, pause } from "./dom.js";
import { draft, isWhole } from "./draft.js";
import { count, distance, duration } from "./format.js";

const DELAY_MS = 250;

export const preview = {
  /** @type {CheckedLeg[]} */
  legs: [],
  /**
   * It is "invalid" if the boat would refuse it, and "bad" if a leg has no route or the check failed.
   * @type {"pending" | "invalid" | "bad" | "sailable"}
   */
  verdict: "pending",
  /** Why the mission may not be sailable, or "" once every leg has a route. */
  doubt: "",
  /** It was planned without the way from the boat, whose position was not known. */
  lacksStart: false,
};

/** @param {string} text @param {string} mood */
const showVerdict = (text, mood) => fill(byId("verdict"), make("span", mood, text));

/** @param {CheckedLeg} leg */
const goalOf = ({ waypoint }) => (waypoint === "home" ? "home" : `waypoint ${waypoint}`);

/** @param {typeof preview.verdict} verdict @param {string} doubt @param {string} mood */
function giveUp(verdict, doubt, mood) {
  Object.assign(preview, { verdict, doubt });
  showVerdict(doubt, mood);
}

/** @param {{legs: CheckedLeg[], charted: boolean}} check @param {boolean} lacksStart */
function takeCheck({ legs, charted }, lacksStart) {
  const bad = legs.filter((leg) => leg.problem);
  const faults = bad.length;
  const total = (/** @type {"length_m" | "time_s"} */ key) =>
    legs.reduce((sum, leg) => sum + (leg[key] ?? 0), 0);
  const doubt = [
    faults > 0 && `${faults} of ${count(legs.length, "leg")} cannot be sailed.`,
    faults > 0 && `To ${goalOf(bad[0])}: ${bad[0].problem}.`,
    lacksStart && "The way from the boat is not checked: its position is not known.",
    !charted && "There is no chart to check it against.",
  ]
    .filter(Boolean)
    .join(" ");
  Object.assign(preview, { legs, doubt, lacksStart, verdict: faults ? "bad" : "sailable" });
  const totals = `${distance(total("length_m"))} in ${duration(total("time_s"))}`;
  showVerdict(
    faults ? doubt : `Every leg has a route: ${totals}. ${doubt}`,
    faults ? "alarm" : doubt ? "warning" : "good",
  );
}

/** @param {() => boolean} superseded @param {() => void} show Called whenever the legs change. */
async function plan(superseded, show) {
  Object.assign(preview, { legs: [], verdict: "pending", doubt: "", lacksStart: false });
  show();
  const wanted = draft.waypoints.length > 0 && isOperator();
  if (!draft.fences.every(isWhole) || !wanted) {
    return giveUp("invalid", wanted ? "A fence needs three corners." : "", "warning");
  }
  showVerdict("Planning…", "faint");
  await pause(DELAY_MS);
  try {
    const from = position();
    const check =
      !superseded() &&
      (await call("mission/check", {}, { mission: draft, from, home: from && status.home }));
    if (!superseded()) {
      takeCheck(check, session.live && !from);
      show();
    }
  } catch (error) {
    if (!superseded()) {
      const invalid = error instanceof Refusal && error.code === "invalid";
      const doubt = `${invalid ? "" : "Its legs could not be checked: "}${messageOf(error)}.`;
      giveUp(invalid ? "invalid" : "bad", doubt, "alarm");
    }
  }
}

export const planAgain = latest(plan);
