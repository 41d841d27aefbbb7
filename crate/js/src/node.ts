// The package's entry in Node, whose `fetch` does not read files.
import { readFile } from 'node:fs/promises';
import fetchAndInit from './phiscope.js';

export * from './phiscope.js';

const init: typeof fetchAndInit = async (options) =>
  fetchAndInit(
    options ?? { module_or_path: await readFile(new URL('phiscope_bg.wasm', import.meta.url)) },
  );

export default init;
