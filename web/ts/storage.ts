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
  const link = (isFirst && takeUnsaved()) || location.hash;
  // An older entry holds older text, which must not overwrite the draft that has moved on.
  if (link.length > 1) return tell({ link, ...(isFirst && { draft: entry.draft }) });
  const lesson = query.get('lesson');
  const draft = entry.draft ?? (lesson ? undefined : (await drafts())[0]?.id);
  if (!(draft && (await openDraft(draft, entry.settings)))) tell({ start: lesson ?? '' });
}

/** A reload has its address fixed before the page can correct it. */
export function keepForReload(fragment: string) {
  if (!isEmbedded) sessionStorage.setItem(UNSAVED, fragment);
}

function takeUnsaved(): string | null {
  if (isEmbedded) return null;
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
  const sourceSaved = source && set(draft, source.slice(), sources);
  const summarySaved = set(
    draft,
    { title, settings, savedAt: Date.now() } satisfies Draft,
    summaries,
  );
  Promise.all([sourceSaved, summarySaved]).then(listDrafts, () =>
    tell({
      notice: 'This browser will not store your draft. Share a link or save a file to keep it.',
    }),
  );
}

export async function openDraft(draft: string, settings?: string): Promise<boolean> {
  const [summary, source] = await Promise.all([
    get<Draft>(draft, summaries),
    get<Uint8Array>(draft, sources),
  ]);
  if (summary && source) tell({ draft, source, settings: settings ?? summary.settings });
  return Boolean(summary && source);
}

export async function removeDraft(draft: string) {
  await Promise.all([del(draft, summaries), del(draft, sources)]);
  await listDrafts();
}

/** The newest first. A browser that refuses storage has none. */
async function drafts() {
  const all = isEmbedded ? [] : await entries<string, Draft>(summaries).catch(() => []);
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
