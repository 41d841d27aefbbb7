// What release 0.1 left with its users: links, drafts, and edits that it had yet to store.
import { readFileSync, readdirSync } from 'node:fs';
import { inflateSync } from 'node:zlib';
import { type Playground, expect, fragmentOf, test } from './playground.ts';

const TEXT = 'Old: x = ? // é\n use x\n';
const SUMMARY = { title: 'Old', settings: '{"pipeline":"vars_to_ssa","step":0}', savedAt: 1 };

function unpack(link: string) {
  const content = inflateSync(Buffer.from(link.split('#v1.')[1], 'base64url'));
  const lineEnd = content.indexOf('\n');
  const settings = JSON.parse(content.subarray(0, lineEnd).toString()) as Record<string, unknown>;
  return { settings, source: content.subarray(lineEnd + 1) };
}

async function expectOldDraft(app: Playground) {
  await app.open();
  await expect(app.block('Old')).toBeVisible();
  expect(await app.text()).toBe(TEXT);
  await expect(app.page.getByLabel('Pipeline as text')).toHaveValue('vars_to_ssa');
  await expect(app.find('.step[aria-current]')).toContainText('input');
  await expect(app.find('.draft')).toHaveCount(1);
}

for (const name of readdirSync('tests/links')) {
  test(`the link ${name} opens whole`, async ({ app }) => {
    const link = readFileSync(`tests/links/${name}`, 'utf8').trim();
    await app.open(new URL(link).hash);
    await expect(app.find('.block').first()).toBeAttached();
    await expect(app.find('.banner, .notice')).toHaveCount(0);

    const before = unpack(link);
    const after = unpack(await app.link());
    expect(after.source).toEqual(before.source);
    // A decision that the step lacks gives way to the step's result.
    delete before.settings.event;
    expect(after.settings).toMatchObject(before.settings);
  });
}

test('a draft opens whole', async ({ app }) => {
  await app.page.goto('catalog.json');
  await app.page.evaluate(
    async ({ text, summary }) => {
      function put(database: string, store: string, value: unknown) {
        const opening = indexedDB.open(database);
        opening.onupgradeneeded = () => opening.result.createObjectStore(store).put(value, 'old');
        return new Promise((resolve) => (opening.onsuccess = resolve));
      }
      await put('phiscope-sources', 'sources', new TextEncoder().encode(text));
      await put('phiscope-drafts', 'drafts', summary);
    },
    { text: TEXT, summary: SUMMARY },
  );
  await expectOldDraft(app);
});

test('an edit that was waiting in localStorage opens whole', async ({ app }) => {
  await app.page.goto('catalog.json');
  const record = JSON.stringify({ id: 'old', wanted: { ...SUMMARY, text: TEXT } });
  await app.page.evaluate((record) => localStorage.setItem('phiscope.unsaved.1', record), record);
  await expectOldDraft(app);
});

test('an integer that JavaScript cannot hold reaches the worker', async ({ app }) => {
  const exercise = { frontier: { block: 'Old', unknown: 2 ** 63 } };
  await app.open(fragmentOf(TEXT, { exercise }));
  await expect(app.find('.exercise .sentence')).toContainText('frontier');
});
