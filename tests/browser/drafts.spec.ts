import { type Playground, corpus, example, expect, fragmentOf, input, test } from './playground.ts';
import { installFailure, setFailing, storedTexts } from './storage.ts';

const mine = 'Mine: x = 1\n use x';
const theirs = 'Theirs: y = 2\n use y';

async function append(app: Playground, words: string) {
  await app.page.bringToFront();
  await app.endOfLine(1);
  await app.page.keyboard.type(words);
}

const withWords = (words: string) => mine.replace('\n', `${words}\n`);
const stored = (app: Playground) => expect.poll(() => storedTexts(app.page));

for (const then of ['types', 'reloads', 'steps']) {
  test(`a second tab that ${then} leaves the work of the first alone`, async ({ app }) => {
    const first = await app.newTab();
    await first.start(mine, 'vars_to_ssa');
    await stored(first).toContain(mine);
    await app.open();
    await expect(app.block('Mine')).toBeVisible();
    await append(first, ' // first');
    await first.pipeline('vars_to_ssa, dce');
    await first.page.close({ runBeforeUnload: true });

    if (then === 'types') await append(app, ' // second');
    else if (then === 'reloads') await app.page.reload();
    else await app.press('ArrowRight');
    await app.page.waitForTimeout(1_000);
    await app.page.goto('about:blank');
    await app.open();
    await stored(app).toContain(withWords(' // first'));
    if (then === 'types') await stored(app).toContain(withWords(' // second'));
    await app.choose('Examples', '// first');
    await expect(app.page.getByLabel('Pipeline as text')).toHaveValue('vars_to_ssa, dce');
  });
}

test('one tab keeps to one draft, through edits, reloads and Back', async ({ app }) => {
  await app.open(fragmentOf(mine, { pipeline: 'full' }));
  await append(app, ' // a');
  await stored(app).toEqual([withWords(' // a')]);
  await app.page.reload();
  await append(app, 'b');
  await app.addPass('lcssa');
  await expect(app.find('.step[aria-current]')).toContainText('lcssa');
  await app.page.goBack();
  await app.idle();
  await append(app, 'c');
  await stored(app).toEqual([withWords(' // abc')]);
});

test('a save that failed says so, and is tried again', async ({ app }) => {
  await app.page.context().addInitScript(installFailure);
  await app.open(fragmentOf(mine));
  await setFailing(app.page, true);
  await append(app, ' // kept');
  await expect(app.find('.notice')).toContainText('will not store');
  await app.choose('Examples', 'textbook');
  await expect(app.block('A')).toBeVisible();
  await expect(app.find('.unstored')).toBeVisible();
  await app.choose('Examples', 'Not stored yet');
  await expect(app.find('.cm-content')).toContainText('// kept');
  const file = await app.download(() => app.button('Save this text as a file').click());
  expect(file.toString()).toBe(withWords(' // kept'));
  await setFailing(app.page, false);
  await stored(app).toEqual([withWords(' // kept')]);
  await expect(app.find('.draft b, .unstored')).toHaveCount(0);
});

test('a tab that closes while saves fail leaves its text to the next', async ({ app }) => {
  await app.page.context().addInitScript(installFailure);
  const first = await app.newTab();
  await first.open(fragmentOf(mine));
  await setFailing(first.page, true);
  await append(first, ' // kept');
  await first.page.close({ runBeforeUnload: true });
  await expect.poll(() => first.page.isClosed()).toBe(true);
  await app.open();
  await expect(app.find('.cm-content')).toContainText('// kept');
});

test('with no storage at all, closing asks first', async ({ app }) => {
  await app.page.addInitScript(installFailure);
  await app.page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException('full', 'QuotaExceededError');
    };
  });
  await app.open(fragmentOf(mine));
  await setFailing(app.page, true);
  await append(app, ' // kept');
  const asked = app.page.waitForEvent('dialog');
  await app.page.close({ runBeforeUnload: true });
  expect((await asked).type()).toBe('beforeunload');
  await (await asked).dismiss();
});

