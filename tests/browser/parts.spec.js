// An embed gets the planner in parts: crates/xtask/src/wasm/split.rs.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { embed, expectAnswer, neighbour, recorded, reportOf } from "./support/embedding.js";
import { cluster, node, pod, showTab } from "./support/planner.js";
import { dist } from "./support/server.js";
import { expect, test } from "./support/test.js";

const BUDGET_BYTES = 450_000;
const EXAMPLES = "../tools/nodefit/examples";
const snapshot = (folder, ...files) =>
  `snapshot-src="${files.map((file) => `${EXAMPLES}/${folder}/${file}`).join(" ")}"`;
const MANIFEST = `workload-src="${EXAMPLES}/kubernetes/deployment.yaml"`;
const CALCULATOR = `calculator-src="${EXAMPLES}/mimir/calculator.yaml"`;

const EMBEDS = {
  "the sample": "",
  JSON: snapshot("kubernetes", "cluster.json"),
  "JSON and a manifest": `${snapshot("kubernetes", "cluster.json")} ${MANIFEST}`,
  YAML: snapshot("notebooks", "cluster.yaml"),
  "gzipped JSON and a manifest": `snapshot-src="/showcase.json.gz" ${MANIFEST}`,
  "describe text and a manifest": `snapshot-src="/describe.txt" ${MANIFEST}`,
  tables: `${snapshot("tables", "nodes.csv")} workload-src="${EXAMPLES}/tables/workloads.csv"`,
  Nomad: snapshot("nomad", "nodes.json", "allocations.json", "jobs.json", "scheduler.json"),
  CubeSandbox: snapshot("cubesandbox", "nodes.json", "cubemaster.yaml", "cubelet.yaml"),
  "a calculator and a cluster": `${CALCULATOR} ${snapshot("kubernetes", "cluster.json")} panels="workload verdict"`,
};

test.beforeEach(({ site }) => {
  site.put("/showcase.json.gz", gzipSync(recorded("showcase")));
  site.put("/describe.txt", recorded("showcase", "describe.txt.gz"));
  site.put("/neighbour.json", neighbour());
});

/** Gives a function that checks the script and the wasm that have been asked for. */
function watchDownloads(page) {
  const requests = [];
  page.on("request", (request) => /\/nodefit[^/]*\.(js|wasm)$/.test(request.url()) && requests.push(request));
  return () => {
    const files = requests.map((request) => readFileSync(join(dist, request.url().split("/").pop())));
    const bytes = files.reduce((sum, file) => sum + gzipSync(file, { level: 9 }).length, 0);
    expect(bytes).toBeGreaterThan(BUDGET_BYTES / 2);
    expect(bytes).toBeLessThanOrEqual(BUDGET_BYTES);
    const blocking = requests.filter((request) => request.resourceType() === "xhr");
    expect(
      blocking.map((request) => request.url()),
      "parts that the page had to wait for",
    ).toEqual([]);
  };
}

async function show(page, site, attributes) {
  const head = `<script>addEventListener("nodefit-report", () => document.title = "answered")</script>`;
  await embed(page, site, `<nodefit-planner ${attributes}></nodefit-planner>`, { head });
  await expect(page).toHaveTitle("answered");
  await expect(page.getByRole("status")).toHaveAttribute("data-verdict");
}

for (const [name, attributes] of Object.entries(EMBEDS)) {
  test(`a verdict on ${name} is within the budget, and is the whole planner's`, async ({ page, site }) => {
    const expectWithinBudget = watchDownloads(page);
    await show(page, site, attributes);
    expectWithinBudget();
    const inParts = await reportOf(page);
    await show(page, site, `standalone ${attributes}`);
    expect(inParts).toEqual(await reportOf(page));
  });
}

test("a calculator's nodes to buy are within the budget", async ({ page }) => {
  const expectWithinBudget = watchDownloads(page);
  await page.goto("examples/mimir/");
  await expect(page.locator('.sizing[aria-busy="false"] .purchase')).toContainText("Buy");
  expectWithinBudget();
});

test("every view reads the same in parts as whole", async ({ page, site }) => {
  const views = async (form) => {
    await show(page, site, `${form} snapshot-src="/showcase.json.gz" ${MANIFEST}`);
    const texts = [];
    for (const tab of ["Room", "Priorities", "Readiness", "Resilience", "Sizing", "Hand-over"]) {
      await showTab(page, tab);
      await page.waitForTimeout(300);
      await expect(page.locator("progress, .stale, [aria-busy=true]")).toHaveCount(0);
      // Only the standalone page prints.
      texts.push((await page.getByRole("tabpanel").textContent()).replace("Print or save as PDF", ""));
    }
    return texts;
  };
  expect(await views("")).toEqual(await views("standalone"));
});

test("a read that stops for a part, with some of the cluster sent, loses and repeats nothing", async ({
  page,
  site,
}) => {
  const pods = Array.from({ length: 3000 }, (_, at) => pod(`p${at}`, `n${at % 30}`, { cpu: "10m" }));
  const nodes = Array.from({ length: 30 }, (_, at) => node(`n${at}`));
  site.put("/many.json", cluster(nodes, pods));
  site.put(
    "/late.txt",
    "kind: Pod\nmetadata: {name: late}\nspec: {nodeName: n0, containers: [{name: a, resources: {requests: {cpu: 1}}}]}",
  );
  await show(page, site, `snapshot-src="/many.json /late.txt" cpu="1" memory="1Gi" replicas="1"`);
  await expectAnswer(page, "fits", 30 * 3 - 1);
});

test("a part left in a cache by another build is refused", async ({ page, site }) => {
  const part = readFileSync(join(dist, "nodefit-part-1.wasm"));
  const stamp = WebAssembly.Module.imports(new WebAssembly.Module(part)).find(({ kind }) => kind === "memory").name;
  part.write("_", part.indexOf(stamp));
  site.put("/tools/nodefit/nodefit-part-1.wasm", part);
  await embed(page, site, "<nodefit-planner></nodefit-planner>");
  await expect(page.getByRole("alert")).toContainText("Its files are from different builds");
});

test.describe("the rest of the planner", () => {
  const PARTS = "**/nodefit-part-*.wasm";
  // A click that comes with no pointer or focus before it, so nothing has been fetched ahead.
  const openShare = (page) => page.getByRole("button", { name: "Share", exact: true }).dispatchEvent("click");

  test.beforeEach(({ page, site }) => show(page, site, `snapshot-src="/neighbour.json"`));

  test("is fetched when the reader comes near", async ({ page }) => {
    await Promise.all([page.waitForRequest(PARTS), page.getByRole("status").hover()]);
  });

  test("is fetched on the spot when it is needed sooner", async ({ page }) => {
    await openShare(page);
    await expect(page.getByRole("dialog")).toContainText("Copy link");
  });

  test("gets a message when it cannot be had", async ({ page, allowed }) => {
    allowed.errors.push(/ERR_FAILED|NetworkError/);
    await page.route(PARTS, (route) => route.abort());
    await openShare(page);
    await expect(page.getByRole("alert")).toContainText("The rest of nodefit could not be loaded");
  });
});
