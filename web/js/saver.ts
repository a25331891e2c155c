// Decides when work is written to the store. Nothing is, until the user changes what the planner opened with.
import { pause } from "./jobs.ts";
import type { Store } from "./store.ts";
import type { PlannerApp } from "./wasm.ts";

const QUIET_MS = 250;
const SLICE_MS = 6;

/** Where a reload would find the current cluster: in the page itself, nowhere yet, or in the store. */
export type ClusterHome = "page" | "nowhere" | { stamp: string };

export class Saver {
  readonly #store: Store;
  readonly #planner: PlannerApp;
  readonly #signal: AbortSignal;
  readonly #onSaved: () => void;
  #home: ClusterHome;
  #saved: string;
  #clusterChanged = false;
  /** Counts the changes of cluster. */
  #clusters = 0;
  #timer: number | undefined;
  #writes: Promise<void> = Promise.resolve();

  constructor(store: Store, planner: PlannerApp, home: ClusterHome, signal: AbortSignal, onSaved: () => void) {
    this.#store = store;
    this.#planner = planner;
    this.#home = home;
    this.#signal = signal;
    this.#onSaved = onSaved;
    this.#saved = planner.document();
    addEventListener("pagehide", () => this.#save(), { signal });
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  changed(clusterChanged: boolean): void {
    clearTimeout(this.#timer);
    this.#clusterChanged ||= clusterChanged;
    this.#clusters += Number(clusterChanged);
    this.#timer = setTimeout(() => this.#save(), clusterChanged ? 0 : QUIET_MS);
  }

  /** Resolves when every write that has begun is over. */
  finished(): Promise<void> {
    return this.#writes;
  }

  #save(): void {
    const scenario = this.#planner.document();
    if (scenario === this.#saved && !this.#clusterChanged) return;
    const clusterChanged = this.#clusterChanged;
    this.#saved = scenario;
    this.#clusterChanged = false;
    try {
      this.#store.saveScenario(scenario);
      this.#onSaved();
    } catch {
      this.#warn();
    }
    this.#writes = this.#writes.then(() => this.#saveCluster(clusterChanged)).catch(() => this.#warn());
  }

  /** The stored scenario must never be restored onto a cluster that it was not made for. */
  async #saveCluster(changed: boolean): Promise<void> {
    const home = changed ? "nowhere" : this.#home;
    const wanted = typeof home === "object" ? home.stamp : null;
    if (this.#signal.aborted || (home !== "nowhere" && this.#store.stamp === wanted)) return;
    if (home === "page") return this.#store.forgetCluster();
    this.#home = "nowhere";
    this.#store.disownCluster();
    try {
      const parts = await this.#clusterParts();
      if (parts) this.#home = { stamp: await this.#store.saveCluster(parts) };
    } catch (error) {
      await this.#store.forgetCluster();
      throw error;
    }
  }

  /** A large cluster takes many frames. Gives nothing if it is replaced or the planner freed meanwhile. */
  async #clusterParts(): Promise<Blob[] | undefined> {
    const [parts, cluster] = [[] as Blob[], this.#clusters];
    let paused = performance.now();
    while (cluster === this.#clusters && !this.#signal.aborted) {
      const part = this.#planner.clusterPart(parts.length);
      if (!part) return parts;
      parts.push(new Blob([part]));
      if (performance.now() - paused < SLICE_MS) continue;
      await pause();
      paused = performance.now();
    }
    return undefined;
  }

  #warn(): void {
    if (this.#signal.aborted) return;
    this.#planner.receive("problem", "This browser has no room to keep your work. Save it as a file from Share.");
  }
}
