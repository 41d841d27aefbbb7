// The list of drafts: showing it, opening one, deleting one, and undoing that.
import type { DraftRow, Send } from '../messages.ts';
import * as database from './database.ts';
import { type Draft, noteSeen, sizeOf } from './draft.ts';
import { fingerprint } from './fingerprint.ts';
import * as saving from './saving.ts';
import { type Source, toBytes } from './source.ts';

interface Row {
  id: string;
  summary: database.Summary;
  status: DraftRow['status'];
}

export interface Contents {
  /** The draft that edits go to. */
  id: string;
  source: Source;
  summary: database.Summary;
}

/** How long a deleted draft can be brought back. */
const UNDO_MS = 60_000;
const UNREADABLE = 'That draft cannot be read just now, or it was deleted.';

const deleted = new Map<string, Contents>();
/** The drafts that the browser has refused, by the id of their row. */
const unstoredRows = new Map<string, Draft>();
let send: Send;
/** Counts the listings, so that a slow one does not overtake a later one. */
let listings = 0;

export function watch(sender: Send) {
  send = sender;
  saving.onAttempt(() => void refresh());
  // Another tab may have changed the list.
  addEventListener('focus', recover);
  addEventListener(
    'toggle',
    ({ target }) => {
      if (target instanceof Element && target.matches('.menu[open]')) recover();
    },
    true,
  );
}

function recover() {
  void saving.recover().then(refresh);
}

export async function refresh() {
  listings++;
  const listing = listings;
  const described = (await rows()).map(describe);
  if (listing === listings) send({ kind: 'drafts', drafts: described });
}

/** The id of the row to start from. */
export async function newest(): Promise<string | undefined> {
  const all = await rows();
  return all.find(({ status, summary }) => status !== 'deleted' && !summary.isRefused)?.id;
}

/** The id of a row that has the text with this fingerprint. */
export async function holding(wanted: string | undefined): Promise<string | undefined> {
  if (wanted === undefined) return undefined;
  const all = await rows();
  return all.find((row) => row.status !== 'deleted' && row.summary.fingerprint === wanted)?.id;
}

/** `id` is that of a row, or of a draft. */
export async function read(id: string): Promise<Contents | undefined> {
  const chosen = unstoredRows.get(id);
  await saving.flush();
  const waiting = chosen ?? saving.unstored().find((draft) => draft.id === id);
  if (waiting?.wanted) {
    return { id: waiting.id, source: waiting.wanted.source, summary: waiting.wanted };
  }
  return readStored(chosen?.id ?? id).catch(() => undefined);
}

export async function open(id: string) {
  const chosen = unstoredRows.has(id) ? read(id) : saving.flush().then(() => readStored(id));
  const contents = await chosen.catch(() => undefined);
  if (!contents) {
    send({ kind: 'notice', text: UNREADABLE });
    return;
  }
  const { source, summary } = contents;
  const origin = { draft: contents.id, file: summary.file };
  send({ kind: 'draft', source: toBytes(source), settings: summary.settings, origin });
}

export async function remove(id: string) {
  try {
    const waiting = unstoredRows.get(id);
    await saving.flush();
    const contents = await (waiting ? read(id) : readStored(id));
    if (!contents) return await refresh();
    if (waiting?.wanted) saving.drop(waiting);
    else await database.remove(contents.id);
    deleted.set(id, contents);
    setTimeout(() => {
      if (deleted.get(id) === contents) deleted.delete(id);
      void refresh();
    }, UNDO_MS);
  } catch {
    send({ kind: 'notice', text: 'This browser would not delete the draft. Try again later.' });
  }
  await refresh();
}

export async function undelete(id: string) {
  const contents = deleted.get(id);
  if (!contents) return;
  deleted.delete(id);
  saving.save({ id: contents.id }, { ...contents.summary, source: contents.source });
  await saving.flush();
}

async function readStored(id: string): Promise<Contents | undefined> {
  const summary = await database.readSummary(id);
  const source = await database.readSource(id);
  if (!summary || source === undefined) return undefined;
  noteSeen(id, summary.settings);
  return { id, source, summary };
}

/** The newest first. */
async function rows(): Promise<Row[]> {
  const stored = await database.allSummaries().catch(() => []);
  const all: Row[] = stored.map(([id, summary]) => ({ id, summary, status: 'stored' }));
  for (const [id, { summary }] of deleted) {
    if (!all.some((row) => row.id === id)) all.push({ id, summary, status: 'deleted' });
  }
  for (const draft of saving.unstored()) {
    if (!draft.wanted) continue;
    const summary = {
      ...draft.wanted,
      size: sizeOf(draft.wanted),
      fingerprint: fingerprint(draft.wanted.source),
    };
    all.push({ id: rowOf(draft), summary, status: 'unstored' });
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

function describe({ id, summary, status }: Row): DraftRow {
  const { title, file, savedAt, size } = summary;
  const time = new Date(savedAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
  return { id, title, file, time, size, status };
}
