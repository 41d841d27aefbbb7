// Drafts as IndexedDB holds them. This is stored data: docs/links-and-limits.md has the format.
import { type UseStore, createStore, del, entries, get, promisifyRequest, set } from 'idb-keyval';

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

export const readSource = (id: string) => using(({ sources }) => get<Uint8Array>(id, sources));

export async function readText(id: string): Promise<string | undefined> {
  const source = await readSource(id);
  return source && decode(source);
}

/**
 * Stores `text`, unless the draft holds some other text than `seen`. Comparing and writing are one
 * transaction, so no tab can come between them. Returns whether it is stored.
 */
export async function replaceText(id: string, seen: string | undefined, text: string) {
  const compareAndPut = async (store: IDBObjectStore) => {
    const source = await promisifyRequest(store.get(id) as IDBRequest<Uint8Array | undefined>);
    const stored = source && decode(source);
    if (stored === text) return true;
    if (stored !== undefined && stored !== seen) return false;
    store.put(new TextEncoder().encode(text), id);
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

export function decode(source: Uint8Array): string {
  return new TextDecoder('utf-8', { ignoreBOM: true }).decode(source);
}
