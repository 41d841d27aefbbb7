// The checker's scores on drivers' dumps, as they are and with faults planted in them.
import { figure, judged, table } from '../markdown.ts';
import { run } from '../native.ts';

type Counts = Record<'agrees' | 'inconclusive' | 'differs' | 'other', number>;

interface Scores {
  unedited: Record<string, Counts>;
  planted: Counts;
}

const SEEDS = [1, 2, 3];

export function verdicts(): string {
  const scores = SEEDS.map(score);
  const rows = Object.entries(scores[0]?.unedited ?? {}).map(([pairing, counts]) => {
    const least = pairing === 'gl22-final>gl26-final' ? 0.7 : 0.9;
    const holds = counts.differs === 0 && counts.agrees >= least * total(counts);
    const target = `none differs, ${figure(100 * least)}% agree`;
    return row(pairing.replace('>', ' to '), counts, judged(target, holds));
  });
  scores.forEach(({ planted }, index) => {
    const holds =
      planted.differs >= 0.95 * total(planted) && planted.agrees <= total(planted) / 100;
    const target = judged('95% differ, at most 1% agree', holds);
    rows.push(row(`planted faults, seed ${SEEDS[index]}`, planted, target));
  });
  return table(['pairs', 'agree', 'inconclusive', 'differ', 'target'], rows);
}

function score(seed: number): Scores {
  const args = ['tests/corpus/plant.py', 'phiscope', 'tests/corpus/pairs', '--seed', String(seed)];
  return JSON.parse(run('python3', args).trim().split('\n').at(-1) ?? '') as Scores;
}

function row(title: string, counts: Counts, target: string): string[] {
  if (counts.other > 0) throw new Error(`${counts.other} of ${title} got no verdict`);
  return [title, ...[counts.agrees, counts.inconclusive, counts.differs].map(String), target];
}

function total(counts: Counts): number {
  return counts.agrees + counts.inconclusive + counts.differs;
}
