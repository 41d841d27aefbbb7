// Drafts as IndexedDB holds them. This is stored data: docs/links-and-limits.md has the format.
import { type UseStore, createStore, del, entries, get, promisifyRequest, set } from 'idb-keyval';
import { type Source, fromBytes, isSame, toBytes } from './source.ts';

export interface Summary {
  title: string;
  /** The same line of JSON as a link has. */
  settings: string;
  savedAt: number;
  file?: string;
  /** In bytes. */
  size?: number;
  fingerprint?: string;
  /** phiscope could not read it when it was brought, and nobody has edited it since. */
  isRefused?: boolean;
}

/** The bytes are apart, so that listing drafts does not read them. */
interface Stores {
  summaries: UseStore;
  sources: UseStore;
}

let stores: Stores | undefined;

/** A store that failed to open stays failed, so the next use starts afresh. */
async function using<T>(use: (stores: Stores) => Promise<T>): Promise<T> {
  stores ??= {
    summaries: createStore('phiscope-drafts', 'drafts'),
    sources: createStore('phiscope-sources', 'sources'),
  };
  try {
    return await use(stores);
  } catch (error) {
    stores = undefined;
    throw error;
  }
}

export const allSummaries = () => using(({ summaries }) => entries<string, Summary>(summaries));

export const readSummary = (id: string) => using(({ summaries }) => get<Summary>(id, summaries));

export const writeSummary = (id: string, summary: Summary) =>
  using(({ summaries }) => set(id, summary, summaries));

export async function readSource(id: string): Promise<Source | undefined> {
  const bytes = await using(({ sources }) => get<Uint8Array>(id, sources));
  return bytes && fromBytes(bytes);
}

/**
 * Stores `source`, unless the draft holds some other one than `seen`. Comparing and writing are one
 * transaction, so no tab can come between them. Returns whether it is stored.
 */
export async function replaceSource(id: string, seen: Source | undefined, source: Source) {
  const compareAndPut = async (store: IDBObjectStore) => {
    const bytes = await promisifyRequest(store.get(id) as IDBRequest<Uint8Array | undefined>);
    const stored = bytes && fromBytes(bytes);
    if (isSame(stored, source)) return true;
    if (stored !== undefined && !isSame(stored, seen)) return false;
    store.put(toBytes(source), id);
    return true;
  };
  const [isStored] = await using(({ sources }) =>
    sources('readwrite', (store) =>
      Promise.all([compareAndPut(store), promisifyRequest(store.transaction)]),
    ),
  );
  return isStored;
}

export function remove(id: string) {
  return using(async ({ summaries, sources }) => {
    await del(id, summaries);
    await del(id, sources);
  });
}
