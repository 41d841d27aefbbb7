// The source and the code that came of it light each other.
import { readFileSync } from 'node:fs';
import { type Playground, expect, fragmentOf, test } from './playground.ts';

const PROGRAM = `int twice(int v) {
    return v + v;
}
int main(int n) {
    int s = 0;
    for (int i = 0; i < 2; i++)
        print(twice(n + i));
    while (s < n)
        s = s + 3;
    int unused = n * 7;
    return s;
}`;

const line = (app: Playground, text: string) => app.find('.cm-line').filter({ hasText: text });
const litCode = (app: Playground) => app.find('.staying .on-line:not(.removed) .code');

test('a line leads to its phi and to every copy, and they lead back', async ({ app }) => {
  await app.open(fragmentOf(PROGRAM, { pipeline: 'full' }));
  await app.press('End');
  await line(app, 'v + v').hover();
  await expect(litCode(app)).toHaveCount(2);
  await line(app, 'unused').hover();
  await expect(app.find('.line-note')).toContainText('Nothing is left of line 10');

  await line(app, 's + 3').click();
  await expect(litCode(app).first()).toContainText('s₁ ← φ');
  await app.still();
  await app.value('s₁').hover();
  await expect(app.find('.traced-line')).toHaveText([/s = 0/, /s \+ 3/]);

  await app.button('Diff').click();
  await expect(app.find('.diff .on-line').first()).toContainText('s₁ ← φ');
  await app.press('Home');
  await expect(app.find('.diff .on-line')).toHaveText([/s ← s \+ 3/]);

  await app.endOfLine(1);
  await app.press('ArrowDown');
  await expect(app.find('.line-note')).toContainText('Line 2 is in the function twice');
  await app.press('Space');
  await expect(app.find('.line-note')).toHaveCount(0);
});

test('a binary shows the source that it carries, for reading only', async ({ app }) => {
  const binary = readFileSync('tests/inputs/spirv-lines/g.spv');
  await app.open(fragmentOf(binary, { pipeline: 'vars_to_ssa' }));
  await app.press('End');
  await expect(app.find('.read-only .cm-line').first()).toHaveText('#version 450');
  await line(app, 'twice(sum)').click();
  await app.press('x');
  await expect(app.find('.read-only .pointed-line')).toHaveText('    sum = twice(sum) + 1u;');
  await expect(litCode(app).first()).toContainText('phi');
});
