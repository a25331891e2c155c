// What changes once a cluster has hundreds of nodes.
import { expectAnswer } from "./support/embedding.js";
import {
  addChange,
  ask,
  box,
  button,
  cluster,
  expectVerdict,
  list,
  NO_PODS,
  node,
  nodeRows,
  pod,
  showTab,
  slider,
  start,
} from "./support/planner.js";
import { untilWritten } from "./support/storage.js";
import { expect, test } from "./support/test.js";

const ZONE = "topology.kubernetes.io/zone";
const OWNED = { metadata: { ownerReferences: [{ kind: "Deployment", name: "web", controller: true }] } };
const NODES = Array.from({ length: 400 }, (_, at) => node(`node-${at}`));

test("a node is typed and not picked from a list, and a part of its name gets suggestions", async ({ page }) => {
  await start(page, cluster(NODES), NO_PODS);
  await ask(page, { CPU: "1", Memory: "1Gi", Replicas: 1 });
  const entry = await addChange(page, "Resize a node");

  await box(entry, "Node").fill("de-39");
  await expect(entry).toContainText("write it in full, like node-39 or node-390 or node-391");
  await box(entry, "Node").fill("node-3");
  await box(entry, "Allocatable CPU").fill("8");
  await showTab(page, "Fit");
  await expectAnswer(page, "fits", 1604);
  await expect(nodeRows(page).nth(3)).toContainText("Room for 8");
});

test("rows off the screen catch up once the slider rests", async ({ page }) => {
  await start(page, cluster(NODES), NO_PODS);
  await ask(page, { Memory: "1Gi", Replicas: 1, CPU: "1" });
  await expect(nodeRows(page).last()).toContainText("Room for 4");
  await ask(page, { CPU: "2" });
  await expect(nodeRows(page).last()).not.toBeInViewport();
  await expect(nodeRows(page).last()).toContainText("Room for 2");
});

test("a cluster that is stored in many parts comes back whole", async ({ page }) => {
  const pods = Array.from({ length: 2400 }, (_, at) => pod(`p${at}`, `node-${at % 400}`, { cpu: "500m" }));
  await start(page, cluster(NODES, pods));
  await ask(page, { CPU: "1", Memory: "1Gi", Replicas: 1 });
  await expectAnswer(page, "fits", 400);
  await untilWritten(page);
  await page.reload();
  await expectAnswer(page, "fits", 400);
});

test("controls that wait while a slider moves follow the next change of any other kind", async ({ page }) => {
  await start(page, cluster(NODES));

  await button(page, "More").click();
  await list(page, "Preset").selectOption({ index: 1 });
  await slider(page, "CPU ratio").press("End");
  await expect(box(page, "CPU ratio value")).toHaveValue(/^16/);
  await button(page, "Reset policy").click();
  await expect(list(page, "Preset").locator("option:checked")).toHaveText("None");
});

test("what-ifs that move over 10,000 pods get their verdict, and remedies on request", async ({ page }) => {
  const zoned = NODES.map((_, at) => node(`node-${at}`, { labels: { [ZONE]: at < 200 ? "a" : "b" } }));
  const pods = Array.from({ length: 10_200 }, (_, at) => pod(`p${at}`, `node-${at % 200}`, { cpu: "50m" }, OWNED));
  await start(page, cluster(zoned, pods));
  await ask(page, { Memory: "1Gi", Replicas: 1, CPU: "3" });
  await addChange(page, "Lose a zone");
  await showTab(page, "Fit");
  await expectVerdict(page, "over-committed");
  await button(page, "Try remedies").click();
  await expect(button(page, /^Shrink each replica/)).toBeVisible({ timeout: 120_000 });
});
