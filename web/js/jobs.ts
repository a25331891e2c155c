// Runs a job in a worker of its own, or on the page's thread where no worker can start.
import { glues } from "#generated";
import { type Job, runJob, type Update } from "./runner.ts";

const WORKER_DIED = "The background worker stopped unexpectedly, perhaps for lack of memory. Your work is kept.";

type Post = (update: Update) => void;
type Started = { worker: Worker; lock: string | null };

let workerUrl: string | undefined;
let workersRefused = false;
const warmingUp = new AbortController();

/** Runs a job that only gets the browser to compile: see web/src/host/warm_up.rs. Any real job ends it. */
export async function warmUp(job: Job): Promise<void> {
  const started = await startWorker();
  if (started) await inWorker(started, job, warmingUp.signal, () => {});
}

/** Reports updates to `post`, and resolves with the last one. After an abort it may never settle. */
export async function perform(job: Job, signal: AbortSignal, post: Post): Promise<Update> {
  // The default reason would keep its stack trace, and with it the caller's memory.
  warmingUp.abort("a real job has begun");
  const started = workersRefused ? undefined : await startWorker();
  workersRefused = !started;
  if (started) return inWorker(started, job, signal, post);
  return new Promise((resolve) => {
    if (!signal.aborted) runJob(glues, job, relay(post, resolve), () => pause(signal));
  });
}

function inWorker({ worker, lock }: Started, job: Job, signal: AbortSignal, post: Post): Promise<Update> {
  return new Promise((resolve) => {
    const stop = (): void => worker.terminate();
    if (signal.aborted) return stop();
    signal.addEventListener("abort", stop);
    const hear = relay(post, (last) => {
      stop();
      resolve(last);
    });
    const died = (): void => hear({ kind: "failed", data: WORKER_DIED });
    worker.onmessage = (event: MessageEvent<Update>) => hear(event.data);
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

function relay(post: Post, end: Post): Post {
  return (update) => (update.kind === "done" || update.kind === "failed" ? end : post)(update);
}

/** A classic worker from a Blob is the one kind that starts from another origin and on file://. */
function startWorker(): Promise<Started | undefined> {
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
