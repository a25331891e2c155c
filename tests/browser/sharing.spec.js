import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import {
  asFile,
  expectAnswer,
  MARKUP,
  neighbour,
  planOnNeighbour,
  recorded,
  reportOf,
  saveFile,
  share,
  textOf,
  type,
} from "./support/embedding.js";
import { stored, untilWritten } from "./support/storage.js";
import { expect, root, test } from "./support/test.js";

const SECRET = "hunter2-secret";
const withSecrets = () =>
  neighbour((node, pod) => {
    node.metadata.annotations = pod.metadata.annotations = { note: SECRET };
    Object.assign(pod.spec.containers[0], {
      env: [{ name: "TOKEN", value: SECRET }],
      command: [SECRET],
      args: [SECRET],
    });
  });
const inLink = (link) => inflateSync(Buffer.from(link.split("#scenario=")[1], "base64url")).toString();
const toFragment = (json) => `#scenario=${deflateSync(json).toString("base64url")}`;
const fixture = (name) => readFileSync(join(root, "tests/formats", name), "utf8").trim();

/** Visits an address as someone with no stored work. */
async function asNewcomer(page, url) {
  await page.goto("./nodefit.js");
  await page.evaluate(() => localStorage.clear());
  await page.goto(url);
}

test.beforeEach(({ page }) => page.goto("./"));

test("a link restores the scenario exactly, and holds no cluster unless asked", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await planOnNeighbour(page);
  await type(page, "Memory", "1234567891");
  await type(page, "CPU ratio", "1.15");
  const dialog = await share(page);
  await dialog.getByRole("button", { name: "Copy link" }).click();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(inLink(link)).toContain("1234567891");
  expect(inLink(link)).not.toContain("worker-1");

  await asNewcomer(page, link);
  await expect(page.getByLabel("CPU ratio value")).toHaveValue(/^1\.15/);
  expect(await textOf(await share(page), "Link")).toBe(link);
});

test("with the cluster, a link gives the same report and no secret", async ({ page }) => {
  await planOnNeighbour(page, withSecrets());
  const report = await reportOf(page);
  const link = await textOf(await share(page, "Include the cluster"), "Link");
  expect(inLink(link)).not.toContain(SECRET);
  await asNewcomer(page, link);
  await expect.poll(() => reportOf(page)).toEqual(report);
});

test("hiding names leaves the answers", async ({ page }) => {
  await page.getByLabel("Open snapshot").setInputFiles(asFile("showcase.json", recorded("showcase")));
  await expect.poll(async () => (await reportOf(page)).nodes[0].name).toContain("ec2.internal");
  const answers = ({ verdict, max_replicas, ceiling, nodes }) => [
    verdict,
    max_replicas,
    ceiling,
    nodes.map((node) => node.free),
  ];
  const before = answers(await reportOf(page));
  const file = await saveFile(page, await share(page, "Include the cluster", "Hide names"));
  expect(file).not.toMatch(/ec2\.internal|queue-consumer/);
  await page.getByLabel("Open a saved file").setInputFiles(asFile("saved.json", file));
  await expect.poll(async () => (await reportOf(page)).nodes[0].name).not.toContain("ec2.internal");
  expect(answers(await reportOf(page))).toEqual(before);
});

test("what is too long for a link is offered as a file", async ({ page }) => {
  const snapshot = JSON.parse(withSecrets());
  const { labels } = snapshot.items.find((item) => item.kind === "Node").metadata;
  for (let label = 0; label < 600; label++) labels[`label-${label}`] = randomBytes(30).toString("hex");
  await planOnNeighbour(page, JSON.stringify(snapshot));
  const dialog = await share(page, "Include the cluster");
  await expect(dialog).toContainText("too long for a link");
  const file = await saveFile(page, dialog);
  expect(file).not.toContain(SECRET);

  await asNewcomer(page, "./");
  await (await share(page)).getByLabel("Open a saved file").setInputFiles(asFile("saved.json", file));
  await expectAnswer(page, "fits", 4);
  await expect(dialog).toBeHidden();
});

test("both snippets of Embed this show the current scenario", async ({ page, site }) => {
  const named = neighbour((node, pod) => {
    node.metadata.name = pod.spec.nodeName = MARKUP;
  });
  await planOnNeighbour(page, named);
  const dialog = await share(page, "Include the cluster");
  await dialog.getByText("Embed this").click();
  const [element, iframe] = [await textOf(dialog, "Embed snippet"), await textOf(dialog, "Iframe snippet")];

  await page.goto(site.put("/docs.html", `<!doctype html>${element}${iframe}`));
  await expectAnswer(page, "fits", 4);
  expect((await reportOf(page)).nodes[0].name).toBe(MARKUP);
  await expectAnswer(page.frameLocator("iframe"), "fits", 4);
});

