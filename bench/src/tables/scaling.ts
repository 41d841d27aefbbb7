// Each piece of work from medium to large, and in wasm against native.
import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { initSync } from '../../../target/bench/phiscope_probe.js';
import { figure, judged, millions, ms, table, times } from '../markdown.ts';
import { RUNS, SCRATCH, instructionsOfWorks, nativeMs, probe, program } from '../native.ts';
import { measureWasm } from '../wasm.ts';

interface Group {
  form: string;
  /** What runs first, to give the works something to do. */
  pipeline: string;
  works: string[];
}

const GROUPS: Group[] = [
  { form: 'goto', pipeline: '', works: ['lower_goto_ifs'] },
  { form: 'vars', pipeline: '', works: ['reader', 'vars_to_ssa', 'const_prop', 'simplify_loops'] },
  {
    form: 'vars',
    pipeline: 'vars_to_ssa',
    works: ['checker', 'copy_prop', 'remove_phis', 'const_fold', 'dce', 'dead_cf'],
  },
];

export function scaling(): string {
  // With no second compiler at work in the background, the process's CPU time is the work's.
  setFlagsFromString('--no-liftoff');
  initSync({ module: readFileSync(`${SCRATCH}/phiscope_probe_bg.wasm`) });
  const passes = probe<string[]>('passes');
  const rest = passes.filter((pass) => !GROUPS.some((group) => group.works.includes(pass)));
  const rows = [];
  for (const group of [
    ...GROUPS,
    { form: 'ssa', pipeline: '', works: [...rest, 'layout', 'scene'] },
  ]) {
    const [medium, large] = [measure('medium', group), measure('large', group)];
    const native = nativeMs(program(`large-${group.form}.nir`), group.pipeline, group.works);
    for (const [index, work] of group.works.entries()) {
      const [before, after, nativeTime] = [medium[index], large[index], native[index]];
      if (!before || !after || nativeTime === undefined) throw new Error(`no result for ${work}`);
      const isPass = passes.includes(work);
      rows.push([
        isPass ? `\`${work}\`` : work,
        millions(after.instructions),
        ratio(after.instructions, before.instructions, 13),
        `${figure(after.bytes / 1e6)} MB`,
        ratio(after.bytes, before.bytes, 13),
        ms(nativeTime),
        ratio(after.ms, nativeTime, isPass ? 2 : Infinity),
      ]);
    }
  }
  const growth = 'over medium (≤ 13×)';
  return table(['work', 'instructions', growth, 'memory', growth, 'native', 'wasm (≤ 2×)'], rows);
}

function measure(size: string, { form, pipeline, works }: Group) {
  const path = program(`${size}-${form}.nir`);
  const job = { source: readFileSync(path, 'utf8'), pipeline, works, runs: RUNS };
  const inWasm = measureWasm(job, cpuMs);
  const counts = instructionsOfWorks(path, pipeline, works);
  return inWasm.map((result, index) => ({ ...result, instructions: counts[index] ?? NaN }));
}

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function ratio(value: number, base: number, limit: number): string {
  return value === 0 ? '–' : judged(times(value / base), value / base <= limit);
}
