// The benchmark's inputs, statistics and table.
import { join } from "node:path";
import { root } from "../tests/browser/support/server.js";

export const MIB = 1024 * 1024;
export const FRAME_MS = 1000 / 60;
/** What kube-scheduler binds of 1 CPU and 3Gi on the large snapshot. */
export const LARGE_REPLICAS = 2261;

/** @type {(name: string) => string} */
export const input = (name) => join(root, "target/bench", name);

/** @type {(values: number[], share: number) => number} */
export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;

/**
 * The median of each of several measurements, taken in turns so that the machine's moods fall on all alike.
 * @param {number} runs
 * @param {(() => Promise<number> | number)[]} measurements
 * @returns {Promise<number[]>}
 */
export async function medians(runs, measurements) {
  /** @type {number[][]} */
  const samples = measurements.map(() => []);
  for (let run = 0; run < runs; run++) {
    for (const [at, measure] of measurements.entries()) samples[at]?.push(await measure());
  }
  return samples.map((values) => percentile(values, 0.5));
}

/**
 * Prints one row. A row over its target fails the run.
 * @param {string} name
 * @param {string} unit
 * @param {number | undefined} measured
 * @param {[name: string, value: number | undefined]} baseline
 * @param {number} target the most that measured / baseline may be
 * @returns {void}
 */
export function row(name, unit, measured = NaN, [baselineName, baseline = NaN], target) {
  const ratio = measured / baseline;
  const met = ratio <= target;
  if (!met) process.exitCode = 1;
  /** @type {(value: number) => string} */
  const shown = (value) => Number(value.toPrecision(3)).toLocaleString("en", { maximumSignificantDigits: 3 });
  /** @type {(value: number) => string} */
  const share = (value) => (value < 0.01 ? `1/${shown(1 / value)}` : shown(value));
  const cells = [
    name,
    `${shown(measured)} ${unit}`,
    `${baselineName}: ${shown(baseline)} ${unit}`,
    share(ratio),
    share(target),
  ];
  console.log(`| ${cells.join(" | ")} | ${met ? "yes" : "NO"} |`);
}
