// A worker's entry. The page sends it the compiled module, and then requests.
import { Answerer, initSync } from 'built/phiscope-worker.js';
import { type ToWorker, sendReady } from './worker-messages.ts';

let answerer: Answerer;

self.onmessage = ({ data }: MessageEvent<ToWorker>) => {
  switch (data.kind) {
    case 'start':
      return start(data.module);
    case 'request':
      return answerer.answer(data.request);
  }
};

function start(module: WebAssembly.Module) {
  const { memory } = initSync({ module });
  // The benchmarks read how much memory a worker has come to hold.
  Object.assign(self, { wasmMemory: memory });
  answerer = Answerer.start();
  sendReady();
}
