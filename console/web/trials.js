// The Trials page: the log's runs, and playback of one or two on a common time axis.

import { call } from "./api.js";
import { button, byId, control, fill, latest, make, pause, press, reporting } from "./dom.js";
import { count, date, duration } from "./format.js";
import { INKS, makeTimePlots } from "./plots.js";
import { download, View } from "./view.js";

const FRAME_MS = 100;
const ZOOM = 4;
const SHORTEST_SPAN_S = 30;

/** @type {RunRow[]} */
let runs = [];
/** @type {View[]} */
let views = [];
/** @type {ReturnType<typeof makeTimePlots>} */
let plots;
let span = { from_s: 0, to_s: 0 };
let time_s = 0;
let player = 0;
let fetching = false;

/** @param {RunRow[]} rows */
const spanOf = (rows) => ({
  from_s: Math.min(...rows.map((row) => row.from_s ?? 0)),
  to_s: Math.max(1, ...rows.map((row) => row.to_s ?? 0)),
});
const wholeSpan = () => spanOf(views.map((view) => view.run));

/** One request at a time, so that a slow link shows fewer moments and not old ones. */
const loadMoments = reporting(async () => {
  if (fetching) {
    return;
  }
  fetching = true;
  try {
    for (let loaded_s = NaN, loaded = views; loaded_s !== time_s || loaded !== views;) {
      [loaded_s, loaded] = [time_s, views];
      await Promise.all([...views.map((view) => view.loadMoment(time_s)), pause(FRAME_MS)]);
    }
  } finally {
    fetching = false;
  }
});

/** @param {number} wanted_s */
function seek(wanted_s) {
  time_s = Math.max(span.from_s, Math.min(span.to_s, wanted_s));
  control("time").valueAsNumber = time_s;
  fill(byId("clock"), `${duration(time_s)} / ${duration(wholeSpan().to_s)}`);
  plots.forEach((plot) => plot.point(time_s));
  loadMoments();
}

function showSpan() {
  const whole = wholeSpan();
  Object.assign(control("time"), { min: span.from_s, max: span.to_s });
  control("zoom-in").disabled = span.to_s - span.from_s <= SHORTEST_SPAN_S;
  control("zoom-out").disabled = span.from_s <= whole.from_s && span.to_s >= whole.to_s;
  plots.forEach((plot) => plot.show(views, span.from_s, span.to_s));
}

/** @param {() => boolean} superseded @param {number} factor @param {number} at_s */
async function loadSpan(superseded, factor, at_s) {
  const whole = wholeSpan();
  const wanted_s = Math.max(SHORTEST_SPAN_S, (span.to_s - span.from_s) * factor);
  const length_s = Math.min(whole.to_s - whole.from_s, wanted_s);
  const from_s = Math.max(whole.from_s, Math.min(whole.to_s - length_s, at_s - length_s / 2));
  const [wanted, asked] = [{ from_s, to_s: from_s + length_s }, views];
  const series = await Promise.all(
    asked.map((view) => call("run/series", { run: view.run.run, ...wanted })),
  );
  if (!superseded() && asked === views) {
    views.forEach((view, index) => view.showSeries(series[index]));
    span = wanted;
    showSpan();
    seek(at_s);
  }
}
const zoom = latest(loadSpan);

/** Goes to a time, which may lie outside the span that is shown. @param {number} at_s */
function jump(at_s) {
  if (at_s < span.from_s || at_s > span.to_s) {
    zoom(1, at_s);
  } else {
    seek(at_s);
  }
  byId("playback").scrollTo(0, 0);
}

/** @param {boolean} playing */
function play(playing) {
  clearInterval(player);
  fill(byId("play"), playing ? "Pause" : "Play");
  if (playing && time_s >= span.to_s) {
    seek(span.from_s);
  }
  player = !playing
    ? 0
    : setInterval(() => {
        seek(time_s + (Number(control("pace").value) * FRAME_MS) / 1000);
        if (time_s >= span.to_s || byId("trials").hidden) {
          play(false);
        }
      }, FRAME_MS);
}

/** @param {() => boolean} superseded @param {RunRow[]} rows */
async function loadRuns(superseded, rows) {
  const whole = spanOf(rows);
  const loaded = await Promise.all(
    rows.map(({ run }) =>
      Promise.all([call("run", { run }), call("run/series", { run, ...whole })]),
    ),
  );
  if (superseded()) {
    return;
  }
  play(false);
  views.forEach((view) => view.remove());
  views = loaded.map(([run, series], index) => new View(run, series, INKS[index], jump));
  span = whole;
  byId("playback").hidden = false;
  fill(byId("views"), ...views.map((view) => view.card));
  fill(byId("records"), ...views.map((view) => view.records));
  plots ??= makeTimePlots(byId("plots"), seek);
  showRuns();
  showSpan();
  const charted = Promise.all(views.map((view) => view.showMap()));
  seek(span.from_s);
  await charted;
}
const openRuns = latest(loadRuns);

/** @param {RunRow} row */
function makeChoice(row) {
  const [first, second] = views.map((view) => view.run);
  const choice = button(`${row.run}: ${row.name}`, () => openRuns([row]), "choice");
  const notes = [
    duration(row.duration_s),
    count(row.legs, "leg"),
    row.simulated && "simulated",
    row.alarms && count(row.alarms, "alarm"),
    row.gaps && "has gaps",
  ];
  choice.append(
    make("span", "faint", date(row.started)),
    make("span", "faint", notes.filter(Boolean).join(" · ")),
    row.warning ? make("span", "alarm", row.warning) : "",
  );
  const beside = button(
    "Compare",
    () => openRuns(second?.run === row.run ? [first] : [first, row]),
    "beside",
  );
  press(beside, second?.run === row.run);
  return make(
    "li",
    first?.run === row.run ? "chosen" : "",
    choice,
    first && first.run !== row.run && beside,
  );
}

function showRuns() {
  fill(
    byId("runs"),
    ...runs.map(makeChoice),
    runs.length === 0 && make("p", "faint", "The log has no runs."),
  );
}

addEventListener("theme", () => views.length > 0 && showSpan());

export async function openTrials() {
  byId("report-all").onclick = reporting(() => download("trials.html", "report", {}));
  byId("play").onclick = () => play(!player);
  byId("time").oninput = () => seek(control("time").valueAsNumber);
  byId("zoom-in").onclick = () => zoom(1 / ZOOM, time_s);
  byId("zoom-out").onclick = () => zoom(ZOOM, time_s);
  runs = (await call("runs")).reverse();
  showRuns();
  // A run that is still being sailed has grown since it was last opened.
  const shown = views.map((view) => runs.find((row) => row.run === view.run.run) ?? view.run);
  if (
    runs.length > 0 &&
    (views.length === 0 || shown.some((row, index) => row.to_s !== views[index].run.to_s))
  ) {
    await openRuns(views.length > 0 ? shown : [runs[0]]);
  }
}
