import { findBrowser } from "../browser/support/browser.js";
import { expectAnswer, neighbour, type } from "../browser/support/embedding.js";
import { expect, test } from "../browser/support/test.js";

// This channel drives an ordinary Firefox through WebDriver BiDi, where the default needs Playwright's own build.
test.use({
  browserName: "firefox",
  channel: "moz-firefox",
  launchOptions: {
    executablePath: findBrowser("FIREFOX", [
      "firefox-esr",
      "firefox",
      "/Applications/Firefox.app/Contents/MacOS/firefox",
    ]),
  },
});

test("paste a cluster, see why 8Gi does not fit, lower it, and reload", async ({ page, site }) => {
  await page.goto(site.url);
  expect(await page.evaluate(() => navigator.userAgent)).toContain("Firefox");
  await page.getByLabel("Cluster snapshot").fill(neighbour());
  await type(page, "CPU", "100m");
  await type(page, "Replicas", "1");
  await type(page, "Memory", "8Gi");
  await expectAnswer(page, "over-committed", 0);
  await expect(page.getByRole("status")).toContainText("4Gi");

  await type(page, "Memory", "4Gi");
  await expectAnswer(page, "fits", 1);
  await page.reload();
  await expectAnswer(page, "fits", 1);
});
