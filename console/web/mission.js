// The Mission page: open, draw or edit a mission, see its legs as they would be planned, send it.

import { isOperator, session } from "./api.js";
import { isFresh, position, status, watch } from "./boat.js";
import { button, byId, control, fill, make, press, reporting, table, toast } from "./dom.js";
import { blank, canUndo, draft, edit, replace, undo } from "./draft.js";
import { count, distance, duration, KNOT_MPS, knots } from "./format.js";
import { drawBoat, drawFences, drawLine } from "./marks.js";
import { planAgain, preview } from "./preview.js";
import { setUpFiles } from "./routes.js";
import { fromLeaflet, fromPair, Sea } from "./sea.js";
import { send, withdrawQuestion } from "./send.js";

const WAYPOINT_PIXELS = 26;
const VERTEX_PIXELS = 14;

/** @type {Sea} */
let sea;
/** @type {L.LayerGroup} */
let handles;
let tool = "waypoint";
let chosen = -1;
/** The index of the fence that a touch adds a corner to. */
let growing = -1;

function paint() {
  drawFences(sea, draft.fences);
  drawLine(sea, draft.waypoints, "faint", 1.2, [2, 6]);
  for (const { points, problem, waypoint } of preview.legs) {
    const straight =
      waypoint === "home" ? [] : draft.waypoints.slice(Math.max(0, waypoint - 2), waypoint);
    drawLine(sea, problem ? straight : points.map(fromPair), problem ? "danger" : "route", 3);
  }
  if (isFresh()) {
    drawBoat(sea, status.own);
  }
}

/** @param {() => void} job */
function change(job) {
  edit(job);
  showChanged();
}

/** @param {number} index */
function choose(index) {
  chosen = index;
  show();
}

/** @param {Point} point @param {string} className @param {string} label @param {number} size */
function addHandle(point, className, label, size) {
  const icon = L.divIcon({ className, html: make("span", "", label), iconSize: [size, size] });
  const marker = L.marker(sea.toLeaflet(point), { icon, draggable: isOperator() });
  marker.on("dragend", () => change(() => Object.assign(point, fromLeaflet(marker.getLatLng()))));
  return marker.addTo(handles);
}

function showHandles() {
  handles.clearLayers();
  draft.waypoints.forEach((waypoint, index) => {
    addHandle(
      waypoint,
      index === chosen ? "handle chosen" : "handle",
      `${index + 1}`,
      WAYPOINT_PIXELS,
    )
      .setZIndexOffset(index === chosen ? 1 : 0)
      .on("click", () => choose(index));
  });
  for (const vertex of draft.fences.flatMap((fence) => fence.vertices)) {
    addHandle(vertex, "handle vertex", "", VERTEX_PIXELS);
  }
}

/** @param {number} index */
function removeFence(index) {
  growing = -1;
  change(() => draft.fences.splice(index, 1));
}

function showLegs() {
  const planned = new Map(preview.legs.map((leg) => [leg.waypoint, leg]));
  const cells = (/** @type {CheckedLeg | undefined} */ leg) => [
    leg?.problem ?? leg?.caution,
    distance(leg?.length_m),
    duration(leg?.time_s),
  ];
  /** @type {Parameters<typeof table>[1]} */
  const rows = draft.waypoints.map((waypoint, index) => ({
    cells: [
      `${index + 1}`,
      waypoint.speed_mps ? knots(waypoint.speed_mps) : "cruise",
      ...cells(planned.get(index + 1)),
    ],
    className: `${index === chosen ? "chosen" : ""} ${planned.get(index + 1)?.problem ? "alarm" : ""}`,
    choose: () => choose(index),
  }));
  if (planned.has("home")) {
    const speed = draft.return_speed_mps ? knots(draft.return_speed_mps) : "cruise";
    rows.push({ cells: ["Home", speed, ...cells(planned.get("home"))] });
  }
  fill(byId("legs"), table(["#To", "#Speed", "", "#Length", "#Time"], rows, "No waypoints yet."));
  fill(
    byId("fences"),
    ...draft.fences.map((fence, index) =>
      make(
        "li",
        "row spread",
        `Keep ${fence.inclusion ? "inside" : "outside"} ` +
          (fence.radius_m
            ? `a circle of ${distance(fence.radius_m)}`
            : count(fence.vertices.length, "corner")),
        button("Remove", () => removeFence(index), "needs-operator"),
      ),
    ),
  );
}

