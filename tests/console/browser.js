// Chromium on the console's pages. A test fails if a page throws, or breaks its security policy.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const PATIENCE_MS = 90000;

/** The console's refusals when a busy machine has held up the picture, or the order. */
const HELD_UP = /picture is stale|to arrive, and was not obeyed|have changed since the question/i;

/** The condition's first true value. */
export async function until(condition) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(100)) {
    const value = await condition();
    if (value) {
      return value;
    }
  }
  assert.fail(`waited in vain for ${condition}`);
}

export class Tab {
  constructor(page) {
    this.page = page;
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).first().click();
  }

  /** What the page says to the action, which is repeated if it was held up. */
  async outcome(act) {
    for (;;) {
      const before = await this.page.evaluate(() => window.said.length);
      await act();
      const said = await this.page.waitForFunction((index) => window.said[index], before);
      if (!HELD_UP.test(await said.jsonValue())) {
        return said.jsonValue();
      }
    }
  }

  order(name) {
    return this.outcome(() => this.press(name));
  }

  /** The same, for a button that asks first. */
  confirm(name, note) {
    return this.outcome(async () => {
      await this.press(name);
      if (note) {
        await this.page.fill("#question-input", note);
      }
      await this.page.click("#question-yes");
    });
  }

  /** Answers a question that a click alone must not get past. */
  async insist(word) {
    await this.see("#question-text", `type “${word}”`);
    assert(await this.page.isDisabled("#question-yes"));
    await this.page.fill("#question-input", word);
    await this.page.click("#question-yes");
  }

  open(name) {
    return this.page.getByRole("link", { name }).click();
  }

  see(selector, hasText) {
    return this.page.locator(selector, { hasText }).first().waitFor();
  }

  /** The file that a button saves. */
  async download(name) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return readFileSync(await file.path(), "utf8");
  }
}

export function launch() {
  const executablePath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
  return chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic"],
  });
}

/** A toast is gone in seconds, so a test that looked for it might come too late. */
export function recordToasts() {
  window.said = [];
  new MutationObserver((changes) => {
    if (changes.some(({ target, addedNodes }) => target.id === "toasts" && addedNodes.length > 0)) {
      window.said.push(document.querySelector("#toasts :last-child").textContent);
    }
  }).observe(document, { childList: true, subtree: true });
}

/** Runs the steps in order on one tab, as subtests, and stops at the first that fails. */
export async function browse(context, address, steps) {
  const browser = await launch();
  context.after(() => browser.close());
  const page = await (
    await browser.newContext({ viewport: { width: 1180, height: 760 } })
  ).newPage();
  const faults = [];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on(
    "console",
    (message) => /Security Policy/.test(message.text()) && faults.push(message.text()),
  );
  await page.addInitScript(recordToasts);
  await page.goto(address);
  for (const [name, step] of Object.entries(steps)) {
    let passed = false;
    await context.test(name, async () => {
      await step(new Tab(page), page);
      assert.deepEqual(faults, []);
      passed = true;
    });
    assert(passed, `${name}; the page said: ${await page.innerText("body")} ${faults}`);
  }
}
