// What goes wrong on a real day, against the real coxd in real time. test_browser.py starts it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { createConnection } from "node:net";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { browse, recordToasts, Tab, until } from "./browser.js";

const { CONSOLE, HOLE, TOKEN, BEN, COX, COX_SOCKET, LOG } = process.env;
const ROUTE = fileURLToPath(new URL("route.gpx", import.meta.url));
const PAGES = ["Mission", "Trials", "Parameters", "Live"];
const ON_LAND = { lat: "29.7880", lon: "122.1982" };

const cox = (...words) => JSON.parse(execFileSync(COX, [...words, "--json"]));
const status = () => cox("status", "--detail");
const parameter = (name) => cox("params", "show").parameters[name];

/** A request straight to coxd. */
const ask = (request) =>
  new Promise((resolve) => {
    const socket = createConnection(COX_SOCKET);
    let text = "";
    socket.write(`${JSON.stringify({ protocol: 1, ...request })}\n`);
    socket.on("data", (data) => {
      text += data;
      if (text.endsWith("\n")) {
        socket.end();
        resolve(JSON.parse(text));
      }
    });
  });

async function openTab(page, token) {
  const other = await page.context().newPage();
  await other.addInitScript(recordToasts);
  await other.goto(`${CONSOLE}#token=${token}`);
  await other.locator("#link", { hasText: "Live" }).waitFor();
  return new Tab(other);
}

async function release(page) {
  cox("release");
  await page.waitForSelector("#stopped", { state: "hidden" });
}

async function moveWaypoint(page, { lat, lon }) {
  await page.fill("#waypoint-lat", lat);
  await page.fill("#waypoint-lon", lon);
}

/** Runs in a page, and fills the two readings that the emulated drive leaves null. */
function fitGauges() {
  const { parse } = JSON;
  const readings = new Map(Object.entries({ rudder_deg: -12.4, engine_rpm: 1850 }));
  JSON.parse = (text) => parse(text, (key, value) => readings.get(key) ?? value);
}

