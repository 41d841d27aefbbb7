import { readFileSync } from 'node:fs';
import { corpus, expect, test } from './playground.ts';

test('a log becomes a timeline that names the pass at fault', async ({ app }) => {
  await app.start(corpus('logs/passes-planted-miscompile.log'), '');
  await expect(app.find('.verdict-sign.checking')).toHaveCount(0);
  const blamed = app.find('.step:has(.differs)');
  await expect(blamed).toHaveText([/planted_opt_shifts/]);
  await blamed.click();
  await expect(app.find('.verdict')).toContainText('differs in lane');

  await app.button('Run the passes from this dump').click();
  await app.addPass('lcssa');
  await expect(app.find('.steps .step').nth(-2)).toContainText('planted_opt_shifts');
});

test('a validation error shows on its instruction', async ({ app }) => {
  await app.start(corpus('logs/validation-failure.log'), '');
  await expect(app.find('.viewport .error').filter({ hasText: 'Mesa:' }).first()).toBeAttached();
});

test('a file with several shaders offers a choice', async ({ app }) => {
  await app.start(corpus('shaders/diamond/ssa.nir') + corpus('graphics/blur.nir'), '');
  await expect(app.find('.region')).toHaveCount(0);
  await app.page.getByLabel('Shader', { exact: true }).selectOption({ index: 1 });
  await expect(app.find('.region').first()).toBeAttached();
});

test('a fragment gets a graph, and a note for each guess', async ({ app }) => {
  await app.start('32 %7 = iadd %3, %4\n...\n32 %9 = imul %7, %7', '');
  await expect(app.find('.viewport')).toContainText('iadd %3, %4');
  await expect(app.find('.remark.note').first()).toBeVisible();
});

test('a dropped SPIR-V file is drawn, and opens as text', async ({ app }) => {
  await app.open();
  const bytes = [...readFileSync('tests/corpus/shaders/collatz/source.spv')];
  const dataTransfer = await app.page.evaluateHandle((bytes) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], 'source.spv'));
    return data;
  }, bytes);
  await app.find('.cm-content').dispatchEvent('drop', { dataTransfer });
  await expect(app.find('.binary h3')).toHaveText('source.spv');
  await expect(app.find('.viewport')).toContainText('load_ssbo');
  await app.button('Open as NIR text').click();
  await expect(app.find('.cm-content')).toContainText('goto');
  await app.pipeline('full');
  await app.press('End');
  await expect(app.find('.phi').first()).toBeAttached();
});

test('the language is recognised, and can be overruled', async ({ app }) => {
  await app.start(readFileSync('public/examples/gcd.bril', 'utf8'), '');
  const language = app.page.getByLabel('Language');
  await expect(language.locator(':checked')).toHaveText('Bril (auto)');
  await app.button('Run').click();
  await expect(app.find('.run pre').first()).toHaveText('12');
  await language.selectOption('bril-json');
  await expect(app.find('.banner.error')).toBeVisible();
});

test('HLSL is told what to do instead, and keeps its text', async ({ app }) => {
  await app.start('float4 main() : SV_Target { return 1; }', '');
  await expect(app.find('.banner')).toContainText('dxc');
  await expect(app.find('.cm-content')).toContainText('SV_Target');
});

test('a file saved as UTF-16 with CRLF draws the same', async ({ app }) => {
  const text = corpus('shaders/diamond/ssa.nir');
  await app.start(text, '');
  const clean = await app.find('.viewport').textContent();
  await app.choose('Examples', 'textbook');
  await expect(app.block('A')).toBeVisible();
  await app.upload('dump.txt', Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'));
  await expect(app.find('.viewport')).toHaveText(clean!);
});
