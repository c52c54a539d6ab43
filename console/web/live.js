// The Live page: the boat on its chart, and what it reports.

import { isFresh, isKnown, position, status, watch } from "./boat.js";
import { byId, figures, fill, make, press, reporting, table } from "./dom.js";
import { bearing, distance, duration, fixed, knots, nameOf, timeOfDay } from "./format.js";
import { concernOf, drawBoat, drawFences, drawLine, drawSpot, drawTargets } from "./marks.js";
import { setUpOrders, showOrders } from "./orders.js";
import { isPlace, Sea } from "./sea.js";

const WAKE_POINTS = 2400;
const LISTED_TARGETS = 8;
const LISTED_EVENTS = 12;
const LABELLED_WAYPOINTS = 50;
const FOLLOW_MARGIN = 0.12;

/** @type {Record<string, [string, string]>} Each mode's title and mood. */
const MODES = {
  disarmed: ["Disarmed", ""],
  manual: ["Manual control", "warning"],
  mission: ["On mission", "good"],
  station: ["Keeping station", "good"],
  return: ["Returning home", "warning"],
  goto: ["Going to a point", "good"],
  halted: ["Halted by a failsafe", "alarm"],
  stopped: ["Emergency stop", "alarm"],
};

/** @type {Sea} */
let sea;
/** @type {(Point | null)[]} */
let wake = [];
let following = true;
/** What the view was last fitted to: the waypoints, as JSON. */
let framed = "";

function paint() {
  if (!isKnown()) {
    return;
  }
  const { mission, route, own, home, targets } = status;
  if (mission) {
    const { waypoints, fences } = mission.plan;
    drawFences(sea, fences);
    drawLine(sea, waypoints, "faint", 1.2, [2, 6]);
    const numbered = [...waypoints.entries()];
    const next = numbered.slice(mission.reached, mission.reached + LABELLED_WAYPOINTS);
    for (const [index, waypoint] of next) {
      drawSpot(sea, waypoint, `${index + 1}`, index === mission.reached ? "route" : "faint");
    }
  }
  drawLine(sea, route?.points ?? [], "route", 3, [10, 7]);
  drawLine(sea, wake, "accent", 2);
  drawSpot(sea, home, "Home", "faint");
  drawTargets(sea, own, targets);
  drawBoat(sea, own);
}

function describeProgress() {
  const { mission, params } = status;
  const where = !mission
    ? "No mission"
    : mission.complete
      ? `${mission.name}: complete`
      : `${mission.name}: waypoint ${Math.min(mission.reached + 1, mission.waypoints)} of ` +
        `${mission.waypoints}${mission.paused ? ", paused" : ""}`;
  return `${where} · set ${params.version}${params.staged ? `, ${params.staged} next` : ""}`;
}

function showState() {
  const { mode, reason, own, route, drive, failsafes } = status;
  const [title, mood] = MODES[mode] ?? [mode, ""];
  fill(byId("mode"), title);
  /** @type {HTMLElement} */ (byId("mode").parentElement).dataset.mood = failsafes.length
    ? "alarm"
    : mood;
  fill(
    byId("reason"),
    failsafes.length > 0 && make("span", "alarm", `Failsafe: ${failsafes.join(", ")}. `),
    reason !== title.toLowerCase()
      ? reason
      : mode === "disarmed" && status.ready && "every pre-arm check passes",
  );
  fill(byId("progress"), describeProgress());
  /** @type {[string, string][]} Only some drives have these. */
  const gauges = [];
  if (typeof drive.rudder_deg === "number") {
    gauges.push(["Rudder", sided(drive.rudder_deg, "°")]);
  }
  if (typeof drive.engine_rpm === "number") {
    gauges.push(["Engine", fixed(drive.engine_rpm, 0, " rpm")]);
  }
  fill(
    byId("readings"),
    ...figures([
      ["Speed", knots(own.speed_mps)],
      ["Heading", bearing(own.heading_deg)],
      ["To go", distance(route?.remaining_m)],
      ["Off route", distance(route && Math.abs(route.cross_track_m))],
      ["Throttle", fixed(100 * drive.throttle, 0, "%")],
      ["Helm", sided(100 * drive.steering, "%")],
      ["Course", bearing(own.course_deg)],
      ["Battery", fixed(drive.voltage_v, 1, " V")],
      ...gauges,
    ]),
  );
}

