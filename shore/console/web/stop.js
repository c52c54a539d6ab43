// The emergency stop. It is sent until the boat confirms it, and until then a banner says so.

import { order, Refusal } from "./api.js";
import { byId, cancelQuestion, fill, latest, messageOf, pause, toast } from "./dom.js";

const RETRY_MS = 1000;
const HOPELESS = ["unauthorised", "forbidden"];

/** @param {string} text */
function showBanner(text) {
  fill(byId("stopping"), text);
  byId("stopping").hidden = !text;
}

export const emergencyStop = latest(async (superseded) => {
  cancelQuestion();
  showBanner("The stop is on its way, and not yet confirmed");
  while (!superseded()) {
    try {
      toast((await order("stop")).text);
      return superseded() ? undefined : showBanner("");
    } catch (error) {
      const hopeless = error instanceof Refusal && HOPELESS.includes(error.code);
      if (!superseded()) {
        showBanner(
          `The stop is NOT confirmed${hopeless ? "" : ", and is being sent again"}: ` +
            messageOf(error),
        );
      }
      if (hopeless) {
        return;
      }
      await pause(RETRY_MS);
    }
  }
});