test('text typed just before Back is there on Forward, and in its draft', async ({ app }) => {
  await app.start(mine, '');
  await append(app, ' // late');
  await app.page.evaluate(() => history.back());
  await expect(app.find('.cm-content')).toContainText('Collatz');
  await app.page.goForward();
  await expect(app.find('.cm-content')).toContainText('// late');
  await stored(app).toContain(withWords(' // late'));
});

for (const key of ['Backspace', 'z']) {
  test(`selecting all and pressing ${key} leaves the draft whole`, async ({ app }) => {
    await app.open(fragmentOf(mine));
    await append(app, ' // kept');
    await app.press('ControlOrMeta+a');
    await app.press(key);
    await app.page.waitForTimeout(700);
    await app.paste(theirs);
    await stored(app).toEqual(expect.arrayContaining([withWords(' // kept'), theirs]));
    await stored(app).not.toContain('');
  });
}

for (const way of ['the notice', 'Ctrl+Z', 'Ctrl+Z in the editor']) {
  test(`a paste on the graph is undone by ${way}`, async ({ app }) => {
    await app.start(mine, '');
    await app.page.evaluate((text) => navigator.clipboard.writeText(text), theirs);
    await app.find('.viewport').click({ position: { x: 5, y: 5 } });
    await app.press('ControlOrMeta+v');
    await expect(app.block('Theirs')).toBeVisible();
    if (way === 'Ctrl+Z in the editor') await app.find('.cm-content').focus();
    if (way === 'the notice') await app.button('Undo').click();
    else await app.press('ControlOrMeta+z');
    await expect(app.block('Mine')).toBeVisible();
    expect(await app.text()).toBe(mine);
    await stored(app).toEqual(expect.arrayContaining([mine, theirs]));
  });
}

test('holding Backspace leaves the whole text in a draft', async ({ app }) => {
  await app.start(mine, '');
  await app.find('.cm-content').focus();
  await app.press('ControlOrMeta+End');
  await app.press('Backspace', mine.length);
  await app.paste(theirs);
  await stored(app).toEqual(expect.arrayContaining([mine, theirs]));
});

test('undoing a pasted log brings back the pipeline, and the same draft', async ({ app }) => {
  await app.start(mine, 'vars_to_ssa, dce');
  const log = input('logs/twobugs.log');
  await app.paste(log);
  await app.find('.cm-content').focus();
  await app.press('ControlOrMeta+z');
  await expect(app.page.getByLabel('Pipeline as text')).toHaveValue('vars_to_ssa, dce');
  for (const key of ['ControlOrMeta+a', 'x', 'ControlOrMeta+z']) await app.press(key);
  await app.page.waitForTimeout(700);
  await stored(app).toEqual([mine, log]);
});

test('Ctrl+Z leaves a pasted program alone once its pipeline has been edited', async ({ app }) => {
  await app.start(mine, '');
  await app.pipeline('dce');
  await app.press('ControlOrMeta+z');
  await expect(app.block('Mine')).toBeVisible();
});

test('a reload of a long text shows this tab’s edit, not the other’s', async ({ app }) => {
  const first = await app.newTab();
  await first.open();
  await first.upload('medium.nir', Buffer.from(corpus('scale/medium-ssa.nir')));
  await expect(first.find('.draft')).toHaveCount(1);
  await app.open();
  await append(first, ' first');
  await expect.poll(async () => (await storedTexts(app.page)).join().includes(' first')).toBe(true);
  await append(app, ' second');
  await app.page.reload();
  await expect(app.find('.cm-line').first()).toHaveText(/COMPUTE second$/);
});

test('inputs that a verdict replaces come back with Back', async ({ app }) => {
  await app.open(
    fragmentOf(corpus('shaders/swap/ssa.nir'), { pipeline: 'from_ssa(naive)', tab: 'run' }),
  );
  const typed = '{"lanes": 1, "buffers": {"0": [0, 777]}}';
  await app.find('#inputs').fill(typed);
  await app.idle();
  await app.button('Run this input').click();
  await expect(app.find('.notice')).toContainText('Back returns');
  await app.page.goBack();
  await expect(app.find('#inputs')).toHaveValue(typed);
});

