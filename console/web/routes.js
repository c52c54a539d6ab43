// Route files: opening one for the draft, and saving the draft as one.

import { call, transfer } from "./api.js";
import {
  byId,
  control,
  fill,
  latest,
  make,
  messageOf,
  onFile,
  reporting,
  save,
  toast,
} from "./dom.js";
import { draft } from "./draft.js";

const OPTIONS = ["route", "simplify", "polygons"];

/** The last file, and the fences that it gave, as JSON. @type {{file: File, fences: string[]}} */
let last;

/** @param {() => boolean} superseded @param {(mission: Mission) => void} take */
async function read(superseded, take) {
  const options = OPTIONS.map((name) => [name, control(`file-${name}`).value]);
  const query = { name: last.file.name, ...Object.fromEntries(options) };
  /** @type {{mission: Mission, notes: string[]} | string} */
  const reply = await call("mission/read", query, last.file).catch(messageOf);
  if (superseded()) {
    return;
  }
  if (typeof reply === "string") {
    fill(byId("file-notes"), make("li", "alarm", reply));
    /** @type {HTMLDetailsElement} */ (byId("file-options")).open = true;
    return;
  }
  const { mission, notes } = reply;
  fill(byId("file-notes"), ...notes.map((note) => make("li", "", note)));
  // A file of fences adds them, in place of those that it gave when it was read another way.
  const others = draft.fences.filter((fence) => !last.fences.includes(JSON.stringify(fence)));
  last.fences = mission.fences.map((fence) => JSON.stringify(fence));
  take(
    mission.waypoints.length > 0 ? mission : { ...draft, fences: [...others, ...mission.fences] },
  );
}
const readAgain = latest(read);

/** @param {string} extension */
async function saveAs(extension) {
  const name = `mission.${extension}`;
  save(name, await transfer("mission/write", { name }, { mission: draft }));
  if (extension === "gpx") {
    toast("GPX holds only the positions; YAML also keeps fences, speeds and holds");
  }
}

/** @param {(mission: Mission) => void} take Makes it the draft. */
export function setUpFiles(take) {
  onFile("mission-file", (file) => {
    last = { file, fences: [] };
    return readAgain(take);
  });
  byId("file-options").onchange = () => last && readAgain(take);
  for (const extension of ["yaml", "gpx"]) {
    byId(`save-${extension}`).onclick = reporting(() => saveAs(extension));
  }
}
