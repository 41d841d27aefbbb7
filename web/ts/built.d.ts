// What web/build.ts supplies.

/** A hash of all wasm modules of one build. */
declare const RELEASE: string;
declare const WORKER_FILE: string;

/** The module's address, relative to the script that imports it. */
declare module '*.wasm' {
  const file: string;
  export default file;
}

declare module 'phiscope-web' {
  export default function init(options: { module_or_path: URL }): Promise<unknown>;
  export function start_page(host: object): void;
}

declare module 'built/phiscope-worker.js' {
  export function initSync(options: { module: WebAssembly.Module }): { memory: WebAssembly.Memory };
  export class PendingRequest {
    static of(request: unknown): PendingRequest;
    exportsGlsl(): boolean;
  }
  export class WorkerEngine {
    static start(): WorkerEngine;
    missingLanguage(request: PendingRequest): import('./worker/front-ends.ts').Language | undefined;
    answer(request: PendingRequest): void;
  }
}

declare module 'built/phiscope-web-export.js' {
  export default function init(options: { module_or_path: string }): Promise<unknown>;
  export function write(module: Uint8Array): Uint8Array;
}

declare module 'built/phiscope-web-bril.js' {
  export default function init(options: { module_or_path: string }): Promise<unknown>;
  export function read_text(source: Uint8Array): Uint8Array;
  export function read_json(source: Uint8Array): Uint8Array;
}

declare module 'built/phiscope-web-glsl.js' {
  export default function init(options: { module_or_path: string }): Promise<unknown>;
  export function read(source: Uint8Array, language: string): Uint8Array;
}

declare module 'built/phiscope-web-llvm.js' {
  export default function init(options: { module_or_path: string }): Promise<unknown>;
  export function read(source: Uint8Array): Uint8Array;
}

declare module 'built/phiscope-web-spirv.js' {
  export default function init(options: { module_or_path: string }): Promise<unknown>;
  export function read(source: Uint8Array): Uint8Array;
}

declare module 'built/phiscope-web-wgsl.js' {
  export default function init(options: { module_or_path: string }): Promise<unknown>;
  export function read(source: Uint8Array): Uint8Array;
}
