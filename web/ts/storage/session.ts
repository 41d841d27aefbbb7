// Keeps the address bar, the history and the draft up with the page, and restores the page from them.
import type { Origin, Send, Snapshot } from '../messages.ts';
import { type Draft, type Version, noteSeen } from './draft.ts';
import * as entries from './entries.ts';
import { fingerprint } from './fingerprint.ts';
import { newId } from './ids.ts';
import * as list from './list.ts';
import * as saving from './saving.ts';
import { type Source, fromBytes, toBytes } from './source.ts';

/** Gives a link's fragment, which is empty if no link can hold the program. */
export type MakeLink = (settings: string, source: Uint8Array) => string;

const EDITED_SINCE =
  'This program has been edited since, here or in another tab. This is its latest text.';

const query = new URLSearchParams(location.search);
/** A page that is embedded in another stores nothing. */
export const isEmbedded = query.has('embed');

let send: Send;
let makeLink: MakeLink;
let last: Snapshot | undefined;
let source: Source = '';
let draft: Draft | undefined;
/** The program as it was before the edits that have only shortened it. */
let beforeCuts: Version | undefined;
/** Counts the moves, so that a slow restore does not overtake a later one. */
let moves = 0;

export function watch(sender: Send, linkMaker: MakeLink) {
  send = sender;
  makeLink = linkMaker;
  addEventListener('popstate', () => void restore());
  if (!isEmbedded) {
    list.watch(send);
    watchLeaving();
    followForks();
    entries.resumeAfterReload();
  }
  void restore();
}

/** `newSource` is given when it has changed. */
export function remember(snapshot: Snapshot, newSource: Uint8Array | undefined) {
  if (isEmbedded) return;
  const oldLength = source.length;
  if (newSource) source = fromBytes(newSource);
  const hasGrown = newSource !== undefined && source.length >= oldLength;
  keepInDraft(snapshot, hasGrown);

  const { entry } = snapshot.origin;
  const hasTurned = snapshot.entryGeneration !== (last?.entryGeneration ?? 0);
  last = snapshot;
  if (hasTurned && entry === undefined) {
    moves++;
    entries.push(address(snapshot));
    return;
  }
  if (hasTurned && entry !== undefined) entries.arrive(entry);
  entries.update(address(snapshot));
}

function keepInDraft(snapshot: Snapshot, hasGrown: boolean) {
  const { settings, title, origin, isRefused, belongsInDraft } = snapshot;
  const version = { source, title, settings, file: origin.file, isRefused, savedAt: Date.now() };
  const hasTurned = snapshot.draftGeneration !== last?.draftGeneration;
  if (hasTurned) {
    const base = { source, settings };
    draft = origin.draft === undefined ? undefined : { id: origin.draft, base };
  }
  if (hasTurned || hasGrown) {
    beforeCuts = belongsInDraft ? version : undefined;
  } else if (beforeCuts && 2 * source.length < beforeCuts.source.length) {
    // Holding Backspace clears the editor too, so the whole text gets a draft of its own.
    if (isWorthKeeping(beforeCuts.source)) saving.save({ id: newId() }, beforeCuts);
    beforeCuts = undefined;
  }
  if (belongsInDraft && isWorthKeeping(source)) {
    draft ??= { id: newId() };
    saving.save(draft, version);
  }
}

/** A key or two over a selection is more often a slip than a program. */
function isWorthKeeping(source: Source): boolean {
  return typeof source !== 'string' || source.trim().length > 2;
}

function address({ settings, origin, fitsAddress }: Snapshot): () => entries.Address {
  const sourceThen = source;
  const draftThen = draft;
  return () => ({
    entry: {
      draft: draftThen?.id,
      settings,
      file: origin.file,
      page: origin.page,
      fingerprint: fitsAddress ? undefined : fingerprint(sourceThen),
    },
    fragment: fitsAddress ? makeLink(settings, toBytes(sourceThen)) : '',
  });
}

async function restore() {
  const lesson = query.get('lesson') || undefined;
  if (isEmbedded) {
    const fragment = location.hash;
    if (fragment.length > 1) send({ kind: 'link', fragment, origin: {} });
    else send({ kind: 'start', lesson });
    return;
  }
  moves++;
  const move = moves;
  const { id, entry, fragment } = entries.depart();
  const origin: Origin = { entry: id, draft: entry.draft, file: entry.file, page: entry.page };
  if (entry.draft && entry.settings) noteSeen(entry.draft, entry.settings);
  const recovered = saving.recover().then(list.refresh);
  if (fragment.length > 1) {
    entries.stopNavigating();
    send({ kind: 'link', fragment, origin });
    return;
  }

  await recovered;
  const contents = await draftToRestore(entry, lesson);
  if (move !== moves) return;
  entries.stopNavigating();
  if (!contents) {
    send({ kind: 'start', lesson });
    return;
  }
  send({
    kind: 'draft',
    source: toBytes(contents.source),
    settings: entry.settings ?? contents.summary.settings,
    origin: { ...origin, draft: contents.id, file: contents.summary.file },
  });
  if (entry.fingerprint && entry.fingerprint !== fingerprint(contents.source)) {
    send({ kind: 'notice', text: EDITED_SINCE });
  }
}

async function draftToRestore(entry: entries.Entry, lesson: string | undefined) {
  // Storing may have moved the text to another draft after the entry was written.
  let id = (await list.holding(entry.fingerprint)) ?? entry.draft;
  if (id === undefined && lesson === undefined) id = await list.newest();
  return id === undefined ? undefined : list.read(id);
}

function watchLeaving() {
  addEventListener('beforeunload', (event) => {
    const isSafe = saving.secure();
    if (!isSafe) event.preventDefault();
  });
  addEventListener('pagehide', () => {
    saving.secure();
    entries.keepForReload();
  });
  // A phone may end a hidden page without another word.
  addEventListener('visibilitychange', () => {
    if (document.hidden) saving.secure();
  });
}

/** Storing may move the program to another draft, and the entry has to name that one. */
function followForks() {
  let named: string | undefined;
  saving.onAttempt(() => {
    if (last && draft?.id !== named) entries.update(address(last));
    named = draft?.id;
  });
}
