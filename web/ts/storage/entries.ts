// The history's entries. Browsers ration writing them, and an entry cannot be written once Back has
// left it, so what an entry should have held is kept beside it.
import { newId } from './ids.ts';

/** What `history.state` holds, with the entry's id. */
export interface Entry {
  draft?: string;
  settings?: string;
  file?: string;
  page?: string;
  /** Of a text that is too large for the link. */
  fingerprint?: string;
}

export interface Address {
  entry: Entry;
  /** The link, with its `#`. Empty when the source is too large for one. */
  fragment: string;
}

/** Safari throws after 100 calls in 30 s. A call every 400 ms and 20 at once stay below that. */
const PERIOD_MS = 400;
const BURST = 20;
const PREFIX = 'phiscope.entry.';
/** Under this key is the id of the entry at which the page closed. */
const CLOSED_AT = 'phiscope.closedAt';

/** By an entry's id. sessionStorage has a copy, for after a reload. */
const unwritten = new Map<string, Address>();
/** The entry that the page shows. It is pushed when the history is at another. */
let shownId: string | undefined;
/** While that entry is out of date. Making a link is slow, so it is put off until one is needed. */
let pending: (() => Address) | undefined;
/** What that entry was last given. */
let written: Address | undefined;
/** The history has moved, and the page has yet to follow. */
let isNavigating = false;
let timer: number | undefined;
let allowance = { calls: BURST, at: Date.now() };

export function update(address: () => Address) {
  shownId ??= currentId();
  pending = address;
  timer ??= window.setTimeout(write, PERIOD_MS);
}

export function push(address: () => Address) {
  settle();
  shownId = shownId === undefined ? currentId() : newId();
  pending = address;
  isNavigating = false;
  write();
}

/** The history is at an entry that the page has yet to show. Returns that entry, with its id. */
export function depart(): Address & { id: string } {
  settle();
  isNavigating = true;
  const id = currentId() ?? label(newId());
  const stored = { entry: { ...(history.state as Entry | null) }, fragment: location.hash };
  return { id, ...(readUnwritten(id) ?? stored) };
}

/** The page shows the entry that `depart` gave. */
export function arrive(id: string) {
  settle();
  shownId = id;
  isNavigating = false;
}

/** The entry that `depart` gave has been read. If it held nothing to show, no `arrive` follows. */
export function stopNavigating() {
  isNavigating = false;
}

/** A reload has its address fixed as it begins, so it misses even what was written meanwhile. */
export function keepForReload() {
  const id = isNavigating ? shownId : currentId();
  const address = pending ? pending() : written;
  if (!address || id === undefined) {
    inSession((storage) => storage.removeItem(CLOSED_AT));
    return;
  }
  keepUnwritten(id, address);
  inSession((storage) => storage.setItem(CLOSED_AT, id));
}

/** Chromium drops the id of an entry that was written while its reload was under way. */
export function resumeAfterReload() {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const id = inSession((storage) => storage.getItem(CLOSED_AT));
  if (navigation?.type === 'reload' && currentId() === undefined && id) label(id);
}

function currentId(): string | undefined {
  return (history.state as { id?: string } | null)?.id;
}

/** Gives an id to an entry that the browser made. */
function label(id: string): string {
  withinAllowance(() => history.replaceState({ ...(history.state as Entry | null), id }, ''));
  return id;
}

/** Before the page turns to another entry. */
function settle() {
  if (shownId === currentId()) write();
  if (pending && shownId !== undefined) keepUnwritten(shownId, pending());
  pending = undefined;
  written = undefined;
}

function write() {
  clearTimeout(timer);
  timer = undefined;
  if (!pending) return;
  shownId ??= newId();
  const isWritten = tryToWrite(shownId, pending);
  if (isWritten) {
    pending = undefined;
    eraseUnwritten(shownId);
  } else {
    timer = window.setTimeout(write, PERIOD_MS);
  }
}

function tryToWrite(id: string, makeAddress: () => Address): boolean {
  if (isNavigating) return false;
  return withinAllowance(() => {
    const address = makeAddress();
    const state = { ...address.entry, id };
    const url = location.pathname + address.fragment;
    if (id === currentId()) history.replaceState(state, '', url);
    else history.pushState(state, '', url);
    written = address;
  });
}

/** Returns whether the call was allowed, and worked. */
function withinAllowance(change: () => void): boolean {
  const now = Date.now();
  const calls = Math.min(BURST, allowance.calls + Math.abs(now - allowance.at) / PERIOD_MS);
  if (calls < 1) return false;
  allowance = { calls: calls - 1, at: now };
  try {
    change();
    return true;
  } catch {
    return false;
  }
}

function readUnwritten(id: string): Address | undefined {
  const copy = inSession((storage) => storage.getItem(PREFIX + id));
  return unwritten.get(id) ?? (copy ? (JSON.parse(copy) as Address) : undefined);
}

function keepUnwritten(id: string, address: Address) {
  eraseUnwritten(id);
  unwritten.set(id, address);
  inSession((storage) => storage.setItem(PREFIX + id, JSON.stringify(address)));
}

function eraseUnwritten(id: string) {
  unwritten.delete(id);
  inSession((storage) => storage.removeItem(PREFIX + id));
}

/** A browser may refuse this storage. The draft then still has the text. */
function inSession<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}
