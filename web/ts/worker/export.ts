// The writer of GLSL, which is fetched at the first export.
// web/worker/src/front_ends.rs calls `writeGlsl`.
import init from 'built/phiscope-web-export.js';
import file from 'built/phiscope-web-export_bg.wasm';

export { write as writeGlsl } from 'built/phiscope-web-export.js';

/** It does nothing the second time. */
export async function loadWriter() {
  try {
    await init({ module_or_path: file });
  } catch (cause) {
    const message = 'the GLSL writer did not load; check the connection, or reload the page';
    throw new Error(message, { cause });
  }
}
