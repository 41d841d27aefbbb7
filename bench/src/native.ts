// The programs under measurement, and the native tools that measure them.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync, rmSync, mkdirSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

export const SCALE = 'tests/corpus/scale';
export const SCRATCH = 'target/bench';
export const SIZES = ['medium', 'large'] as const;
/** A time is the best of this many runs, since all noise adds to it. */
export const RUNS = 9;

/** The path of a program of `SCALE`, unpacked if need be. */
export function program(name: string): string {
  if (existsSync(`${SCALE}/${name}`)) return `${SCALE}/${name}`;
  writeFileSync(`${SCRATCH}/${name}`, gunzipSync(readFileSync(`${SCALE}/${name}.gz`)));
  return `${SCRATCH}/${name}`;
}

export function run(command: string, args: string[]): string {
  return execFileSync(command, args, { encoding: 'utf8', maxBuffer: Infinity, stdio: 'pipe' });
}

export function probe<Answer>(...args: string[]): Answer {
  return JSON.parse(run('probe', args)) as Answer;
}

export function nativeMs(path: string, pipeline: string, works: string[], runs = RUNS): number[] {
  return probe('time', String(runs), path, pipeline, ...works);
}

/** The instructions of each work alone. */
export function instructionsOfWorks(path: string, pipeline: string, works: string[]): number[] {
  const measured = 'phiscope_probe::Work::run';
  const options = [`--toggle-collect=${measured}`, `--dump-after=${measured}`];
  const counts = callgrind([...options, 'probe', 'time', '1', path, pipeline, ...works]);
  if (counts.length !== works.length + 1) throw new Error(`callgrind did not see ${measured}`);
  return counts.slice(1);
}

export function instructionsOfCommand(command: string[]): number {
  return callgrind(command)[0] ?? NaN;
}

/** The count of the last dump, and then those of the earlier ones. */
function callgrind(args: string[]): number[] {
  const dumps = `${SCRATCH}/callgrind`;
  rmSync(dumps, { recursive: true, force: true });
  mkdirSync(dumps);
  run('valgrind', ['--tool=callgrind', `--callgrind-out-file=${dumps}/out`, ...args]);
  const names = readdirSync(dumps).sort(new Intl.Collator('en', { numeric: true }).compare);
  const total = (dump: string) => Number(/^totals: (\d+)/m.exec(dump)?.[1]);
  return names.map((name) => total(readFileSync(`${dumps}/${name}`, 'utf8')));
}
