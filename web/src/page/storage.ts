// The results that the browser keeps: IndexedDB's database "gpuassay", version 1, whose store
// "results" holds StoredResult records. Later releases must go on opening these.

export interface StoredResult {
  id: string;
  /** The name of the file that was dropped in. Empty for a run that was made here. */
  name: string;
  /** When it was stored, in milliseconds since 1970. */
  storedAt: number;
  /** A result file. */
  text: string;
}

function settled<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => { resolve(request.result); };
    request.onerror = () => { reject(request.error ?? new Error("the storage failed")); };
  });
}

let database: Promise<IDBDatabase> | undefined;

/** Settles only once the change is committed, since a full disk shows only then. */
async function inStore<T>(mode: IDBTransactionMode, use: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  if (!database) {
    const opening = indexedDB.open("gpuassay", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("results", { keyPath: "id" });
    database = settled(opening);
  }
  const transaction = (await database).transaction("results", mode);
  const request = use(transaction.objectStore("results"));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => { resolve(request.result); };
    transaction.onabort = () => { reject(transaction.error ?? new Error("the storage failed")); };
  });
}

export const loadAll = (): Promise<StoredResult[]> => inStore("readonly", (store) => store.getAll() as IDBRequest<StoredResult[]>);
export const store = (record: StoredResult): Promise<unknown> => inStore("readwrite", (results) => results.put(record));
export const erase = (id: string): Promise<unknown> => inStore("readwrite", (results) => results.delete(id));
