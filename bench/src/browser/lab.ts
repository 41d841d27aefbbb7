// Our wasm and iongraph, side by side in one browser.
import { Graph, type Pass } from 'iongraph-web';
import init, { Subject } from '../../../target/bench/phiscope_probe.js';

export interface Job {
  source: string;
  pipeline: string;
  works: string[];
  runs: number;
}

async function measureWasm({ source, pipeline, works, runs }: Job) {
  await init({ module_or_path: 'phiscope_probe_bg.wasm' });
  const subject = new Subject(new TextEncoder().encode(source), pipeline);
  const once = (name: string) => {
    const work = subject.prepare(name);
    const started = performance.now();
    const bytes = work.peak_bytes();
    const ms = performance.now() - started;
    work.free();
    return { ms, bytes };
  };
  const best = works.map((name) =>
    Array.from({ length: runs }, () => once(name)).reduce((a, b) => (a.ms < b.ms ? a : b)),
  );
  subject.free();
  return best;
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

const api = { measureWasm, measureIongraph };

declare global {
  var lab: typeof api;
}

globalThis.lab = api;
