// Rows for drains, outages, upgrades and large installs.
import { inBrowser, open } from "./browser.js";
import { command, milliseconds } from "./command.js";
import { watchPauses } from "./probes.js";
import { input, medians, row } from "./rows.js";

/** @typedef {import("@playwright/test").Page} Page */

/** Each question's flags, and the most that it may take, in plain checks. */
const QUESTIONS = { "--lose-zone us-east-1a": 5, "--survive any": 5, "--roll-nodes all": 15 };
const LONGEST_PAUSE_MS = 100;
/** How long the page is watched after an answer, while it works on advice. */
const ADVICE_MS = 8000;

/** @type {(file: string, flags: string) => () => number} */
const check = (file, flags) => () =>
  milliseconds(command, ["check", input(file), ...flags.split(" "), "--output", "json"], [0, 2]);

/** @returns {Promise<void>} */
export async function measureChanges() {
  for (const [flags, target] of Object.entries(QUESTIONS)) {
    const [plain, large, small] = await medians(5, [
      check("mixed-3000.json", "--cpu 1 --memory 1Gi"),
      check("mixed-3000.json", flags),
      check("mixed-300.json", flags),
    ]);
    const name = `Mixed: \`${flags.split(" ")[0]}\``;
    row(name, "ms", large, ["a plain check", plain], target);
    row(`${name}, by size`, "ms", large, ["300 nodes", small], 15);
  }
}

/** @type {(page: Page, name: string, act: () => Promise<unknown>) => Promise<void>} */
async function measurePause(page, name, act) {
  await page.evaluate(watchPauses);
  await act();
  row(
    `${name}: the longest pause`,
    "ms",
    Number(await page.evaluate("longestPause()")),
    ["limit", LONGEST_PAUSE_MS],
    1,
  );
}

/** @type {(page: Page, name: string, headline: RegExp, ask: () => Promise<unknown>) => Promise<void>} */
async function measureQuestion(page, name, headline, ask) {
  await measurePause(page, name, async () => {
    await ask();
    await page.locator("[data-verdict]", { hasText: headline }).waitFor();
    await page.waitForTimeout(ADVICE_MS);
  });
  await measurePause(page, `${name}, copied as Markdown`, async () => {
    await press(page, "Copy as Markdown");
    await page.waitForTimeout(500);
  });
}

/**
 * Playwright's own search for a role would hold the page, and be measured with it.
 * @type {(page: Page, label: string) => Promise<void>}
 */
const press = (page, label) => page.locator("button", { hasText: label }).first().dispatchEvent("click");

/** @type {(page: Page) => Promise<void>} */
async function undo(page) {
  await page.locator("button[aria-label=Undo]").dispatchEvent("click");
  await page.waitForTimeout(2000);
}

/** @type {(page: Page) => Promise<void>} */
const readReports = (page) =>
  page.locator("nodefit-planner").evaluate((planner) => {
    planner.addEventListener("nodefit-report", (event) => {
      planner.setAttribute("data-reported", /** @type {CustomEvent} */ (event).detail.headline);
    });
  });

/** @returns {Promise<void>} */
export async function measurePauses() {
  await inBrowser(async (page, url) => {
    await open(page, url, "largest.json");
    await press(page, "Changes");
    await page.waitForTimeout(ADVICE_MS);
    await measureQuestion(page, "Largest, a drain", /displaced/, () => press(page, "Drain a node"));
    await undo(page);
    await measurePause(page, "Largest, every loss tried", async () => {
      await press(page, "Try every loss");
      await page.locator("h3", { hasText: "Any one zone" }).waitFor();
    });
    await readReports(page);
    await measureQuestion(page, "Largest, a lost zone and its report event", /After these changes/, async () => {
      await press(page, "Lose a zone");
      await page.locator("[data-reported^=After]").waitFor();
    });
    await undo(page);
    await measureQuestion(page, "Largest, an upgrade", /The upgrade/, () => press(page, "Upgrade nodes"));
  });
  await inBrowser(async (page, url) => {
    await open(page, url, "mixed-1000.json");
    await readReports(page);
    await page.waitForTimeout(1000);
    await measureQuestion(page, "200 workloads on 1,000 nodes", /200 workloads/, () =>
      page.getByLabel("Open manifest").setInputFiles(input("install-200.json")),
    );
  });
}
