// Admission, quotas, volumes and devices, as the page shows them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { asFile, expectAnswer, saveFile, share } from "./support/embedding.js";
import { show, watchDownloads } from "./support/embeds.js";
import { testFormats } from "./support/formats.js";
import { drop, load, pieces } from "./support/pieces.js";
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
  node,
  openManifest,
  part,
  pod,
  showTab,
  start,
  status,
  strip,
} from "./support/planner.js";
import { untilWritten } from "./support/storage.js";
import { expect, root, test } from "./support/test.js";

const sample = (name) =>
  ["cluster.yaml", "workload.yaml"].map((file) => fileText(`tests/samples/gates/${name}/${file}`));

function recording(name) {
  const read = (file) => readFileSync(join(root, "tests/recordings/kubernetes-gates", name, file));
  const [workload, expected] = [read("workload.yaml").toString(), JSON.parse(read("expected.json").toString())];
  return { snapshot: gunzipSync(read("snapshot.json.gz")).toString(), workload, most: expected.max_replicas };
}

async function open(page, [snapshot, workload]) {
  await start(page, snapshot);
  await openManifest(page, workload);
}

const check = (page, name, state) => button(group(page, "Checks"), `${name} check: ${state}`);

const TWO_NODES = cluster(node("a"), node("b"), pod("one", "a", { cpu: "1" }));
const CLASS = {
  kind: "StorageClass",
  metadata: { name: "disk" },
  provisioner: "disk.example.com",
  volumeBindingMode: "WaitForFirstConsumer",
};
const DATABASE = `kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 2
  template: {spec: {containers: [{name: db, resources: {requests: {cpu: 1}}}]}}
  volumeClaimTemplates:
  - {metadata: {name: data}, spec: {storageClassName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
`;

test("a quota fails its check, opens into its working, binds every figure, and can be raised", async ({ page }) => {
  await open(page, sample("quota"));
  await expectAnswer(page, "blocked", 1);
  await expect(check(page, "Nodes", "passed")).toBeVisible();
  await check(page, "Quota", "failed").click();
  await expect(part(page, "Quota check")).toContainText("4 hard - 3 used = 1 left, and 3 needed");
  await expect(page.getByText("room for 1, by a quota")).toBeVisible();
  await expect(page.getByText("fits up to 333m, by a quota")).toBeVisible();
  await expect(page.getByText("Set by a quota")).toBeVisible();

  await button(page, "Raise the quota: requests.cpu in billing/team to 6").click();
  await expectAnswer(page, "fits", 3);
  await expect(strip(page)).toContainText("Set a quota: requests.cpu of billing/team to 6");
  await button(page, "Undo").click();
  await expectAnswer(page, "blocked", 1);

  await box(await addChange(page, "Set a quota"), "Hard limit").fill("5");
  await showTab(page, "Fit");
  await expectAnswer(page, "blocked", 2);
});

test("a plain size is charged to the namespace that is typed", async ({ page }) => {
  await start(page, sample("quota")[0]);
  await ask(page, { CPU: 1, Memory: "1Gi", Replicas: 2 });
  await expect(check(page, "Quota", "none in the input")).toBeVisible();
  await disclose(page, "Other resources and placement");
  await box(page, "Namespace").fill("billing");
  await expectAnswer(page, "blocked", 1);
});

test("the sliders stand at what a replica takes with its sidecar", async ({ page }) => {
  await open(page, sample("mesh-sidecar"));
  await expectAnswer(page, "over-committed", 2);
  await expect(box(page, "CPU value")).toHaveValue("600m");
  await ask(page, { CPU: "500m" });
  await expectAnswer(page, "fits", 3);
});

test("the block to copy raises a limit that the ceiling passes", async ({ page }) => {
  const limited = pod("web", undefined, { cpu: "1", memory: "1Gi" }, { limits: { memory: "2Gi" } });
  await open(page, [TWO_NODES, JSON.stringify({ ...limited, status: undefined })]);
  await expect(group(page, "Resources block")).toContainText("raised from 2Gi");
  expect(await copied(page, "Copy block")).toMatch(/limits:\n {4}memory: 16Gi/);
  await ask(page, { Memory: "4Gi" });
  await expect(page.getByText("raise that limit to 4Gi too")).toBeVisible();
});

