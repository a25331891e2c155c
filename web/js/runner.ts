// Does one job, in a worker or on the page's thread.
import type { Glue, Glues, Refusal } from "./wasm.ts";

export interface Piece {
  name: string;
  blob: Blob;
  /** What its tables' columns hold, each in JSON. */
  columns?: string[] | undefined;
}

export interface ReadJob {
  kind: "read";
  /** The planner, its rest if that is loaded, and any add-ons that convert a format. */
  modules: Record<string, WebAssembly.Module>;
  pieces: Piece[];
  forWorkloads: boolean;
  /** The parts of a snapshot that the pieces merge into. */
  base: Uint8Array[];
}

export interface AddonJob {
  kind: "addon";
  name: string;
  module: WebAssembly.Module;
  request: Uint8Array;
}

export type Job = ReadJob | AddonJob;

export type Update =
  | { kind: "progress"; data: Uint8Array | [done: number, total: number] }
  | { kind: "part"; data: Uint8Array }
  | { kind: "done"; data: Uint8Array }
  | { kind: "failed"; data: string; addon?: string | undefined; question?: string | undefined };

/**
 * A worker is started from this function's text, so it must use nothing outside itself.
 * On the page's thread, `pause` is awaited between slices of work. It throws to cancel.
 */
export async function runJob(
  glues: Glues,
  job: Job,
  post: (update: Update) => void,
  pause?: () => Promise<void>,
): Promise<void> {
  const SLICE_BYTES = 256 * 1024;
  const REPORT_EVERY_MS = pause ? 10 : 100;

  const rest = (): WebAssembly.Module => {
    const module = job.kind === "read" && job.modules["planner-rest"];
    if (!module) throw { message: "the rest of the planner is not loaded", addon: "planner-rest" };
    return module;
  };

  const instantiate = async (name: string, module: WebAssembly.Module | undefined): Promise<Glue> => {
    const glue = glues[name]?.(rest);
    if (!glue || !module) throw new Error(`there is no module named ${name}`);
    await glue({ module_or_path: module });
    return glue;
  };

  const read = async ({ modules, pieces, forWorkloads, base }: ReadJob): Promise<Uint8Array> => {
    const { planner, "planner-rest": _, ...converters } = modules;
    let reader = new (await instantiate("planner", planner)).Reader(forWorkloads, base);
    for (const [name, module] of Object.entries(converters)) {
      const { run } = await instantiate(name, module);
      reader = reader.withConverter(name, (bytes) => run(bytes, () => {}));
    }
    const total = pieces.reduce((sum, piece) => sum + piece.blob.size, 0);
    let done = 0;
    let reported = performance.now();
    for (const { name, blob, columns } of pieces) {
      if (columns) reader = reader.withColumns(columns);
      reader.begin(name);
      const stream = blob.stream().getReader();
      const next = (): Promise<ReadableStreamReadResult<Uint8Array>> =>
        stream.read().catch(() => {
          throw { message: `${name}: the file could not be read. Is it a folder, or has it been moved or changed?` };
        });
      try {
        for (let chunk = await next(); !chunk.done; chunk = await next()) {
          for (let start = 0; start < chunk.value.length; start += SLICE_BYTES) {
            reader.feed(chunk.value.subarray(start, start + SLICE_BYTES));
            if (performance.now() - reported < REPORT_EVERY_MS) continue;
            post({ kind: "progress", data: [done + start, total] });
            await pause?.();
            reported = performance.now();
          }
          done += chunk.value.length;
        }
      } finally {
        stream.cancel().catch(() => {});
      }
      reader.end();
    }
    return reader.finish((data) => post({ kind: "part", data }));
  };

  const runAddon = async ({ name, module, request }: AddonJob): Promise<Uint8Array> =>
    (await instantiate(name, module)).run(request, (data) => post({ kind: "progress", data: data.slice() }));

  try {
    post({ kind: "done", data: await (job.kind === "read" ? read(job) : runAddon(job)) });
  } catch (error) {
    if (error instanceof Error) {
      post({ kind: "failed", data: `The background worker stopped (${error.message}). Your work is kept.` });
    } else {
      const { message, addon, question } =
        typeof error === "string" ? ({ message: error } as Refusal) : (error as Refusal);
      post({ kind: "failed", data: message, addon, question });
    }
  }
}
