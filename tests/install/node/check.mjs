// Prints the report for each [snapshot, workload] pair of files given as JSON, one report a line.
import { createReadStream } from "node:fs";
import { readSnapshot, readWorkloads } from "nodefit";

const input = (path) => ({ name: path, content: createReadStream(path) });

for (const [snapshot, workload] of JSON.parse(process.argv[2])) {
  const cluster = await readSnapshot(input(snapshot));
  const { workloads, warnings } = await readWorkloads(input(workload));
  console.log(JSON.stringify(cluster.check({ workloads, empty: true }, { warnings })));
  cluster.free();
}
