import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import init, { Timeline } from 'phiscope';

await init();

const corpus = `${process.env.CHECKOUT}/tests/corpus`;

function native(command: string, path: string): string {
  const options = { encoding: 'utf8', maxBuffer: Infinity, stdio: 'pipe' } as const;
  return execFileSync(process.env.PHISCOPE!, [command, path, '-p', 'full'], options);
}

test('`full` gives the same text and the same graph natively and in wasm', () => {
  const names = readdirSync(corpus, { recursive: true, encoding: 'utf8' });
  const programs = names.filter((name) => /\.(nir|log|spv)$/.test(name) && !name.includes('large'));
  assert.ok(programs.length > 200);
  for (const name of programs) {
    const path = `${corpus}/${name}`;
    const timeline = new Timeline(readFileSync(path), 'full');
    assert.ok(timeline.text() === native('opt', path), `the text of ${name} differs`);
    assert.ok(timeline.svg() === native('graph', path).trimEnd() + '\n', `${name} looks different`);
    timeline.free();
  }
});