test("a claim with no storage objects is unverified until they are pasted", async ({ page }) => {
  await open(page, [TWO_NODES, DATABASE]);
  await expectVerdict(page, "unverified");
  await expect(check(page, "Volumes", "unknown")).toBeVisible();
  await expect(part(page, "To settle the volumes check")).toContainText("kubectl get persistentvolumeclaims");
  await load(page, "storage.json", cluster(CLASS));
  await expect(pieces(page)).toHaveCount(2);
  await expectAnswer(page, "fits", 7);
  await expect(check(page, "Volumes", "passed")).toBeVisible();
});

test("an assumption is shown, exported and stored, and stays behind with its cluster", async ({ page }) => {
  const statement = "Volumes that the input does not show can be had on any node";
  await open(page, [TWO_NODES, DATABASE]);
  await button(page, `Assume: ${statement}`).click();
  await expectAnswer(page, "fits", 7);
  expect(await copied(page, "Copy as Markdown")).toContain(`Assumed: ${statement}`);
  await untilWritten(page);
  await page.reload();
  await expectAnswer(page, "fits", 7);
  await expect(strip(page)).toContainText(statement);

  await load(page, "other.json", cluster(node("x"), pod("two", "x", { cpu: "1" })));
  await expectVerdict(page, "unverified");
  await expect(page.getByText("Left out 1 assumption")).toBeVisible();
  await button(page, "Undo").click();
  await expectAnswer(page, "fits", 7);
});

test("a manifest with its claim and quota, dropped anywhere, is the workload and no part of the cluster", async ({
  page,
}) => {
  const quota = "kind: ResourceQuota\nmetadata: {name: small}\nspec: {hard: {pods: 1}}\n";
  await start(page, TWO_NODES);
  await drop(status(page), { "chart.yaml": [JSON.stringify(CLASS), quota, DATABASE].join("\n---\n") });
  await expectAnswer(page, "blocked", 1);
  await expect(pieces(page)).toHaveCount(1);
});

test("selectors are evaluated by an add-on, after a reload too, and with names hidden", async ({ page }) => {
  const { snapshot, workload, most } = recording("device-class-and-allocated");
  const downloads = watchDownloads(page);
  await start(page, TWO_NODES);
  expect(downloads).not.toContain("nodefit-cel.wasm");
  await load(page, "devices.json", snapshot);
  await openManifest(page, workload);
  await expectAnswer(page, "fits", most);
  expect(downloads).toContain("nodefit-cel.wasm");
  await untilWritten(page);
  await page.reload();
  await expectAnswer(page, "fits", most);

  const file = await saveFile(page, await share(page, "Include the cluster", "Hide names"));
  expect(file).not.toContain("example.com");
  await page.getByLabel("Open a saved file").setInputFiles(asFile("hidden.json", file));
  await expect(pieces(page)).toContainText(["hidden.json"]);
  await expectAnswer(page, "fits", most);
});

test("without the add-on, a selector leaves the verdict unverified and the cause is told", async ({
  page,
  allowed,
}) => {
  allowed.errors.push(/ERR_FAILED/);
  const { snapshot, workload } = recording("device-class-and-allocated");
  await page.route("**/nodefit-cel.wasm*", (route) => route.abort());
  await open(page, [snapshot, workload]);
  await expect(page.getByRole("alert")).toContainText("Device selectors cannot be evaluated");
  await expectVerdict(page, "unverified");
});

test("a compact embed evaluates selectors, and shows the checks only when one matters", async ({ page, site }) => {
  const { snapshot, workload, most } = recording("device-class-and-allocated");
  await show(
    page,
    site,
    `compact snapshot-src="${site.put("/s.json", snapshot)}" workload-src="${site.put("/w.yaml", workload)}"`,
  );
  await expectAnswer(page, "fits", most);
  await expect(group(page, "Checks")).toHaveCount(0);
  await ask(page, { Replicas: most + 1 });
  await expect(check(page, "Devices", "failed")).toBeVisible();
});

test.describe("stored formats with a quota and an assumption", () => {
  async function expectWhole(page) {
    await expectAnswer(page, "blocked", 1);
    await expect(strip(page)).toContainText("No sidecar is injected");
  }

  testFormats({ document: 2, storage: 4 }, expectWhole);
});
