// Two programs, before and after: how they get in, and how their difference is shown.
import { readFileSync } from 'node:fs';
import AxeBuilder from '@axe-core/playwright';
import { type Playground, corpus, expect, input, test } from './playground.ts';

const toneMap = corpus('pairs/tone_map/radv-final.nir');
const faultyToneMap = toneMap.replace('ssa_187 = flt!', 'ssa_187 = fge!');
const spirv = (name: string) => readFileSync(`tests/corpus/shaders/${name}/source.spv`);

const listing = (operation: string) =>
  `impl main {
  %lane = @load_local_invocation_index
  %at = imul %lane, 4
  %x = @load_ssbo (0, %at)
  %y = ${operation} %x, 3
  @store_ssbo (%y, 1, %at)
}
`;

function file(name: string, content: string | Buffer) {
  return { name, mimeType: '', buffer: Buffer.from(content) };
}

async function pick(app: Playground, ...files: ReturnType<typeof file>[]) {
  await app.open();
  await app.find('.source input[type=file]').setInputFiles(files);
}

const steps = (app: Playground) => app.find('.steps .step .name');

test("a driver's log has a timeline for each stage", async ({ app }) => {
  await pick(app, file('radv.log', input('logs/radv-before-and-after.log')));
  const shaders = app.page.getByLabel('Shader', { exact: true });
  await expect(shaders.locator('option')).toHaveText([/vertex/, /fragment/]);
  await shaders.selectOption({ index: 1 });
  await app.idle();
  await expect(steps(app)).toHaveText(['before', 'after']);
  await steps(app).last().click();
  await expect(app.find('.verdict.agrees')).toBeVisible();
});

test('two listings in one paste are two steps', async ({ app }) => {
  await app.start(listing('iadd') + listing('isub'), 'dce');
  await expect(steps(app)).toHaveText(['before', 'after']);
  await app.press('End');
  await expect(app.find('.verdict.differs')).toBeVisible();
});

test('two files open at their diff, and come back from a reload and a link', async ({ app }) => {
  const expectPair = async () => {
    await expect(steps(app)).toHaveText(['before.nir', 'after.nir']);
    await expect(app.find('.diff .removed')).toHaveText([/flt!/]);
    await expect(app.find('.diff .added')).toHaveText([/fge!/]);
    await expect(app.find('.verdict.differs')).toBeVisible();
    await expect(app.find('.diff .added')).toBeInViewport();
  };
  await pick(app, file('after.nir', faultyToneMap), file('before.nir', toneMap));
  await expectPair();
  expect((await new AxeBuilder({ page: app.page }).analyze()).violations).toEqual([]);
  const link = await app.link();
  await app.page.reload();
  await expectPair();
  await app.page.goto('about:blank');
  await app.open(link);
  await expectPair();

  await app.button('Swap').click();
  await expect(app.find('.diff .added')).toHaveText([/flt!/]);
  await app.button('Reduce').click();
  await expect(app.find('.notice')).toContainText(/Reduced to \d\d lines/);
  await expect(app.find('.verdict.differs')).toBeVisible();
});

test('two dropped binaries stay binaries, and open as text', async ({ app }) => {
  await app.open();
  const contents = [[...spirv('count-up')], [...spirv('count-down')]];
  const dataTransfer = await app.page.evaluateHandle((contents) => {
    const data = new DataTransfer();
    for (const [index, bytes] of contents.entries()) {
      data.items.add(new File([new Uint8Array(bytes)], `${index}.spv`));
    }
    return data;
  }, contents);
  await app.find('.cm-content').dispatchEvent('drop', { dataTransfer });
  await expect(app.find('.verdict.differs')).toBeVisible();
  const link = await app.link();
  await app.page.goto('about:blank');
  await app.open(link);
  await expect(app.find('.binary h3')).toHaveText(['0.spv', '1.spv']);
  await expect(app.find('.verdict.differs')).toBeVisible();
  await app.button('Open as NIR text').click();
  await expect(app.find('.cm-content')).toContainText('==> 0.spv <==');
  await expect(steps(app)).toHaveText(['0.spv', '1.spv']);
});

