// The page says each thing once, and never passes a what-if or a slip of the keys for a fact.
import { expectAnswer, recorded } from "./support/embedding.js";
import {
  addChange,
  ask,
  box,
  button,
  cluster,
  deployment,
  expectVerdict,
  node,
  nodeRows,
  openManifest,
  part,
  pod,
  showTab,
  start,
  status,
} from "./support/planner.js";
import { expect, test } from "./support/test.js";

const catalog = { ownerReferences: [{ kind: "Deployment", name: "catalog", controller: true }] };
const replicas = (count, on, metadata = {}) =>
  Array.from({ length: count }, (_, at) =>
    pod(`catalog-${at}`, on, { cpu: "100m" }, { metadata: { ...catalog, ...metadata } }),
  );

test("displaced pods are counted by workload, and can still be named", async ({ page }) => {
  await start(page, cluster(node("a"), node("b", { cpu: "300m" }), replicas(40, "a")));
  await addChange(page, "Lose a node");
  await expect(part(page, "Left Pending").getByRole("listitem")).toHaveText(["shop/catalog: 37 Pending"]);
  await expect(part(page, "Placed again").getByRole("listitem")).toHaveText(["shop/catalog: 3 placed"]);
  await part(page, "Placed again").getByText("Each pod").click();
  await expect(part(page, "Placed again").getByText(/catalog-\d+: from a to b/)).toBeVisible();
});

test("a stuck workload gets one question, and not one for each pod", async ({ page }) => {
  const recent = pod("db", "a", { cpu: "4" }, { metadata: { creationTimestamp: "2026-01-01T01:00:00Z" } });
  await start(page, cluster(node("a"), recent, replicas(37, undefined, { creationTimestamp: "2026-01-01T00:00:00Z" })));
  await showTab(page, "Cluster");
  await expect(status(page)).toContainText("37 pods have no node");
  await expect(page.getByText("shop/catalog: 37 Pending")).toBeVisible();
  await expect(button(page, /^Why is/)).toHaveCount(1);
});

test("a warning that holds for several workloads is said once, with a count", async ({ page }) => {
  const install = ["first", "second", "third"].map((name) => deployment(name, 1, { cpu: "100m" }));
  for (const { spec } of install) spec.template.spec.schedulerName = "volcano";
  await start(page);
  await openManifest(page, install.map((item) => JSON.stringify(item)).join("\n---\n"));
  const warning = page.getByRole("region", { name: "Verdict" }).locator(".note", { hasText: "scheduler" });
  await expect(warning).toHaveCount(1);
  await warning.getByText("2 more like this").click();
  await expect(warning.getByText(/third/)).toBeVisible();
});

test("two different amounts are never shown as one figure", async ({ page }) => {
  await start(page, cluster(node("a", { memory: "28200Mi" }), pod("tiny", "a", { memory: "40Mi" })));
  await expect(nodeRows(page)).toContainText("27.5 of 27.53 GiB free");
});

test("under a ratio, the count and the ceiling are marked as what-ifs", async ({ page }) => {
  await start(page, recorded("free-neighbour"));
  await ask(page, { Memory: "1Gi" });
  const ceiling = page.locator(".card", { has: page.getByRole("heading", { name: "Ceiling" }) });
  await expect(ceiling).toContainText("Sizes that fit now");
  await expect(status(page)).not.toContainText("what-if");

  await ask(page, { "CPU ratio": 2 });
  await expectAnswer(page, "fits", 4);
  await expect(status(page)).toContainText("with room for 4 in all. what-if");
  await expect(page.locator(".figure", { hasText: "Most replicas" })).toContainText("what-if");
  await expect(ceiling).not.toContainText("Sizes that fit now");
  await expect(ceiling).toContainText("what-if");

  await ask(page, { "CPU ratio": 1 });
  await expect(status(page)).not.toContainText("what-if");
});

test("a ratio is a remedy only on a platform that has one", async ({ page }) => {
  const ratio = { name: /smallest ratio/ };
  await start(page);
  await ask(page, { Replicas: 50 });
  await expect(part(page, "Only as a what-if").getByRole("button", ratio)).toBeEnabled();
  await expect(part(page, "Remedies").getByRole("button", ratio)).toHaveCount(0);

  await button(page, "CubeSandbox").click();
  await expectAnswer(page, "fits", 276);
  await ask(page, { Replicas: 290 });
  await expect(part(page, "Remedies").getByRole("button", ratio)).toBeEnabled();
  await expect(part(page, "Only as a what-if")).toHaveCount(0);
});

for (const [typed, complaint] of [
  ["2Gi", /did you mean 2 cores\?$/],
  ["500M", /did you mean 500m\?$/],
]) {
  test(`${typed} typed as CPU is questioned, and nothing typed on the way to it stays applied`, async ({ page }) => {
    await start(page);
    await box(page, "CPU value").selectText();
    await box(page, "CPU value").pressSequentially(typed);
    await expect(page.getByRole("alert")).toHaveText(complaint);
    await expect(box(page, "CPU value")).toHaveValue(typed);
    await expectVerdict(page, "fits");
    await expect(status(page)).toContainText("1 replica of 1 CPU");
  });
}