function showWaypoint() {
  const waypoint = draft.waypoints[chosen];
  byId("waypoint-card").hidden = !waypoint || !isOperator();
  if (waypoint) {
    fill(
      byId("waypoint-title"),
      `Waypoint ${chosen + 1} `,
      make("span", "faint", "New ones follow it."),
    );
    control("waypoint-lat").value = `${waypoint.lat}`;
    control("waypoint-lon").value = `${waypoint.lon}`;
    control("waypoint-speed").value = waypoint.speed_mps
      ? (waypoint.speed_mps / KNOT_MPS).toFixed(1)
      : "";
    control("waypoint-hold").value = `${waypoint.hold_s}`;
  }
}

function showPlan() {
  showLegs();
  sea.redraw();
}

function show() {
  control("mission-name").value = draft.name;
  control("return-home").checked = draft.return_home;
  control("undo").disabled = !canUndo();
  control("send").disabled = draft.waypoints.length === 0;
  for (const element of document.querySelectorAll("button[data-tool]")) {
    press(/** @type {HTMLElement} */ (element), element.getAttribute("data-tool") === tool);
  }
  showHandles();
  showWaypoint();
  showPlan();
}

function showChanged() {
  withdrawQuestion();
  planAgain(showPlan);
  show();
}

/** @param {Point} point */
function addPoint(point) {
  if (tool === "waypoint") {
    chosen = draft.waypoints[chosen] ? chosen + 1 : draft.waypoints.length;
    draft.waypoints.splice(chosen, 0, { ...point, speed_mps: null, hold_s: 0 });
    return;
  }
  if (!draft.fences[growing]) {
    growing = draft.fences.push({ inclusion: tool === "inside", radius_m: 0, vertices: [] }) - 1;
  }
  draft.fences[growing].vertices.push(point);
}

/** @param {Mission} mission */
function take(mission) {
  if (draft.fences.length > 0 && mission.fences.length === 0) {
    toast("that mission has no fences; Undo brings back those that were here", true);
  }
  chosen = growing = -1;
  change(() => replace(mission));
  frame();
}

const frame = () =>
  sea.fit([status.own, ...draft.waypoints, ...draft.fences.flatMap((fence) => fence.vertices)]);

function setUpWaypointEditor() {
  /** @type {Record<string, (value: number) => Partial<Waypoint>>} */
  const readers = {
    lat: (lat) => ({ lat }),
    lon: (lon) => ({ lon }),
    hold: (seconds) => ({ hold_s: seconds || 0 }),
    speed: (speed) => ({ speed_mps: speed * KNOT_MPS || null }),
  };
  for (const [name, read] of Object.entries(readers)) {
    const input = control(`waypoint-${name}`);
    input.onchange = () =>
      input.reportValidity() &&
      change(() => Object.assign(draft.waypoints[chosen], read(input.valueAsNumber)));
  }
  byId("waypoint-remove").onclick = () => change(() => draft.waypoints.splice(chosen--, 1));
}

function setUpButtons() {
  byId("from-boat").hidden = byId("send").hidden = !session.live;
  byId("from-boat").onclick = () =>
    status.mission ? take(status.mission.plan) : toast("the boat has no mission", true);
  byId("clear").onclick = () => change(() => replace(blank()));
  byId("undo").onclick = () => {
    undo();
    growing = draft.fences[growing] ? growing : -1;
    showChanged();
  };
  byId("send").onclick = () => send(showPlan);
  byId("mission-name").onchange = () => {
    edit(() => (draft.name = control("mission-name").value));
    withdrawQuestion();
    // The name may be what the check refused.
    return preview.verdict === "invalid" && planAgain(showPlan);
  };
  byId("return-home").onchange = () =>
    change(() => (draft.return_home = control("return-home").checked));
  for (const element of document.querySelectorAll("button[data-tool]")) {
    element.addEventListener("click", () => {
      tool = String(element.getAttribute("data-tool"));
      growing = -1;
      show();
    });
  }
}

function followBoat() {
  if (!byId("mission").hidden) {
    sea.redraw();
    if (isFresh()) {
      reporting(() => sea.loadPresentChart())();
    }
    if (preview.lacksStart && position()) {
      planAgain(showPlan);
    }
  }
}

export async function openMission() {
  const first = !sea;
  if (first) {
    sea = new Sea(byId("mission-map"), paint);
    handles = L.layerGroup().addTo(sea.map);
    sea.map.on(
      "click",
      (/** @type {L.LeafletMouseEvent} */ event) =>
        isOperator() && change(() => addPoint(fromLeaflet(event.latlng))),
    );
    setUpButtons();
    setUpFiles(take);
    setUpWaypointEditor();
    watch(followBoat);
    frame();
  }
  showChanged();
  await sea.loadPresentChart();
  if (first) {
    frame();
  }
}
