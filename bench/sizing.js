// The row for sizing: from opening the tab, with the add-on not yet fetched, to the first answer painted.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../tests/browser/support/server.js";
import { inBrowser } from "./browser.js";
import { FRAME_MS, medians, row } from "./rows.js";

/** @typedef {{cpu_milli: number, memory_mib: number, replicas: number}} Row */

/** @type {() => string} */
function twelveWorkloads() {
  const lines = readFileSync(join(root, "crates/nodefit-sizing/tests/data/seed-1.jsonl"), "utf8").trim().split("\n");
  /** @type {Row[]} */
  const rows = lines.map((line) => JSON.parse(line).workloads).find((workloads) => workloads.length === 12);
  const workloads = rows.map(({ cpu_milli, memory_mib, replicas }, at) => ({
    name: `workload-${at}`,
    replicas,
    requests: { cpu: `${cpu_milli}m`, memory: `${memory_mib}Mi` },
  }));
  return JSON.stringify({ version: 1, scenario: { workloads, sizing: { provider: "eks" } } });
}

/** @type {() => Promise<number>} */
const firstAnswer = () =>
  inBrowser(async (page, url) => {
    await page.goto(url);
    await page.locator("[data-verdict]").waitFor();
    await page.locator("nodefit-planner").evaluate((it, text) => it.setAttribute("scenario", text), twelveWorkloads());
    await page.waitForTimeout(2000);
    const time = await page.getByRole("tab", { name: "Sizing" }).evaluate(async (/** @type {HTMLElement} */ tab) => {
      const planner = /** @type {ShadowRoot} */ (tab.getRootNode());
      const start = performance.now();
      tab.click();
      while (!planner.querySelector(".purchase")) await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
      return performance.now() - start;
    });
    assert.match(await page.locator(".purchase").innerText(), /^Buy \d+ × /);
    return time;
  });

/** @type {() => Promise<void>} */
export async function measureSizing() {
  const [time] = await medians(5, [firstAnswer]);
  row("Ranking EKS's catalogue for 12 workloads, to the first answer", "ms", time, ["one frame", FRAME_MS], 30);
}
