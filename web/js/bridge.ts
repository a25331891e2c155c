// What the Rust side may ask of the page. Its declaration there is web/src/host/bridge.rs.
import { perform } from "./jobs.ts";
import { toFragment } from "./link.ts";
import { loadModule, loadPart, messageOf, planner, scriptUrl } from "./modules.ts";
import type { ReadTask, RunTask, Update } from "./runner.ts";
import { type Source, toPiece } from "./sources.ts";

type Listener = (kind: Update["kind"] | "question", data: unknown) => void;
type Work = (signal: AbortSignal, post: (update: Update) => void) => Promise<Update>;

export interface Owner {
  readonly element: Element;
  /** Aborts when the planner is freed. */
  readonly signal: AbortSignal;
  published(clusterChanged: boolean): void;
  forget(): void;
}

export class Bridge {
  readonly #owner: Owner;
  readonly #reads = new Set<Promise<void>>();

  constructor(owner: Owner) {
    this.#owner = owner;
  }

  read(sources: Source[], forWorkloads: boolean, base: Uint8Array[], listener: Listener): AbortController {
    const { controller, ended } = this.#start(listener, async (signal, post) => {
      const pieces = await Promise.all(
        sources.map(async (source) => ({ ...(await toPiece(source, signal)), columns: source.columns })),
      );
      const task: ReadTask = { kind: "read", converters: {}, pieces, forWorkloads, base };
      for (;;) {
        const last = await inPlanner(task, signal, post);
        if (last.kind !== "failed" || !last.addon || last.addon in task.converters) return last;
        task.converters[last.addon] = await loadModule(last.addon);
      }
    });
    this.#reads.add(ended);
    ended.then(() => this.#reads.delete(ended));
    return controller;
  }

  runAddon(name: string, request: Uint8Array, listener: Listener): AbortController {
    return this.#start(listener, async (signal, post) =>
      perform({ kind: "run", name, module: await loadModule(name), parts: [], request }, signal, post),
    ).controller;
  }

  size(request: Uint8Array, listener: Listener): AbortController {
    return this.#start(listener, (signal, post) => inPlanner({ kind: "run", request }, signal, post)).controller;
  }

  /** Resolves when the app has acted on all that it was given. */
  async idle(): Promise<void> {
    do {
      await Promise.all(this.#reads);
      await new Promise((resolve) => setTimeout(resolve));
    } while (this.#reads.size > 0);
  }

  published(clusterChanged: boolean): void {
    // Listeners may call the element, which must not happen in the middle of a render.
    queueMicrotask(() => this.#owner.published(clusterChanged));
  }

  forget(): void {
    queueMicrotask(() => this.#owner.forget());
  }

  /** The address of the full planner, to which links lead. */
  plannerUrl(): string {
    const { element } = this.#owner;
    if (element.hasAttribute("standalone")) return location.href.replace(/[?#].*/, "");
    const given = element.getAttribute("planner-url");
    const base = given === null ? (scriptUrl() ?? document.baseURI) : document.baseURI;
    return new URL(given ?? "index.html", base).href.replace(/#.*/, "");
  }

  /** The address of a file of the site, or a bare name to fill in where the planner is not served from one. */
  siteUrl(file: string): string {
    const script = scriptUrl();
    return script?.startsWith("http") ? new URL(file, script).href : file;
  }

  fragment(json: string): Promise<string | undefined> {
    return toFragment(json);
  }

  async copy(text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // Plain HTTP and most frames have no clipboard API.
      const fill = (event: ClipboardEvent): void => {
        event.clipboardData?.setData("text/plain", text);
        event.preventDefault();
      };
      document.addEventListener("copy", fill);
      document.execCommand("copy");
      document.removeEventListener("copy", fill);
    }
  }

  download(name: string, mediaType: string, text: string): void {
    const link = document.createElement("a");
    link.download = name;
    link.href = URL.createObjectURL(new Blob([text], { type: mediaType }));
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  #start(listener: Listener, work: Work): { controller: AbortController; ended: Promise<void> } {
    const controller = new AbortController();
    const signal = AbortSignal.any([controller.signal, this.#owner.signal]);
    const post = (update: Update): void => {
      if (signal.aborted) return;
      if (update.kind === "failed" && update.question) listener("question", update.question);
      listener(update.kind, update.data);
    };
    const ended = new Promise<void>((resolve) => {
      signal.addEventListener("abort", () => resolve());
      work(signal, post)
        .then(post, (error) => post({ kind: "failed", data: messageOf(error) }))
        .finally(resolve);
    });
    return { controller, ended };
  }
}

/** A worker cannot wait for a part of the planner, so it stops and the task starts again once that is loaded. */
async function inPlanner(
  task: ReadTask | RunTask,
  signal: AbortSignal,
  post: (update: Update) => void,
): Promise<Update> {
  for (;;) {
    const last = await perform({ ...task, ...(await planner()) }, signal, post);
    if (last.kind !== "failed" || last.part === undefined) return last;
    await loadPart(last.part);
  }
}
