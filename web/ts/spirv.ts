// The entry of a worker that turns one SPIR-V file into text.
import init, { spirv_to_text } from 'built/phiscope-web-spirv.js';
import wasmFile from 'built/phiscope-web-spirv_bg.wasm';

self.onmessage = async ({ data }: MessageEvent<Uint8Array>) => {
  try {
    await init({ module_or_path: wasmFile });
    self.postMessage(spirv_to_text(data));
  } catch (error) {
    self.postMessage(new Error(error instanceof Error ? error.message : String(error)));
  }
};
