// The Changes view: drains, outages, upgrades and growth, and rollouts in Fit.

import { testFormats } from "./support/formats.js";
import {
  addChange,
  ask,
  box,
  button,
  cluster,
  copied,
  disclose,
  expectVerdict,
  fileText,
  group,
  list,
  node,
  part,
  row,
  showTab,
  start,
  status,
  strip,
} from "./support/planner.js";
import { expect, test } from "./support/test.js";
import { inPool, replica, shop } from "./support/upgrade.js";

const sample = (name) => fileText(`tests/samples/changes/page/${name}.json`);
const outcomes = (page) => group(page, "Upgrade steps").locator(".badge");

async function askAboutRunning(page, name) {
  await disclose(page, "From a manifest or the cluster");
  await list(page, "Running workload").selectOption(name);
}

test("an upgrade has a row for each node, and its fixes make it go through", async ({ page }) => {
  await start(page, shop);
  await showTab(page, "Changes");
  await button(page, "Upgrade nodes").click();
  await expect(status(page)).toContainText("The upgrade stalls at node 3 of 3, n3");
  await expect(outcomes(page)).toHaveText(["Replaced", "Replaced", "Stalls"]);
  await expect(part(page, "Blockers")).toContainText("At n3, the budget shop/db allows no eviction.");
  expect(await copied(page, "Copy as Markdown")).toMatch(/\| 3 +\| n3 .*\| Stalls/);

  for (const fix of [/maxUnavailable of 1/, /one more replica/]) {
    await button(page, fix).click();
    await expect(status(page)).toContainText("The upgrade goes through");
    await button(page, "Undo").click();
    await expectVerdict(page, "blocked");
  }
  await box(page, "Nodes with the labels").fill("topology.kubernetes.io/zone=east");
  await expect(outcomes(page)).toHaveText(["Replaced", "Replaced"]);
  await list(page, "Pool").selectOption("main");
  await expect(box(page, "Nodes with the labels")).toHaveValue("karpenter.sh/nodepool=main");
  await page.reload();
  await expect(outcomes(page)).toHaveText(["Replaced", "Replaced", "Stalls"]);
});

test("a budget that blocks a drain is a refusal", async ({ page }) => {
  await start(page, shop);
  await list(await addChange(page, "Drain a node"), "Node").selectOption("n3");
  await expectVerdict(page, "blocked");
  await expect(status(page)).toContainText("A disruption budget blocks the drain");
  await box(await addChange(page, "Set a budget"), "Most unavailable").fill("");
  await expect(strip(page)).toContainText("shop/db is deleted");
  await expectVerdict(page, "fits");
});

test("an unreachable node and a removed one are two questions", async ({ page }) => {
  await start(page, shop);
  await list(await addChange(page, "Lose a node"), "Node").selectOption("n3");
  await expectVerdict(page, "blocked");
  await expect(part(page, "Back only once the Node is deleted")).toContainText("shop/db-0");
  await button(page, "Delete the unreachable Node n3").click();
  await expectVerdict(page, "fits");
  await expect(part(page, "Placed again")).toContainText("shop/db-0");
});

test("a displaced pod preempts, and its victims wait", async ({ page }) => {
  await start(page, sample("priorities"));
  await ask(page, { CPU: "100m", Memory: "1Mi", Replicas: 1 });
  await addChange(page, "Drain a node");
  await showTab(page, "Fit");
  await expect(part(page, "Placed again")).toContainText("payments");
  await expect(part(page, "Left Pending").getByRole("listitem")).toHaveText([/filler: 3 Pending/]);
});

for (const name of ["zone-spread", "priorities", "shop"]) {
  test(`each loss that is tried gives the list's answer: ${name}`, async ({ page }) => {
    await start(page, name === "shop" ? shop : sample(name));
    await showTab(page, "Changes");
    for (const side of [part(page, "Any one node"), part(page, "Any one zone")]) {
      const survives = (await side.locator(".note").getAttribute("data-tone")) === "good";
      const losses = await side.getByRole("button").allTextContents();
      expect(losses.length).toBeGreaterThan(0);
      for (const loss of losses) {
        await side.getByRole("button", { name: loss }).first().click();
        await expect(status(page)).toHaveAttribute("data-verdict", survives ? "fits" : /blocked|over-committed|large/);
        await button(page, "Undo").click();
        await expect(status(page)).not.toHaveAttribute("data-verdict");
      }
    }
  });
}

test("the losses are grouped by cause", async ({ page }) => {
  await start(page, shop);
  await showTab(page, "Changes");
  const cause = part(page, "Any one node").locator(".part");
  await expect(cause.getByRole("heading")).toHaveText(["A StatefulSet's pod is not replaced"]);
  await expect(cause.getByRole("button")).toHaveText(["Try losing n3"]);
});

