// Work kept in the browser. The scenario is in localStorage, which can be written while the page closes. A cluster
// can be too large for that, so it is in IndexedDB. The scenario is a stored document. The cluster is a
// list of its parts, or in storage version 1 a document too.

const DATABASE = "nodefit";
const CLUSTERS = "clusters";

export interface StoredWork {
  scenario: string;
  cluster?: { content: string | Uint8Array[]; stamp: string };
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
    return { scenario, cluster: { content: await contentOf(cluster), stamp } };
  }

  saveScenario(json: string): void {
    localStorage.setItem(this.#key, json);
  }

  async saveCluster(parts: Blob[]): Promise<string> {
    await transact("readwrite", (clusters) => clusters.put(parts, this.#key));
    const stamp = Math.random().toString(36).slice(2);
    localStorage.setItem(this.#stampKey, stamp);
    return stamp;
  }

  /** A reload then finds no cluster. */
  disownCluster(): void {
    localStorage.removeItem(this.#stampKey);
  }

  async forgetCluster(): Promise<void> {
    this.disownCluster();
    await transact("readwrite", (clusters) => clusters.delete(this.#key));
  }

  forget(): Promise<void> {
    localStorage.removeItem(this.#key);
    return this.forgetCluster();
  }
}

async function contentOf(stored: unknown): Promise<string | Uint8Array[]> {
  if (stored instanceof Blob) return stored.text();
  if (!Array.isArray(stored) || !stored.every((part) => part instanceof Blob))
    throw new Error("its cluster is missing");
  return Promise.all(stored.map(async (part) => new Uint8Array(await part.arrayBuffer())));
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
