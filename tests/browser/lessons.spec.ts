import { readFileSync, readdirSync } from 'node:fs';
import { parseLesson } from '../../web/ts/lesson.ts';
import { type Playground, TALL, expect, test } from './playground.ts';

const catalog = JSON.parse(readFileSync('public/catalog.json', 'utf8'));

/** The words of the result, with a space between the cells of a buffer. */
const onScreen = (app: Playground) =>
  app.find('.stage').evaluate((stage) => {
    const parts = stage.querySelectorAll('svg text, .words p, .words-of-buffer li');
    const current = [...parts].filter((part) => !part.closest('.leaving, .removed'));
    return current
      .map((part) => part.textContent)
      .join(' ')
      .replace(/\s+/g, ' ');
  });

for (const file of readdirSync('public/lessons')) {
  const name = file.replace('.md', '');
  const { title, pages } = parseLesson(readFileSync(`public/lessons/${file}`, 'utf8'));

  test(`the lesson “${title}” states only what the passes do`, async ({ app }) => {
    expect(catalog.lessons).toContainEqual({ title, name });
    await app.page.setViewportSize(TALL);
    await app.open(`?lesson=${name}`);
    for (const [index, { facts, decision, settings }] of pages.entries()) {
      await test.step(`page ${index + 1}`, async () => {
        await expect(app.find('.pages .position')).toHaveText(`${index + 1} of ${pages.length}`);
        await app.idle();
        await expect(app.find('.verdict-sign.checking, .banner, .notice, .problem')).toHaveCount(0);
        if (decision)
          await expect(app.find('.sentence')).toContainText(decision.replaceAll('`', ''));
        if (settings.selection)
          await expect(app.find('.inspection')).not.toContainText('is not in');
        for (const { text, isShown } of facts) {
          const words = expect.poll(() => onScreen(app));
          await (isShown ? words : words.not).toContain(text);
        }
      });
      if (index + 1 < pages.length) await app.button('Continue').click();
    }
  });
}

for (const { title } of catalog.examples) {
  test(`the example “${title}” goes through its pipeline`, async ({ app }) => {
    await app.open();
    await app.choose('Examples', title);
    await expect(app.find('.step[aria-current]')).toBeVisible();
    await app.press('End');
    await expect(app.find('.verdict-sign.checking, .banner, .notice')).toHaveCount(0);
    await expect(app.find('.pipeline .verdict-sign.agrees').first()).toBeVisible();
  });
}

test('a link opens a lesson at its page', async ({ app }) => {
  await app.open('?lesson=dominance');
  await app.button('Continue').click();
  const link = await app.link();
  await app.page.goto('about:blank');
  await app.open(link);
  await expect(app.find('.lesson article')).toContainText('F is selected');
});

test('a lesson with a mistake says where', async ({ app }) => {
  const body = '# Mine\n\n```show\nstep 1\n```\n';
  await app.page.route('**/lessons/mine.md', (route) => route.fulfill({ body }));
  await app.open('?lesson=mine');
  await expect(app.find('.notice')).toContainText('line 4: expected `name: value`');
});

const figure = readFileSync('public/examples/figure.nir', 'utf8');

async function set(app: Playground, pick: () => Promise<void>) {
  await app.choose('Lessons', 'Set an exercise');
  await pick();
  const link = await app.link();
  await app.page.goto('about:blank');
  await app.open(link);
}

test('a frontier exercise hides its answer, and explains each mistake', async ({ app }) => {
  await app.start(figure, 'frontiers, vars_to_ssa');
  await app.choose('Show', "Selected block's");
  await set(app, () => app.find('dialog').getByRole('button', { name: 'C', exact: true }).click());
  await expect(app.find('.pipeline, .tools, .inspection, .frontier, .phi')).toHaveCount(0);
  await app.press('ArrowRight');
  await app.block('B').locator('.title').click();
  await expect(app.find('.inspection, .phi')).toHaveCount(0);
  await app.button('Check my answer').click();
  await expect(app.find('.grade')).toHaveText('2 mistakes.');
  await expect(app.find('.marks li')).toHaveText([
    /Wrong: B\. C dominates no/,
    /Missed: E\. C dominates C/,
  ]);

  await app.button('Try again').click();
  await app.button('B').click();
  await app.button('E').click();
  await app.button('Check my answer').click();
  await expect(app.find('.grade')).toHaveText('All right.');
});

for (const [flavour, grade] of [
  ['pruned', 'Right: there are none.'],
  ['minimal', '2 mistakes.'],
]) {
  test(`a phi exercise is graded in ${flavour} SSA`, async ({ app }) => {
    await app.start(figure, '');
    const offers = app.page.getByRole('group', { name: flavour, exact: true });
    await set(app, () => offers.getByRole('button', { name: 't' }).click());
    await app.button('Check my answer').click();
    await expect(app.find('.grade')).toHaveText(grade);
  });
}

test('loop-closing phis are predicted', async ({ app }) => {
  await app.open();
  await app.press('ArrowRight');
  await set(app, () =>
    app.find('dialog').getByRole('button', { name: 'lcssa', exact: true }).click(),
  );
  await app.value('%steps.1').click();
  await app.button('Check my answer').click();
  await expect(app.find('.grade')).toHaveText('All right.');
});
