import { writeFileSync } from 'node:fs';
import { ms, table } from '../markdown.ts';
import { SCRATCH, nativeMs, probe } from '../native.ts';

const WORKS = ['reader', 'layout', 'scene', 'full'];

export function shapes(): string {
  const rows = probe<[string, string][]>('shapes').map(([name, text]) => {
    const path = `${SCRATCH}/${name}.nir`;
    writeFileSync(path, text);
    return [name, ...nativeMs(path, '', WORKS, 2).map(ms)];
  });
  return table(['shape', ...WORKS], rows);
}
