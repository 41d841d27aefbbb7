// A worker's entry. The page sends it the compiled module, and then one request at a time.
import { WorkerEngine, PendingRequest, initSync } from 'built/phiscope-worker.js';
import { loadWriter } from './export.ts';
import * as frontEnds from './front-ends.ts';
import { type ToWorker, sendCrash, sendReady } from './messages.ts';

let engine: WorkerEngine;

self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  try {
    if (data.kind === 'start') start(data.module);
    else await answer(PendingRequest.of(data.request));
  } catch (error) {
    // The page does not hear of a rejected promise, and would wait for ever.
    sendCrash(error instanceof Error ? error.message : String(error));
  }
};

function start(module: WebAssembly.Module) {
  const { memory } = initSync({ module });
  // The benchmarks read how much memory a worker has come to hold.
  Object.assign(self, { wasmMemory: memory });
  engine = WorkerEngine.start();
  sendReady();
}

async function answer(request: PendingRequest) {
  let language = engine.missingLanguage(request);
  while (language !== undefined) {
    await frontEnds.load(language);
    language = engine.missingLanguage(request);
  }
  if (request.exportsGlsl()) await loadWriter();
  engine.answer(request);
}
