// Work is never lost: not to another tab, a link, Undo or a reload.
import { embed, expectAnswer, neighbour, planOnNeighbour, recorded, reportOf, share } from "./support/embedding.js";
import { expectNodes, load, pieces } from "./support/pieces.js";
import { ask, box, button, cluster, expectVerdict, fileText, node, paste, start } from "./support/planner.js";
import { openPlans, stored, storeFixture, untilWritten } from "./support/storage.js";
import { expect, test } from "./support/test.js";

const LINK = `./${fileText("tests/formats/link-1.txt").trim()}`;
const expectNothingToUndo = (page) => expect(button(page, "Undo")).toHaveAttribute("aria-disabled", "true");

async function secondTab(page) {
  const tab = await page.context().newPage();
  await tab.goto("./");
  await expect(tab.locator("[data-verdict]")).toBeVisible();
  return tab;
}

/** The workers' own locks are left, since a script cannot take those away from them. */
function refusePlanLocks() {
  // A blank page has none.
  if (!navigator.locks) return;
  const request = navigator.locks.request.bind(navigator.locks);
  navigator.locks.request = (name, ...rest) =>
    name.startsWith("nodefit-plan") ? Promise.reject(new Error("refused")) : request(name, ...rest);
}

for (const hasLocks of [true, false]) {
  test.describe(hasLocks ? "two tabs" : "two tabs with no locks, as on plain HTTP,", () => {
    test.beforeEach(async ({ context, page }) => {
      if (!hasLocks) await context.addInitScript(refusePlanLocks);
      await start(page);
    });

    test("keep a cluster that one loads when a slider moves in the other", async ({ page }) => {
      const tab = await secondTab(page);
      await planOnNeighbour(tab);
      await ask(page, { Memory: "3Gi" });
      await expect.poll(() => stored(page)).toContain(`"3Gi"`);
      await Promise.all([tab.reload(), page.reload()]);
      await expectAnswer(tab, "fits", 4);
      await expectNodes(page, 12);
      await expect(box(page, "Memory value")).toHaveValue("3Gi");
    });

    test("that opened one plan each keep their own work", async ({ page }) => {
      await planOnNeighbour(page);
      await expect.poll(() => stored(page)).toContain(`"1Gi"`);
      const tab = await secondTab(page);
      await load(tab, "showcase.json", recorded("showcase"));
      await expect((hasLocks ? tab : page).getByRole("alert")).toContainText("kept as “My plan (copy)”");
      await untilWritten(page);
      await Promise.all([tab.reload(), page.reload()]);
      await expectAnswer(page, "fits", 4);
      await expectNodes(tab, 24);
    });
  });
}

test("someone's link becomes a plan of its own, and the user's stays the one that the page opens on", async ({
  page,
}) => {
  await start(page, recorded("showcase"));
  await page.goto("./nodefit.js");
  await page.goto(LINK);
  await expectAnswer(page, "fits", 4);
  await expectNothingToUndo(page);
  await ask(page, { Memory: "2Gi" });
  await page.reload();
  await expectAnswer(page, "fits", 2);

  await expectNodes(await secondTab(page), 24);
  await page.goto("./nodefit.js");
  await page.goto("./");
  await expectNodes(page, 24);
  await (await openPlans(page)).getByRole("button", { name: /^Shared link/ }).click();
  await expectAnswer(page, "fits", 2);
});

test("a link that is opened in a running page leaves its plan as it was", async ({ page }) => {
  await start(page, recorded("showcase"));
  await ask(page, { Memory: "3Gi" });
  await page.goto(LINK);
  await expectAnswer(page, "fits", 4);
  await (await openPlans(page)).getByRole("button", { name: /^My plan/ }).click();
  await expectNodes(page, 24);
  await expect(box(page, "Memory value")).toHaveValue("3Gi");
});

