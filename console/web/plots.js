// Graphs, in the theme's colours.

import { themed, make } from "./dom.js";
import { duration, KNOT_MPS } from "./format.js";

/** The colours of the first and the second run. */
export const INKS = ["accent", "second"];

const AXIS_PIXELS = 42;
const TIME_STEPS_S = [10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 86400];
const MOST_TIME_STEPS = 5;
const FARTHEST_PLOTTED_M = 1000;

const MEASURES = [
  { key: "speed_mps", title: "Speed, kn", unit: KNOT_MPS, axis: { min: 0 } },
  { key: "heading_deg", title: "Heading, °", axis: { min: 0, max: 360 }, step: 180, wraps: true },
  {
    key: "cross_track_m",
    title: "Cross-track error, m",
    axis: { suggestedMin: -5, suggestedMax: 5 },
  },
  { key: "steering", title: "Steering, starboard up", axis: { min: -1, max: 1 } },
  {
    key: "nearest_m",
    title: "Nearest vessel, m",
    axis: { min: 0, suggestedMax: 100 },
    ceiling: FARTHEST_PLOTTED_M,
  },
  { key: "overrides", title: "Guard overrides", axis: { min: 0, suggestedMax: 1 }, stepped: true },
];

/** @typedef {import("chart.js").Chart<"scatter">} Graph */

/** @param {object} more @param {object} ticks */
export const axis = (more, ticks = {}) => ({
  type: /** @type {const} */ ("linear"),
  grid: { color: () => themed("line"), tickLength: 4 },
  ticks: { color: () => themed("faint"), maxTicksLimit: 6, maxRotation: 0, ...ticks },
  ...more,
});

/** @param {HTMLCanvasElement} canvas @param {import("chart.js").ChartOptions<"scatter">} options */
export function makeGraph(canvas, options) {
  const graph = new Chart(canvas, {
    type: "scatter",
    data: { datasets: [] },
    options: { animation: false, maintainAspectRatio: false, ...options },
  });
  addEventListener("theme", () => graph.update());
  return graph;
}

/** @param {Series} series @param {typeof MEASURES[number]} measure */
function pointsOf(series, { key, unit = 1, wraps, ceiling = Infinity }) {
  return series[key].flatMap((value, index, values) => {
    const point = {
      x: series.t_s[index],
      y: value === null || value > ceiling ? NaN : value / unit,
    };
    const wrapped = wraps && Math.abs(point.y - (values[index - 1] ?? point.y)) > 180;
    return wrapped ? [{ x: point.x, y: NaN }, point] : [point];
  });
}

/** At whole minutes or hours. @param {import("chart.js").Scale} scale */
function layTimeTicks(scale) {
  const length_s = scale.max - scale.min;
  const step_s = TIME_STEPS_S.find((step) => step * MOST_TIME_STEPS >= length_s) ?? length_s;
  scale.ticks = [];
  for (let value = Math.ceil(scale.min / step_s) * step_s; value <= scale.max; value += step_s) {
    scale.ticks.push({ value });
  }
}

/** One measure of a run against time, with a cursor that can be dragged. */
class TimePlot {
  /** @param {HTMLElement} parent @param {typeof MEASURES[number]} measure @param {(time_s: number) => void} seek */
  constructor(parent, measure, seek) {
    this.measure = measure;
    this.time_s = 0;
    this.cursor = make("i", "cursor");
    const canvas = make("canvas");
    parent.append(
      make("div", "", make("h3", "", measure.title), make("div", "plot", canvas, this.cursor)),
    );
    const afterFit = (/** @type {{width: number}} */ scale) => (scale.width = AXIS_PIXELS);
    /** @type {Graph} */
    this.graph = makeGraph(canvas, {
      events: [],
      parsing: false,
      plugins: { legend: { display: false } },
      onResize: () => requestAnimationFrame(() => this.point(this.time_s)),
      scales: {
        x: axis(
          { afterBuildTicks: layTimeTicks },
          { callback: (/** @type {number} */ time_s) => duration(time_s) },
        ),
        y: axis(
          { ...measure.axis, afterFit },
          { maxTicksLimit: 4, stepSize: measure.step, precision: 0 },
        ),
      },
    });
    canvas.onpointerdown = canvas.onpointermove = (event) =>
      event.buttons && seek(Number(this.graph.scales.x.getValueForPixel(event.offsetX)));
  }

  /** @param {{series: Series, run: Run}[]} views @param {number} from_s @param {number} to_s */
  show(views, from_s, to_s) {
    const line = {
      showLine: true,
      pointRadius: 0,
      borderWidth: 1.5,
      borderJoinStyle: /** @type {const} */ ("bevel"),
      stepped: this.measure.stepped,
    };
    this.graph.data.datasets = views.map(({ series }, index) => ({
      ...line,
      data: pointsOf(series, this.measure),
      borderColor: themed(INKS[index]),
    }));
    const passing_m = views[0].run.passing_m;
    if (this.measure.key === "nearest_m" && passing_m) {
      const data = [
        { x: from_s, y: passing_m },
        { x: to_s, y: passing_m },
      ];
      this.graph.data.datasets.push({
        ...line,
        data,
        borderDash: [4, 3],
        borderColor: themed("danger"),
      });
    }
    Object.assign(this.graph.options.scales?.x ?? {}, { min: from_s, max: to_s });
    this.graph.update();
  }

  /** @param {number} time_s */
  point(time_s) {
    this.time_s = time_s;
    this.cursor.style.left = `${this.graph.scales.x.getPixelForValue(time_s)}px`;
  }
}

/** @param {HTMLElement} parent @param {(time_s: number) => void} seek */
export const makeTimePlots = (parent, seek) =>
  MEASURES.map((measure) => new TimePlot(parent, measure, seek));
