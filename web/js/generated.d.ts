// `cargo xtask dist` writes this module: see crates/xtask/src/site/scripts.rs.
import type { Glues } from "./wasm.ts";

export const styles: string;
/** How many parts an embed's planner comes in. A development build has it only whole. */
export const partCount: number;
/** The name under which the parts of this build share their memory. */
export const partStamp: string;
/** The parts that each kind of embed needs for its first answer. */
export const embeds: Record<string, number[]>;
export const glues: Glues;
/** By module name, each written as the `new URL("./file", import.meta.url)` that bundlers look for. */
export function moduleUrls(): Record<string, URL>;
