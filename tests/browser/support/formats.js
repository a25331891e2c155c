// Tests that one release's fixtures in `tests/formats` open.
import { drop } from "./pieces.js";
import { fileText, start, status } from "./planner.js";
import { storeFixture } from "./storage.js";
import { test } from "./test.js";

/** The document, its link and the stored plan hold the same work, which `expectWhole` checks. */
export function testFormats({ document, storage }, expectWhole) {
  test(`document ${document} opens`, async ({ page }) => {
    await start(page);
    await drop(status(page), { "saved.json": fileText(`tests/formats/document-${document}.json`) });
    await expectWhole(page);
  });

  test(`link ${document} opens`, async ({ page }) => {
    await page.goto(`./${fileText(`tests/formats/link-${document}.txt`).trim()}`);
    await expectWhole(page);
  });

  test(`storage ${storage} opens`, async ({ page }) => {
    await storeFixture(page, `storage-${storage}.json`);
    await page.goto("./");
    await expectWhole(page);
  });
}
