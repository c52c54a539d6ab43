// Safety limits and the vessel model. A change to one is named and confirmed in a question of its own.

import { ask, confirmed } from "./dom.js";

const WORD = "change";

/** @param {Change[]} changes */
export const describeChanges = (changes) =>
  changes.map(({ name, from, to }) => `${name} from ${from} to ${to}`).join("; ");

/** @param {Change[]} changes @param {string} lead What would change them. */
export const confirmGuarded = async (changes, lead) =>
  changes.length === 0 ||
  confirmed(
    `${lead} changes a safety limit or the vessel model: ${describeChanges(changes)}.`,
    "Change",
    WORD,
  );

/**
 * For values that stay as they are unless the user asks for them. Null if the user cancels.
 * @param {Change[]} offered
 * @param {string} lead What has them.
 */
export async function chooseGuarded(offered, lead) {
  if (offered.length === 0) {
    return [];
  }
  const answer = await ask(
    `${lead} could also change a safety limit or the vessel model: ${describeChanges(offered)}. ` +
      `To take that too, type “${WORD}”. To keep the present values, leave the line empty.`,
    "Continue",
    { placeholder: "" },
    ["", WORD],
  );
  return answer === null ? null : answer.trim() ? offered : [];
}
