// Starting and ending workers. What they say is bytes here; a string is a crash.

export class Line {
  readonly #worker = new Worker(new URL(WORKER_FILE, import.meta.url));

  constructor(module: WebAssembly.Module, onReply: (reply: Uint8Array | string) => void) {
    this.#worker.onmessage = ({ data }: MessageEvent<Uint8Array | string>) => onReply(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      onReply(event.message || 'the worker did not load; reload the page');
    };
    this.#worker.postMessage(module);
  }

  post(request: Uint8Array) {
    const copy = request.slice();
    this.#worker.postMessage(copy, [copy.buffer]);
  }

  close() {
    this.#worker.onmessage = null;
    this.#worker.onerror = (event) => event.preventDefault();
    this.#worker.terminate();
  }
}

export function spirvToText(bytes: Uint8Array): Promise<string> {
  const worker = new Worker(new URL(SPIRV_WORKER_FILE, import.meta.url));
  worker.postMessage(bytes.slice());
  return new Promise<string>((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<string | Error>) =>
      data instanceof Error ? reject(data) : resolve(data);
    worker.onerror = () => reject(new Error('the SPIR-V reader did not load; reload the page'));
  }).finally(() => worker.terminate());
}
