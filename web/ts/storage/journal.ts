// Edits that IndexedDB does not have yet. A page that is closing cannot wait for IndexedDB, but it
// can write to localStorage, from where the next page stores them.
import type { Draft } from './draft.ts';
import { newId } from './ids.ts';

const PREFIX = 'phiscope.unsaved.';

/** A record is never rewritten, so another tab that finishes with it removes nothing newer. */
const keys = new Map<Draft, string>();

/** Returns whether the browser took it. */
export function write(draft: Draft): boolean {
  const key = PREFIX + newId();
  try {
    localStorage.setItem(key, JSON.stringify(draft));
  } catch {
    return false;
  }
  erase(draft);
  keys.set(draft, key);
  return true;
}

export function erase(draft: Draft) {
  const key = keys.get(draft);
  if (key === undefined) return;
  try {
    localStorage.removeItem(key);
    keys.delete(draft);
  } catch {
    // The record stays, and storing it once more does no harm.
  }
}

/** The records that other pages left, the oldest first. */
export function adopt(): Draft[] {
  const adopted: Draft[] = [];
  const known = new Set(keys.values());
  try {
    for (const key of Object.keys(localStorage).sort()) {
      const record = key.startsWith(PREFIX) && !known.has(key) && localStorage.getItem(key);
      if (!record) continue;
      const draft = JSON.parse(record) as Draft;
      keys.set(draft, key);
      adopted.push(draft);
    }
  } catch {
    // A browser that refuses localStorage has no records.
  }
  return adopted;
}
