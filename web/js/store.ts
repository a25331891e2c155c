// Work kept in the browser. The scenario is in localStorage, which can be written while the page closes. A cluster
// can be too large for that, so it is in IndexedDB. Both are stored documents.

const DATABASE = "nodefit";
const CLUSTERS = "clusters";

export interface StoredWork {
  scenario: string;
  cluster?: { document: string; stamp: string };
}

export class Store {
  readonly #key: string;
  readonly #stampKey: string;

  constructor(name: string) {
    this.#key = `nodefit:${name}`;
    this.#stampKey = `nodefit-cluster:${name}`;
  }

  /** Identifies the stored cluster, which another tab may replace. Null when there is none. */
  get stamp(): string | null {
    return localStorage.getItem(this.#stampKey);
  }

  async load(): Promise<StoredWork | undefined> {
    const [scenario, stamp] = [localStorage.getItem(this.#key), this.stamp];
    if (scenario === null) return undefined;
    if (stamp === null) return { scenario };
    const cluster = await transact<unknown>("readonly", (clusters) => clusters.get(this.#key));
    if (!(cluster instanceof Blob)) throw new Error("its cluster is missing");
    return { scenario, cluster: { document: await cluster.text(), stamp } };
  }

  saveScenario(json: string): void {
    localStorage.setItem(this.#key, json);
  }

  async saveCluster(json: string): Promise<string> {
    await transact("readwrite", (clusters) => clusters.put(new Blob([json]), this.#key));
    const stamp = Math.random().toString(36).slice(2);
    localStorage.setItem(this.#stampKey, stamp);
    return stamp;
  }

  async forgetCluster(): Promise<void> {
    localStorage.removeItem(this.#stampKey);
    await transact("readwrite", (clusters) => clusters.delete(this.#key));
  }

  forget(): Promise<void> {
    localStorage.removeItem(this.#key);
    return this.forgetCluster();
  }
}

/** Sandboxed frames and some privacy settings refuse storage altogether. */
export function storageIsAllowed(): boolean {
  try {
    return Boolean(localStorage);
  } catch {
    return false;
  }
}

function transact<T>(mode: IDBTransactionMode, act: (clusters: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(DATABASE, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(CLUSTERS);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(CLUSTERS, mode);
      const request = act(transaction.objectStore(CLUSTERS));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      transaction.commit();
      opening.result.close();
    };
  });
}
