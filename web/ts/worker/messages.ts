// What passes between the page and a worker. Only Rust looks inside a request or a reply:
// they are the types of crate/protocol/src/messages.rs, as serde-wasm-bindgen converts them.

export type ToWorker =
  { kind: 'start'; module: WebAssembly.Module } | { kind: 'request'; request: unknown };

export type FromWorker =
  | { kind: 'ready'; release: string }
  | { kind: 'reply'; reply: unknown }
  | { kind: 'crash'; message: string };

export function sendReady() {
  send({ kind: 'ready', release: RELEASE });
}

export function sendReply(reply: unknown) {
  send({ kind: 'reply', reply });
}

export function sendCrash(message: string) {
  send({ kind: 'crash', message });
}

function send(message: FromWorker) {
  self.postMessage(message);
}
