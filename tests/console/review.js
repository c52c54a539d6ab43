// A copied log ashore. test_browser.py starts its console.

import assert from "node:assert/strict";
import { test } from "node:test";
import { browse, until } from "./browser.js";

const { CONSOLE, TOKEN } = process.env;

const steps = {
  async "the last run opens, and the token leaves the address"(tab, page) {
    await tab.see("#views h2", "Run 2");
    assert.equal(page.url(), CONSOLE);
    assert(await page.isHidden("#stop"));
  },

  async "the slider moves the boat and the cursor of every plot"(tab, page) {
    const cursors = () =>
      page.locator(".cursor").evaluateAll((all) => all.map((it) => it.offsetLeft));
    const before = await cursors();
    await page.fill("#time", "200");
    await tab.see(".moment", /mission · [\d.]+ kn/);
    assert.equal((await cursors()).filter((left, index) => left > before[index]).length, 6);
    await tab.press("Show less time");
    await until(async () => Number(await page.getAttribute("#time", "min")) > 100);
    await tab.press("Play");
    await until(async () => Number(await page.inputValue("#time")) > 200);
  },

  async "two runs lie side by side, and one is exported"(tab, page) {
    await tab.press("Compare");
    await tab.see("#views h2", "Run 1: <script>harbour</script>");
    const [left, right] = await Promise.all(
      (await page.locator(".view").all()).map((view) => view.boundingBox()),
    );
    assert(left.y === right.y && left.x + left.width <= right.x);
    assert.match(await tab.download("GPX"), /<trkpt/);
    assert.match(await tab.download("Report on all"), /Run 2/);
  },

  async "a run with a contact has a warning"(tab) {
    await tab.see("#runs .alarm", "The boat hit");
    await tab.see("#views .alarm", "The boat hit");
  },

  async "a mission is drawn and saved"(tab, page) {
    await tab.open("Mission");
    await tab.see("#legs", "No waypoints yet"); // Until then the page does not listen for a file.
    await page.setInputFiles("#mission-file", {
      name: "one.csv",
      mimeType: "text/csv",
      buffer: Buffer.from("lat,lon\n29.8,122.6\n"),
    });
    await tab.see("#verdict", "no chart");
    const touch = (x, y) => page.click("#mission-map", { position: { x, y } });
    await touch(300, 250);
    await touch(450, 250);
    await tab.press("Undo");
    await tab.press("Keep-out fence");
    for (const [x, y] of [
      [100, 500],
      [200, 500],
      [300, 600],
    ]) {
      await touch(x, y);
    }
    await tab.press("Undo");
    await touch(150, 600);
    await tab.see("#verdict", "Every leg has a route");
    const yaml = await tab.download("Save YAML");
    assert.match(yaml, /keep: outside/);
    assert.equal(yaml.match(/lat:/g).length, 5);
  },

  async "a file of fences that is read another way adds them once"(tab, page) {
    const ring = [
      [122.5, 29.7],
      [122.7, 29.7],
      [122.7, 29.9],
      [122.5, 29.9],
      [122.5, 29.7],
    ];
    await page.setInputFiles("#mission-file", {
      name: "area.geojson",
      mimeType: "application/json",
      buffer: Buffer.from(JSON.stringify({ type: "Polygon", coordinates: [ring] })),
    });
    await page.selectOption("#file-polygons", "outside");
    await tab.see("#fences", "Keep outside 4 corners");
    await page.selectOption("#file-polygons", "inside");
    await tab.see("#fences", "Keep inside 4 corners");
    assert.equal(await page.locator("#fences li").count(), 2);
  },

  async "a name that is refused is checked again once it is mended"(tab, page) {
    await page.fill("#mission-name", "舟山".repeat(20));
    await page.check("#return-home");
    await tab.see("#verdict", "63 bytes");
    await page.fill("#mission-name", "舟山");
    await page.keyboard.press("Tab");
    await tab.see("#verdict", "Every leg has a route");
  },

  async "a set is prepared as a file, and opened again"(tab, page) {
    await tab.open("Parameters");
    await page.fill("[name='guidance.lookahead_m']", "55");
    const [file] = await Promise.all([page.waitForEvent("download"), page.click("#set-save")]);
    await tab.press("Start again");
    await page.setInputFiles("#set-file", await file.path());
    await tab.see("#edits", "1 change");
    assert.equal(await page.inputValue("[name='guidance.lookahead_m']"), "55");
    await tab.press("Edit a copy");
    await tab.see("#question-text", "Discard the 1 change");
  },
};

test("a review", (context) => browse(context, `${CONSOLE}#token=${TOKEN}`, steps));
