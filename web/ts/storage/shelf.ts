// The list of drafts: showing it, opening one, deleting one, and undoing that.
import type { Tell } from '../news.ts';
import * as database from './database.ts';
import { type Draft, noteSeen, sizeOf } from './draft.ts';
import { fingerprint } from './fingerprint.ts';
import * as saving from './saving.ts';

interface Row {
  id: string;
  summary: database.Summary;
  standing: 'stored' | 'unstored' | 'deleted';
}

export interface Contents {
  /** The draft that edits go to. */
  id: string;
  source: Uint8Array;
  summary: database.Summary;
}

/** How long a deleted draft can be brought back. */
const UNDO_MS = 60_000;

const deleted = new Map<string, Contents>();
/** The drafts that the browser has refused, by the id of their row. */
const unstoredRows = new Map<string, Draft>();
let tell: Tell;
let listings = 0;

export function watch(send: Tell) {
  tell = send;
  saving.onAttempt(() => void list());
  // Another tab may have changed the list.
  const refresh = () => void saving.recover().then(list);
  addEventListener('focus', refresh);
  addEventListener(
    'toggle',
    ({ target }) => {
      if (target instanceof Element && target.matches('.menu[open]')) refresh();
    },
    true,
  );
}

export async function list() {
  const listing = ++listings;
  const described = (await rows()).map(describe);
  if (listing === listings) tell({ drafts: JSON.stringify(described) });
}

/** The id of the row to start from. */
export async function newest(): Promise<string | undefined> {
  const all = await rows();
  return all.find(({ standing, summary }) => standing !== 'deleted' && !summary.isRefused)?.id;
}

/** The id of a row that has the text with this fingerprint. */
export async function holding(wanted: string | undefined): Promise<string | undefined> {
  if (wanted === undefined) return undefined;
  const all = await rows();
  return all.find((row) => row.standing !== 'deleted' && row.summary.fingerprint === wanted)?.id;
}

/** `id` is that of a row, or of a draft. */
export async function read(id: string): Promise<Contents | undefined> {
  const chosen = unstoredRows.get(id);
  await saving.flush();
  const waiting = chosen ?? saving.unstored().find((draft) => draft.id === id);
  if (waiting?.wanted) {
    const source = new TextEncoder().encode(waiting.wanted.text);
    return { id: waiting.id, source, summary: waiting.wanted };
  }
  return readStored(chosen?.id ?? id).catch(() => undefined);
}

export async function open(id: string) {
  const chosen = unstoredRows.has(id) ? read(id) : saving.flush().then(() => readStored(id));
  const contents = await chosen.catch(() => undefined);
  if (!contents) return tell({ notice: 'That draft cannot be read just now, or it was deleted.' });
  const { source, summary } = contents;
  const visit = JSON.stringify({ draft: contents.id, file: summary.file });
  tell({ source, settings: summary.settings, visit });
}

export async function remove(id: string) {
  try {
    const waiting = unstoredRows.get(id);
    await saving.flush();
    const contents = await (waiting ? read(id) : readStored(id));
    if (!contents) return await list();
    if (waiting?.wanted) saving.drop(waiting);
    else await database.remove(contents.id);
    deleted.set(id, contents);
    setTimeout(() => {
      if (deleted.get(id) === contents) deleted.delete(id);
      void list();
    }, UNDO_MS);
  } catch {
    tell({ notice: 'This browser would not delete the draft. Try again later.' });
  }
  await list();
}

export async function undelete(id: string) {
  const contents = deleted.get(id);
  if (!contents) return;
  deleted.delete(id);
  const text = database.decode(contents.source);
  saving.save({ id: contents.id }, { ...contents.summary, text });
  await saving.flush();
}

async function readStored(id: string): Promise<Contents | undefined> {
  const summary = await database.readSummary(id);
  const source = await database.readSource(id);
  if (!summary || !source) return undefined;
  noteSeen(id, summary.settings);
  return { id, source, summary };
}

/** The newest first. */
async function rows(): Promise<Row[]> {
  const stored = await database.allSummaries().catch(() => []);
  const all: Row[] = stored.map(([id, summary]) => ({ id, summary, standing: 'stored' }));
  for (const [id, { summary }] of deleted) {
    if (!all.some((row) => row.id === id)) all.push({ id, summary, standing: 'deleted' });
  }
  for (const draft of saving.unstored()) {
    if (!draft.wanted) continue;
    const summary = {
      ...draft.wanted,
      size: sizeOf(draft.wanted),
      fingerprint: fingerprint(draft.wanted.text),
    };
    all.push({ id: rowOf(draft), summary, standing: 'unstored' });
  }
  return all.sort((a, b) => b.summary.savedAt - a.summary.savedAt);
}

/** Its own id may be taken, by the older text that is stored. */
function rowOf(draft: Draft): string {
  for (const [id, known] of unstoredRows) if (known === draft) return id;
  const id = `unstored-${unstoredRows.size}`;
  unstoredRows.set(id, draft);
  return id;
}

/** As `Draft` in web/src/model/library.rs. */
function describe({ id, summary, standing }: Row) {
  const { title, file, savedAt, size } = summary;
  const time = new Date(savedAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
  const details = [time];
  if (size !== undefined) details.push(sizeInWords(size));
  if (file !== undefined) details.push(title);
  return { id, title: file ?? title, detail: details.join(' · '), standing };
}

function sizeInWords(bytes: number): string {
  if (bytes < 1e3) return `${bytes} B`;
  if (bytes < 1e6) return `${(bytes / 1e3).toFixed(1)} kB`;
  return `${(bytes / 1e6).toFixed(1)} MB`;
}
