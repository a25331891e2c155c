// Rows for the `nodefit` command.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { root } from "../tests/browser/support/server.js";
import { input, LARGE_REPLICAS, medians, row } from "./rows.js";

export const command = join(root, "target/release/nodefit");

/** @type {(file: string) => string[]} */
const question = (file) => ["check", input(file), "--cpu", "1", "--memory", "3Gi", "--output", "json"];

/** @type {(program: string, options: string[]) => string} */
const run = (program, options) => execFileSync(program, options, { encoding: "utf8", maxBuffer: 1 << 30 });

/** @type {(program: string, options: string[], exitCodes?: number[]) => number} */
export function milliseconds(program, options, exitCodes = [0]) {
  const start = performance.now();
  const { status, stderr } = spawnSync(program, options, { maxBuffer: 1 << 30 });
  assert.ok(exitCodes.includes(status ?? NaN), String(stderr));
  return performance.now() - start;
}

/** @type {(options: string[]) => number} */
function peakMebibytes(options) {
  // Node.js cannot ask for a child's resource usage.
  const script = `import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1024 ** 2 if sys.platform == "darwin" else 1024))`;
  return Number(run("python3", ["-c", script, command, ...options]));
}

/** @returns {Promise<void>} */
export async function measureCommand() {
  assert.equal(JSON.parse(run(command, question("large.json"))).max_replicas, LARGE_REPLICAS);
  const parse = ["-e", "JSON.parse(require('fs').readFileSync(process.argv[1], 'utf8'))", input("large.json")];
  const [large = NaN, node] = await medians(5, [
    () => milliseconds(command, question("large.json")),
    () => milliseconds(process.execPath, parse),
  ]);
  row("Large: `nodefit check`", "ms", large, ["Node.js reads and parses", node], 0.35);

  const [largest = NaN] = await medians(3, [() => milliseconds(command, question("largest.json"))]);
  /** @type {(time: number, file: string) => number} */
  const perMegabyte = (time, file) => (time * 1e6) / statSync(input(file)).size;
  const baseline = perMegabyte(large, "large.json");
  row("Largest: `nodefit check`", "ms/MB", perMegabyte(largest, "largest.json"), ["large", baseline], 1.3);
  row("Largest: the command's resident size", "MiB", peakMebibytes(question("largest.json")), ["limit", 200], 1);
}