test("after a reload the sample is never on show, and there is nothing to undo", async ({ page }) => {
  await start(page);
  await planOnNeighbour(page);
  await page.addInitScript(() => {
    globalThis.seen = new Set();
    setInterval(() => {
      const verdict = document.querySelector("nodefit-planner")?.shadowRoot?.querySelector("[data-verdict]");
      if (verdict) globalThis.seen.add(verdict.dataset.maxReplicas);
    });
  });
  await page.reload();
  await expectAnswer(page, "fits", 4);
  await expectNothingToUndo(page);
  await expect.poll(() => page.evaluate(() => [...globalThis.seen])).toEqual(["4"]);
});

test("an untouched embed has nothing to undo, whatever its attributes", async ({ page, site }) => {
  const [snapshot, workload] = [neighbour(), recorded("free-neighbour", "workload.yaml")];
  const sources = `snapshot-src="${site.put("/s", snapshot)}" workload-src="${site.put("/w", workload)}"`;
  for (const attributes of [`${sources} memory="1Gi" cpu="100m"`, `scenario-src="/d" memory="1Gi"`]) {
    site.put("/d", fileText("tests/formats/document-1.json"));
    await embed(page, site, `<nodefit-planner ${attributes}></nodefit-planner>`);
    await expectAnswer(page, "fits", 4);
    await expectNothingToUndo(page);
  }
});

test("Undo goes back past two snapshots that were cut short, to the good one and its what-ifs", async ({ page }) => {
  const scenario = { workloads: [{ requests: { memory: "1Gi" } }], edits: [{ cordon: { node: "b" } }] };
  await start(page, cluster(node("a"), node("b")), `{"kind": "PodList", "items": []}`);
  await paste(page, JSON.stringify({ version: 1, scenario }));
  await expectAnswer(page, "fits", 16);
  const good = await reportOf(page);
  const whole = recorded("showcase");
  for (const share of [0.5, 0.6]) await load(page, `cut-${share}.json`, whole.slice(0, whole.length * share));
  await expectVerdict(page, "unverified");
  await button(page, "Undo").click();
  await button(page, "Undo").click();
  await expect.poll(() => reportOf(page)).toEqual(good);
});

test("a pinned scenario, its own cluster and a note of what is missing last through a reload", async ({ page }) => {
  await start(page);
  await planOnNeighbour(page);
  await button(page, "Pin to compare").click();
  await load(page, "nodes.json", cluster(node("a"), node("b")));
  await page.reload();
  await expect(page.getByText("Missing: the full list of pods")).toBeVisible();
  await button(page, "Return to pinned").click();
  await expectAnswer(page, "fits", 4);
});

test("what is forgotten in one tab is not stored again by another until it is asked to", async ({ page }) => {
  await start(page);
  const early = await secondTab(page);
  await planOnNeighbour(page);
  await expect.poll(() => stored(page)).toContain(`"1Gi"`);
  const tab = await secondTab(page);
  await (await share(page)).getByRole("button", { name: "Forget stored work" }).click();
  await expectNodes(page, 12);
  for (const other of [tab, early]) {
    await ask(other, { Memory: "2Gi" });
    await expect(other.getByRole("alert")).toContainText("no longer stored");
  }
  await early.reload();
  await tab.evaluate(() => dispatchEvent(new Event("pagehide")));
  expect(await stored(page)).toBe("");

  await button(tab, "Store it again").click();
  await tab.reload();
  await expectAnswer(tab, "fits", 2);
});

test("a compact embed that stores work can forget it, and stores nothing of the page's own cluster", async ({
  page,
  site,
}) => {
  const source = site.put("/cluster.json", neighbour());
  await embed(page, site, `<nodefit-planner compact storage-key="docs" snapshot-src="${source}"></nodefit-planner>`);
  await expectAnswer(page, "fits", 1);
  await ask(page, { Memory: "2Gi" });
  await page.reload();
  await expectAnswer(page, "fits", 2);
  expect(await stored(page)).not.toContain("worker-1");
  await button(page, "Forget stored work").click();
  await expectAnswer(page, "fits", 1);
  expect(await stored(page)).toBe("");
});

