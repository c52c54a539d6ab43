// The surrogate's expected gain and its uncertainty over two parameters, as heat maps.

import { call } from "./api.js";
import { byId, themed, control, fill, make, messageOf } from "./dom.js";
import { count, fixed } from "./format.js";

const SIZE = { width: 230, height: 216 };
const FRAME = { left: 40, top: 4, width: 184, height: 160 };
const KEY = { top: 190, height: 8 };
const SHARPNESS = 3;
const LEAST_RANGE = 0.1;

/** Colours at even steps. They can be told apart without red or green. */
const WORSE_TO_BETTER = [
  [179, 88, 6],
  [253, 184, 99],
  [247, 247, 247],
  [120, 178, 220],
  [18, 89, 171],
];
const SURE_TO_UNSURE = [
  [247, 247, 247],
  [178, 171, 210],
  [84, 39, 136],
];

/** @type {Surface | undefined} */
let surface;
let busy = false;
let outdated = false;

/** @param {number[][]} stops @param {number} share From 0 to 1. */
function shade(stops, share) {
  const place = share * (stops.length - 1);
  const index = Math.min(Math.floor(place), stops.length - 2);
  return `rgb(${stops[index].map((low, part) => low + (stops[index + 1][part] - low) * (place - index))})`;
}

/** @param {Axis} axis @returns {[number, string][]} Each label's place, from 0 to 1. */
function labelsOf({ values }) {
  const places =
    typeof values[0] === "string" ? [...values.keys()] : [0, values.length >> 1, values.length - 1];
  return places.map((index) => [
    (index + 0.5) / values.length,
    `${typeof values[index] === "string" ? values[index] : Number(Number(values[index]).toPrecision(2))}`,
  ]);
}

/** @param {CanvasRenderingContext2D} pen @param {Surface} surface */
function drawAxes(pen, { x, y }) {
  const { left, top, width, height } = FRAME;
  pen.textAlign = "center";
  labelsOf(x).forEach(([place, text]) =>
    pen.fillText(text, left + (0.04 + 0.92 * place) * width, top + height + 14),
  );
  pen.textAlign = "right";
  labelsOf(y).forEach(([place, text]) =>
    pen.fillText(text, left - 4, top + (1 - place) * height + 4, left - 4),
  );
  pen.beginPath();
  pen.arc(
    left + ((x.incumbent + 0.5) / x.values.length) * width,
    top + height - ((y.incumbent + 0.5) / y.values.length) * height,
    4,
    0,
    2 * Math.PI,
  );
  Object.assign(pen, { lineWidth: 2, strokeStyle: "black" });
  pen.stroke();
}

/**
 * @param {Surface} shown @param {string} title @param {number[]} cells
 * @param {number[][]} stops @param {number} low @param {number} high
 */
function makeMap(shown, title, cells, stops, low, high) {
  const canvas = make("canvas", { width: SIZE.width * SHARPNESS, height: SIZE.height * SHARPNESS });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const { left, top, width, height } = FRAME;
  const columns = shown.x.values.length;
  const [across, up] = [width / columns, height / shown.y.values.length];
  pen.scale(SHARPNESS, SHARPNESS);
  cells.forEach((value, index) => {
    pen.fillStyle = shade(stops, (value - low) / (high - low));
    pen.fillRect(
      left + (index % columns) * across,
      top + height - (Math.floor(index / columns) + 1) * up,
      across + 0.4,
      up + 0.4,
    );
  });
  for (let step = 0; step < width; step++) {
    pen.fillStyle = shade(stops, step / width);
    pen.fillRect(left + step, KEY.top, 1.4, KEY.height);
  }
  Object.assign(pen, {
    fillStyle: themed("faint"),
    font: `12px ${themed("type")}`,
  });
  pen.fillText(fixed(low, 1), left, SIZE.height - 4);
  pen.textAlign = "right";
  pen.fillText(fixed(high, 1), left + width, SIZE.height - 4);
  drawAxes(pen, shown);
  return make("div", "", make("h3", "", title), canvas);
}

function draw() {
  if (surface) {
    const { gain, sd } = surface;
    const most = Math.max(LEAST_RANGE, ...gain.map(Math.abs));
    fill(
      byId("surfaces"),
      makeMap(surface, "Gain in score", gain, WORSE_TO_BETTER, -most, most),
      makeMap(surface, "Its uncertainty", sd, SURE_TO_UNSURE, 0, Math.max(LEAST_RANGE, ...sd)),
    );
  }
}

async function fetchSurface() {
  const axes = { x: control("surface-x").value, y: control("surface-y").value };
  // One tab at a time, so that fits cannot fill the lanes of every other request.
  /** @type {Surface} */
  const fetched = await navigator.locks.request("fit", () => call("parameters/surface", axes));
  surface = fetched;
  for (const side of /** @type {const} */ (["x", "y"])) {
    if (!control(`surface-${side}`).value) {
      fill(
        byId(`surface-${side}`),
        ...fetched.names.map((name) =>
          make("option", { selected: name === fetched[side].name }, name),
        ),
      );
    }
  }
  draw();
  return `Against the incumbent (the ring), from ${count(fetched.trials, "leg")} and the simulator.`;
}

/** A fit takes the boat's computer a while, so only one is asked for at a time. */
export async function showSurface() {
  outdated = true;
  while (outdated && !busy) {
    [outdated, busy] = [false, true];
    fill(byId("surface-note"), "Fitting…");
    fill(
      byId("surface-note"),
      await fetchSurface().catch((error) => {
        surface = undefined;
        fill(byId("surfaces"));
        return `Nothing to show: ${messageOf(error)}.`;
      }),
    );
    busy = false;
  }
}

byId("surface-x").onchange = byId("surface-y").onchange = showSurface;
addEventListener("theme", draw);
