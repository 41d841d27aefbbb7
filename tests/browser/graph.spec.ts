import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { type Playground, TALL, corpus, expect, phiscope, test } from './playground.ts';

const camera = (app: Playground) => app.find('.camera').getAttribute('style');
const unroll = readFileSync('tests/inputs/examples/unroll.nir', 'utf8');

/** Starts noting the class of each element that an animation or a transition moves. */
async function watchMotion(app: Playground) {
  await app.page.evaluate(() => {
    const seen: string[] = [];
    Object.assign(window, { seen });
    const note = () => {
      for (const animation of document.getAnimations()) {
        const effect = animation.effect as KeyframeEffect;
        // What only waits and then shows at once, as "Stop checking" does, is no motion.
        const takesTime = effect.getTiming().duration !== 0;
        if (takesTime) seen.push(effect.target!.getAttribute('class')!);
      }
    };
    // Focus and hover start transitions without a change to the document.
    addEventListener('transitionrun', note);
    // After a slow frame, a morph can be over before a delayed animation sends `animationstart`.
    const changes = { subtree: true, childList: true, attributes: true };
    new MutationObserver(note).observe(document.body, changes);
  });
  return () => app.page.evaluate(() => Reflect.get(window, 'seen') as string[]);
}

test('stepping morphs: blocks keep their elements and glide, come and go', async ({ app }) => {
  await app.page.setViewportSize(TALL);
  await app.start(corpus('shaders/two-exits/ssa.nir'), 'loop_unroll');
  await app.still();
  const [entry, seen] = [await app.block('b0').elementHandle(), await watchMotion(app)];
  await app.press('ArrowRight');
  await expect.poll(seen).toEqual(expect.arrayContaining(['arriving', 'leaving', 'rerouted']));
  await expect(app.find('.leaving')).toHaveCount(0);
  expect(await entry!.evaluate((element) => element.isConnected)).toBe(true);

  await app.open();
  await app.choose('Examples', 'Collatz');
  await app.still();
  const seenAgain = await watchMotion(app);
  await app.press('ArrowRight');
  await expect.poll(seenAgain).toContain('slot');
});

test('nothing moves under reduced motion', async ({ app }) => {
  await app.page.emulateMedia({ reducedMotion: 'reduce' });
  await app.start(unroll, 'vars_to_ssa, loop_unroll');
  const seen = await watchMotion(app);
  await app.press('ArrowRight', 2);
  await expect(app.find('.region')).toHaveCount(0);
  await expect(app.find('.leaving')).toHaveCount(0);
  expect(await seen()).toEqual([]);
});

test('a selected value is lit everywhere, and stays under the eye across steps', async ({
  app,
}) => {
  await app.open();
  await app.choose('Examples', 'A shader');
  await app.value('%odd').click();
  await expect(app.find('.viewport .selected')).toHaveCount(2);
  await expect(app.find('.lit-line')).toHaveCount(2);
  await app.still();
  const before = await app.block('b4').boundingBox();
  await app.press('ArrowRight');
  await app.still();
  await expect(app.find('.inspection .subject')).toHaveText('%odd');
  expect(Math.abs((await app.block('b4').boundingBox())!.y - before!.y)).toBeLessThan(3);
  await app.button('Diff').click();
  await expect(app.find('.diff .selected').first()).toHaveText('%odd');
});

test('pointing at a phi source lights its edge', async ({ app }) => {
  await app.open();
  await app.press('ArrowRight');
  await app.still();
  await app.block('b1').locator('[data-pred]').first().hover();
  await expect(app.find('.edge.lit')).toHaveCount(1);
});

test('overlays show dominators, frontiers, loop facts, values and divergence', async ({ app }) => {
  await app.start(unroll, 'vars_to_ssa');
  await app.press('End');
  await app.choose('Show', 'Dominator tree');
  await expect(app.block('b4')).toContainText('idom b3');
  await expect(app.find('.edge.tree').first()).toBeAttached();
  await app.choose('Show', "Selected block's");
  await app.page.getByLabel('Find a block or a value').fill('b4');
  await app.press('Enter');
  await expect(app.block('b1')).toHaveClass(/frontier/);
  await expect(app.block('b0')).toHaveClass(/dominator/);
  await app.choose('Show', 'Loop facts');
  await expect(app.find('.caption')).toContainText('3 trips');
  await app.choose('Show', 'Induction');
  await expect(app.block('b1')).toContainText('induction');
  await app.choose('Show', 'Divergence');
  await expect(app.block('b0')).toContainText('divergent');
});

