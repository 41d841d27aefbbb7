import { readFileSync } from 'node:fs';
import { figure, judged, millions, table } from '../markdown.ts';
import { SCALE, instructionsOfCommand, program } from '../native.ts';

export function mesa(): string {
  const reading = new Map<string, number>();
  const lines = readFileSync(`${SCALE}/mesa.tsv`, 'utf8').split('\n');
  const measured = lines.filter((line) => /^(medium|large)/.test(line));
  const rows = measured.map((line) => {
    const [file = '', , , pass = '', mesaCount] = line.split('\t');
    if (!reading.has(file)) reading.set(file, instructions(file, ''));
    const [ours, theirs] = [
      instructions(file, pass) - (reading.get(file) ?? NaN),
      Number(mesaCount),
    ];
    const target = file === 'large-goto.nir' ? 0.1 : 0.5;
    const share = judged(figure(ours / theirs), ours / theirs <= target);
    return [file, `\`${pass}\``, millions(theirs), millions(ours), share, `≤ ${target}`];
  });
  return table(['program', 'pass', 'Mesa', 'phiscope', 'share', 'target'], rows);
}

function instructions(file: string, pipeline: string): number {
  const options = ['--quiet', '--no-verify', '-p', pipeline];
  return instructionsOfCommand(['phiscope', 'opt', program(file), ...options]);
}
