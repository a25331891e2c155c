// What the wasm modules export. The Rust side is web/src/host/exports.rs and web/addons.
import type { Bridge } from "./bridge.ts";

/** Each call makes fresh wasm-bindgen glue, and so a fresh instance with its own memory. */
export type Glues = Record<string, () => Glue>;
export type Glue = PlannerExports &
  AddonExports &
  ((source: { module_or_path: WebAssembly.Module }) => Promise<{ memory: WebAssembly.Memory }>);

export interface PlannerExports {
  Planner: new (root: Element, bridge: Bridge, options: string) => Planner;
}

export interface Planner {
  setOptions(options: string): void;
  free(): void;
}

export interface AddonExports {
  run(request: Uint8Array, progress: (update: Uint8Array) => void): Uint8Array;
}