test('any two steps stand side by side, and loops fold', async ({ app }) => {
  await app.open();
  await app.press('ArrowRight', 2);
  await app.find('.menu > summary:text-is("Show")').click();
  await app.page.getByLabel('Compare', { exact: true }).selectOption('0');
  await expect(app.find('figcaption')).toHaveText(['main, at input', 'main, at lcssa']);
  await expect(app.find('figure:last-of-type .phi.added')).toHaveCount(4);
  await app.page.getByLabel('Compare', { exact: true }).selectOption('');
  await app.press('Escape');
  await app.still();
  await app.find('[data-fold]').click();
  await expect(app.block('b4')).toHaveCount(0);
  await app.still();
  await app.find('.folded').click();
  await expect(app.block('b4')).toBeVisible();
});

test('mouse, wheel, touch and keys move the camera', async ({ app }) => {
  await app.open();
  const { mouse } = app.page;
  const touch = await app.page.context().newCDPSession(app.page);
  const fingers = (type: 'touchStart' | 'touchMove' | 'touchEnd', xs: number[]) =>
    touch.send('Input.dispatchTouchEvent', { type, touchPoints: xs.map((x) => ({ x, y: 400 })) });
  const scale = async () => Number(/scale\(([\d.]+)/.exec((await camera(app))!)![1]);
  const moves = async (gesture: () => Promise<unknown>) => {
    const before = await camera(app);
    await gesture();
    await expect.poll(() => camera(app)).not.toBe(before);
  };
  await mouse.move(700, 300);
  await moves(() => mouse.wheel(0, 100));
  await moves(async () => {
    await mouse.down();
    await mouse.move(760, 360, { steps: 3 });
    await mouse.up();
  });
  await moves(() => app.page.keyboard.press('Shift+ArrowDown'));
  await moves(() => app.page.keyboard.press('-'));
  const before = await scale();
  await fingers('touchStart', [900, 1000]);
  await fingers('touchMove', [850, 1050]);
  await fingers('touchEnd', []);
  await expect.poll(scale).toBeGreaterThan(1.5 * before);
  await moves(() => app.button('Fit').click());
  await expect(app.block('end')).toBeInViewport();
});

test('a large graph has only what is visible in the DOM', async ({ app }) => {
  await app.open();
  await app.pipeline('');
  await app.upload('large.nir', gunzipSync(readFileSync('tests/corpus/scale/large-ssa.nir.gz')));
  await expect(app.block('b0')).toBeVisible();
  expect(await app.find('.block').count()).toBeLessThan(200);
  await app.page.getByLabel('Find a block or a value').fill('b5000');
  await app.press('Enter');
  await expect(app.block('b5000')).toBeInViewport();
  await app.button('Fit').click();
  await expect(app.find('.silhouette')).toBeAttached();
  expect(await app.find('.viewport *').count()).toBeLessThan(20);
});

test('each of a module’s functions can be shown', async ({ app }) => {
  await app.page.setViewportSize(TALL);
  await app.start(corpus('shaders/const-call/raw.nir'), '');
  const functions = app.page.getByLabel('Function');
  const names = await functions.locator('option').allTextContents();
  expect(names.length).toBeGreaterThan(1);
  for (const name of names) {
    await functions.selectOption(name);
    await expect(app.page.getByRole('img', { name: `graph of ${name},` })).toBeVisible();
  }
});

test('Export gives the command’s picture, as SVG and as PNG, and its text', async ({ app }) => {
  await app.start(unroll, 'vars_to_ssa');
  await app.press('End');
  const svg = (await app.download(() => app.choose('Export', 'SVG'))).toString();
  expect(svg).toBe(phiscope(['graph', '-', '-p', 'vars_to_ssa'], unroll));
  const png = await app.download(() => app.choose('Export', 'PNG'));
  expect(png.readUInt32BE(16)).toBe(2 * Number(/ width="(\d+)"/.exec(svg)![1]));
  const text = (await app.download(() => app.choose('Export', 'as text'))).toString();
  expect(text).toBe(phiscope(['opt', '-', '--short', '-p', 'vars_to_ssa'], unroll));
});

test('presenting leaves the graph and the words', async ({ app }) => {
  await app.open();
  await app.press('p');
  await expect(app.find('.source')).toBeHidden();
  await app.press('ArrowRight');
  await expect(app.find('.sentence')).toContainText('adds 3 phis');
  await app.press('Escape');
  await expect(app.find('.source')).toBeVisible();
});
