// Where the state outlives the page: the address bar, the history, and drafts.
import { createStore, del, entries, get, set } from 'idb-keyval';

/** What the browser has for the page. web/src/services/host.rs reads these fields. */
export interface News {
  link?: string;
  /** Without `settings`, it is a file that the user brings. */
  source?: Uint8Array;
  settings?: string;
  /** The draft that further edits go to. */
  draft?: string;
  /** As JSON. */
  drafts?: string;
  /** There is nothing to restore. The lesson that the address asks for, if any. */
  start?: string;
  notice?: string;
}

// Stored data, by a draft's id. The bytes are apart, so that listing drafts does not read them.
const summaries = createStore('phiscope-drafts', 'drafts');
const sources = createStore('phiscope-sources', 'sources');

interface Draft {
  title: string;
  settings: string;
  savedAt: number;
}

interface Entry {
  draft?: string;
  settings?: string;
}

const query = new URLSearchParams(location.search);
export const isEmbedded = query.has('embed');
const UNSAVED = 'phiscope.unsaved';
let tell: (news: News) => void;

export function watchAddress(send: (news: News) => void) {
  tell = send;
  addEventListener('popstate', () => void restore(false));
  void restore(true);
  void listDrafts();
}

async function restore(isFirst: boolean) {
  const entry = (history.state ?? {}) as Entry;
  const reloaded = isFirst && (await ifAllowed(takeUnsaved));
  if (reloaded) return tell({ link: reloaded, draft: entry.draft });
  if (location.hash.length > 1) {
    // An older entry holds older text, which must not overwrite the draft that has moved on.
    history.replaceState(null, '');
    return tell({ link: location.hash });
  }
  const lesson = query.get('lesson');
  const draft = entry.draft ?? (lesson ? undefined : (await drafts())[0]?.id);
  if (!(draft && (await openDraft(draft, entry.settings)))) tell({ start: lesson ?? '' });
}

/** A reload has its address fixed before the page can correct it. */
export function keepForReload(fragment: string) {
  void ifAllowed(() => sessionStorage.setItem(UNSAVED, fragment));
}

/** A browser may refuse all storage, and an embedded page wants none. */
async function ifAllowed<T>(use: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return isEmbedded ? undefined : await use();
  } catch {
    return undefined;
  }
}

function takeUnsaved(): string | null {
  const [visit] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const fragment = sessionStorage.getItem(UNSAVED);
  sessionStorage.removeItem(UNSAVED);
  return visit?.type === 'reload' ? fragment : null;
}

/** `source` is given when the draft does not have it yet. */
export function remember(
  isNewEntry: boolean,
  fragment: string,
  settings: string,
  draft: string | undefined,
  title: string,
  source: Uint8Array | undefined,
) {
  if (isEmbedded) return;
  const entry: Entry = { draft, settings };
  history[isNewEntry ? 'pushState' : 'replaceState'](entry, '', location.pathname + fragment);
  if (draft === undefined) return;
  const summary: Draft = { title, settings, savedAt: Date.now() };
  const save = () =>
    Promise.all([source && set(draft, source.slice(), sources), set(draft, summary, summaries)]);
  const notice = 'This browser will not store your draft. Share a link or save a file to keep it.';
  void ifAllowed(save).then((saved) => (saved ? listDrafts() : tell({ notice })));
}

export async function openDraft(draft: string, settings?: string): Promise<boolean> {
  const load = () => Promise.all([get<Draft>(draft, summaries), get<Uint8Array>(draft, sources)]);
  const [summary, source] = (await ifAllowed(load)) ?? [];
  if (summary && source) tell({ draft, source, settings: settings ?? summary.settings });
  return Boolean(summary && source);
}

export async function removeDraft(draft: string) {
  await Promise.all([del(draft, summaries), del(draft, sources)]);
  await listDrafts();
}

/** The newest first. */
async function drafts() {
  const all = (await ifAllowed(() => entries<string, Draft>(summaries))) ?? [];
  all.sort(([, a], [, b]) => b.savedAt - a.savedAt);
  return all.map(([id, { title, savedAt }]) => ({
    id,
    title,
    date: new Date(savedAt).toLocaleDateString(),
  }));
}

async function listDrafts() {
  tell({ drafts: JSON.stringify(await drafts()) });
}
