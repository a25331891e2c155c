// The embeds that the rehearsal shows, as their attributes.
import { existsSync, readdirSync } from "node:fs";

const KUBERNETES = "tests/recordings/kubernetes";
const SHOWCASE = `${KUBERNETES}/showcase`;
const ENVELOPE = `cpu="500m" memory="1Gi" replicas="3" cpu-ratio="1.5"`;

/** @type {(directory: string, file: string) => string[]} */
const casesWith = (directory, file) =>
  readdirSync(directory)
    .map((name) => `${directory}/${name}`)
    .filter((path) => existsSync(`${path}/${file}`) || existsSync(`${path}/${file}.gz`));

/** @type {(path: string, files: string[]) => string} */
const snapshot = (path, files) => `snapshot-src="${files.map((file) => `${path}/${file}`).join(" ")}"`;

/** @type {(file: string) => string[]} */
const withWorkloads = (file) =>
  casesWith(KUBERNETES, file).map((path) => `${snapshot(path, [file])} workload-src="${path}/workload.yaml"`);

/** @type {(embeds: string[]) => string[]} */
const inBothForms = (embeds) => embeds.flatMap((attributes) => [attributes, `compact ${attributes}`]);

const NOMAD = ["nodes.json", "allocations.json", "jobs.json", "scheduler.json"];
const CALCULATORS = readdirSync("examples", { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith("calculator.yaml"))
  .map((file) => `calculator-src="examples/${file}"`);

/** @type {Record<string, string[]>} */
export const SCENES = {
  json: [
    ...inBothForms(["", `${snapshot(SHOWCASE, ["snapshot.json"])} ${ENVELOPE}`]),

    ...casesWith(KUBERNETES, "snapshot.json").map((path) => snapshot(path, ["snapshot.json"])),
  ],
  scenario: inBothForms([`scenario-src="tests/formats/document-1.json"`]),
  yaml: [
    `snapshot-src="web/rehearsal/styles.yaml"`,
    `snapshot-src="examples/notebooks/cluster.yaml" workload-src="examples/kubernetes/deployment.yaml"`,
    ...casesWith(KUBERNETES, "snapshot.yaml").map((path) => `compact ${snapshot(path, ["snapshot.yaml"])} ${ENVELOPE}`),
    ...withWorkloads("snapshot.yaml"),
    ...withWorkloads("snapshot.json"),
  ],
  gzip: [snapshot(SHOWCASE, ["snapshot.json.gz"])],
  describe: withWorkloads("describe.txt"),
  terminal: ["paste.txt", "terminal.txt", "describe.txt", "message.md"].flatMap((file) =>
    casesWith("tests/samples/field", file).map((path) => snapshot(path, [file])),
  ),
  table: inBothForms([
    `snapshot-src="examples/tables/nodes.csv" ${ENVELOPE}`,
    `snapshot-src="examples/tables/nodes.csv" workload-src="examples/tables/workloads.csv"`,
  ]),
  nomad: [
    ...inBothForms([snapshot("examples/nomad", NOMAD)]),
    ...casesWith("tests/recordings/nomad", "job.json").map(
      (path) => `${snapshot(path, NOMAD)} workload-src="${path}/job.json"`,
    ),
  ],
  cubesandbox: inBothForms([snapshot("examples/cubesandbox", ["nodes.json", "cubemaster.yaml", "cubelet.yaml"])]),
  armada: inBothForms([
    `${snapshot("tests/samples/armada", ["snapshot.json", "scheduler-config.yaml"])} workload-src="tests/samples/armada/gang-job.yaml"`,
  ]),
  calculator: inBothForms(CALCULATORS),
  // Its nodes to buy come after the verdict.
  "calculator-and-cluster": inBothForms(
    CALCULATORS.flatMap((calculator) =>
      [
        `${SHOWCASE}/snapshot.json`,
        `${KUBERNETES}/free-neighbour/snapshot.json`,
        "examples/kubernetes/cluster.json",
      ].map((cluster) => `${calculator} snapshot-src="${cluster}" panels="workload cluster verdict ceiling nodes"`),
    ),
  ),
};