/**
 * @param {number} value Positive to starboard.
 * @param {string} unit
 */
function sided(value, unit) {
  return fixed(Math.abs(value), 0, unit + (value < 0 ? " P" : value > 0 ? " S" : ""));
}

function showChecks() {
  const items = [
    ...status.checks.map((check) => ({ ...check, mood: "warning" })),
    ...(status.mode === "disarmed" ? status.cautions : []).map((each) => ({ ...each, mood: "" })),
  ];
  byId("checks-card").hidden = items.length === 0;
  fill(
    byId("checks"),
    ...items.map(({ problem, remedy, mood }) =>
      make("li", "", make("b", mood, problem), make("span", "faint", remedy)),
    ),
  );
}

function showTraffic() {
  const rank = (/** @type {Target} */ target) =>
    ["alarm", "warning", ""].indexOf(concernOf(target));
  const targets = [...status.targets].sort(
    (a, b) => rank(a) - rank(b) || a.distance_m - b.distance_m,
  );
  const rows = targets.slice(0, LISTED_TARGETS).map((target) => ({
    className: concernOf(target),
    cells: [
      nameOf(target),
      target.encounter === "none" ? "" : target.encounter,
      distance(target.distance_m),
      distance(target.closest_m),
      target.closest_s ? duration(target.closest_s) : "opening",
    ],
  }));
  const more = targets.length - rows.length;
  fill(
    byId("traffic"),
    table(["Vessel", "Rule", "#Range", "#Closest", "#In"], rows, "None is tracked."),
    more > 0 && make("p", "faint", `and ${more} more`),
  );
}

function showDevices() {
  const { sensors, drive, log } = status;
  const rows = [...sensors, ...drive.devices].map(({ name, state, rate_hz, problem }) => ({
    cells: [
      name,
      make("span", state === "working" ? "good" : "alarm", problem || state),
      fixed(rate_hz, 0, " Hz"),
    ],
  }));
  const logState = log.healthy ? "working" : log.problem || "behind";
  rows.push({ cells: ["trial log", make("span", log.healthy ? "good" : "alarm", logState), ""] });
  fill(byId("devices"), table(["Device", "State", "#Rate"], rows, ""));
}

function showEvents() {
  fill(
    byId("events"),
    ...status.events
      .slice(-LISTED_EVENTS)
      .reverse()
      .map((event) =>
        make("li", event.level, make("span", "faint", timeOfDay(event.utc_s)), event.text),
      ),
  );
}

const showWhole = () => sea.fit([status.own, ...(status.mission?.plan.waypoints ?? [])]);

/** Only a new mission, or the first fix, takes the view from where the user has put it. */
function frame() {
  const subject = JSON.stringify(status.mission?.plan.waypoints ?? []);
  if (subject !== framed && (status.mission || isPlace(status.own))) {
    framed = subject;
    showWhole();
  } else if (following && isPlace(status.own)) {
    const here = sea.toLeaflet(status.own);
    if (!sea.map.getBounds().pad(-FOLLOW_MARGIN).contains(here)) {
      sea.map.panTo(here, { animate: false });
    }
  }
}

const loadChart = reporting(() => sea.loadPresentChart());

function show() {
  showOrders();
  if (isKnown() && !byId("live").hidden) {
    showState();
    showChecks();
    showTraffic();
    showDevices();
    showEvents();
    frame();
    sea.redraw();
    if (isFresh()) {
      loadChart();
    }
  }
}

function extendWake() {
  const here = position();
  if (here || wake.at(-1)) {
    wake = [...wake.slice(-WAKE_POINTS), here];
  }
}

/** @param {boolean} wanted */
function setFollowing(wanted) {
  following = wanted;
  press(byId("follow"), wanted);
}

export function openLive() {
  if (!sea) {
    sea = new Sea(byId("live-map"), paint);
    sea.map.on("dragstart", () => setFollowing(false));
    byId("follow").onclick = () => setFollowing(!following);
    byId("overview").onclick = showWhole;
    setUpOrders(sea);
    watch(extendWake);
    watch(show);
  }
  show();
}
