// A worker's entry. The page sends it the compiled module, and then one request at a time.
import { Answerer, Job, initSync } from 'built/phiscope-worker.js';
import * as frontEnds from './front-ends.ts';
import { type ToWorker, sendCrash, sendReady } from './messages.ts';

let answerer: Answerer;

self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  try {
    if (data.kind === 'start') start(data.module);
    else await answer(Job.of(data.request));
  } catch (error) {
    // The page does not hear of a rejected promise, and would wait for ever.
    sendCrash(error instanceof Error ? error.message : String(error));
  }
};

function start(module: WebAssembly.Module) {
  const { memory } = initSync({ module });
  // The benchmarks read how much memory a worker has come to hold.
  Object.assign(self, { wasmMemory: memory });
  answerer = Answerer.start();
  sendReady();
}

async function answer(job: Job) {
  let language = answerer.missingLanguage(job);
  while (language !== undefined) {
    await frontEnds.load(language);
    language = answerer.missingLanguage(job);
  }
  answerer.answer(job);
}
