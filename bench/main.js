// Usage: cargo xtask bench [GROUP]...
// Prints the table in docs/performance.md.
import { cpus, loadavg } from "node:os";
import { measureClaims, measureLargest, measureOpening, measureYaml } from "./browser.js";
import { measureChanges, measurePauses } from "./changes.js";
import { measureCommand } from "./command.js";
import { measureSavings } from "./savings.js";
import { measureAgainstScheduler } from "./scheduler.js";
import { measureSizing } from "./sizing.js";

/** @type {Record<string, () => Promise<void>>} */
const groups = {
  open: measureOpening,
  command: measureCommand,
  largest: measureLargest,
  claims: measureClaims,
  changes: measureChanges,
  savings: measureSavings,
  pauses: measurePauses,
  yaml: measureYaml,
  scheduler: measureAgainstScheduler,
  sizing: measureSizing,
};
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(groups);
const chosen = names.map((name) => {
  const group = groups[name];
  if (!group) throw new Error(`There is no group "${name}". Choose from ${Object.keys(groups).join(", ")}.`);
  return group;
});

console.log(`\n${cpus().length} x ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}, Node.js ${process.version}\n`);
console.log("| Measure | nodefit | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|");
for (const measure of chosen) await measure();
