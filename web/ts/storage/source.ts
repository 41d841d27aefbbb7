// A program's source: a string if its bytes are UTF-8, and else the bytes, as for SPIR-V.

export type Source = string | Uint8Array;

export function fromBytes(bytes: Uint8Array): Source {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return bytes;
  }
}

export function toBytes(source: Source): Uint8Array {
  return typeof source === 'string' ? new TextEncoder().encode(source) : source;
}

export function isSame(a: Source | undefined, b: Source | undefined): boolean {
  if (a instanceof Uint8Array && b instanceof Uint8Array) {
    return a.length === b.length && a.every((byte, index) => byte === b[index]);
  }
  return a === b;
}
