// The page's side of its workers: starting them, talking to them and ending them.
import wasmFile from 'built/phiscope-worker_bg.wasm';
import type { FromWorker, ToWorker } from './worker/messages.ts';

export type OnReply = (reply: unknown) => void;
export type OnCrash = (message: string) => void;

const DID_NOT_LOAD = 'the worker did not load; reload the page';
const OTHER_RELEASE = 'the worker is of another release; reload the page';

/** All workers share one download and one compilation. */
let compiling: Promise<WebAssembly.Module> | undefined;
let startedAhead: Promise<Worker> | undefined;

/** Lets the first worker load while the page does. */
export function startWorkerAhead() {
  startedAhead = startWorker();
  // The connection that takes this worker reports its failure.
  startedAhead.catch(() => {});
}

/** A connection to one worker. It takes requests at once, and holds them until the worker is ready. */
export class WorkerConnection {
  readonly #ready: Promise<Worker | undefined>;
  readonly #onReply: OnReply;
  readonly #onCrash: OnCrash;
  #isOpen = true;

  /** `onCrash` is called at most once, and neither is called after that or after `close`. */
  constructor(onReply: OnReply, onCrash: OnCrash) {
    this.#onReply = onReply;
    this.#onCrash = onCrash;
    this.#ready = this.#connect(startedAhead ?? startWorker());
    startedAhead = undefined;
  }

  post(request: unknown) {
    const message: ToWorker = { kind: 'request', request };
    void this.#ready.then((worker) => worker?.postMessage(message));
  }

  close() {
    this.#isOpen = false;
    void this.#ready.then((worker) => worker?.terminate());
  }

  async #connect(starting: Promise<Worker>): Promise<Worker | undefined> {
    try {
      const worker = await starting;
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.#receive(data);
      worker.onerror = (event) => {
        event.preventDefault();
        this.#crash(event.message);
      };
      return worker;
    } catch (error) {
      this.#crash((error as Error).message);
    }
  }

  #receive(message: FromWorker) {
    if (!this.#isOpen) return;
    if (message.kind === 'reply') this.#onReply(message.reply);
    if (message.kind === 'crash') this.#crash(message.message);
  }

  #crash(message: string) {
    if (!this.#isOpen) return;
    this.close();
    this.#onCrash(message);
  }
}

/** Gives a worker that has said that it is of this page's release. */
async function startWorker(): Promise<Worker> {
  const worker = new Worker(new URL(WORKER_FILE, import.meta.url));
  try {
    const [greeting] = await Promise.all([firstMessage(worker), sendModule(worker)]);
    if (greeting.kind === 'crash') throw new Error(greeting.message);
    if (greeting.kind !== 'ready' || greeting.release !== RELEASE) throw new Error(OTHER_RELEASE);
    return worker;
  } catch (error) {
    worker.terminate();
    throw error;
  }
}

function firstMessage(worker: Worker): Promise<FromWorker> {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(DID_NOT_LOAD));
    };
  });
}

async function sendModule(worker: Worker) {
  compiling ??= WebAssembly.compileStreaming(fetch(new URL(wasmFile, import.meta.url)));
  try {
    worker.postMessage({ kind: 'start', module: await compiling } satisfies ToWorker);
  } catch (cause) {
    compiling = undefined; // The next worker tries again.
    throw new Error(DID_NOT_LOAD, { cause });
  }
}
