// Our wasm and iongraph, side by side in one browser.
import { Graph, type Pass } from 'iongraph-web';
import init from '../../../target/bench/phiscope_probe.js';
import { type Job, measureWasm } from '../wasm.ts';

async function measureOurs(job: Job) {
  await init({ module_or_path: 'phiscope_probe_bg.wasm' });
  return measureWasm(job, () => performance.now());
}

/** iongraph lays out in its constructor, so its `layout` method is timed from within. */
async function measureIongraph(json: string) {
  let layoutMs = NaN;
  const methods = Graph.prototype as unknown as { layout: () => unknown };
  const { layout } = methods;
  methods.layout = function () {
    const started = performance.now();
    const result = layout.call(this);
    layoutMs = performance.now() - started;
    return result;
  };
  const viewport = document.createElement('div');
  document.body.replaceChildren(viewport);
  await stopwatch.painted();

  const started = performance.now();
  new Graph(viewport, JSON.parse(json) as Pass);
  await stopwatch.painted();
  methods.layout = layout;
  return { layoutMs, paintedMs: performance.now() - started };
}

const api = { measureOurs, measureIongraph };

declare global {
  var lab: typeof api;
}

globalThis.lab = api;
