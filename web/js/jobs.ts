// Runs a job in a worker of its own, or on the page's thread where no worker can start.
import { glues } from "#generated";
import { type Job, runJob, type Update } from "./runner.ts";

let workerUrl: string | undefined;

/** A classic worker from a Blob is the one kind that starts from another origin and on file://. */
function startWorker(): Promise<Worker | undefined> {
  return new Promise((resolve) => {
    try {
      const table = Object.entries(glues).map(([name, glue]) => `"${name}":${glue}`);
      const source = `onmessage=e=>(${runJob})({${table}},e.data,u=>postMessage(u));postMessage(0)`;
      workerUrl ??= URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
      const worker = new Worker(workerUrl);
      worker.onmessage = () => resolve(worker);
      worker.onerror = (event) => {
        event.preventDefault();
        resolve(undefined);
      };
    } catch {
      resolve(undefined);
    }
  });
}

export async function perform(job: Job, signal: AbortSignal, post: (update: Update) => void): Promise<void> {
  const worker = await startWorker();
  if (signal.aborted) return worker?.terminate();
  if (!worker) return runJob(glues, job, post);
  signal.addEventListener("abort", () => worker.terminate());
  const relay = (update: Update): void => {
    if (update.kind !== "progress") worker.terminate();
    post(update);
  };
  worker.onmessage = (event: MessageEvent<Update>) => relay(event.data);
  worker.onerror = () => relay({ kind: "failed", data: "The background worker stopped unexpectedly." });
  worker.postMessage(job);
}
