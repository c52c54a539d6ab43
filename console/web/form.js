// The form of every parameter, made from the console's table of them.

import { call, command, isOperator, Refusal } from "./api.js";
import {
  ask,
  byId,
  confirmed,
  control,
  fill,
  make,
  onFile,
  reporting,
  save,
  toast,
} from "./dom.js";
import { count } from "./format.js";
import { confirmGuarded, describeChanges } from "./guarded.js";

/** The newest parameter log, and the one that the edits began from. @type {ParameterLog} */
let newest;
/** @type {ParameterLog} */
let base;
/** @type {Values} */
let edits = {};
/** @type {(version: number) => Promise<void>} */
let reload;

/** @param {object} value */
export const jsonFile = (value) => new Blob([`${JSON.stringify(value, null, 2)}\n`]);

const editCount = () => Object.keys(edits).length;

/** @param {string} name @param {Value} value */
function setValue(name, value) {
  edits[name] = value;
  if (value === base.values[name]) {
    delete edits[name];
  }
}

function showEdits() {
  fill(byId("edits"), editCount() ? count(editCount(), "change") : "");
  control("set-send").disabled = control("set-reset").disabled = editCount() === 0;
}

/** @param {Field} field @param {Value} value */
function makeInput({ choices, min, max, integer }, value) {
  if (choices) {
    return make(
      "select",
      "",
      ...choices.map((choice) => make("option", { selected: choice === value }, choice)),
    );
  }
  return make(
    "input",
    typeof value === "boolean"
      ? { type: "checkbox", checked: value }
      : {
          type: "number",
          min: `${min}`,
          max: `${max}`,
          step: integer ? "1" : "any",
          required: true,
          value: `${value}`,
        },
  );
}

/** @param {Field} field */
function makeRow(field) {
  const { name, unit, role, help } = field;
  const input = Object.assign(makeInput(field, edits[name] ?? base.values[name]), {
    name,
    disabled: !isOperator(),
  });
  const title = name
    .split(".")[1]
    .replace(/_(m|s|v|mps|mps2)$/, "")
    .replaceAll("_", " ");
  const row = make(
    "label",
    name in edits ? "changed" : "",
    make(
      "span",
      "",
      make("b", "", title),
      unit && `, ${unit}`,
      role === "safety" && make("span", "tag warning", "safety"),
      role === "tunable" && make("span", "tag good", "tunable"),
      make("span", "faint", help.replaceAll("`", "")),
    ),
    input,
  );
  input.oninput = () => {
    setValue(
      name,
      input instanceof HTMLSelectElement
        ? input.value
        : input.type === "checkbox"
          ? input.checked
          : input.valueAsNumber,
    );
    row.classList.toggle("changed", name in edits);
    showEdits();
  };
  return row;
}

function build() {
  const sectionOf = (/** @type {Field} */ field) => field.name.split(".")[0];
  fill(
    byId("form"),
    ...[...new Set(base.fields.map(sectionOf))].map((section) =>
      make(
        "section",
        "",
        make("h3", "", section),
        ...base.fields.filter((field) => sectionOf(field) === section).map(makeRow),
      ),
    ),
  );
  showEdits();
}

/** Puts values into the form, as changes from the newest set. @param {Values} values */
function rebase(values) {
  base = newest;
  edits = {};
  Object.entries(values).forEach(([name, value]) => setValue(name, value));
  build();
}

/** @param {Values} values */
export async function loadForm(values) {
  const question = `Discard the ${count(editCount(), "change")} in the form?`;
  if (editCount() === 0 || (await confirmed(question, "Discard"))) {
    rebase(values);
    byId("editor").scrollIntoView();
  }
}

const isValid = () =>
  [...byId("form").querySelectorAll("input")].every((input) => input.reportValidity());

async function send() {
  const values = { ...edits };
  const { current, fields } = base;
  const changes = Object.entries(values).map(([name, to]) => ({
    name,
    from: base.values[name],
    to,
  }));
  const guarded = changes.filter(
    ({ name }) => fields.find((field) => field.name === name)?.guarded,
  );
  const note = await ask(
    `Change ${describeChanges(changes)}? Every other value stays as in set ${current}. ` +
      "It lasts until coxd restarts, unless you approve it.",
    "Send",
    { placeholder: "Your reason, for the log" },
  );
  if (note === null || !(await confirmGuarded(guarded, "This edit"))) {
    return;
  }
  try {
    const { version } = await command("params.add", {
      base: current,
      values,
      evidence: note ? { note } : undefined,
    });
    toast(`set ${version} is staged`);
    await reload(version);
    // What was typed after the question was asked is not in that set, and stays an edit.
    rebase(edits);
    byId("set").scrollIntoView();
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "outdated")) {
      throw error;
    }
    await reload(0);
    rebase(edits);
    throw new Error(
      `refused: ${error.message}. Your changes are now based on the new set; check them and send again`,
    );
  }
}

/**
 * While there are edits the form keeps its values, so that the boat can refuse an outdated set.
 * @param {ParameterLog} parameterLog @param {typeof reload} onSent
 */
export function showForm(parameterLog, onSent) {
  newest = parameterLog;
  reload = onSent;
  if (JSON.stringify(base?.values) === JSON.stringify(parameterLog.values)) {
    base = parameterLog;
  } else if (editCount() === 0) {
    rebase({});
  }
}

addEventListener("beforeunload", (event) => editCount() > 0 && event.preventDefault());
byId("set-send").onclick = reporting(() => isValid() && send());
byId("set-reset").onclick = () => rebase({});
byId("set-save").onclick = reporting(
  async () =>
    isValid() &&
    save(
      "parameters.json",
      jsonFile(await call("parameters/write", {}, { ...base.values, ...edits })),
    ),
);
onFile("set-file", async (file) =>
  loadForm(await call("parameters/read", { name: file.name }, file)),
);
