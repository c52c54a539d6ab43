// The Parameters page: what evolution has tried, what it proposes, and a person's verdict.

import { call, command, session } from "./api.js";
import { isFresh } from "./boat.js";
import {
  ask,
  button,
  byId,
  themed,
  control,
  figures,
  fill,
  latest,
  make,
  pause,
  reporting,
  save,
  table,
  toast,
} from "./dom.js";
import { jsonFile, loadForm, showForm } from "./form.js";
import { count, date, fixed } from "./format.js";
import { chooseGuarded, confirmGuarded } from "./guarded.js";
import { axis, makeGraph } from "./plots.js";
import { showSurface } from "./surface.js";

const REFRESH_MS = 2000;

/** @type {Record<string, (value: number) => string>} */
const CONDITIONS = {
  sea_state: (value) => `sea state ${fixed(value, 1)}`,
  wind_mps: (value) => `wind ${fixed(value, 0, " m/s")}`,
  current_mps: (value) => `current ${fixed(value, 1, " m/s")}`,
  drive: (value) => `drive ${fixed(100 * value, 0, "%")}`,
  traffic: (value) => `${fixed(value, 1)} vessels near`,
};

/** @type {ParameterLog} */
let parameterLog;
/** @type {import("./plots.js").Graph} */
let graph;
let chosen = 0;
/** These count requests for the parameter log, whose replies may overtake each other. */
let asked = 0;
let answered = 0;

/** @param {SetRow} set */
const tagsOf = (set) => [
  set.baseline && make("span", "tag good", "baseline"),
  set.incumbent && !set.baseline && make("span", "tag warning", "proved best"),
  session.live && set.current && make("span", "tag", "current"),
];

/** @param {ScoredLeg[]} legs */
function describeConditions(legs) {
  return Object.entries(CONDITIONS)
    .flatMap(([key, describe]) => {
      const values = legs.flatMap((leg) => leg.details?.conditions?.[key] ?? []);
      return values.length
        ? [describe(values.reduce((sum, value) => sum + value) / values.length)]
        : [];
    })
    .join(", ");
}

/** @param {ParameterSet} set */
function describeEvidence({ evidence, version }) {
  const { trials, after_leg, encounter_suite, note, ...others } = evidence ?? {};
  const sailed = describeConditions(
    parameterLog.scores.filter((leg) => leg.params_version === version),
  );
  const proposed = describeConditions(parameterLog.scores.filter((leg) => leg.id === after_leg));
  const rest = Object.entries(others).filter(
    ([key]) => !["expected_gain", "step_from"].includes(key),
  );
  return [
    trials && `Proposed from ${count(Number(trials), "trial")}${proposed && `, in ${proposed}`}.`,
    encounter_suite && "It passed the simulated encounters first.",
    sailed && `Sailed in ${sailed}.`,
    note,
    ...rest.map(([key, value]) => `${key.replaceAll("_", " ")}: ${JSON.stringify(value)}.`),
  ]
    .filter(Boolean)
    .join(" ");
}

const REASON_FIELD = { placeholder: "Your reason, for the log" };

/** @param {string} request @param {object} fields @param {string} outcome */
async function giveVerdict(request, fields, outcome) {
  try {
    chosen = (await command(request, fields)).version;
    toast(`set ${chosen} is ${outcome}`);
  } finally {
    await load();
  }
}

/** @param {number} version */
async function reject(version) {
  const { baseline } = parameterLog;
  const question = `Reject set ${version}? Evolution will avoid it.`;
  const note = await ask(question, "Reject", REASON_FIELD);
  if (note !== null) {
    const fields = { version, state: "rejected", baseline, note: note || undefined };
    await giveVerdict("params.mark", fields, "rejected");
  }
}

/**
 * The boat is asked first what the set would do to the safety limits and the vessel model.
 * @param {string} question
 * @param {string} verb
 * @param {string} request
 * @param {{version: number, state?: string}} target
 */
async function makeBaseline(question, verb, request, target) {
  const fields = { ...target, baseline: parameterLog.baseline };
  const { changed, kept } = await command(request, { ...fields, preview: true });
  const note = await ask(question, verb, REASON_FIELD);
  const lead = `Set ${target.version}`;
  const taken =
    note !== null && (await confirmGuarded(changed, lead)) && (await chooseGuarded(kept, lead));
  if (taken) {
    const confirm = [...changed, ...taken].map(({ name }) => name);
    await giveVerdict(request, { ...fields, confirm, note: note || undefined }, "the baseline");
  }
}

/** @param {number} version */
const approve = (version) =>
  makeBaseline(`Make set ${version} the permanent baseline?`, "Approve", "params.mark", {
    version,
    state: "approved",
  });

function rollBack() {
  const { previous, baseline } = parameterLog;
  const question = `Go back to set ${previous}, and reject set ${baseline}?`;
  return makeBaseline(question, "Roll back", "params.rollback", { version: previous });
}

/** @param {ParameterSet} set */
function makeActions(set) {
  const { version } = set;
  const commanding = "needs-operator needs-boat";
  return make(
    "div",
    "row",
    !set.baseline && button("Approve", () => approve(version), `primary ${commanding}`),
    !set.baseline &&
      set.state !== "rejected" &&
      button("Reject", () => reject(version), commanding),
    button("Edit a copy", () => loadForm(set.parameters), "needs-operator"),
    button("Save as a file", () => save(`set-${version}.json`, jsonFile(set.file))),
  );
}

