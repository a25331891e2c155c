// The wasm-bindgen glue for ../src/lib.rs, which `cargo xtask dist` writes.
import type { TableReading } from "./tables.js";
import type {
  Calculation,
  Document,
  Readiness,
  Report,
  Scenario,
  SizingReport,
  Summary,
  Warning,
  Workload,
} from "./types.js";

export interface Reader {
  setChoices(choices: unknown): void;
  tables(): TableReading[];
  begin(name: string): void;
  feed(chunk: Uint8Array): void;
  end(): void;
  intoCluster(): Cluster;
  intoWorkloads(): { workloads: Workload[]; warnings: Warning[] };
  free(): void;
}

export interface Cluster {
  warnings(): string[];
  check(scenario: unknown): Report;
  summary(scenario: unknown): Summary;
  doctor(scenario: unknown): Readiness;
  workloadOf(name: string): Workload;
  toDocument(scenario: unknown, hideNames: boolean): Document;
  free(): void;
}

export interface Engine {
  (source: { module_or_path: BufferSource }): Promise<unknown>;
  Reader: new (forWorkloads: boolean) => Reader;
  size(scenario: unknown): SizingReport;
  calculate(file: string, inputs: unknown): { calculation: Calculation; scenario: Scenario };
  Cluster: { fromDocument(document: unknown): Cluster | undefined };
}

export default function glue(): Engine;
