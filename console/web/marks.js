// What is drawn on a map's canvas. Colours go by the theme's names.

import { themed } from "./dom.js";
import { distance, duration, nameOf } from "./format.js";
import { ahead, isPlace } from "./sea.js";

/** @typedef {import("./sea.js").Sea} Sea */

const VECTOR_S = 60;
const WARNING_S = 420;
const ALARM_S = 180;
const LEAST_WAY_MPS = 0.3;
const SMALL_MAP_PIXELS = 400;
const SMALL_SYMBOLS = 0.65;
const LABEL_GAP = 13;
const LABEL_HEIGHT = 14;
const SPOT_PIXELS = 5;
const HULL = [
  [0, -14],
  [6, -3],
  [6, 10],
  [-6, 10],
  [-6, -3],
];
const TRIANGLE = [
  [0, -11],
  [7, 8],
  [-7, 8],
];
const DIAMOND = [
  [0, -7],
  [7, 0],
  [0, 7],
  [-7, 0],
];

/** @param {Sea} sea @param {string} ink @param {number} width @param {number[]} dashes */
function stroke({ pen }, ink, width, dashes = []) {
  Object.assign(pen, { strokeStyle: themed(ink), lineWidth: width });
  pen.setLineDash(dashes);
  pen.stroke();
}

/**
 * It breaks where a point is not a place.
 * @param {Sea} sea @param {(Point | null)[]} points @param {string} ink @param {number} width
 * @param {number[]} [dashes]
 */
export function drawLine(sea, points, ink, width, dashes) {
  sea.pen.beginPath();
  points.forEach((point, index) => {
    if (isPlace(point)) {
      const { x, y } = sea.pixel(point);
      sea.pen[isPlace(points[index - 1]) ? "lineTo" : "moveTo"](x, y);
    }
  });
  stroke(sea, ink, width, dashes);
}

/** @param {Sea} sea @param {Point} centre @param {number} pixels */
function traceCircle(sea, centre, pixels) {
  const { x, y } = sea.pixel(centre);
  sea.pen.beginPath();
  sea.pen.arc(x, y, pixels, 0, 2 * Math.PI);
}

/** Beside the point, on a side that is free. @param {Sea} sea @param {Point} point @param {string} text @param {string} ink */
function drawLabel(sea, point, text, ink) {
  const { x, y } = sea.pixel(point);
  const { pen } = sea;
  pen.setLineDash([]);
  Object.assign(pen, {
    font: `600 13px ${themed("type")}`,
    lineWidth: 4,
    strokeStyle: themed("water"),
    fillStyle: themed(ink),
  });
  const { width } = pen.measureText(text);
  const boxes = [
    [x + LABEL_GAP, y],
    [x - LABEL_GAP - width, y],
    [x - width / 2, y - LABEL_GAP - LABEL_HEIGHT / 2],
    [x - width / 2, y + LABEL_GAP + LABEL_HEIGHT / 2],
  ].map(([left, middle]) =>
    L.bounds([left, middle - LABEL_HEIGHT / 2], [left + width, middle + LABEL_HEIGHT / 2]),
  );
  const { x: left, y: bottom } = (boxes.find((box) => sea.claim(box)) ?? boxes[0]).getBottomLeft();
  pen.strokeText(text, left, bottom - 3);
  pen.fillText(text, left, bottom - 3);
}

/** @param {Sea} sea @param {Point} point @param {number} reach In pixels. */
function boxAround(sea, point, reach) {
  const centre = sea.pixel(point);
  return L.bounds(centre.subtract([reach, reach]), centre.add([reach, reach]));
}

/** Unless its place is taken. @param {Sea} sea @param {Point} point @param {string} label @param {string} ink */
export function drawSpot(sea, point, label, ink = "ink") {
  if (isPlace(point) && sea.claim(boxAround(sea, point, SPOT_PIXELS))) {
    traceCircle(sea, point, SPOT_PIXELS);
    sea.pen.fillStyle = themed("card");
    sea.pen.fill();
    stroke(sea, ink, 2.5);
    drawLabel(sea, point, label, ink);
  }
}

