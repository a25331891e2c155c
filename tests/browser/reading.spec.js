import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { asFile, expectAnswer, planOnNeighbour, recorded, reportOf } from "./support/embedding.js";
import { expect, test } from "./support/test.js";

/** A small file that takes long to read: gzip members follow one another, and each is the showcase, 5 MB. */
function longRead(copies) {
  const path = test.info().outputPath("long.json.gz");
  writeFileSync(path, Buffer.concat(Array(copies).fill(gzipSync(recorded("showcase")))));
  return path;
}

async function withoutWorkers(page) {
  await page.addInitScript(() => {
    delete window.Worker;
  });
}

for (const [where, prepare] of [
  ["in a worker", () => {}],
  ["on the page's thread", withoutWorkers],
]) {
  test(`a long read ${where} shows progress, and cancelling it keeps the work`, async ({ page }) => {
    await prepare(page);
    await page.goto("./");
    await planOnNeighbour(page);
    await page.getByLabel("Open snapshot").setInputFiles(longRead(1000));
    await expect.poll(() => page.getByRole("progressbar").evaluate((bar) => bar.value)).toBeGreaterThan(0);
    await page.getByRole("button", { name: "Cancel" }).click();
    await expect(page.getByRole("progressbar")).toHaveCount(0);
    await expect.poll(() => page.workers()).toEqual([]);
    await expectAnswer(page, "fits", 4);

    await page.getByLabel("Open snapshot").setInputFiles(longRead(2));
    await expect.poll(async () => (await reportOf(page)).nodes.length).toBe(24);
  });
}

for (const [how, death] of [
  ["throws", "throw new RangeError('out of memory')"],
  ["vanishes without a word", "close()"],
]) {
  test(`if the worker ${how}, the page says so and keeps the work`, async ({ page, allowed }) => {
    allowed.errors.push(/out of memory/);
    const trap = `addEventListener("message", (event) => {
      if (event.data.pieces[0].name !== "fatal.json") return;
      event.stopImmediatePropagation();
      ${death};
    });`;
    await page.addInitScript((trap) => {
      const create = URL.createObjectURL;
      URL.createObjectURL = (blob) => create(new Blob([trap, blob], { type: blob.type }));
    }, trap);
    await page.goto("./");
    await planOnNeighbour(page);
    await page.getByLabel("Open snapshot").setInputFiles(asFile("fatal.json", recorded("free-neighbour")));
    await expect(page.getByRole("alert")).toContainText("The background worker stopped");
    await expectAnswer(page, "fits", 4);
  });
}