test("a write that throws is reported, and later writes go on", async ({ page }) => {
  await start(page);
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = () => {
      IDBObjectStore.prototype.put = put;
      throw new DOMException("refused", "DataCloneError");
    };
  });
  await load(page, "showcase.json", recorded("showcase"));
  await expect(page.getByRole("alert")).toContainText("no room to keep your work");
  await load(page, "cluster.json", neighbour());
  await untilWritten(page);
  expect(await stored(page)).not.toContain("ec2.internal");
});

test("plans can be named, copied, begun afresh, opened and deleted", async ({ page }) => {
  await start(page);
  await planOnNeighbour(page);
  let plans = await openPlans(page);
  await plans.getByLabel("Name of this plan").fill("<b>Staging</b>");
  await plans.getByRole("button", { name: "Make a copy" }).click();
  await expect(plans.getByLabel("Name of this plan")).toHaveValue("<b>Staging</b> (copy)");
  await plans.getByRole("button", { name: "Close" }).click();
  await ask(page, { Memory: "2Gi" });

  await (await openPlans(page)).getByRole("button", { name: "New plan" }).click();
  await expectNodes(page, 12);
  await expect(button(page, "Plans")).toBeFocused();
  plans = await openPlans(page);
  await expect(plans.getByRole("listitem")).toHaveText([/\(copy\).*1 replica of .* on 1 node/, /^<b>Staging<\/b> 1/]);
  await plans.getByRole("button", { name: /^<b>Staging<\/b> 1/ }).click();
  await expectAnswer(page, "fits", 4);

  // The copy has the same piece, which must outlive this plan.
  plans = await openPlans(page);
  await plans.getByRole("button", { name: "Delete this plan" }).click();
  await plans.getByRole("button", { name: "Delete for good" }).click();
  await expectAnswer(page, "fits", 2);
  await page.reload();
  await expectAnswer(page, "fits", 2);
});

test("Forget asks first when there are other plans", async ({ page }) => {
  await start(page, neighbour());
  const plans = await openPlans(page);
  await plans.getByRole("button", { name: "Make a copy" }).click();
  await plans.getByRole("button", { name: "Close" }).click();
  const dialog = await share(page);
  await dialog.getByRole("button", { name: "Forget stored work" }).dblclick();
  expect(await stored(page)).toContain("worker-1");
  await dialog.getByRole("button", { name: "Delete 2 plans for good" }).click();
  await expectNodes(page, 12);
  expect(await stored(page)).toBe("");
});

for (const fixture of ["storage-1.json", "storage-2.json", "storage-2-claim.json"]) {
  test(`the work in ${fixture} opens, and becomes one plan`, async ({ page }) => {
    await storeFixture(page, fixture);
    await page.goto("./");
    await expectAnswer(page, "fits", 2);
    await expectNothingToUndo(page);
    await expectAnswer(await secondTab(page), "fits", 2);
    const keys = await page.evaluate(() => Object.keys(localStorage));
    expect(keys).toEqual([expect.stringMatching(/^nodefit-plan:planner:/)]);
  });
}

for (const fixture of ["storage-3.json", "storage-3-waiting.json"]) {
  test(`the plan in ${fixture} opens with its pieces and what was pinned`, async ({ page }) => {
    await storeFixture(page, fixture);
    await page.goto("./");
    await expectAnswer(page, "fits", 2);
    await expect(pieces(page)).toHaveText(["1 node From nodes.json", "1 pod From pods.json"]);
    await button(page, "Return to pinned").click();
    await expectAnswer(page, "fits", 4);
  });
}

test("a plan from a newer nodefit gets a message, and keeps its pieces", async ({ page }) => {
  await storeFixture(page, "storage-3.json");
  await page.evaluate(() => {
    for (const key of Object.keys(localStorage)) localStorage[key] = localStorage[key].replace(":3,", ":99,");
  });
  await page.goto("./");
  await expect(page.getByRole("alert")).toContainText("needs a newer nodefit");
  await load(page, "first.json", recorded("showcase"));
  await load(page, "second.json", neighbour());
  await expect.poll(() => stored(page)).not.toContain("ec2.internal");
  expect(await stored(page)).toContain("pods.json");
});
