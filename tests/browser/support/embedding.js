import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { root } from "./server.js";
import { expect } from "./test.js";

export const MARKUP = `<img src=x onerror="alert(1)"></script>&amp;`;

/** A file of a Kubernetes recording, as text. */
export function recorded(name, file = "snapshot.json.gz") {
  const bytes = readFileSync(join(root, "tests/recordings/kubernetes", name, file));
  return (file.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString();
}

/** `free-neighbour`: one node with 4Gi free. `change` may edit its node and its pod. */
export function neighbour(change = () => {}) {
  const list = JSON.parse(recorded("free-neighbour"));
  change(...["Node", "Pod"].map((kind) => list.items.find((item) => item.kind === kind)));
  return JSON.stringify(list);
}

export const asFile = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

/** Serves a docs page that loads the element, and goes to it. */
export async function embed(page, site, body, { head = "", headers = {}, script = `${site.url}nodefit.js` } = {}) {
  const html = `<!doctype html><html lang="en"><title>Docs</title>${head}<script src="${script}"></script><body>${body}`;
  await page.goto(site.put("/docs/index.html", html, headers));
}

export async function expectAnswer(scope, verdict, replicas) {
  await expect(scope.locator("[data-verdict]")).toHaveAttribute("data-max-replicas", String(replicas));
  await expect(scope.locator("[data-verdict]")).toHaveAttribute("data-verdict", verdict);
}

export async function type(scope, slider, value) {
  const box = scope.getByLabel(`${slider} value`, { exact: true });
  await box.fill(value);
  await box.press("Enter");
}

/** Opens a snapshot like `neighbour()` in the planner, and asks for one replica of 100m and 1Gi. Four fit. */
export async function planOnNeighbour(page, snapshot = neighbour()) {
  await page.getByLabel("Open snapshot").setInputFiles(asFile("cluster.json", snapshot));
  await expect.poll(async () => (await reportOf(page))?.nodes.length).toBe(1);
  await type(page, "CPU", "100m");
  await type(page, "Replicas", "1");
  await type(page, "Memory", "1Gi");
  await expectAnswer(page, "fits", 4);
}

export const reportOf = (page) => page.locator("nodefit-planner").evaluate((planner) => planner.report);

/** Opens the Share dialog and ticks the boxes named. */
export async function share(page, ...choices) {
  await page.getByRole("button", { name: "Share", exact: true }).click();
  const dialog = page.getByRole("dialog", { name: "Share" });
  for (const choice of choices) await dialog.getByLabel(choice).check();
  return dialog;
}

export const textOf = (dialog, name) => dialog.getByRole("group", { name, exact: true }).textContent();

export async function saveFile(page, dialog) {
  const download = page.waitForEvent("download");
  await dialog.getByRole("button", { name: "Save as a file" }).click();
  return readFileSync(await (await download).path(), "utf8");
}
