// Work kept in the browser. The scenario is a stored document in localStorage, which can be written while the page
// closes. A cluster can be too large for that, so it is in IndexedDB: a list of its parts, or in storage version 1 a
// document too. A stamp in localStorage says that it is all there. Until then a claim stands in the stamp's place.

const DATABASE = "nodefit";
const CLUSTERS = "clusters";
/** Starts a claim, whose further lines are the cluster's parts if it is small. */
const CLAIM = "writing ";

export interface StoredWork {
  scenario: string;
  /** It has no stamp if the page closed while it was being written, and then no parts unless it was small. */
  cluster?: { content: string | Uint8Array[]; stamp?: string };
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
    return localStorage.getItem(this.#stampKey)?.split("\n", 1)[0] ?? null;
  }

  async load(): Promise<StoredWork | undefined> {
    const scenario = localStorage.getItem(this.#key);
    const [stamp, ...lines] = localStorage.getItem(this.#stampKey)?.split("\n") ?? [];
    if (scenario === null) return undefined;
    if (stamp === undefined) return { scenario };
    if (stamp.startsWith(CLAIM))
      return { scenario, cluster: { content: lines.map((line) => new TextEncoder().encode(line)) } };
    const cluster = await transact<unknown>("readonly", (clusters) => clusters.get(this.#key));
    return { scenario, cluster: { content: await contentOf(cluster), stamp } };
  }

  saveScenario(json: string): void {
    localStorage.setItem(this.#key, json);
  }

  /** Says at once that a new cluster is on its way. A reload finds `parts` meanwhile, if there is room for them. */
  claimCluster(parts: Uint8Array[]): string {
    const claim = CLAIM + Math.random().toString(36).slice(2);
    try {
      localStorage.setItem(this.#stampKey, [claim, ...parts.map((part) => new TextDecoder().decode(part))].join("\n"));
    } catch {
      localStorage.setItem(this.#stampKey, claim);
    }
    return claim;
  }

  /** Gives the stamp, or nothing if a later claim has taken this one's place. */
  async saveCluster(claim: string, parts: Blob[]): Promise<string | undefined> {
    await transact<unknown>("readwrite", (clusters) =>
      this.stamp === claim ? clusters.put(parts, this.#key) : clusters.count(),
    );
    if (this.stamp !== claim) return undefined;
    const stamp = claim.slice(CLAIM.length);
    localStorage.setItem(this.#stampKey, stamp);
    return stamp;
  }

  /** A reload then takes the page's own cluster. */
  disownCluster(): void {
    localStorage.removeItem(this.#stampKey);
  }

  /** Frees the room of a cluster that no stamp leads to. */
  async sweep(): Promise<void> {
    await transact<unknown>("readwrite", (clusters) =>
      (this.stamp ?? CLAIM).startsWith(CLAIM) ? clusters.delete(this.#key) : clusters.count(),
    );
  }

  forget(): Promise<void> {
    localStorage.removeItem(this.#key);
    this.disownCluster();
    return this.sweep();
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

function transact<T>(mode: IDBTransactionMode, act: (clusters: IDBObjectStore) => { result: T }): Promise<T> {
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
