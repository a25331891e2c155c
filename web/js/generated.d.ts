// `cargo xtask dist` writes this module: see crates/xtask/src/site.rs.
import type { Glues } from "./wasm.ts";

export const styles: string;
/** Whether the planner comes in two parts, as it does in a release build. */
export const isSplit: boolean;
export const glues: Glues;
/** By module name, each written as the `new URL("./file", import.meta.url)` that bundlers look for. */
export function moduleUrls(): Record<string, URL>;
