// Runs a job in a worker of its own, or on the page's thread where no worker can start.
import { glues } from "#generated";
import { type Job, runJob, type Update } from "./runner.ts";

const WORKER_DIED = "The background worker stopped unexpectedly, perhaps for lack of memory. Your work is kept.";

let workerUrl: string | undefined;
let workersRefused = false;

/** Reports updates to `post`, and resolves with the last one. After an abort it may never settle. */
export async function perform(job: Job, signal: AbortSignal, post: (update: Update) => void): Promise<Update> {
  const started = workersRefused ? undefined : await startWorker();
  workersRefused = !started;
  return new Promise((resolve) => {
    const stop = (): void => started?.worker.terminate();
    if (signal.aborted) return stop();
    signal.addEventListener("abort", stop);
    const relay = (update: Update): void => {
      if (update.kind === "progress" || update.kind === "part") {
        post(update);
      } else {
        stop();
        resolve(update);
      }
    };
    if (!started) return void runJob(glues, job, relay, () => pause(signal));

    const { worker, lock } = started;
    const died = (): void => relay({ kind: "failed", data: WORKER_DIED });
    worker.onmessage = (event: MessageEvent<Update>) => relay(event.data);
    worker.onmessageerror = died;
    worker.onerror = (event) => {
      event.preventDefault();
      died();
    };
    // A worker that is killed sends no event, but the lock it held comes free.
    if (lock) navigator.locks.request(lock, died);
    worker.postMessage(job);
  });
}

/** A classic worker from a Blob is the one kind that starts from another origin and on file://. */
function startWorker(): Promise<{ worker: Worker; lock: string | null } | undefined> {
  return new Promise((resolve) => {
    try {
      workerUrl ??= URL.createObjectURL(new Blob([workerSource()], { type: "text/javascript" }));
      const worker = new Worker(workerUrl);
      worker.onmessage = (event: MessageEvent<string | null>) => resolve({ worker, lock: event.data });
      worker.onerror = (event) => {
        event.preventDefault();
        resolve(undefined);
      };
    } catch {
      resolve(undefined);
    }
  });
}

/** Its first message says that it is ready, with the name of a lock it holds for life where the browser has locks. */
function workerSource(): string {
  const table = Object.entries(glues).map(([name, glue]) => `"${name}": ${glue}`);
  return `
    onmessage = (event) => (${runJob})({${table}}, event.data, (update) => postMessage(update));
    const lock = "nodefit-" + Math.random();
    (async () => navigator.locks.request(lock, () => new Promise(() => postMessage(lock))))()
      .catch(() => postMessage(null));`;
}

/** Lets the page paint and take input. Timers would do, but are throttled in a background tab. */
export async function pause(signal?: AbortSignal): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
  signal?.throwIfAborted();
}
