// Does one job, in a worker or on the page's thread.
import type { Glues } from "./wasm.ts";

export type Job = { kind: "addon"; name: string; module: WebAssembly.Module; request: Uint8Array };

export type Update =
  { kind: "progress"; data: Uint8Array } | { kind: "done"; data: Uint8Array } | { kind: "failed"; data: string };

/** A worker is started from this function's text, so it must use nothing outside itself. */
export async function runJob(glues: Glues, job: Job, post: (update: Update) => void): Promise<void> {
  try {
    const glue = glues[job.name]?.();
    if (!glue) throw new Error(`there is no add-on named ${job.name}`);
    await glue({ module_or_path: job.module });
    post({ kind: "done", data: glue.run(job.request, (data) => post({ kind: "progress", data: data.slice() })) });
  } catch (error) {
    post({ kind: "failed", data: error instanceof Error ? error.message : String(error) });
  }
}
