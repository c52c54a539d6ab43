// An operator's day, against the real coxd on the emulated boat. test_browser.py starts those.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { browse, until } from "./browser.js";

const { CONSOLE, CUT, TOKEN, COX } = process.env;
const COMMANDS = "**/api/command?";
const ROUTE = fileURLToPath(new URL("route.gpx", import.meta.url));

/** Asks the daemon itself, so that the page is not its own witness. */
const cox = (...words) => JSON.parse(execFileSync(COX, [...words, "--json"]));
const status = () => cox("status", "--detail");

const steps = {
  async "sign in"(tab, page) {
    // One late heartbeat would keep a leg from being scored, but the boat misses none if it
    // hears none.
    await page.route(COMMANDS, (route) =>
      route.request().postDataJSON().request === "heartbeat" ? route.abort() : route.continue(),
    );
    await page.fill("#question-input", TOKEN);
    await page.keyboard.press("Enter");
    await tab.see("#mode", "Disarmed");
    await tab.see("#who", "ana");
  },

  async "upload a route, preview it and send it"(tab, page) {
    await tab.open("Mission");
    await page.setInputFiles("#mission-file", ROUTE);
    await tab.see("#verdict", "Every leg has a route");
    await page.click("#legs tbody tr:last-child");
    await page.fill("#waypoint-lat", "29.7880");
    await page.fill("#waypoint-lon", "122.1982");
    await page.keyboard.press("Enter");
    await tab.see("#verdict", "cannot be sailed");
    await tab.press("Remove it");
    await tab.see("#verdict", "Every leg has a route");
    await tab.confirm("Send to the boat");
    await tab.see("#progress", "Round the islets: waypoint 1 of 6");
    assert.equal(status().mission.waypoints, 6);
  },

  async "an answer does not count once its question has changed"(tab, page) {
    await tab.press("Arm");
    await tab.see("#question-text", "of 6 waypoints");
    cox("mission", ROUTE);
    await tab.see("#progress", "of 7");
    await page.click("#question-yes");
    await page.waitForFunction(() => /have changed/.test(window.said.at(-1)));
    assert.equal(status().mode, "disarmed");
    await tab.open("Mission");
    await tab.confirm("Send to the boat");
    await tab.see("#progress", "of 6");
  },

  async "arm, and watch the boat keep clear of a vessel"(tab, page) {
    await page.evaluate(() => {
      const panel = document.querySelector("#live aside");
      window.shown = [];
      new MutationObserver(() => window.shown.push(panel.innerText)).observe(panel, {
        childList: true,
        subtree: true,
      });
    });
    await tab.confirm("Arm");
    await tab.see("#mode", "On mission");
    await page.waitForFunction(() =>
      window.shown.some((text) => /for <B>HAI FENG<\/B>/.test(text)),
    );
    assert.equal(await page.locator("#traffic b, #events b, #reason b").count(), 0);
  },

  async "approve a proposal, and roll it back"(tab) {
    await until(() => status().params.current > 1);
    await tab.order("Pause");
    await tab.page.unrouteAll();
    await tab.open("Parameters");
    await tab.page.locator(".choice", { hasText: "Set 2" }).click();
    await tab.see("#set", /Set 2.*Proposed from.*sea state.*Predicted gain.?[\d.]+ ± .*Parameter/);
    await tab.see("#surfaces canvas");
    await tab.confirm("Approve", "steadier");
    await tab.see("#history tr", /ana.*approved set 2.*steadier/);
    assert.equal(status().params.baseline, 2);
    await tab.confirm("Roll back");
    await tab.see("#history tr", /ana.*rejected set 2/);
    assert.equal(status().params.baseline, 1);
  },

  async "somebody else's verdict shows without a reload"(tab) {
    cox("params", "reject", "2", "--note", "seen from the other laptop");
    await tab.see("#history tr", "seen from the other laptop");
  },

  async "an edit of an outdated set is refused, and can be sent again"(tab, page) {
    await page.fill("[name='failsafe.link_s']", "10");
    const { version } = cox("params", "set", "guidance.station_radius_m=30");
    const refusal = await tab.outcome(async () => {
      await tab.press("Send to the boat");
      await page.click("#question-yes");
      await tab.insist("change");
    });
    assert.match(refusal, RegExp(`the current one is ${version}`));
    assert.equal(status().params.current, version);
    await tab.outcome(async () => {
      await page.fill("[name='guidance.lookahead_m']", "40");
      await tab.press("Send to the boat");
      await page.fill("[name='guidance.lookahead_m']", "55");
      await page.click("#question-yes");
      await tab.insist("change");
    });
    await tab.see("#set h1", `Set ${version + 1}`);
    const { parameters } = cox("params", "show");
    assert.deepEqual(
      ["failsafe.link_s", "guidance.station_radius_m", "guidance.lookahead_m"].map(
        (name) => parameters[name],
      ),
      [10, 30, 40],
    );
    await tab.see("#edits", "1 change");
    assert.equal(await page.inputValue("[name='guidance.lookahead_m']"), "55");
  },

  async "the helm works while a key or a stick is held"(tab, page) {
    await tab.open("Live");
    await page.evaluate(() => {
      window.stick = { mapping: "standard", axes: [0, 0], buttons: [], reads: 0 };
      navigator.getGamepads = () => ++window.stick.reads && [window.stick];
    });
    const push = (axes) => page.evaluate((pushed) => (window.stick.axes = pushed), axes);
    // A picture that goes stale for a moment gives up the helm, so it may have to be taken again.
    const steer = (hold, isObeyed) =>
      until(async () => {
        if (await page.isHidden("#pad")) {
          await push([0, 0]);
          await tab.confirm("Helm");
          // It heeds only a stick that it has seen centred.
          await page.evaluate(() => (window.stick.reads = 0));
          await page.waitForFunction(
            () => window.stick.reads || document.querySelector("#helm").hidden,
          );
        }
        await hold();
        return isObeyed(status().drive.steering);
      });
    await steer(
      () => page.keyboard.up("ArrowRight").then(() => page.keyboard.down("ArrowRight")),
      (steering) => steering > 0.5,
    );
    await page.keyboard.up("ArrowRight");
    await steer(
      () => push([-1, 0]),
      (steering) => steering < -0.5,
    );
    await steer(
      () => push([0, 0]),
      (steering) => steering === 0,
    );
  },

  async "go to a point on the chart"(tab, page) {
    // Aiming ends with a stale picture too.
    const reply = await tab.outcome(async () => {
      await until(async () => {
        await tab.press("Go to…");
        await page.click("#live-map");
        return page.isVisible("#question");
      });
      await page.click("#question-yes");
    });
    assert.match(reply, /going there/);
    assert.notEqual(status().mode, "manual");
  },

  async "lose the link"(tab, page) {
    const view = () =>
      page
        .locator("#live-map .leaflet-control-scale")
        .evaluate((scale) => `${scale.innerText} ${scale.offsetWidth}`);
    await tab.order("Keep station");
    const framed = await view();
    await page.getByRole("button", { name: "Zoom in" }).first().click();
    const zoomed = await until(async () => (await view()) !== framed && view());
    writeFileSync(CUT, "");
    await tab.see("#stale", "nothing from the boat");
    assert(await page.getByRole("button", { name: "Return" }).isDisabled());
    assert(await page.isEnabled("#stop"));
    await tab.see("#stale", "the console does not answer");
    rmSync(CUT);
    await page.waitForSelector("#stale", { state: "hidden" });
    assert.equal(await view(), zoomed, "a new stream leaves the chart where it was");
  },

  async "a lost link sends the boat home, with an alarm"(tab, page) {
    cox("params", "set", "failsafe.link_action=return");
    await until(() => status().params.staged === 0);
    await tab.order("Keep station");
    await until(() => status().link.age_s !== null && status().failsafes.length === 0);
    writeFileSync(CUT, "");
    await until(() => status().mode === "return");
    const { version } = cox("params", "set", "failsafe.link_action=continue");
    cox("station");
    rmSync(CUT);
    await tab.see("#progress", `set ${version}`);
    const alarm = page.locator("#alarms li", { hasText: "link is lost: returning home" });
    await alarm.getByRole("button").click();
    await alarm.waitFor({ state: "detached" });
    assert(status().events.some((event) => event.text.endsWith("acknowledged by ana")));
  },

  async "many tabs leave a connection free for orders"(tab, page) {
    const others = [];
    while (others.length < 6) {
      others.push(await page.context().newPage());
      await others.at(-1).goto(`${CONSOLE}#token=${TOKEN}`);
    }
    await others.at(-1).getByText("other tabs").waitFor();
    await page.bringToFront();
    assert.match(await tab.order("Keep station"), /keeping station/);
    await Promise.all(others.splice(0, 5).map((other) => other.close()));
    await others[0].locator("#link", { hasText: "Live" }).waitFor();
    await others[0].close();
  },

  async "the stop is in reach on every page, and behind a question"(tab, page) {
    await page.setViewportSize({ width: 768, height: 1024 });
    for (const name of ["Mission", "Trials", "Parameters", "Live"]) {
      await tab.open(name);
      await page.click("#stop", { trial: true });
      assert(await page.evaluate(() => document.body.scrollWidth <= innerWidth));
    }
    await tab.press("Disarm");
    await page.click("#stop");
    await tab.see("#mode", "Emergency stop");
    assert.equal(status().mode, "stopped");
  },

  async "a stop that does not get through says so, and is sent until it does"(tab, page) {
    await tab.confirm("Release the stop");
    await page.route(COMMANDS, (route) => route.abort());
    await page.click("#stop");
    await tab.see("#stopping", "NOT confirmed");
    assert.equal(status().mode, "disarmed");
    await page.unrouteAll();
    await page.waitForSelector("#stopping", { state: "hidden" });
    assert.equal(status().mode, "stopped");
  },
};

test("a voyage", (context) => browse(context, CONSOLE, steps));