/** @param {ParameterSet} set */
function showSet(set) {
  const gain = set.evidence?.expected_gain;
  const other = parameterLog.sets.find((row) => row.version === set.from);
  const against = other ? `Set ${other.version}` : "Defaults";
  const changes = Object.entries(set.changes).map(([name, { from, to }]) => {
    const field = parameterLog.fields.find((item) => item.name === name);
    const mood = field?.guarded ? "alarm" : "";
    return {
      cells: [
        make("b", mood, name),
        make("span", "faint", field?.help.replaceAll("`", "")),
        `${from}`,
        make("b", "", `${to}`),
        field?.unit,
      ],
    };
  });
  fill(
    byId("set"),
    make(
      "div",
      "row spread",
      make("div", "row", make("h1", "", `Set ${set.version}`), ...tagsOf(set)),
      makeActions(set),
    ),
    make("p", "faint", `Made ${date(set.made)} by ${set.author}. ${describeEvidence(set)}`),
    make(
      "dl",
      "figures",
      ...figures([
        ["State", set.state],
        [
          "Predicted gain",
          gain?.mean == null
            ? "–"
            : `${gain.mean > 0 ? "+" : ""}${fixed(gain.mean, 1)} ± ${fixed(gain.sd, 1)}`,
        ],
        ["Legs sailed", `${set.legs}`],
        ["Mean score", fixed(set.mean_score, 1)],
      ]),
      ...figures(other ? [[`${against} scored`, fixed(other.mean_score, 1)]] : []),
    ),
    table(
      ["Parameter", "", `#${against}`, `#Set ${set.version}`, ""],
      changes,
      `It does not differ from ${other ? `set ${other.version}` : "the defaults"}.`,
    ),
  );
}

/** @param {() => boolean} superseded @param {number} version */
async function loadSet(superseded, version) {
  chosen = version;
  const set = await call("parameters/set", { version });
  if (!superseded()) {
    showSet(set);
    showSets();
    showScores();
  }
}
const choose = latest(loadSet);

function showSets() {
  fill(
    byId("sets"),
    ...[...parameterLog.sets].reverse().map((set) => {
      const choice = button(`Set ${set.version}`, () => choose(set.version), "choice");
      const score =
        set.mean_score === null
          ? ""
          : ` · ${count(set.scored_legs, "leg")} · scored ${fixed(set.mean_score, 1)}`;
      fill(
        choice,
        `Set ${set.version}`,
        ...tagsOf(set),
        make("span", "faint", `${set.origin} · ${set.state}${score}`),
      );
      return make("li", set.version === chosen ? "chosen" : "", choice);
    }),
  );
}

function showScores() {
  graph ??= makeGraph(/** @type {HTMLCanvasElement} */ (byId("scores")), {
    scales: { x: axis({ min: 0 }, { precision: 0 }), y: axis({ grace: "10%" }) },
    onClick: (_, [hit]) => hit && choose(parameterLog.scores[hit.index].params_version),
    plugins: {
      legend: { display: false },
      tooltip: {
        displayColors: false,
        callbacks: {
          label: ({ dataIndex }) => {
            const leg = parameterLog.scores[dataIndex];
            return `Leg ${leg.id}, set ${leg.params_version}: ${fixed(leg.score, 1)}`;
          },
        },
      },
    },
  });
  const isChosen = (/** @type {{dataIndex: number}} */ { dataIndex }) =>
    parameterLog.scores[dataIndex]?.params_version === chosen;
  graph.data.datasets = [
    {
      data: parameterLog.scores.map((leg) => ({ x: leg.id, y: leg.score })),
      showLine: true,
      borderWidth: 1,
      borderColor: () => themed("faint"),
      pointRadius: (point) => (isChosen(point) ? 6 : 3.5),
      pointBackgroundColor: (point) => themed(isChosen(point) ? "second" : "accent"),
      pointBorderWidth: 0,
    },
  ];
  graph.update();
  fill(
    byId("scores-note"),
    parameterLog.scores.length === 0
      ? "No leg has been scored yet."
      : `Out of 100, in the order sailed. The large points are of set ${chosen}.`,
  );
}

function showHistory() {
  const rows = parameterLog.history.map(({ utc_s, author, state, version, note }) => ({
    cells: [date(utc_s), author, `${state} set ${version}`, note],
    choose: () => choose(version),
  }));
  fill(byId("history"), table(["When", "Who", "What", "Note"], rows, "Nothing has been changed."));
}

/** Returns whether it has changed. */
async function fetchParameterLog() {
  const number = ++asked;
  const fetched = await call("parameters");
  const changed = number > answered && JSON.stringify(fetched) !== JSON.stringify(parameterLog);
  answered = Math.max(answered, number);
  parameterLog = changed ? fetched : parameterLog;
  return changed;
}

async function load() {
  await fetchParameterLog();
  await show();
}

async function show() {
  control("roll-back").disabled = !parameterLog.previous;
  showHistory();
  showForm(parameterLog, (version) => {
    chosen = version;
    return load();
  });
  showSurface();
  const best = parameterLog.sets.find(
    (set) => set.incumbent && !set.baseline && set.state !== "rejected",
  );
  const version = chosen || (best ?? parameterLog.sets.at(-1))?.version;
  byId("set").hidden = !version;
  await (version ? choose(version) : showScores());
}

/** Scores and other people's verdicts show in no status. An unchanged parameter log is not sent again. */
async function keepUpToDate() {
  for (;;) {
    await pause(REFRESH_MS);
    if (isFresh() && !byId("parameters").hidden && !document.hidden) {
      await reporting(async () => (await fetchParameterLog()) && show())();
    }
  }
}

export function openParameters() {
  if (asked === 0) {
    keepUpToDate();
    byId("roll-back").onclick = reporting(rollBack);
  }
  return load();
}
