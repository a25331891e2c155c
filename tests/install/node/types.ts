// Compiled, never run. Each expected error shows that a type is not `any`.
import "nodefit/element";
import { type Report, readSnapshot, type Scenario } from "nodefit";

const scenario: Scenario = { workloads: [{ replicas: 3, requests: { cpu: "500m", memory: 1 << 30 } }] };
const report: Report = (await readSnapshot("")).check(scenario);
export const replicas: number | null = report.max_replicas;

// @ts-expect-error
export const misspelt: Scenario = { workloads: [{ replica: 3 }] };
// @ts-expect-error
export const impossible = report.verdict === "maybe";
// @ts-expect-error
export const heard: string = document.querySelector("nodefit-planner")?.report?.nodes.length;
