// Trunk's last step. It bundles the TypeScript and the styles with the modules that Trunk has built,
// and fills in the page. Each name in assets/ carries a hash of its content, so that no cache can
// mix two releases.
import { createHash } from 'node:crypto';
import { readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, relative } from 'node:path';
import { type BuildOptions, type Metafile, build } from 'esbuild';

const staging = process.env.TRUNK_STAGING_DIR;
if (!staging) throw new Error('Trunk runs this file: use ./dev build');
/** Where web/index.html has Trunk put wasm-bindgen's output. */
const built = `${staging}/built`;
const RELEASE = JSON.stringify(hashOfModules());

const worker = await bundle('web/ts/worker/worker.ts', { define: { RELEASE } });
const WORKER_FILE = JSON.stringify(outputOf(worker, 'web/ts/worker/worker.ts'));
const main = await bundle('web/ts/main.ts', {
  format: 'esm',
  splitting: true,
  define: { RELEASE, WORKER_FILE },
});
const style = await bundle('web/styles/site.css');
fillInPage(`${staging}/index.html`, {
  style: outputOf(style, 'web/styles/site.css'),
  main: outputOf(main, 'web/ts/main.ts'),
  pageWasm: outputOf(main, `${built}/phiscope-web_bg.wasm`),
  workerWasm: outputOf(main, `${built}/phiscope-worker_bg.wasm`),
});
rmSync(built, { recursive: true });

function hashOfModules(): string {
  const hash = createHash('sha256');
  for (const file of readdirSync(built).sort()) {
    if (file.endsWith('.wasm')) hash.update(readFileSync(`${built}/${file}`));
  }
  return hash.digest('hex').slice(0, 16);
}

async function bundle(entry: string, options: BuildOptions = {}): Promise<Metafile> {
  const { metafile } = await build({
    entryPoints: [entry],
    outdir: `${staging}/assets`,
    entryNames: '[name]-[hash]',
    // Rust imports TypeScript as `web/ts/…`, and TypeScript imports Rust as `built/…`.
    alias: { web: './web', built, 'phiscope-web': `${built}/phiscope-web.js` },
    loader: { '.wasm': 'file' },
    logOverride: { 'empty-import-meta': 'silent' },
    bundle: true,
    minify: true,
    ...options,
    metafile: true,
  });
  return metafile;
}

/** The name in assets/ of an entry point's bundle, or of a module's copy. */
function outputOf(metafile: Metafile, source: string): string {
  const input = relative('.', source);
  for (const [path, output] of Object.entries(metafile.outputs)) {
    const isCopy = path.endsWith('.wasm') && input in output.inputs;
    if (isCopy || output.entryPoint === input) return basename(path);
  }
  throw new Error(`nothing was made of ${source}`);
}

function fillInPage(path: string, assets: Record<string, string>) {
  let page = readFileSync(path, 'utf8');
  for (const [name, file] of Object.entries(assets)) {
    page = page.replace(`{${name}}`, `assets/${file}`);
  }
  // `trunk serve` adds an inline script, which hears of changes over a WebSocket.
  if (page.includes('__TRUNK_ADDRESS__')) {
    page = page.replace('script-src', "script-src 'unsafe-inline'");
    page = page.replace('connect-src', 'connect-src ws:');
  }
  writeFileSync(path, page);
}
