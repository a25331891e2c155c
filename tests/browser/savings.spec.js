// The Savings view: nodes that can go, right-sizing, and the plan as what-ifs.
import { testFormats } from "./support/formats.js";
import {
  ask,
  box,
  button,
  cluster,
  copied,
  expectVerdict,
  group,
  node,
  paste,
  pod,
  row,
  showTab,
  start,
  status,
} from "./support/planner.js";
import { expect, test } from "./support/test.js";

const ownedBy = (name) => ({ metadata: { ownerReferences: [{ kind: "Deployment", name, controller: true }] } });
const names = ["a", "b", "c", "d"];
const nodes = names.map((name) => node(name));
const pods = names.map((on, at) => pod(`web-${at}`, on, { cpu: "1800m", memory: "1Gi" }, ownedBy("web")));
const halfEmpty = cluster(nodes, pods);
const top = `NAMESPACE  NAME  CPU(cores)  MEMORY(bytes)\n${names.map((_, at) => `shop  web-${at}  400m  800Mi\n`).join("")}`;
const nodeCounts = (page) => row(group(page, "Today and the plan"), "Nodes");

async function plan(page, ...snapshots) {
  await start(page, ...snapshots);
  await showTab(page, "Savings");
  await expect(status(page)).toContainText("Room to give back");
}

test("a plan keeps the headroom and spare nodes, and has commands to copy", async ({ page }) => {
  await plan(page, halfEmpty);
  await expect(nodeCounts(page)).toHaveText(["Nodes", "4", "2"]);
  expect(await copied(page, "Copy the commands")).toMatch(/^kubectl cordon \w \w\nkubectl drain \w .*\nkubectl drain/);
  await expect(group(page, "Nodes that stay")).toContainText("shop/web");
  await box(page, "Headroom").fill("20%");
  await expect(nodeCounts(page)).toHaveText(["Nodes", "4", "3"]);
  await box(page, "Spare nodes").fill("2");
  await expect(status(page)).toContainText("No plan");
  await expect(button(page, "Open as what-ifs")).toHaveCount(0);
  await button(page, "Undo").click();
  await expect(nodeCounts(page)).toHaveText(["Nodes", "4", "3"]);
  await page.reload();
  await expect(nodeCounts(page)).toHaveText(["Nodes", "4", "3"]);
});

test("the sample's plan opens as what-ifs that fit, and Undo takes them back", async ({ page }) => {
  await plan(page);
  await page.getByRole("checkbox", { name: "Right-size the requests first" }).check();
  await expect(status(page)).toContainText(/Room to give back.*workloads/);
  const [, , monthly] = await row(group(page, "Today and the plan"), "A month").allTextContents();
  await button(page, "Open as what-ifs").click();
  await expectVerdict(page, "fits");
  await expect(page.getByRole("heading", { name: "Right-size workloads" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Verdict" })).toContainText(`less: ${monthly},`);
  await page.reload();
  await expectVerdict(page, "fits");
  await showTab(page, "Savings");
  await button(page, "Open as what-ifs").click();
  await button(page, "Remove all").click();
  await button(page, "Undo").click();
  await expect(page.getByRole("heading", { name: "Give nodes back" })).toBeVisible();
});

test("pasted use gives suggestions, which follow the margin and never go under the memory seen", async ({ page }) => {
  await start(page, halfEmpty);
  await ask(page, { "CPU ratio": 2 });
  await button(page, "Make it real: right-size the requests").click();
  await expect(group(page, "Command that reads use")).toContainText("kubectl top pods");
  await paste(page, top);
  const use = group(page, "Requests and use");
  await expect(use).toContainText("1800m → 500m");
  await expect(page.getByText("is not a peak")).toBeVisible();
  await box(page, "Margin over use value").fill("0");
  await expect(use).toContainText("1Gi → 800Mi");
  expect(await copied(page, "Copy the patches")).toContain("800Mi");
  await expect(nodeCounts(page)).toHaveText(["Nodes", "4", "2"]);
  await page.getByRole("checkbox", { name: "Right-size the requests first" }).check();
  await expect(nodeCounts(page)).toHaveText(["Nodes", "4", "1"]);
});

test("a long search shows a plan early, can be cancelled, and ends as one that was not", async ({ page }) => {
  test.slow();
  const many = Array.from({ length: 300 }, (_, at) => node(`n${at}`));
  const replica = (at) => pod(`p${at}`, `n${at % 300}`, { cpu: `${100 + (at % 7) * 50}m` }, ownedBy(`w${at % 91}`));
  await start(
    page,
    cluster(
      many,
      Array.from({ length: 3000 }, (_, at) => replica(at)),
    ),
  );
  await expectVerdict(page, "fits");
  // The click comes from within the page, so that a quick search cannot end before it.
  await page.evaluate(() => {
    const root = document.querySelector("nodefit-planner").shadowRoot;
    const observer = new MutationObserver(() => {
      const banner = root.querySelector("[role=status]");
      if (!banner?.textContent.includes("The best plan so far")) return;
      observer.disconnect();
      banner.querySelector("button").click();
    });
    observer.observe(root, { subtree: true, childList: true, characterData: true });
  });
  await showTab(page, "Savings");
  await expect(status(page)).toContainText(/The best plan so far.*can go.*Go on/, { timeout: 30_000 });
  await button(page, "Go on").click();
  await expect(status(page)).toContainText("Room to give back", { timeout: 60_000 });
  const commands = await copied(page, "Copy the commands");
  await page.reload();
  await expect(status(page)).toContainText("Room to give back", { timeout: 60_000 });
  expect(await copied(page, "Copy the commands")).toBe(commands);
});

test.describe("stored formats", () => {
  testFormats({ document: 5, storage: 7 }, async (page) => {
    await showTab(page, "Changes");
    await expect(page.getByRole("heading", { name: "Give nodes back" })).toBeVisible();
    await expect(page.getByRole("heading", { name: "Right-size workloads" })).toBeVisible();
    await showTab(page, "Savings");
    await expect(box(page, "Headroom")).toHaveValue("10%");
    await expect(box(page, "Discount")).toHaveValue("20%");
    await expect(group(page, "Requests and use")).toBeVisible();
  });
});
