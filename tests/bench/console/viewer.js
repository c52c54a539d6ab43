// Opens an address in Chromium. Each line of input names a job, and is answered with its seconds.

import { createInterface } from "node:readline";
import { launch } from "../../console/browser.js";

const browser = await launch();
const page = await browser.newPage({ ignoreHTTPSErrors: true });
await page.goto(process.argv[2]);

/** Timed inside the page, from a change of its address until the selector has been drawn. */
const time = (selector, hash) =>
  page.evaluate(
    async ([wanted, address]) => {
      const started_ms = performance.now();
      location.hash = address;
      while (!document.querySelector(wanted)) {
        await new Promise(requestAnimationFrame);
      }
      await new Promise(requestAnimationFrame);
      return (performance.now() - started_ms) / 1000;
    },
    [selector, hash],
  );

const inspector = await page.context().newCDPSession(page);
await inspector.send("Performance.enable", { timeDomain: "threadTicks" });

/** Processor time of the page's main thread. */
async function busyTime() {
  const { metrics } = await inspector.send("Performance.getMetrics");
  return metrics.find(({ name }) => name === "TaskDuration").value;
}
let busy_s = 0;

const jobs = {
  busy: () => busy_s,
  live: () => time("body:not(.stale) #traffic table", "live"),
  stale: () => time("body.stale", "live"),
  async trials() {
    await page.evaluate(() => (location.hash = "mission"));
    await page.reload({ waitUntil: "networkidle" });
    busy_s = -(await busyTime());
    const taken_s = await time(".moment b", "trials");
    busy_s += await busyTime();
    return taken_s;
  },
};

for await (const job of createInterface({ input: process.stdin })) {
  console.log(await jobs[job]());
}
await browser.close();