const steps = {
  async "rudder angle and engine speed show only if the drive reads them"(tab, page) {
    await tab.see("#readings", "Helm");
    assert.doesNotMatch(await page.textContent("#readings"), /Rudder|Engine/);
    const other = await page.context().newPage();
    await other.addInitScript(fitGauges);
    await other.goto(`${CONSOLE}#token=${TOKEN}`);
    await other.locator("#readings", { hasText: /Rudder12° PEngine1,?850 rpm/ }).waitFor();
    await other.close();
  },

  async "every page shows the stop while it is latched, and none afterwards"(tab, page) {
    await tab.see("#mode", "Disarmed");
    await page.click("#stop");
    for (const name of PAGES) {
      await tab.open(name);
      await tab.see("#stopped", "is latched");
    }
    await release(page);
    for (const name of PAGES) {
      await tab.open(name);
      assert.doesNotMatch(await page.innerText("#alarms"), /stop/i);
      assert(await page.isHidden("#stopped"));
    }
  },

  async "a stop arrives within a second of a dead link's return"(tab, page) {
    const others = [await openTab(page, TOKEN), await openTab(page, TOKEN)];
    await page.bringToFront();
    // The dead connections are first mostly idle, and then wait for the tabs' heartbeats. The last
    // break outlasts Linux's five quick repeats of an opening packet.
    for (const [kind, before_ms, after_ms] of [
      ["", 0, 100],
      ["", 1500, 1500],
      ["deaf", 100, 5600],
    ]) {
      await page.waitForSelector("#stale", { state: "hidden" });
      await page.evaluate(() => Promise.all([1, 2, 3].map((n) => fetch(`/api/session?${n}`))));
      writeFileSync(HOLE, kind);
      await sleep(before_ms);
      await page.click("#stop");
      await sleep(after_ms);
      assert.equal(status().mode, "disarmed");
      rmSync(HOLE);
      const returned_s = Date.now() / 1000;
      await until(() => status().mode === "stopped");
      const latched = status().events.findLast(({ text }) => text.startsWith("stopped"));
      console.log(`the stop took ${(latched.utc_s - returned_s).toFixed(2)} s`);
      assert(latched.utc_s - returned_s < 1);
      await tab.see("#stopped", "is latched");
      await release(page);
    }
    await Promise.all(others.map((other) => other.page.close()));
  },

  async "a stop whose answer is lost does not undo a release, even after a reload"(tab, page) {
    const stops = "**/api/command?";
    await page.route(stops, (route) =>
      route
        .fetch()
        .then(() => route.abort())
        .catch(() => {}),
    );
    await page.click("#stop");
    await until(() => status().mode === "stopped");
    await release(page);
    await tab.see("#stopping", "NOT confirmed");
    page.once("dialog", (dialog) => dialog.accept());
    await page.reload();
    await tab.see("#stopping", "confirmed");
    await page.unrouteAll({ behavior: "ignoreErrors" });
    await page.waitForSelector("#stopping", { state: "hidden" });
    assert.equal(status().mode, "disarmed");
  },

  async "Send waits for the check, and a bad leg takes more than a click"(tab, page) {
    await tab.open("Mission");
    await page.setInputFiles("#mission-file", ROUTE);
    await page.click("#legs tbody tr:nth-child(7)");
    await moveWaypoint(page, ON_LAND);
    await page.fill("#waypoint-speed", "4");
    await tab.press("Send to the boat");
    await tab.see("#question-text", /cannot be sailed. To waypoint 7/);
    assert(await page.isDisabled("#question-yes"));
    await page.press("#question-input", "Enter");
    assert(await page.isVisible("#question"));
  },

  async "an edit behind the question withdraws it, and what is shown is sent"(tab, page) {
    await tab.press("Remove it");
    await page.waitForSelector("#question", { state: "hidden" });
    assert.equal(status().mission, null);
    await page.fill("#waypoint-speed", "500");
    await tab.press("Send to the boat");
    await tab.see("#verdict", "Every leg has a route");
    assert(await page.isHidden("#question"));
    await page.fill("#waypoint-speed", "3.6");
    await tab.confirm("Send to the boat");
    const { waypoints } = status().mission.plan;
    assert.deepEqual([waypoints.length, waypoints[5].speed_mps.toFixed(3)], [6, "1.852"]);
  },

  async "a fence that crosses itself is refused"(tab, page) {
    await tab.open("Mission");
    await tab.press("Keep-out fence");
    for (const [x, y] of [
      [60, 400],
      [140, 480],
      [140, 400],
      [60, 490],
    ]) {
      await page.click("#mission-map", { position: { x, y } });
    }
    assert.match(await tab.order("Send to the boat"), /not sent.*cross/);
    assert.deepEqual(status().mission.plan.fences, []);
    await page.click("#fences button");
  },

  async "no shortcut and no typing moves the helm"(tab, page) {
    await tab.open("Live");
    await tab.confirm("Helm");
    await tab.see("#pad");
    const levers = [];
    const note = (request) => {
      const { order, throttle, steering } = request.postDataJSON() ?? {};
      return order === "manual" && levers.push(Math.abs(throttle) + Math.abs(steering));
    };
    page.on("request", note);
    for (const keys of ["Control+s", "Meta+a", "Alt+w", "Shift+ArrowUp"]) {
      await page.keyboard.press(keys, { delay: 200 });
    }
    await page.press("#power", "ArrowUp", { delay: 200 });
    assert(!levers.some(Boolean));
    await page.click("#mode");
    await page.keyboard.press("s", { delay: 400 });
    assert(levers.some(Boolean), "the key alone does move it");
    page.off("request", note);
  },

  async "one operator has manual control, and both are told"(tab, page) {
    const ben = await openTab(page, BEN);
    await ben.see("#helmsman", "ana has manual control");
    await ben.press("Helm");
    await ben.see("#question-text", "ana has manual control. Take it over?");
    await ben.page.click("#question-yes");
    await ben.see("#pad");
    await page.bringToFront();
    await tab.see("#helmsman", "ben has manual control");
    await page.waitForSelector("#pad", { state: "hidden" });
    assert.match(await page.evaluate(() => window.said.at(-1)), /ben has/);
    assert.equal(status().helm.author, "ben");
    await ben.page.close();
    cox("disarm");
  },

  async "an edit keeps the tuned values that are sailing"(tab, page) {
    const values = { "guidance.lookahead_m": 41 };
    const base = status().params.current;
    const tuned = await ask({ request: "params.add", by: "evolution", base, values });
    assert(tuned.ok, tuned.error);
    await tab.open("Parameters");
    await until(async () => (await page.inputValue("[name='guidance.lookahead_m']")) === "41");
    await page.fill("[name='guidance.station_radius_m']", "28");
    await tab.confirm("Send to the boat");
    assert.deepEqual(
      ["guidance.lookahead_m", "guidance.station_radius_m"].map(parameter),
      [41, 28],
    );
    await tab.see("#set h1", `Set ${status().params.current}`);
    await tab.confirm("Approve");
  },

  async "a safety limit is named and confirmed by itself"(tab, page) {
    const [name, before] = ["safety.clearance_m", parameter("safety.clearance_m")];
    await page.fill(`[name='${name}']`, `${before + 1}`);
    for (const [verb, version] of [
      ["Send to the boat", "current"],
      ["Approve", "baseline"],
    ]) {
      const earlier = status().params[version];
      await tab.press(verb);
      await page.click("#question-yes");
      await tab.see("#question-text", `vessel model: ${name} from ${before} to ${before + 1}`);
      assert.equal(status().params[version], earlier);
      await tab.outcome(() => tab.insist("change"));
      assert.notEqual(status().params[version], earlier);
      await tab.see("#set h1", `Set ${status().params.current}`);
      if (verb === "Send to the boat") {
        assert.equal(parameter(name), before + 1);
      }
    }
  },

  async "Roll back goes to the set that its question named"(tab, page) {
    await tab.see("#set .tag", "baseline");
    await tab.press("Roll back");
    await tab.see("#question-text", "Go back to set");
    const [, named] = /Go back to set (\d+)/.exec(await page.innerText("#question-text"));
    cox("params", "reject", named);
    await tab.see("#history tr", `rejected set ${named}`);
    await page.click("#question-yes");
    await tab.see("#question-text", "could also change a safety limit");
    await page.fill("#question-input", "change");
    await tab.outcome(() => page.click("#question-yes"));
    assert.equal(status().params.baseline, Number(named));
  },

  async "without the trial log there are still a chart, a check and a stop"(tab, page) {
    renameSync(LOG, `${LOG}.moved`);
    await page.reload();
    await tab.see("#link", "Live");
    const chart = page.waitForResponse(/api\/chart/);
    await tab.open("Mission");
    assert((await chart).ok());
    await tab.see("#verdict", "Every leg has a route");
    assert.doesNotMatch(await page.innerText("#verdict"), /no chart/);
    await tab.open("Trials");
    await page.click("#stop");
    await tab.see("#stopped", "is latched");
  },
};

test("mishaps", (context) => browse(context, `${CONSOLE}#token=${TOKEN}`, steps));
