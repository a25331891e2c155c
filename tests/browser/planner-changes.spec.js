import { expectAnswer } from "./support/embedding.js";
import {
  addChange,
  ask,
  box,
  button,
  cluster,
  copied,
  deployment,
  disclose,
  expectVerdict,
  group,
  list,
  NO_PODS,
  node,
  nodeRows,
  openManifest,
  part,
  pod,
  row,
  showTab,
  start,
} from "./support/planner.js";
import { expect, test } from "./support/test.js";

const zone = (name) => ({ labels: { "topology.kubernetes.io/zone": name } });
const owned = { metadata: { ownerReferences: [{ kind: "Deployment", name: "db", controller: true }] } };
const replicas = ["a", "b"].map((on, at) => pod(`db-${at}`, on, { cpu: "3", memory: "4Gi" }, owned));
const zoned = cluster(node("a", zone("east")), node("b", zone("east")), node("c", zone("west")), replicas);

test("an install shows what lands where, and grows to its ceiling", async ({ page }) => {
  await start(page, cluster(node("a"), node("b")), NO_PODS);
  const autoscaler = {
    kind: "HorizontalPodAutoscaler",
    metadata: { name: "web" },
    spec: { scaleTargetRef: { kind: "Deployment", name: "web" }, maxReplicas: 12 },
  };
  const chart = [
    deployment("web", 2, { cpu: "1" }),
    deployment("api", 2, { cpu: "1" }),
    { kind: "Service", metadata: { name: "web" } },
    autoscaler,
  ];
  await openManifest(page, chart.map((item) => JSON.stringify(item)).join("\n---\n"));
  await expectVerdict(page, "fits");
  await expect(page.getByText("Skipped 1 Service")).toBeVisible();
  await expect(row(group(page, "Workloads"), "api")).toHaveText(["api", "1 CPU", "2", "2", "a (1), b (1)"]);
  await expect(page.getByText("fits up to ×2")).toBeVisible();
  await ask(page, { Growth: 2 });
  await expectVerdict(page, "fits");
  await ask(page, { Growth: 2.1 });
  await expectVerdict(page, "too-large");
  await ask(page, { Growth: 1 });
  await page.getByLabel("Use each autoscaler's maximum").check();
  await expectVerdict(page, "too-large");
  await button(page, "Remove web").click();
  await expectAnswer(page, "fits", 8);
});

test("each what-if changes the answer, and undo takes it back", async ({ page }) => {
  await start(page, zoned);
  await expectAnswer(page, "fits", 6);
  const cases = [
    ["Add nodes", { "How many": "2" }, 14],
    ["Drain a node", {}, 2],
    ["Lose a node", {}, 2],
    ["Remove a node", {}, 2],
    ["Cordon a node", {}, 5],
    ["Resize a node", { "Allocatable CPU": "6" }, 8],
    ["Resize a running workload", { "New CPU request": "2" }, 8],
    ["Scale a running workload", { "Scale to": "3" }, 3],
    ["Let a workload end", {}, 12],
  ];
  for (const [change, values, most] of cases) {
    await test.step(change, async () => {
      const entry = await addChange(page, change);
      for (const [name, value] of Object.entries(values)) await box(entry, name).fill(value);
      await showTab(page, "Fit");
      await expectAnswer(page, "fits", most);
      for (const _ of [change, ...Object.keys(values)]) await button(page, "Undo").click();
      await expectAnswer(page, "fits", 6);
    });
  }
  await button(page, "Redo").click();
  await expectAnswer(page, "fits", 12);
});

test("the cluster survives any node but not any zone, and the worst loss can be tried", async ({ page }) => {
  await start(page, zoned);
  await showTab(page, "Changes");
  await expect(part(page, "Any one node").locator(".note")).toHaveAttribute("data-tone", "good");
  await expect(part(page, "Any one zone").locator(".note")).toHaveAttribute("data-tone", "bad");
  await expect(part(page, "Any one zone")).toContainText("No node has roomshop/db");
  await button(page, "Try losing east").click();
  await expect(part(page, "Left Pending").getByRole("listitem")).toHaveText([/shop\/db-/]);
  await list(page, "Zone").selectOption("west");
  await expectVerdict(page, "fits");
});

test("a pinned scenario stands beside the current one, and can be returned to", async ({ page }) => {
  await start(page, zoned);
  await nodeRows(page).last().click();
  await button(page, "Pin to compare").click();
  await addChange(page, "Add nodes");
  await showTab(page, "Fit");
  await expect(row(group(page, "Comparison"), "Most replicas")).toHaveText(["Most replicas", "6", "10", "changed"]);
  await expect(part(page, "Current")).toContainText("Add nodes: 1 like a");
  expect(await copied(page, "Copy comparison")).toMatch(/\| Most replicas +\| 6 +\| 10/);
  await button(page, "Return to pinned").click();
  await expectAnswer(page, "fits", 6);
  await button(page, "Unpin").click();
  await expect(group(page, "Comparison")).toHaveCount(0);
});

test("a manifest can replace the workload of its name, and a typed row can run on every node", async ({ page }) => {
  await start(page, zoned);
  const manifest = {
    ...deployment("db", 2, { cpu: "4" }),
    metadata: { name: "db", namespace: "shop" },
  };
  manifest.spec.strategy = { type: "Recreate" };
  await openManifest(page, JSON.stringify(manifest));
  await expectAnswer(page, "over-committed", 1);
  await button(page, "It replaces what is running").click();
  await expectAnswer(page, "fits", 3);

  await button(page, "Add workload").click();
  await expectVerdict(page, "fits");
  await disclose(page, "Other resources and placement");
  await page.getByLabel("Run one on every node").check();
  await expect(row(group(page, "Workloads"), "workload-2").nth(2)).toHaveText("3");
  await expectVerdict(page, "too-large");
});
