// A SPIR-V file stays the source, byte for byte, wherever the page keeps it.
import { readFileSync } from 'node:fs';
import AxeBuilder from '@axe-core/playwright';
import { type Playground, expect, fragmentOf, phiscope, test } from './playground.ts';
import { installFailure, setFailing } from './storage.ts';

const PATH = 'tests/corpus/shaders/collatz/source.spv';
const binary = readFileSync(PATH);

async function bring(app: Playground) {
  await app.open();
  await app.page.setInputFiles('input[type=file]', PATH);
  await expect(app.find('.binary h3')).toHaveText('source.spv');
  await app.idle();
}

async function expectBinary(app: Playground) {
  await expect(app.find('.binary')).toContainText(`${(binary.length / 1000).toFixed(1)} kB`);
  await expect(app.find('.cm-content')).toBeHidden();
  await expect(app.find('.viewport')).toContainText('load_ssbo');
  expect(await app.download(() => app.choose('Export', 'source as a file'))).toEqual(binary);
}

test('a binary comes back from a reload, a link and its draft', async ({ app }) => {
  await bring(app);
  await expectBinary(app);
  expect((await new AxeBuilder({ page: app.page }).analyze()).violations).toEqual([]);
  const link = await app.link();
  await app.page.reload();
  await expectBinary(app);

  await app.page.goto('about:blank');
  await app.open(link);
  await expectBinary(app);

  await app.page.goto('about:blank');
  await app.open();
  await expect(app.find('.binary h3')).toHaveText('source.spv');
  await expectBinary(app);
  await expect(app.find('.draft')).toHaveCount(1);
});

test('a binary outlives a page that could not store it', async ({ app }) => {
  await app.page.context().addInitScript(installFailure);
  await app.open();
  await setFailing(app.page, true);
  await bring(app);
  await expect(app.find('.unstored')).toBeVisible();
  await app.page.goto('catalog.json');
  await setFailing(app.page, false);
  await app.open();
  await expectBinary(app);
});

test('Back returns from the text to the binary, and each has its draft', async ({ app }) => {
  await bring(app);
  await app.button('Open as NIR text').click();
  await expect(app.find('.binary')).toHaveCount(0);
  const text = await app.download(() => app.choose('Export', 'source as a file'));
  expect(text.toString()).toContain(phiscope(['opt', PATH, '-p', '', '--short']));
  await app.page.goBack();
  await expectBinary(app);
  await expect(app.find('.draft')).toHaveCount(2);
});

test('Ctrl+Z in the editor brings back the binary that a text replaced', async ({ app }) => {
  await bring(app);
  await app.upload('mine.nir', Buffer.from('Mine: use 1\n'));
  await app.find('.cm-content').focus();
  await app.press('ControlOrMeta+z');
  await expectBinary(app);
});

test('the bug report of a binary holds its text, and opens again', async ({ app }) => {
  await app.open(fragmentOf(binary, { language: 'spirv', pipeline: 'vars_to_ssa' }));
  await app.choose('Export', 'bug report');
  await expect.poll(app.clipboard).toContain('impl main');
  await app.page.keyboard.press('ControlOrMeta+v');
  await expect(app.find('.cm-content')).toContainText('impl main');
  await expect(app.find('.steps .step')).toHaveText([/input/, /vars_to_ssa/]);
});
