// Each piece of work from medium to large, and in wasm against native.
import { readFileSync } from 'node:fs';
import { inLab } from '../chromium.ts';
import { figure, judged, millions, ms, table, times } from '../markdown.ts';
import { RUNS, instructionsOfWorks, nativeMs, probe, program } from '../native.ts';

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

export async function scaling(): Promise<string> {
  const passes = probe<string[]>('passes');
  const rest = passes.filter((pass) => !GROUPS.some((group) => group.works.includes(pass)));
  const rows = [];
  for (const group of [
    ...GROUPS,
    { form: 'ssa', pipeline: '', works: [...rest, 'layout', 'scene'] },
  ]) {
    const [medium, large] = [await measure('medium', group), await measure('large', group)];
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

async function measure(size: string, { form, pipeline, works }: Group) {
  const path = program(`${size}-${form}.nir`);
  const job = { source: readFileSync(path, 'utf8'), pipeline, works, runs: RUNS };
  const inWasm = await inLab((page) => page.evaluate((job) => lab.measureWasm(job), job));
  const counts = instructionsOfWorks(path, pipeline, works);
  return inWasm.map((result, index) => ({ ...result, instructions: counts[index] ?? NaN }));
}

function ratio(value: number, base: number, limit: number): string {
  return value === 0 ? '–' : judged(times(value / base), value / base <= limit);
}
