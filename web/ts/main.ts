// The page's entry.
import wasmFile from 'built/phiscope-web_bg.wasm';
import init, { start_page } from 'phiscope-web';
import { createHost } from './host.ts';
import { startWorkerAhead } from './workers.ts';

try {
  startWorkerAhead();
  const wasm = new URL(wasmFile, import.meta.url);
  const [host] = await Promise.all([createHost(), init({ module_or_path: wasm })]);
  document.body.replaceChildren();
  start_page(host);
} catch (error) {
  document.body.textContent = `phiscope could not start: ${String(error)}. Try reloading the page.`;
}
