// Tables as they were understood, a job's variables, and workloads of kinds that nodefit does not know.
import { join } from "node:path";
import { testFormats } from "./support/formats.js";
import { drop, expectNodes, load, nodeNames, pieces } from "./support/pieces.js";
import {
  ask,
  box,
  button,
  disclose,
  expectVerdict,
  fileText,
  list,
  openManifest,
  paste,
  start,
  status,
} from "./support/planner.js";
import { root } from "./support/server.js";
import { untilWritten } from "./support/storage.js";
import { expect, test } from "./support/test.js";

const HOSTS = "Host,CPU,RAM (GiB),Spare,Status\na,8,32,2,Ready\nb,8,32,2,Planned\nTotal,16,64,4,\n";
const CACHE = `apiVersion: example.com/v1
kind: Cache
metadata: {name: hot}
spec: {size: 3, resources: {requests: {cpu: 100m, memory: 64Mi}}}
`;

const tick = (page, name) => page.getByRole("checkbox", { name, exact: true });
const report = (page) => page.locator("nodefit-planner").evaluate((planner) => planner.report);
const expectAsked = (page, counts) =>
  expect.poll(async () => (await report(page))?.workloads.map((workload) => workload.asked)).toEqual(counts);

test("each row and column of a table can be changed, and the result takes the first reading's place", async ({
  page,
}) => {
  await start(page);
  await paste(page, HOSTS);
  await expectNodes(page, 1);
  await expect(page.getByText('This row has the status "Planned", which is not known.')).toBeVisible();
  await expect(tick(page, "Use row 4")).not.toBeChecked();

  await tick(page, "Use row 3").check();
  await tick(page, "Use row 2").uncheck();
  await expect.poll(() => nodeNames(page)).toEqual(["b"]);
  await list(page, "Meaning of Spare").selectOption("reserved cpu");
  await list(page, "Unit of RAM (GiB)").selectOption("GB");
  await expect.poll(async () => (await report(page)).nodes[0].allocatable).toEqual({ cpu: 6000, memory: 32e9 });
  await expect(pieces(page)).toHaveCount(1);

  await untilWritten(page);
  await page.reload();
  await expect.poll(() => nodeNames(page)).toEqual(["b"]);
});

test("a choice that cannot be read changes nothing, and can be taken back", async ({ page }) => {
  await start(page);
  await load(page, "hosts.csv", HOSTS);
  await list(page, "Meaning of RAM (GiB)").selectOption("ignore");
  await expect(page.getByRole("alert")).toContainText("no column for memory");
  expect(await nodeNames(page)).toEqual(["a"]);
  await list(page, "Meaning of RAM (GiB)").selectOption("memory");
  await expect(page.getByRole("alert")).toContainText("has no unit");
  await list(page, "Unit of RAM (GiB)").selectOption("MiB");
  await expect.poll(async () => (await report(page)).nodes[0].allocatable.memory).toBe(32 * 2 ** 20);
  await button(page, "Undo").click();
  await expect.poll(async () => (await report(page)).nodes[0].allocatable.memory).toBe(32 * 2 ** 30);
});

test("a table goes from view when another cluster takes its place", async ({ page }) => {
  await start(page);
  await load(page, "hosts.csv", HOSTS);
  await expect(tick(page, "Use row 2")).toBeVisible();
  await load(page, "cluster.json", fileText("examples/kubernetes/cluster.json"));
  await expect(tick(page, "Use row 2")).toBeHidden();
});

test("a workbook's sheets can be chosen", async ({ page }) => {
  await start(page);
  const workbook = join(root, "tests/samples/input/xlsx-vm-sheet-as-hosts/export.xlsx");
  await page.getByLabel("Open snapshot").setInputFiles(workbook);
  await expect.poll(() => nodeNames(page)).toEqual(["esx-1"]);
  await expect(page.getByText("Left out, as it seems to list virtual machines.", { exact: true })).toBeVisible();
  await tick(page, "Sheet vInfo").check();
  await expectNodes(page, 9);
  await tick(page, "Sheet vHost").uncheck();
  await expectNodes(page, 8);
});

test("a dropped table of workloads is asked about, and its guesses are shown", async ({ page }) => {
  await start(page);
  await drop(status(page), { "apps.csv": "Service,Anzahl,CPU,Memory\napi,2-4,500m / 1,1Gi\nweb,2,1,1Gi\n" });
  await expect(page.getByRole("alert")).toContainText('say whether "Anzahl" is one');
  await list(page, "Meaning of Anzahl").selectOption("count");
  await expectAsked(page, [4, 2]);
  await expect(page.locator(".reading")).toContainText('"500m / 1" under "CPU" is read as 500m');
  await tick(page, "Use row 2").uncheck();
  await expectAsked(page, [2]);
});

test("a job's variables can be set, and stay while the job is edited", async ({ page }) => {
  await start(page, ...["nodes", "allocations"].map((name) => fileText(`examples/nomad/${name}.json`)));
  const job = 'variable "n" {\ntype = number\n}\njob "j" {\ngroup "g" {\ncount = var.n\ntask "t" {}\n}\n}\n';
  await disclose(page, "From a manifest");
  await paste(page, job, "Workload manifest");
  await expect(page.getByRole("alert")).toContainText("set the variable");
  await box(page, "Job variables").fill("n = 3");
  await box(page, "Job variables").blur();
  await expectAsked(page, [3]);
  await expect(box(page, "Workload manifest")).toHaveValue(job);
  await box(page, "Workload manifest").focus();
  const caret = job.indexOf("var.n") + "var.n".length;
  await box(page, "Workload manifest").evaluate((text, at) => text.setSelectionRange(at, at), caret);
  await page.keyboard.type("+1");
  await expectAsked(page, [4]);
});

test("an unknown kind is unverified until it is sized or left out", async ({ page }) => {
  await start(page);
  await openManifest(page, `${fileText("examples/kubernetes/deployment.yaml")}---\n${CACHE}`);
  await expectVerdict(page, "unverified");
  await button(page, "Leave hot out").click();
  await expectVerdict(page, "fits");
  await button(page, "Undo").click();
  await button(page, "Size hot as 3 pods of 100m CPU, 64Mi memory").click();
  await expectVerdict(page, "fits");
  await ask(page, { CPU: 900 });
  await expectVerdict(page, "too-large");
});

test.describe("stored formats", () => {
  testFormats({ document: 4, storage: 6 }, async (page) => {
    await expectVerdict(page, "unverified");
    await expectAsked(page, [3, 0]);
    const codes = (await report(page)).warnings.map((warning) => warning.code);
    expect(codes).toEqual(expect.arrayContaining(["kind-unknown", "input-note", "some-namespaces"]));
  });
});
