// The map of nodes.
import { expectAnswer } from "./support/embedding.js";
import { addChange, ask, button, cluster, group, NO_PODS, node, pod, row, slider, start } from "./support/planner.js";
import { expect, test } from "./support/test.js";

const place = (pool, zone) => ({ labels: { pool, "topology.kubernetes.io/zone": zone } });
const tile = (page, name) => button(page, new RegExp(`^${name}: `));
const ledger = (page) => page.locator(".map-ledger");
const squareCount = async (path) => (await path.getAttribute("d")).split("M").length - 1;
const small = cluster(
  node("a", place("web", "east")),
  node("b", place("web", "west")),
  node("c", { ...place("batch", "east"), taints: [{ key: "batch", effect: "NoSchedule" }] }),
  pod(
    "db",
    "a",
    { cpu: "3", memory: "4Gi" },
    { metadata: { ownerReferences: [{ kind: "Deployment", name: "db", controller: true }] } },
  ),
);
const many = (count) => cluster(Array.from({ length: count }, (_, at) => node(`node-${at}`, place("web", "east"))));

test("tiles are grouped by pool and zone, and follow the sliders", async ({ page }) => {
  await start(page, small);
  await expect(page.locator(".map-pool strong")).toHaveText(["batch", "web"]);
  await expect(page.locator(".map-pool").last().locator(".map-zone > small")).toHaveText(["east", "west"]);
  await expect(tile(page, "a")).toHaveAccessibleName("a: 75% of CPU and 25% of memory requested");
  await expect(tile(page, "b")).toHaveAccessibleName(/gets 1 replica$/);
  await expect(tile(page, "c")).toHaveAccessibleName(/takes no replica$/);

  await ask(page, { CPU: 2, Replicas: 2 });
  await expect(tile(page, "a")).toHaveAccessibleName(/takes no replica$/);
  await expect(tile(page, "b")).toContainText("+2");
  await expect(tile(page, "b").locator(".workload").first()).toHaveAttribute("width", "100.0%");
});

test("a tile opens its node's ledger", async ({ page }) => {
  await start(page, small);
  await tile(page, "a").press("Enter");
  await expect(row(group(ledger(page), "Ledger"), "Free")).toContainText(["1", "12Gi"]);
  await button(page, "Close the ledger").click();
  await expect(ledger(page)).toHaveCount(0);
});

test("in Changes it shows where displaced pods go", async ({ page }) => {
  await start(page, small);
  await addChange(page, "Drain a node");
  await expect(tile(page, "b")).toHaveAccessibleName("b: 75% of CPU and 25% of memory requested, gets 1 pod");
  await expect(tile(page, "a")).toHaveAccessibleName(/^a: 0% of CPU/);
});

test("a node whose use is unknown is not drawn as empty", async ({ page }) => {
  await start(page, cluster(node("a")));
  await expect(tile(page, "a")).toHaveAccessibleName("a: its use is unknown");
  await expect(tile(page, "a").locator("svg.unknown")).toHaveCount(2);
});

test("5,000 nodes are a few elements, catch up when a slider rests, and fit a phone", async ({ page }) => {
  await start(page, many(5000), NO_PODS);
  await ask(page, { Replicas: 40 });
  await expectAnswer(page, "fits", 20_000);
  const squares = page.getByRole("img", { name: "5000 nodes, with new replicas on 40" });
  await expect(squares).toBeVisible();
  expect(await squareCount(squares.locator(".arrivals"))).toBe(40);
  expect(await squareCount(squares.locator(".free"))).toBe(5000);
  expect(await page.locator(".map *").count()).toBeLessThan(30);

  const changesWhileSliding = await slider(page, "Replicas").evaluate(async (input) => {
    let changes = 0;
    const observer = new MutationObserver((records) => {
      changes += records.length;
    });
    observer.observe(input.getRootNode().querySelector(".squares"), { attributes: true, subtree: true });
    for (const position of [5, 4, 3, 2]) {
      input.value = String(position);
      input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
      await new Promise(requestAnimationFrame);
    }
    observer.disconnect();
    return changes;
  });
  expect(changesWhileSliding).toBe(0);
  await expect(page.locator(".squares")).toHaveAccessibleName("5000 nodes, with new replicas on 3");

  await page.setViewportSize({ width: 360, height: 740 });
  await expect.poll(async () => (await page.locator(".squares").boundingBox()).width).toBeLessThan(320);
});

test("a square names its node under the pointer, and opens its ledger", async ({ page }) => {
  await start(page, many(100), NO_PODS);
  const third = { position: { x: 2 * 26 + 12, y: 12 } };
  await page.locator(".squares").hover(third);
  await expect(page.locator(".map-caption")).toHaveText("node-2: 0% of CPU and 0% of memory requested");
  await page.locator(".squares").click(third);
  await expect(ledger(page).getByRole("heading").first()).toHaveText("node-2");
});
