// Keeps the address bar, the history and the draft up with the page, and restores the page from them.
import { link_fragment } from 'phiscope-web';
import type { Tell, Visit } from '../news.ts';
import { decode } from './database.ts';
import { type Draft, type Version, noteSeen } from './draft.ts';
import * as entries from './entries.ts';
import { fingerprint } from './fingerprint.ts';
import { newId } from './ids.ts';
import * as saving from './saving.ts';
import * as shelf from './shelf.ts';

/** The page as it now is, but for its text. `Moment` in web/src/services/address.rs writes it. */
interface Moment {
  settings: string;
  title: string;
  visit: Visit;
  /** It belongs in a draft. */
  isKept: boolean;
  isRefused?: boolean;
  fitsAddress: boolean;
  /** Each counts up when the page turns to another entry, or to another draft. */
  entryTurn: number;
  draftTurn: number;
}

const query = new URLSearchParams(location.search);
/** A page that is embedded in another stores nothing. */
export const isEmbedded = query.has('embed');

let tell: Tell;
let last: Moment | undefined;
let text = '';
let draft: Draft | undefined;
/** The program as it was before the edits that have only shortened it. */
let beforeCuts: Version | undefined;
/** Counts the moves, so that a slow restore does not overtake a later one. */
let moves = 0;

export function watch(send: Tell) {
  tell = send;
  addEventListener('popstate', () => void restore());
  if (!isEmbedded) {
    shelf.watch(send);
    watchLeaving();
    followForks();
    entries.resumeAfterReload();
  }
  void restore();
}

/** `newText` is given when it has changed. */
export function remember(json: string, newText: string | undefined) {
  if (isEmbedded) return;
  const moment = JSON.parse(json) as Moment;
  const { visit } = moment;
  const hasGrown = newText !== undefined && newText.length >= text.length;
  text = newText ?? text;
  keepInDraft(moment, hasGrown);

  const hasTurned = moment.entryTurn !== (last?.entryTurn ?? 0);
  last = moment;
  if (hasTurned && visit.entry === undefined) {
    moves++;
    return entries.push(address(moment));
  }
  if (hasTurned && visit.entry !== undefined) entries.arrive(visit.entry);
  entries.update(address(moment));
}

function keepInDraft(moment: Moment, hasGrown: boolean) {
  const { settings, title, visit, isRefused } = moment;
  const version = { text, title, settings, file: visit.file, isRefused, savedAt: Date.now() };
  const hasTurned = moment.draftTurn !== last?.draftTurn;
  if (hasTurned) {
    draft = visit.draft === undefined ? undefined : { id: visit.draft, base: { text, settings } };
  }
  if (hasTurned || hasGrown) {
    beforeCuts = moment.isKept ? version : undefined;
  } else if (beforeCuts && 2 * text.length < beforeCuts.text.length) {
    // Holding Backspace clears the editor too, so the whole text gets a draft of its own.
    if (isWorthKeeping(beforeCuts.text)) saving.save({ id: newId() }, beforeCuts);
    beforeCuts = undefined;
  }
  if (moment.isKept && isWorthKeeping(text)) {
    draft ??= { id: newId() };
    saving.save(draft, version);
  }
}

/** A key or two over a selection is more often a slip than a program. */
function isWorthKeeping(text: string): boolean {
  return text.trim().length > 2;
}

function address({ settings, visit, fitsAddress }: Moment): () => entries.Address {
  const source = text;
  const kept = draft;
  return () => ({
    entry: {
      draft: kept?.id,
      settings,
      file: visit.file,
      page: visit.page,
      fingerprint: fitsAddress ? undefined : fingerprint(source),
    },
    fragment: fitsAddress ? link_fragment(settings, source) : '',
  });
}

async function restore() {
  const lesson = query.get('lesson');
  if (isEmbedded) {
    const link = location.hash;
    return tell(link.length > 1 ? { link, visit: '{}' } : { start: lesson ?? '' });
  }
  const move = ++moves;
  const { id, entry, fragment } = entries.depart();
  const visit: Visit = { entry: id, draft: entry.draft, file: entry.file, page: entry.page };
  if (entry.draft && entry.settings) noteSeen(entry.draft, entry.settings);
  const recovered = saving.recover().then(shelf.list);
  if (fragment.length > 1) {
    entries.stopTravelling();
    return tell({ link: fragment, visit: JSON.stringify(visit) });
  }

  await recovered;
  // Storing may have moved the text to another draft after the entry was written.
  const wanted =
    (await shelf.holding(entry.fingerprint)) ??
    entry.draft ??
    (lesson ? undefined : await shelf.newest());
  const contents = wanted === undefined ? undefined : await shelf.read(wanted);
  if (move !== moves) return;
  entries.stopTravelling();
  if (!contents) return tell({ start: lesson ?? '' });
  const { source, summary } = contents;
  const fromDraft = { ...visit, draft: contents.id, file: summary.file };
  tell({ source, settings: entry.settings ?? summary.settings, visit: JSON.stringify(fromDraft) });
  if (entry.fingerprint && entry.fingerprint !== fingerprint(decode(source))) {
    tell({
      notice:
        'This program has been edited since, here or in another tab. This is its latest text.',
    });
  }
}

function watchLeaving() {
  addEventListener('beforeunload', (event) => {
    if (!saving.secure()) event.preventDefault();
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
