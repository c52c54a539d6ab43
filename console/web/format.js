// Numbers as people read them. Whatever is not known is a dash.

/** @typedef {number | null | undefined} Measure */

export const KNOT_MPS = 1852 / 3600;
const UNKNOWN = "–";

/** @param {Measure} value @param {number} decimals @param {string} unit */
export const fixed = (value, decimals = 0, unit = "") =>
  value == null ? UNKNOWN : value.toFixed(decimals).replace(/^-(?=[0.]*$)/, "") + unit;

/** @param {Measure} mps */
export const knots = (mps) => fixed(mps == null ? null : mps / KNOT_MPS, 1, " kn");

/** @param {Measure} degrees */
export const bearing = (degrees) =>
  degrees == null ? UNKNOWN : `${String(Math.round(degrees) % 360).padStart(3, "0")}°`;

/** @param {Measure} metres */
export const distance = (metres) =>
  metres != null && metres >= 1000
    ? fixed(metres / 1000, metres < 1e5 ? 1 : 0, " km")
    : fixed(metres, 0, " m");

/** @param {Measure} seconds */
export function duration(seconds) {
  if (seconds == null) {
    return UNKNOWN;
  }
  const whole = Math.max(0, Math.round(seconds));
  const two = (/** @type {number} */ part) => String(Math.floor(part) % 60).padStart(2, "0");
  return whole < 3600
    ? `${Math.floor(whole / 60)}:${two(whole)}`
    : `${Math.floor(whole / 3600)}:${two(whole / 60)}:${two(whole)}`;
}

/** @param {number} utc_s */
export const timeOfDay = (utc_s) => `${new Date(utc_s * 1000).toISOString().slice(11, 19)}Z`;

/** @param {number | string} utc Seconds since 1970, or ISO 8601. */
export const date = (utc) =>
  `${(typeof utc === "string" ? utc : new Date(utc * 1000).toISOString()).slice(0, 16)}Z`.replace(
    "T",
    " ",
  );

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @param {Target} target */
export const nameOf = (target) =>
  target.name || (target.mmsi ? `MMSI ${target.mmsi}` : `Radar ${target.id}`);
