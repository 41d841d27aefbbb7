import { spawnSync } from 'node:child_process';
import { judged, ms, table, times } from '../markdown.ts';
import { RUNS, SCRATCH, SIZES, nativeMs, program } from '../native.ts';

export function spirv(): string {
  const rows = SIZES.map((size) => {
    const theirs = Math.min(...Array.from({ length: RUNS }, () => ssaRewriteMs(`${size}.spv`)));
    const [ours = NaN] = nativeMs(program(`${size}-vars.nir`), '', ['vars_to_ssa']);
    return [size, ms(theirs), ms(ours), judged(times(theirs / ours), theirs / ours >= 10), '≥ 10×'];
  });
  return table(['program', '`spirv-opt --ssa-rewrite`', '`vars_to_ssa`', 'faster', 'target'], rows);
}

/** The CPU time of the pass alone, by its own report. */
function ssaRewriteMs(name: string): number {
  const args = ['--ssa-rewrite', '--time-report', program(name), '-o', `${SCRATCH}/rewritten.spv`];
  const { stderr } = spawnSync('spirv-opt', args, { encoding: 'utf8' });
  const seconds = /ssa-rewrite\s+([\d.]+)/.exec(stderr)?.[1];
  if (!seconds) throw new Error(`spirv-opt gave no time: ${stderr}`);
  return 1000 * Number(seconds);
}
