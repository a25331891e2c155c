// "How many replicas fit?" in wasm, beside the real kube-scheduler filling the same cluster.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { createReadStream } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { dist, root } from "../tests/browser/support/server.js";
import { input, LARGE_REPLICAS, percentile, row } from "./rows.js";

/** @returns {Promise<void>} */
export async function measureAgainstScheduler() {
  const { readSnapshot } = await import(pathToFileURL(join(dist, "npm/index.js")).href);
  const cluster = await readSnapshot(createReadStream(input("large.json")));
  /** @type {(cpu: number) => number} */
  const replicas = (cpu) =>
    cluster.summary({ workloads: [{ requests: { cpu: `${cpu}m`, memory: "3Gi" } }] }).max_replicas;
  assert.equal(replicas(1000), LARGE_REPLICAS);
  // No question is asked twice, so none is answered from memory.
  const times = Array.from({ length: 400 }, (_, step) => {
    const start = performance.now();
    replicas(1001 + step);
    return performance.now() - start;
  });
  row("Large, loaded: how many replicas fit, in wasm", "ms", percentile(times, 0.5), ["kube-scheduler", fill()], 1e-4);
}

/** @returns {number} milliseconds for the quickest of the scheduler's fills */
function fill() {
  if (spawnSync("kube-scheduler", ["--version"]).error) {
    console.error("kube-scheduler is not on the path: tools/record-kubernetes/README.md lists what this row needs.");
    return NaN;
  }
  const baseline = ["-rn", "python3", "baseline.py", input("large.json"), "--fill-only"];
  const lines = execFileSync("unshare", baseline, { cwd: join(root, "tools/record-kubernetes"), encoding: "utf8" });
  const fills = lines
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  for (const { bound } of fills) assert.equal(bound, LARGE_REPLICAS);
  return 1000 * Math.min(...fills.map(({ seconds }) => seconds));
}
