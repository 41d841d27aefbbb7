// Measures each table that is asked for, prints it, and on request puts it into the docs.
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { browserVersion } from './chromium.ts';
import { run } from './native.ts';
import { layout } from './tables/layout.ts';
import { mesa } from './tables/mesa.ts';
import { page } from './tables/page.ts';
import { checks, runs } from './tables/runs.ts';
import { scaling } from './tables/scaling.ts';
import { shapes } from './tables/shapes.ts';
import { spirv } from './tables/spirv.ts';
import { verdicts } from './tables/verdicts.ts';

const TABLES = new Map<string, () => string | Promise<string>>(
  Object.entries({ machine, mesa, spirv, runs, checks, verdicts, layout, scaling, shapes, page }),
);

async function machine(): Promise<string> {
  const spirvTools = /^\S+ \S+/.exec(run('sh', ['-c', 'spirv-opt --version 2>&1']))?.[0];
  const versions = `${run('rustc', ['--version']).trim()}, Chromium ${await browserVersion()} and ${spirvTools}`;
  return `Measured on ${availableParallelism()} cores of an ${cpus()[0]?.model}, with ${versions}.`;
}

function writeIntoDocs(name: string, table: string): void {
  const place = new RegExp(`(?<=<!-- ${name} -->\n).*?(?=<!-- end -->)`, 's');
  const path = name === 'verdicts' ? 'docs/checker.md' : 'docs/performance.md';
  const docs = readFileSync(path, 'utf8');
  if (!place.test(docs)) throw new Error(`${path} has no place for the table "${name}"`);
  writeFileSync(path, docs.replace(place, `${table}\n`));
}

const { values, positionals } = parseArgs({
  options: { write: { type: 'boolean' } },
  allowPositionals: true,
});
for (const name of positionals.length > 0 ? positionals : TABLES.keys()) {
  const measure = TABLES.get(name);
  if (!measure) throw new Error(`"${name}" is none of ${[...TABLES.keys()].join(', ')}`);
  const table = await measure();
  console.log(`## ${name}\n\n${table}\n`);
  if (values.write) writeIntoDocs(name, table);
}