test("a rollout takes a percentage, shows both ceilings, and does not double the workload", async ({ page }) => {
  await start(page, sample("surge"));
  await askAboutRunning(page, { index: 1 });
  await box(page, "Surge during a rollout").fill("a lot");
  await expect(page.getByText("expected a whole number or a percentage")).toBeVisible();
  await box(page, "Surge during a rollout").fill("25%");
  await expect(group(page, "Largest sizes").locator("td:first-child")).toHaveText([
    "Can be rolled out",
    "Would fit once rolled out",
  ]);
  await showTab(page, "Changes");
  const headline = part(page, "Any one node").locator(".note");
  const asItRuns = await headline.textContent();
  await page.getByLabel("Also place the workload from Fit").check();
  await expectVerdict(page, "fits");
  await expect(headline).toHaveText(asItRuns);
});

test("growth is one control, and the autoscaler's nodes are an estimate up to its limit", async ({ page }) => {
  await start(page, shop);
  await addChange(page, "Autoscalers at maximum");
  await expect(status(page)).toHaveAttribute("data-tone", "bad");
  await button(page, "Let the node autoscaler add nodes").click();
  await expect(row(group(page, "Nodes added"), "main").last()).toHaveText("1");
  await expect(part(page, "Nodes that the autoscaler adds, by estimate")).toContainText("past its cpu limit of 16");
  await button(page, "Let the pool main grow to 5 nodes").click();
  await expectVerdict(page, "fits");
  await expect(box(page, "Most nodes in main")).toHaveValue("5");

  await button(page, "Remove: Autoscalers at maximum").click();
  await box(await addChange(page, "Grow a namespace"), "Times its replicas").fill("3");
  await expect(strip(page)).toContainText("shop ×3");
  await expect(status(page)).toContainText("By estimate the autoscaler adds 2 nodes");

  await page.getByLabel("Open snapshot").setInputFiles("tests/samples/changes/page/surge.json");
  await expect(page.getByText("Left out the maximum of 1 pool")).toBeVisible();
});

test("a new what-if starts from a choice that works", async ({ page }) => {
  await start(page);
  await addChange(page, "Drain a node");
  const [drained, cordoned] = [page.locator(".entry").first(), await addChange(page, "Cordon a node")];
  await expect(list(cordoned, "Node")).not.toHaveValue(await list(drained, "Node").inputValue());
  await addChange(page, "Scale a running workload");
  await expect(status(page)).toHaveAttribute("data-verdict");
});

test("a zone can be lost though the first node has none", async ({ page }) => {
  await start(page, sample("first-node-has-no-zone"));
  await showTab(page, "Changes");
  await button(page, "Lose a zone").click();
  await expect(status(page)).toHaveAttribute("data-verdict");
});

test.describe("a long upgrade", () => {
  const names = Array.from({ length: 600 }, (_, at) => `n${String(at).padStart(3, "0")}`);
  const pods = names.flatMap((on, at) =>
    Array.from({ length: 15 }, (_, app) => replica(`app${app}`, "Deployment", at, on, "200m")),
  );
  const large = cluster(
    names.map((name) => node(name, inPool("east"))),
    pods,
  );

  test.beforeEach(async ({ page }) => {
    await start(page, large);
    await showTab(page, "Changes");
    await expect(status(page)).toContainText("survives losing a node");
  });

  test("shows its progress, gives no verdict meanwhile, and can be cancelled", async ({ page }) => {
    const browser = await page.context().newCDPSession(page);
    await browser.send("Emulation.setCPUThrottlingRate", { rate: 30 });
    await button(page, "Upgrade nodes").click();
    await page.locator(".status:not([data-verdict]):has(progress) button").dispatchEvent("click");
    await browser.send("Emulation.setCPUThrottlingRate", { rate: 1 });
    await page.waitForTimeout(2000);
    await expect(status(page)).toContainText("Cancelled");
    await button(page, "Resume").click();
    await expect(status(page)).toContainText("The upgrade goes through, and replaces 600 nodes.");
    await button(page, "Later nodes").click();
    await expect(row(group(page, "Upgrade steps"), "51").nth(1)).toHaveText("n050");
  });

  test("is reported to a listener, and copied, in full", async ({ page }) => {
    await page.locator("nodefit-planner").evaluate((planner) => {
      planner.addEventListener("nodefit-report", ({ detail }) => Object.assign(globalThis, { detail }));
    });
    await button(page, "Upgrade nodes").click();
    await expect.poll(() => page.evaluate("globalThis.detail?.roll?.steps.length")).toBe(600);
    expect(await copied(page, "Copy as Markdown")).toContain("The upgrade goes through");
  });
});

test.describe("stored formats with an upgrade and the node autoscaler", () => {
  async function expectWhole(page) {
    await expectVerdict(page, "blocked");
    await expect(status(page)).toContainText("the budget shop/db allows no eviction");
    await expect(strip(page)).toContainText("The node autoscaler adds nodes");
  }

  testFormats({ document: 3, storage: 5 }, expectWhole);
});
