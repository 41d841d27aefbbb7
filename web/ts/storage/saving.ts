// The drafts that wait to be stored. Each stays here until that has worked.
import { type Draft, type Version, isEdit, noteSeen, store } from './draft.ts';
import * as journal from './journal.ts';

const DELAY_MS = 300;
const RETRY_MS = 2_000;

const waiting = new Set<Draft>();
const failed = new Set<Draft>();
const listeners: (() => void)[] = [];
let timer: number | undefined;
let lastRound = Promise.resolve();

/** Called after each attempt to store. */
export function onAttempt(listener: () => void) {
  listeners.push(listener);
}

export function save(draft: Draft, version: Version) {
  draft.wanted = version;
  waiting.add(draft);
  timer ??= window.setTimeout(() => void flush(), DELAY_MS);
}

/** Those that hold edits which the browser has refused so far. */
export function unstored(): Draft[] {
  return [...failed].filter(hasEdits);
}

export function drop(draft: Draft) {
  draft.wanted = undefined;
  waiting.delete(draft);
  failed.delete(draft);
  journal.erase(draft);
}

/** Tries once to store all that waits. */
export function flush(): Promise<void> {
  clearTimeout(timer);
  timer = undefined;
  lastRound = lastRound.then(storeAll);
  return lastRound;
}

/** Takes over what closed pages could not store. */
export function recover(): Promise<void> {
  for (const draft of journal.adopt()) {
    if (draft.base?.settings) noteSeen(draft.id, draft.base.settings);
    waiting.add(draft);
  }
  return flush();
}

/** For a page that may be closing. Returns whether every edit would outlive it. */
export function secure(): boolean {
  let isSafe = true;
  for (const draft of waiting) {
    const isWritten = journal.write(draft);
    if (!isWritten && hasEdits(draft)) isSafe = false;
  }
  void flush();
  return isSafe;
}

function hasEdits(draft: Draft): boolean {
  return draft.wanted !== undefined && isEdit(draft, draft.wanted);
}

async function storeAll() {
  if (waiting.size === 0) return;
  for (const draft of [...waiting]) {
    const version = draft.wanted;
    try {
      if (version) await store(draft, version);
      failed.delete(draft);
      if (draft.wanted === version) drop(draft);
    } catch {
      if (!waiting.has(draft)) continue;
      failed.add(draft);
      journal.write(draft);
      timer ??= window.setTimeout(() => void flush(), RETRY_MS);
    }
  }
  for (const listener of listeners) listener();
}
