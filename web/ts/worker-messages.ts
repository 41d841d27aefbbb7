// What passes between the page and a worker. Requests and replies are postcard bytes, Rust to Rust.

type Bytes = Uint8Array<ArrayBuffer>;

export type ToWorker =
  { kind: 'start'; module: WebAssembly.Module } | { kind: 'request'; bytes: Bytes };

export type FromWorker =
  | { kind: 'ready'; release: string }
  | { kind: 'reply'; bytes: Bytes }
  | { kind: 'crash'; message: string };

export function sendReady() {
  self.postMessage({ kind: 'ready', release: RELEASE } satisfies FromWorker);
}

export function sendReply(bytes: Bytes) {
  self.postMessage({ kind: 'reply', bytes } satisfies FromWorker, { transfer: [bytes.buffer] });
}

export function sendCrash(message: string) {
  self.postMessage({ kind: 'crash', message } satisfies FromWorker);
}
