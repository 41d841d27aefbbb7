// The machine against brilirs, and how long checking takes.
import { readFileSync, readdirSync } from 'node:fs';
import { spawnSync } from 'node:child_process';
import { judged, millions, ms, table, times } from '../markdown.ts';
import { SCALE, instructionsOfCommand } from '../native.ts';

export function runs(): string {
  const [, ...lines] = readFileSync(`${SCALE}/brilirs.tsv`, 'utf8').trim().split('\n');
  const rows = lines.map((line) => {
    const [name = '', , count] = line.split('\t');
    const theirs = Number(count);
    const against = (pipeline: string, target: number) => {
      const path = `${benchmarks()}/${name}.bril`;
      const ours = instructionsOfCommand(['phiscope', 'run', path, '-p', pipeline]);
      return `${millions(ours)}; ${judged(times(ours / theirs), ours <= target * theirs)}`;
    };
    return [name, millions(theirs), against('', 2), against('full', 1)];
  });
  return table(['benchmark', 'brilirs', '`run` (≤ 2×)', '`run -p full` (≤ 1×)'], rows);
}

export function checks(): string {
  const groups = [
    { title: 'shaders', paths: filesIn('tests/corpus/pairs', /\.(spv|nir)$/), targetMs: 1000 },
    { title: 'Bril benchmarks', paths: filesIn(benchmarks(), /\.bril$/), targetMs: 3000 },
  ];
  const rows = groups.map(({ title, paths, targetMs }) => {
    const sorted = paths.map(checkMs).sort((a, b) => a - b);
    const median = sorted[Math.floor(sorted.length / 2)] ?? NaN;
    const worst = sorted.at(-1) ?? NaN;
    const cells = [ms(median), judged(ms(worst), worst < targetMs), `< ${ms(targetMs)}`];
    return [`${paths.length} ${title}`, ...cells];
  });
  return table(['programs', 'median', 'slowest', 'target'], rows);
}

function checkMs(path: string): number {
  const start = performance.now();
  const { status } = spawnSync('phiscope', ['check', path, '-p', 'full']);
  // A program that shows nothing is inconclusive, which is 3.
  if (status !== 0 && status !== 3) throw new Error(`checking ${path} ended with ${status}`);
  return performance.now() - start;
}

function filesIn(folder: string, ending: RegExp): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return names.filter((name) => ending.test(name)).map((name) => `${folder}/${name}`);
}

/** Bril's benchmarks are other people's programs, which the repository does not hold. */
function benchmarks(): string {
  const outside = process.env['PHISCOPE_OUTSIDE'];
  if (!outside) throw new Error("set PHISCOPE_OUTSIDE to a folder with Bril's benchmarks in bril/");
  return `${outside}/bril`;
}
