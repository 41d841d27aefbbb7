// Times our wasm, in Node or in a browser.
import { Subject } from '../../target/bench/phiscope_probe.js';

export interface Job {
  source: string;
  /** What runs first, unmeasured. */
  pipeline: string;
  works: string[];
  runs: number;
}

/** For each work, its best time by `clockMs`, and the most bytes that it held. */
export function measureWasm({ source, pipeline, works, runs }: Job, clockMs: () => number) {
  const subject = new Subject(new TextEncoder().encode(source), pipeline);
  const once = (name: string) => {
    const work = subject.prepare(name);
    const started = clockMs();
    const bytes = work.peak_bytes();
    const ms = clockMs() - started;
    work.free();
    return { ms, bytes };
  };
  const best = works.map((name) =>
    Array.from({ length: runs }, () => once(name)).reduce((a, b) => (a.ms < b.ms ? a : b)),
  );
  subject.free();
  return best;
}