test('opening a draft is a step that Back undoes', async ({ app }) => {
  await app.start(mine, '');
  await app.choose('Examples', 'textbook');
  await expect(app.block('A')).toBeVisible();
  await app.choose('Examples', 'Mine: x');
  await expect(app.block('Mine')).toBeVisible();
  await app.page.goBack();
  await expect(app.block('A')).toBeVisible();
});

test('a double click deletes one draft, and Undo brings it back', async ({ app }) => {
  await app.open();
  await app.paste(mine);
  await app.paste(theirs);
  await stored(app).toEqual([mine, theirs]);
  await app.find('.menu > summary:text-is("Examples")').click();
  await app.button(/Delete the draft Theirs/).dblclick({ delay: 150 });
  await stored(app).toEqual([mine]);
  await app.button('Undo').click();
  await stored(app).toEqual([mine, theirs]);
});

test('drafts of dumps show their file, time and size', async ({ app }) => {
  await app.open();
  for (const name of ['swap', 'diamond']) {
    await app.upload(`${name}.nir`, Buffer.from(corpus(`shaders/${name}/ssa.nir`)));
  }
  await app.page.reload();
  await append(app, ' ');
  await expect(app.find('.draft')).toHaveText([
    /^diamond\.nir .*\d:\d\d.* · \d\.\d kB/,
    /^swap\.nir .*\d:\d\d.* · \d\.\d kB/,
  ]);
});

test('a file that is refused replaces nothing, and is never the start page', async ({ app }) => {
  await app.start(mine, '');
  const bring = (name: string, buffer: Buffer) =>
    app.page.setInputFiles('input[type=file]', { name, mimeType: '', buffer });
  await bring('shader.zip', Buffer.from([80, 75, 3, 4, 0, 0]));
  await expect(app.find('.notice')).toContainText('Cannot open shader.zip');
  await bring('cut.spv', Buffer.from([3, 2, 35, 7, 0, 0]));
  await expect(app.find('.notice')).toContainText('Cannot open cut.spv');
  await expect(app.block('Mine')).toBeVisible();

  await bring('source.hlsl', Buffer.from('float4 main() : SV_Target { return 1; }'));
  await expect(app.find('.banner')).toContainText('dxc');
  await expect(app.find('.viewport')).toHaveCount(0);
  await expect(app.find('.draft').first()).toContainText('source.hlsl');
  await app.page.goto('about:blank');
  await app.open();
  await expect(app.block('Mine')).toBeVisible();
});

// This is stored data, as commit acccaba wrote it. Never edit it.
test('a draft in the first format opens, and takes edits', async ({ app }) => {
  const source = example('figure.txt');
  await app.page.goto('catalog.json');
  await app.page.evaluate(async (source) => {
    const put = (database: string, name: string, value: unknown) =>
      new Promise((resolve) => {
        const opening = indexedDB.open(database);
        opening.onupgradeneeded = () => opening.result.createObjectStore(name);
        opening.onsuccess = () => {
          const writing = opening.result.transaction(name, 'readwrite');
          writing.objectStore(name).put(value, '1798610000000-2');
          writing.oncomplete = resolve;
        };
      });
    await put('phiscope-sources', 'sources', new TextEncoder().encode(source));
    await put('phiscope-drafts', 'drafts', {
      title: 'A figure from a textbook can be',
      settings: '{"pipeline":"vars_to_ssa, dce","selection":"B","step":1}',
      savedAt: 1798610000000,
    });
  }, source);
  await app.open();
  expect(await app.text()).toBe(source);
  await expect(app.find('.step[aria-current]')).toContainText('vars_to_ssa');
  await expect(app.find('.inspection .subject')).toHaveText('B');
  await expect(app.find('.draft')).toContainText('A figure from a textbook');
  await append(app, '!');
  await stored(app).toEqual([source.replace('\n', '!\n')]);
});
