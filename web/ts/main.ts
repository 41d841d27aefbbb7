// The page's entry. It compiles the one wasm module, which the workers share.
import init, { start_page } from 'phiscope-web';
import { createHost } from './host.ts';

try {
  const compiled = WebAssembly.compileStreaming(fetch(new URL(WASM_FILE, import.meta.url)));
  const [host] = await Promise.all([createHost(compiled), init({ module_or_path: compiled })]);
  document.body.replaceChildren();
  start_page(host);
} catch (error) {
  document.body.textContent = `phiscope could not start: ${String(error)}. Try reloading the page.`;
}
