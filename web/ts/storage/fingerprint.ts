// Tells one text from another, so that an entry of the history can find its text among the drafts.

/** A text is asked about several times in a row, and may be large. */
let last = { text: '', fingerprint: '' };

/** The length, and the 32-bit FNV-1a hash. */
export function fingerprint(text: string): string {
  if (text === last.text) return last.fingerprint;
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  last = { text, fingerprint: `${text.length}-${hash >>> 0}` };
  return last.fingerprint;
}
