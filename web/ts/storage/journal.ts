// Edits that IndexedDB does not have yet. A page that is closing cannot wait for IndexedDB, but it
// can write to localStorage, from where the next page stores them.
import type { Summary } from './database.ts';
import type { Draft } from './draft.ts';
import { newId } from './ids.ts';
import type { Source } from './source.ts';

/** A draft as JSON. This is stored data. */
interface DraftRecord {
  id: string;
  base?: SourceRecord & { settings?: string };
  wanted?: SourceRecord & Summary;
}

/** `text` is empty for a source that is not text. */
interface SourceRecord {
  text: string;
  base64?: string;
}

const PREFIX = 'phiscope.unsaved.';

/** A record is never rewritten, so another tab that finishes with it removes nothing newer. */
const keys = new Map<Draft, string>();

/** Returns whether the browser took it. */
export function write(draft: Draft): boolean {
  const key = PREFIX + newId();
  try {
    localStorage.setItem(key, JSON.stringify(toRecord(draft)));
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
      if (!key.startsWith(PREFIX) || known.has(key)) continue;
      const record = localStorage.getItem(key);
      if (!record) continue;
      const draft = fromRecord(JSON.parse(record) as DraftRecord);
      keys.set(draft, key);
      adopted.push(draft);
    }
  } catch {
    // A browser that refuses localStorage has no records.
  }
  return adopted;
}

function toRecord({ id, base, wanted }: Draft): DraftRecord {
  return { id, base: base && packSource(base), wanted: wanted && packSource(wanted) };
}

function fromRecord({ id, base, wanted }: DraftRecord): Draft {
  return { id, base: base && unpackSource(base), wanted: wanted && unpackSource(wanted) };
}

function packSource<T extends { source: Source }>({ source, ...rest }: T) {
  if (typeof source === 'string') return { ...rest, text: source };
  const characters = Array.from(source, (byte) => String.fromCharCode(byte));
  return { ...rest, text: '', base64: btoa(characters.join('')) };
}

function unpackSource<T extends SourceRecord>({ text, base64, ...rest }: T) {
  if (base64 === undefined) return { ...rest, source: text };
  return { ...rest, source: Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)) };
}
