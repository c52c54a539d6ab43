// Signs in, chooses the page, and keeps what is on every page: the stop, the alarms and the link.

import { call, command, isOperator, keepToken, Refusal, session } from "./api.js";
import { age, follow, isFresh, isKnown, status, watch } from "./boat.js";
import { ask, button, byId, cancelQuestion, confirmed, fill, make, reporting } from "./dom.js";
import { duration, timeOfDay } from "./format.js";
import { openLive } from "./live.js";
import { openMission } from "./mission.js";
import { openParameters } from "./parameters.js";
import { emergencyStop, resumeStop, showStop } from "./stop.js";
import { openTrials } from "./trials.js";

const THEME_KEY = "coxswain.night";
const TOKEN_PREFIX = "#token=";

/** @type {Record<string, () => unknown>} */
const pages = {
  live: openLive,
  mission: openMission,
  trials: openTrials,
  parameters: openParameters,
};

function showPage() {
  const wanted = location.hash.slice(1);
  const usual = session.live ? "live" : "trials";
  const shown =
    Object.hasOwn(pages, wanted) && (session.live || wanted !== "live") ? wanted : usual;
  for (const link of document.querySelectorAll("nav a")) {
    const name = String(link.getAttribute("href")).slice(1);
    byId(name).hidden = name !== shown;
    link.toggleAttribute("hidden", name === "live" && !session.live);
    link.ariaCurrent = name === shown ? "page" : null;
  }
  cancelQuestion();
  reporting(pages[shown])();
}

function showLink() {
  const stale = !isFresh();
  document.body.classList.toggle("stale", stale);
  fill(byId("link"), stale ? "No link" : "Live");
  const since = isKnown()
    ? `Stale: nothing from the boat for ${duration(age())}`
    : "No data from the boat";
  fill(byId("stale"), since, !status.connected && status.problem && ` (${status.problem})`);
  byId("stale").hidden = !stale;
}

/** @type {BoatEvent[] | undefined} */
let shownAlarms;

function showAlarms() {
  if (status.alarms !== shownAlarms) {
    shownAlarms = status.alarms;
    fill(
      byId("alarms"),
      ...[...status.alarms]
        .reverse()
        .map((alarm) =>
          make(
            "li",
            "",
            timeOfDay(alarm.utc_s),
            make("b", "", alarm.text),
            isOperator() &&
              button("Acknowledge", () => command("acknowledge", { alarm: alarm.number })),
          ),
        ),
    );
  }
}

async function signIn(reason = "") {
  const token = await ask(`${reason}Paste your token. \`cox token add\` makes one.`, "Sign in", {
    type: "password",
    placeholder: "cox_…",
  });
  if (token !== null) {
    keepToken(token);
    location.reload();
  }
}

async function signOut() {
  if (await confirmed(`Sign ${session.name} out of this tab?`, "Sign out")) {
    keepToken("");
    location.reload();
  }
}

/** @param {boolean} night */
function setTheme(night) {
  document.documentElement.classList.toggle("night", night);
  localStorage.setItem(THEME_KEY, night ? "yes" : "");
  dispatchEvent(new Event("theme"));
}

/** Returns whether the address had one. It is taken out of the browser's history. */
function takeToken() {
  const given = location.hash.startsWith(TOKEN_PREFIX);
  if (given) {
    keepToken(location.hash.slice(TOKEN_PREFIX.length));
    history.replaceState(null, "", "/");
  }
  return given;
}

async function start() {
  takeToken();
  addEventListener("hashchange", () => (takeToken() ? location.reload() : showPage()));
  setTheme(Boolean(localStorage.getItem(THEME_KEY)));
  byId("theme").onclick = () => setTheme(!localStorage.getItem(THEME_KEY));
  byId("who").onclick = () => (session.name ? signOut() : signIn());
  fill(byId("who"), "Sign in");
  try {
    Object.assign(session, await call("session"));
  } catch (error) {
    if (error instanceof Refusal && error.code === "unauthorised") {
      keepToken("");
      return signIn("This console needs a valid token. ");
    }
    throw error;
  }
  fill(byId("who"), session.name ? `${session.name} · ${session.role}` : "Sign in");
  fill(byId("link"), "Reviewing a log");
  document.body.classList.toggle("operator", isOperator());
  document.body.classList.toggle("aboard", session.live);
  if (session.live) {
    Object.assign(byId("stop"), { hidden: false, disabled: !isOperator() });
    byId("stop").onclick = emergencyStop;
    watch(showLink);
    watch(showStop);
    watch(showAlarms);
    resumeStop();
    follow();
  }
  showPage();
}

reporting(start)();
