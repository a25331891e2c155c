// The planner as a person uses it, and small clusters to try it on.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { asFile } from "./embedding.js";
import { root } from "./server.js";
import { expect } from "./test.js";

export const fileText = (path) => readFileSync(join(root, path), "utf8");

export const status = (page) => page.getByRole("status");
export const slider = (page, name) => page.getByRole("slider", { name, exact: true });
export const box = (page, name) => page.getByRole("textbox", { name, exact: true });
export const list = (page, name) => page.getByRole("combobox", { name, exact: true });
export const button = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" });
export const group = (page, name) => page.getByRole("group", { name, exact: true });
export const nodeRows = (page) => page.locator("button.node");
export const figure = (page, name) => page.locator(".figure", { hasText: name }).locator("strong");
export const exactFigure = (page, name) => page.locator(".figure", { hasText: name }).locator("small");
export const strip = (page) => page.getByRole("region", { name: "What the answers rest on" });
/** What follows a subheading. */
export const part = (page, name) => page.locator(".part", { has: page.getByRole("heading", { name, exact: true }) });
export const row = (scope, first) => scope.locator(`tr:has(> td:first-child:text-is("${first}"))`).locator("td");

export const showTab = (page, name) => page.getByRole("tab", { name, exact: true }).click();
export const disclose = (page, title) => page.locator("summary", { hasText: title }).click();
/** Opens a section of the options that the input does not call for. */
export async function discloseMore(page, title) {
  await button(page, "More").click();
  await disclose(page, title);
}
export const expectVerdict = (page, verdict) => expect(status(page)).toHaveAttribute("data-verdict", verdict);

/** Opens the planner, and then any snapshots given as text. */
export async function start(page, ...snapshots) {
  await page.goto("./");
  await expectVerdict(page, "fits");
  if (snapshots.length === 0) return;
  await page.getByLabel("Open snapshot").setInputFiles(snapshots.map((text, at) => asFile(`cluster-${at}`, text)));
  await expect(page.getByText("From cluster-0")).toBeVisible();
}

export async function openManifest(page, text) {
  await page.getByLabel("Open manifest").setInputFiles(asFile("manifest", text));
  await expect(page.getByText("From manifest")).toBeVisible();
}

/** Types into the sliders' boxes, by the sliders' names. */
export async function ask(page, values) {
  for (const [name, value] of Object.entries(values)) await box(page, `${name} value`).fill(String(value));
}

/** Pastes through the real clipboard. */
export async function paste(page, text, into = "Cluster snapshot") {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await box(page, into).focus();
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.keyboard.press("ControlOrMeta+v");
}

/** What a click on a copy button puts on the clipboard. */
export async function copied(page, name) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await button(page, name).click();
  // A long report is written in slices, so it reaches the clipboard after the click.
  const read = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(read).not.toBe("");
  return read();
}

/** Goes to the Changes view, and adds a change there. */
export async function addChange(page, label) {
  await showTab(page, "Changes");
  await list(page, "Add a change to the cluster").selectOption({ label });
  return page.locator(".entry", { hasText: label }).last();
}

export const cluster = (...items) => JSON.stringify({ apiVersion: "v1", kind: "List", items: items.flat() }, null, 1);
export const NO_PODS = `{"apiVersion": "v1", "kind": "PodList", "items": []}`;

export function node(name, { labels = {}, taints = [], ...size } = {}) {
  const allocatable = { cpu: "4", memory: "16Gi", pods: "110", ...size };
  return {
    kind: "Node",
    metadata: { name, labels: { "kubernetes.io/hostname": name, ...labels } },
    spec: { taints },
    status: { allocatable, capacity: allocatable, conditions: [{ type: "Ready", status: "True" }] },
  };
}

/** A running pod, or a Pending one when `nodeName` is undefined. */
export function pod(name, nodeName, requests, { metadata = {}, spec = {}, limits } = {}) {
  return {
    kind: "Pod",
    metadata: { name, namespace: "shop", ...metadata },
    spec: { nodeName, priority: 0, containers: [{ name: "app", resources: { requests, limits } }], ...spec },
    status: { phase: nodeName ? "Running" : "Pending" },
  };
}

export function deployment(name, replicas, requests) {
  const spec = { containers: [{ name: "app", resources: { requests } }] };
  const template = { metadata: { labels: { app: name } }, spec };
  return { apiVersion: "apps/v1", kind: "Deployment", metadata: { name }, spec: { replicas, template } };
}
