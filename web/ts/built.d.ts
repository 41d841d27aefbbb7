// What web/build.ts supplies.

declare const WASM_FILE: string;
declare const WORKER_FILE: string;
declare const SPIRV_WASM_FILE: string;
declare const SPIRV_WORKER_FILE: string;

declare module 'phiscope-web' {
  export default function init(options: {
    module_or_path: WebAssembly.Module | Promise<WebAssembly.Module>;
  }): Promise<unknown>;
  export function initSync(options: { module: WebAssembly.Module }): { memory: WebAssembly.Memory };
  export function start_page(host: object): void;
  export function link_fragment(settings: string, source: string): string;
  export class Answerer {
    constructor(onPanic: (message: string) => void);
    answer(request: Uint8Array, send: (reply: Uint8Array) => void): void;
  }
}

declare module 'phiscope-web-spirv' {
  export default function init(options: { module_or_path: string }): Promise<unknown>;
  export function spirv_to_text(bytes: Uint8Array): string;
}
