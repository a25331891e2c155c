import { expect, test } from "./support/test.js";

test("the element renders in an open shadow root with adopted styles", async ({ page }) => {
  await page.goto("./");
  await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
  const sheets = await page
    .locator("nodefit-planner")
    .evaluate((element) => element.shadowRoot.adoptedStyleSheets.length);
  expect(sheets).toBe(1);
});
