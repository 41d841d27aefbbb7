// Names for drafts, entries and journal records, on which no two tabs agree.

export function newId(): string {
  return `${Date.now()}-${crypto.getRandomValues(new Uint32Array(2)).join('-')}`;
}
