// A worker's entry. The first message is the compiled module, and the rest are requests.
import { Answerer, initSync } from 'phiscope-web';

let answerer: Answerer | undefined;

self.onmessage = ({ data }: MessageEvent<WebAssembly.Module | Uint8Array>) => {
  if (data instanceof Uint8Array) {
    answerer?.answer(data, (reply) => self.postMessage(reply, { transfer: [reply.buffer] }));
  } else {
    // The benchmarks read how much memory a worker has come to hold.
    Object.assign(self, { wasmMemory: initSync({ module: data }).memory });
    answerer = new Answerer((panic) => self.postMessage(panic));
  }
};
