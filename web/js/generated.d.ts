// `cargo xtask dist` writes this module: see crates/xtask/src/site.rs.
import type { Glues } from "./wasm.ts";

export const styles: string;
export const glues: Glues;
