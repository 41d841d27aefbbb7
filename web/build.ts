// Bundles the site into dist/, given wasm-bindgen's output in target/site/. Names carry a hash of
// their content, so that a page never meets a worker or a module from another release.
import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { type BuildOptions, build } from 'esbuild';

async function bundle(entry: string, options: BuildOptions = {}): Promise<string> {
  const { metafile } = await build({
    entryPoints: [entry],
    outdir: 'dist/assets',
    entryNames: '[name]-[hash]',
    alias: {
      'phiscope-web': './target/site/phiscope_web.js',
      'phiscope-web-spirv': './target/site/phiscope_web_spirv.js',
    },
    logOverride: { 'empty-import-meta': 'silent' },
    bundle: true,
    minify: true,
    ...options,
    metafile: true,
  });
  const [path = ''] =
    Object.entries(metafile.outputs).find(([, output]) => output.entryPoint === entry) ?? [];
  return basename(path);
}

function copyModule(name: string): string {
  const module = readFileSync(`target/site/${name}_bg.wasm`);
  const file = `${name}-${createHash('sha256').update(module).digest('hex').slice(0, 8)}.wasm`;
  writeFileSync(`dist/assets/${file}`, module);
  return file;
}

rmSync('dist', { recursive: true, force: true });
cpSync('public', 'dist', { recursive: true });
mkdirSync('dist/assets');

const [wasm, spirvWasm] = [copyModule('phiscope_web'), copyModule('phiscope_web_spirv')];
const worker = await bundle('web/ts/worker.ts');
const spirvWorker = await bundle('web/ts/spirv.ts', {
  define: { SPIRV_WASM_FILE: `"${spirvWasm}"` },
});
const define = {
  WASM_FILE: `"${wasm}"`,
  WORKER_FILE: `"${worker}"`,
  SPIRV_WORKER_FILE: `"${spirvWorker}"`,
};
const main = await bundle('web/ts/main.ts', { format: 'esm', splitting: true, define });
const style = await bundle('web/styles/site.css');

const assets = Object.entries({ wasm, main, style });
const page = readFileSync('web/index.html', 'utf8');
writeFileSync(
  'dist/index.html',
  assets.reduce((html, [name, file]) => html.replace(`{${name}}`, `assets/${file}`), page),
);
