// Tells one source from another, so that an entry of the history can find its own among the drafts.
import type { Source } from './source.ts';

/** A source is asked about several times in a row, and may be large. */
let last: { source: Source; fingerprint: string } | undefined;

/** The length, and the 32-bit FNV-1a hash. */
export function fingerprint(source: Source): string {
  if (source === last?.source) return last.fingerprint;
  let hash = 0x811c9dc5;
  for (let index = 0; index < source.length; index++) {
    const unit = typeof source === 'string' ? source.charCodeAt(index) : (source[index] ?? 0);
    hash = Math.imul(hash ^ unit, 0x01000193);
  }
  last = { source, fingerprint: `${source.length}-${hash >>> 0}` };
  return last.fingerprint;
}