/** @param {Sea} sea @param {Fence[]} fences */
export function drawFences(sea, fences) {
  for (const { vertices, radius_m, inclusion } of fences) {
    if (vertices.length === 1) {
      traceCircle(sea, vertices[0], radius_m * sea.pixelsPerMetre(vertices[0]));
      stroke(sea, "fence", 2, [9, 6]);
    } else {
      drawLine(sea, [...vertices, vertices[0]], "fence", 2, [9, 6]);
    }
    if (!inclusion) {
      Object.assign(sea.pen, { fillStyle: themed("fence"), globalAlpha: 0.15 });
      sea.pen.fill();
      sea.pen.globalAlpha = 1;
    }
  }
}

/**
 * A symbol with the vector of its next minute.
 * @param {Sea} sea @param {Motion} motion @param {number[][]} outline @param {number} heading_deg
 * @param {string} ink
 */
function drawVessel(sea, motion, outline, heading_deg, ink) {
  const { pen } = sea;
  const { x, y } = sea.pixel(motion);
  drawLine(sea, [motion, ahead(motion, VECTOR_S)], ink, 2);
  pen.save();
  pen.translate(x, y);
  const size = sea.map.getSize().y < SMALL_MAP_PIXELS ? SMALL_SYMBOLS : 1;
  pen.scale(size, size);
  pen.rotate((heading_deg * Math.PI) / 180);
  pen.beginPath();
  outline.forEach(([across, along]) => pen.lineTo(across, along));
  pen.closePath();
  stroke(sea, "card", 3);
  pen.fillStyle = themed(ink);
  pen.fill();
  pen.restore();
}

/** @param {Sea} sea @param {Own} own @param {string} ink */
export function drawBoat(sea, own, ink = "accent") {
  if (isPlace(own)) {
    drawVessel(sea, own, own.heading_deg == null ? DIAMOND : HULL, own.heading_deg ?? 0, ink);
  }
}

/**
 * "alarm" if the vessel is, or will soon be, inside its passing distance; "warning" if within
 * twice that, or the rules of the road apply.
 * @param {Target} target
 */
export function concernOf({ closest_m, closest_s, passing_m = 0, encounter }) {
  const soon_s = closest_s ?? 0;
  const room = soon_s < WARNING_S ? (closest_m ?? Infinity) / passing_m : Infinity;
  return room < 1 && soon_s < ALARM_S
    ? "alarm"
    : room < 2 || (encounter && encounter !== "none")
      ? "warning"
      : "";
}

/** @param {Sea} sea @param {Own} own @param {Target} target @param {string} ink */
function drawApproach(sea, own, target, ink) {
  traceCircle(sea, target, (target.passing_m ?? 0) * sea.pixelsPerMetre(target));
  stroke(sea, ink, 1);
  if (target.closest_s && isPlace(own)) {
    const [ours, theirs] = [ahead(own, target.closest_s), ahead(target, target.closest_s)];
    drawLine(sea, [target, theirs, null, own, ours], ink, 1, [2, 5]);
    drawLine(sea, [ours, theirs], ink, 3);
    const label = `${distance(target.closest_m)} in ${duration(target.closest_s)}`;
    drawLabel(sea, ours.lon > theirs.lon ? ours : theirs, label, ink);
  }
}

/** @param {Sea} sea @param {Own} own @param {Target[]} targets */
export function drawTargets(sea, own, targets) {
  targets.forEach((target) => sea.claim(boxAround(sea, target, LABEL_GAP - 1)));
  for (const target of targets) {
    const concern = concernOf(target);
    const ink = { alarm: "danger", warning: "second", "": "vessel" }[concern];
    if (concern) {
      drawApproach(sea, own, target, ink);
    }
    const moving = target.speed_mps > LEAST_WAY_MPS;
    drawVessel(sea, target, moving ? TRIANGLE : DIAMOND, moving ? target.course_deg : 0, ink);
    if (concern || target.name) {
      drawLabel(sea, target, nameOf(target), ink);
    }
  }
}
