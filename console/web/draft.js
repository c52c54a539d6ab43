// The mission that is being edited. It outlives a reload of the page, and each edit can be undone.

const STORAGE_KEY = "coxswain.draft";
const UNDO_STEPS = 100;

/** @returns {Mission} */
export const blank = () => ({ name: "mission", return_home: false, waypoints: [], fences: [] });

/** @type {Mission} */
export const draft = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null") ?? blank();

/** @type {string[]} */
const earlier = [];

const keep = () => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(draft));

/** @param {() => void} change */
export function edit(change) {
  earlier.push(JSON.stringify(draft));
  earlier.splice(0, earlier.length - UNDO_STEPS);
  change();
  keep();
}

/** No optional member of the old one is left behind. @param {Mission} mission */
export function replace(mission) {
  delete draft.return_speed_mps;
  Object.assign(draft, structuredClone(mission));
}

export const canUndo = () => earlier.length > 0;

export function undo() {
  replace(JSON.parse(earlier.pop() ?? JSON.stringify(draft)));
  keep();
}

/** A circle has one vertex and a radius; a polygon that is being drawn has none. @param {Fence} fence */
export const isWhole = (fence) => fence.vertices.length > 2 || fence.radius_m > 0;
