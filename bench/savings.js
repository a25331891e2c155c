// Rows for `nodefit overview` and `nodefit savings`.
import { command, milliseconds } from "./command.js";
import { input, medians, row } from "./rows.js";

/** @type {(subcommand: string, ...flags: string[]) => () => number} */
const ask =
  (subcommand, ...flags) =>
  () =>
    milliseconds(command, [subcommand, input("mixed-1000.json"), ...flags, "--output", "json"]);

/** @returns {Promise<void>} */
export async function measureSavings() {
  const [plain, overview, savings] = await medians(5, [
    ask("check", "--cpu", "1", "--memory", "1Gi"),
    ask("overview"),
    ask("savings"),
  ]);
  row("1,000 mixed nodes: `nodefit overview`", "ms", overview, ["a plain check", plain], 1.5);
  row("1,000 mixed nodes: `nodefit savings`", "ms", savings, ["a plain check", plain], 40);
}