test('a second file is compared with the program, whatever its language', async ({ app }) => {
  await pick(app, file('swap.nir', corpus('shaders/swap/ssa.nir')));
  await expect(app.find('.cm-content')).toContainText('MESA_SHADER_COMPUTE');
  await app.page.getByLabel('Compare with a file').setInputFiles(file('swap.spv', spirv('swap')));
  await expect(steps(app)).toHaveText(['swap.nir', 'swap.spv']);
  await expect(app.find('.verdict.agrees')).toBeVisible();

  const broken = file('cut.spv', spirv('swap').subarray(0, 41));
  await app.page.getByLabel('Replace the second file').setInputFiles(broken);
  await expect(app.find('.notice')).toContainText('cut.spv');
  await expect(steps(app)).toHaveText(['swap.nir', 'swap.spv']);
});

test('three files are refused', async ({ app }) => {
  await pick(app, file('a', 'use 1'), file('b', 'use 2'), file('c', 'use 3'));
  await expect(app.find('.notice')).toContainText('Open one, or two to compare');
});

test('each instruction of a chain leads into the graph of its step', async ({ app }) => {
  await pick(app, file('a.nir', listing('iadd')), file('b.nir', listing('isub')));
  const chains = app.find('.chain');
  await expect(chains.first().locator('.unmatched')).toHaveText(/%y = iadd %x, 3line \d+≠\s-?\d+/);
  await expect(chains.last().locator('.unmatched')).toHaveText(/%y = isub %x, 3line \d+≠\s-?\d+/);

  await chains
    .last()
    .getByRole('button', { name: /load_ssbo/ })
    .click();
  await expect(app.find('.inspection .subject')).toHaveText('%x');
  await expect(app.find('.figures figure')).toHaveCount(1);
  await chains
    .first()
    .getByRole('button', { name: /store_ssbo/ })
    .click();
  await expect(app.find('.inspection')).toContainText('It is on 1 line');
  await expect(app.find('.figures figure')).toHaveText([/iadd/, /isub/]);
  await expect(chains).toHaveCount(2);
});

test('the Run tab marks the word that differs, on that input only', async ({ app }) => {
  await pick(app, file('a.nir', listing('iadd')), file('b.nir', listing('isub')));
  const summary = await app.find('.verdict.differs p').first().textContent();
  const [, was, isNow] = /was (-?\d+), and is now (-?\d+)/.exec(summary!)!;
  await app.button('Run this input').click();
  await expect(app.find('.run .differing')).toHaveText(`≠ ${isNow}`);
  await app.button('Previous step').click();
  await expect(app.find('.run .differing')).toHaveText(`≠ ${was}`);
  await app.button('Use seeded ones').click();
  await expect(app.find('.run .differing')).toHaveCount(0);
});

test('the Run tab lists outputs, and marks the component that differs', async ({ app }) => {
  await pick(app, file('a.nir', toneMap), file('b.nir', faultyToneMap));
  await app.button('Run this input').click();
  await expect(app.find('.outputs li')).toHaveText([/^[^≠]/, /^[^≠]/, /^≠/, /^[^≠]/]);
  await expect(app.find('.run .more')).toContainText('made up from the seed');
  await expect(app.find('.run')).not.toContainText('Other effects');
  await expect(app.value('%0')).toBeInViewport();
  expect((await new AxeBuilder({ page: app.page }).analyze()).violations).toEqual([]);
});

test('on a phone, a link and a run bring what differs into sight', async ({ app }) => {
  await app.page.setViewportSize({ width: 390, height: 800 });
  await pick(app, file('a.nir', toneMap), file('b.nir', faultyToneMap));
  await app.find('.chain').last().getByRole('button', { name: /= fge/ }).click();
  await expect(app.value('%187')).toBeInViewport();
  await app.button('Run this input').click();
  await expect(app.find('.run .differing')).toBeInViewport();
});
