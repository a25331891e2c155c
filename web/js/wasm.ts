// What the wasm modules export. The Rust side is web/src/host/{exports,plan,reader,warm_up}.rs and web/addons.
import type { Bridge } from "./bridge.ts";

/** By module name. Each call makes fresh wasm-bindgen glue, and so an instance with its own memory. */
export type Glues = Record<string, () => Glue>;

export interface Glue {
  (source: { module_or_path: WebAssembly.Module }): Promise<{ memory: WebAssembly.Memory }>;
  PlannerApp: new (root: Element, bridge: Bridge, options: string) => PlannerApp;
  Reader: new (forWorkloads: boolean, choices: string) => Reader;
  warmUp(): void;
  /** An add-on's one export. */
  run(request: Uint8Array, progress: (update: Uint8Array) => void): Uint8Array;
}

type Input = "snapshot" | "workload" | "calculator";

export interface PlannerApp {
  setOptions(options: string): void;
  /** Hands the app an input. Throws a string that says why it cannot be used. */
  receive(kind: Input | "envelope" | "plans" | "checkpoint" | "opened" | "problem", value?: unknown): void;
  /** Opens a document, with the cluster that an earlier release stored apart if one is given. Throws likewise. */
  open(json: string, from: "page" | "link" | "storage", cluster?: string | Uint8Array[]): void;
  /** Opens a plan's content with its pieces' parts, and says whether its cluster was all there. Throws likewise. */
  openPlan(content: string, pieces: Map<string, Uint8Array[]>): boolean;
  /** The content of a plan for what is on show, on one line. */
  plan(): string;
  aboutPlan(): string;
  /** The pieces that the plan refers to. */
  pieceIds(): string[];
  piece(id: string): PieceToStore | undefined;
  /** The current scenario and its cluster as a document. */
  documentWithCluster(): string;
  /** The current report in JSON, unless the scenario cannot be put to the cluster. */
  report(): string | undefined;
  /** Starts on the same report, unless the cluster is small enough for `report` to be quick. */
  reportInSteps(): ReportInSteps | undefined;
  /** Unmounts the app. The object cannot be used afterwards. */
  destroy(): void;
}

export interface ReportInSteps {
  /** The app is still working on its own answer, or the user has cancelled that. */
  mustWait(): boolean;
  /** Does a slice of the work, and gives the JSON once there is any. */
  step(): string | undefined;
  free(): void;
}

export interface PieceToStore {
  /** A slice of it in JSON, or nothing past the last. */
  part(at: number): Uint8Array<ArrayBuffer> | undefined;
  free(): void;
}

/** Each method throws a `Refusal` for bad input. */
export interface Reader {
  withConverter(name: string, convert: (bytes: Uint8Array) => Uint8Array): Reader;
  begin(name: string): void;
  /** A large snapshot is handed over as it is read. A part may replace what an earlier one held. */
  feed(chunk: Uint8Array, onPart: (part: Uint8Array) => void): void;
  end(): void;
  /** How each table so far was understood, in JSON. */
  tables(): string;
  /** Hands over the snapshot's last parts, and returns the rest of what was read. */
  finish(onPart: (part: Uint8Array) => void): Uint8Array;
}

export interface Refusal {
  message: string;
  /** The add-on with which the input could be read. */
  addon?: string;
  /** The table column in doubt, in JSON. */
  question?: string;
}