test("work survives a reload without its secrets, and one button forgets it", async ({ page }) => {
  await expect.poll(() => reportOf(page)).not.toBeNull();
  const sample = await reportOf(page);
  expect(await stored(page)).toBe("");
  await planOnNeighbour(page, withSecrets());
  await type(page, "Memory", "2Gi");
  await page.reload();
  await expectAnswer(page, "fits", 2);
  expect(await stored(page)).toContain("worker-1");
  expect(await stored(page)).not.toContain(SECRET);

  await (await share(page)).getByRole("button", { name: "Forget stored work" }).click();
  await expect.poll(() => reportOf(page)).toEqual(sample);
  await page.reload();
  await expect.poll(() => reportOf(page)).toEqual(sample);
  expect(await stored(page)).toBe("");
});

test("work that has moved on from a link survives a reload", async ({ page }) => {
  await asNewcomer(page, `./${fixture("link-1.txt")}`);
  await expectAnswer(page, "fits", 4);
  await type(page, "Memory", "2Gi");
  await page.reload();
  await expectAnswer(page, "fits", 2);
});

test("a reload straight after the first change to a link's work keeps the change", async ({ page }) => {
  await asNewcomer(page, `./${fixture("link-1.txt")}`);
  await expectAnswer(page, "fits", 4);
  await page.waitForTimeout(500);
  await page.evaluate(() => addEventListener("nodefit-report", () => location.reload()));
  await Promise.all([page.waitForEvent("load"), page.getByLabel("Memory value", { exact: true }).fill("2Gi")]);
  await expectAnswer(page, "fits", 2);
});

test("a second tab does not put its cluster under the first tab's scenario", async ({ page, context }) => {
  await planOnNeighbour(page);
  await expect.poll(() => stored(page)).toContain(`"memory":"1Gi"`);
  const other = await context.newPage();
  await other.goto("./");
  await expectAnswer(other, "fits", 4);
  await other.getByLabel("Open snapshot").setInputFiles(asFile("showcase.json", recorded("showcase")));
  await expect.poll(() => stored(page)).toContain("ec2.internal");
  await other.close();
  await type(page, "Memory", "2Gi");
  await page.reload();
  await expectAnswer(page, "fits", 2);
});

const NEWER = `{"version":99,"scenario":{"future":true}}`;

for (const [kind, fragment, message] of [
  ["cut short", () => fixture("link-1.txt").slice(0, -9), "it is damaged or was cut short"],
  ["that inflates without end", () => toFragment(Buffer.alloc(64e6, " ")), "it is damaged"],
  ["from a newer nodefit", () => toFragment(NEWER), "needs a newer nodefit"],
]) {
  test(`a link ${kind} gets a message and overwrites nothing`, async ({ page }) => {
    await planOnNeighbour(page);
    await untilWritten(page);
    await page.goto("./nodefit.js");
    const before = await stored(page);
    await page.goto(`./${fragment()}`);
    await expect(page.getByRole("alert")).toContainText(message);
    await expectAnswer(page, "fits", 4);
    expect(await stored(page)).toBe(before);
  });
}

for (const [kind, json, message] of [
  ["damaged", `{"version":1,"scen`, "could not be opened"],
  ["newer", NEWER, "needs a newer nodefit"],
]) {
  test(`a ${kind} file gets a message and changes nothing`, async ({ page }) => {
    await planOnNeighbour(page);
    const dialog = await share(page);
    await dialog.getByLabel("Open a saved file").setInputFiles(asFile("saved.json", json));
    await expect(dialog.getByRole("alert")).toContainText(message);
    await expectAnswer(page, "fits", 4);
  });

  test(`${kind} stored work gets a message and is not overwritten`, async ({ page }) => {
    await page.evaluate((json) => localStorage.setItem("nodefit:planner", json), json);
    await page.reload();
    await expect(page.getByRole("alert")).toContainText(message);
    await planOnNeighbour(page);
    await page.goto("./nodefit.js");
    expect(await page.evaluate(() => localStorage.getItem("nodefit:planner"))).toBe(json);
    await page.goto("./");
    await expectAnswer(page, "fits", 4);
  });
}

test("a file in format 1 still opens", async ({ page }) => {
  await (await share(page))
    .getByLabel("Open a saved file")
    .setInputFiles(asFile("old.json", fixture("document-1.json")));
  await expectAnswer(page, "fits", 4);
});
