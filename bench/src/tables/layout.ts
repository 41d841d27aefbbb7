import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { inLab } from '../chromium.ts';
import { figure, judged, ms, table, times } from '../markdown.ts';
import { RUNS, SIZES, program } from '../native.ts';
import { dotSource, iongraphJson, sceneOf } from '../peers.ts';

const DOT_PATIENCE_MS = 60_000;
/** Each of its runs builds the whole graph's DOM, which takes seconds. */
const IONGRAPH_RUNS = 3;

export async function layout(): Promise<string> {
  const rows = [];
  for (const size of SIZES) {
    const name = `${size}-ssa.nir`;
    const [scene, source] = [sceneOf(name), readFileSync(program(name), 'utf8')];
    const [ours, theirs] = await inLab(async (page) => {
      const job = { source, pipeline: '', works: ['layout'], runs: RUNS };
      const [wasm] = await page.evaluate((job) => lab.measureOurs(job), job);
      let best = Infinity;
      for (let run = 0; run < IONGRAPH_RUNS; run++) {
        const timed = await page.evaluate((json) => lab.measureIongraph(json), iongraphJson(scene));
        best = Math.min(best, timed.layoutMs);
      }
      return [wasm?.ms ?? NaN, best] as const;
    });
    const lead = judged(times(theirs / ours), theirs / ours >= 10);
    const blocks = figure(scene.nodes.length);
    rows.push([name, blocks, dotTime(dotSource(scene)), ms(theirs), ms(ours), lead, '≥ 10×']);
  }
  const header = ['program', 'blocks', 'dot', 'iongraph', 'phiscope in wasm', 'faster', 'target'];
  return table(header, rows);
}

function dotTime(input: string): string {
  const started = performance.now();
  const options = { input, timeout: DOT_PATIENCE_MS, maxBuffer: Infinity };
  const { status, signal, stderr } = spawnSync('dot', ['-Tplain'], options);
  if (signal === 'SIGTERM') return `over ${DOT_PATIENCE_MS / 1000} s`;
  if (status !== 0) throw new Error(`dot failed: ${stderr}`);
  return ms(performance.now() - started);
}
