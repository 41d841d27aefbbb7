// The site's files, as a visitor meets them: missing, late, or from another release.
import { readFileSync, readdirSync } from 'node:fs';
import type { Route } from '@playwright/test';
import { type Playground, example, expect, test } from './playground.ts';

const WORKER_SCRIPT = '**/assets/worker-*.js';
const WORKER_MODULE = '**/assets/phiscope-worker_bg-*.wasm';
const BRIL_MODULE = '**/assets/phiscope-web-bril_bg-*.wasm';
const SPIRV_MODULE = '**/assets/phiscope-web-spirv_bg-*.wasm';
const SPIRV = 'tests/corpus/shaders/collatz/source.spv';

function notFound(route: Route) {
  return route.fulfill({ status: 404 });
}

/** The list grows with the name of each module that is fetched, less its hash. */
function watchModules(app: Playground): string[] {
  const names: string[] = [];
  app.page.context().on('request', (request) => {
    const name = /([\w-]+)_bg-\w+\.wasm$/.exec(request.url())?.[1];
    if (name) names.push(name);
  });
  return names;
}

test('each asset is named by its content, and the page allows no inline script', () => {
  for (const name of readdirSync('dist/assets')) expect(name).toMatch(/-[A-Z0-9]{8}\.\w+$/);
  const page = readFileSync('dist/index.html', 'utf8');
  expect(page).toContain("script-src 'self' 'wasm-unsafe-eval';");
  expect(page).toContain("connect-src 'self';");
  expect(page).not.toMatch(/<script(?![^>]* src=)/);
});

test('both workers share one download, and a first visit loads no front end', async ({ app }) => {
  const modules = watchModules(app);
  await app.open();
  await expect.poll(() => app.page.workers().length).toBe(2);
  await expect(app.find('.checking')).toHaveCount(0);
  expect(modules.sort()).toEqual(['phiscope-web', 'phiscope-worker']);
});

test("the worker loads while the page's own module is still on its way", async ({ app }) => {
  await app.page.route('**/assets/phiscope-web_bg-*.wasm', () => {});
  const started = app.page.waitForEvent('worker');
  await app.page.goto('', { waitUntil: 'commit' });
  const worker = await started;
  await expect.poll(() => worker.evaluate(() => 'wasmMemory' in self)).toBe(true);
  await expect(app.find('.loading')).toBeVisible();
});

test('a worker of another release is refused', async ({ app, context }) => {
  await context.route(WORKER_SCRIPT, async (route) => {
    const response = await route.fetch();
    const script = await response.text();
    const body = script.replace(/release:"\w+"/, 'release:"another"');
    await route.fulfill({ response, body });
  });
  await app.open();
  await expect(app.find('.banner')).toContainText('of another release; reload the page');
  await expect(app.find('.block')).toHaveCount(0);
  await expect(app.find('.cm-content')).toContainText('Counts');
});

for (const [part, address] of Object.entries({ script: WORKER_SCRIPT, module: WORKER_MODULE })) {
  test(`a worker whose ${part} is gone says so, and can be tried again`, async ({
    app,
    context,
  }) => {
    await context.route(address, notFound);
    await app.open();
    await expect(app.find('.banner')).toContainText('the worker did not load');
    await expect(app.find('.block')).toHaveCount(0);
    await context.unroute(address);
    await app.button('Run again').click();
    await expect(app.find('.block').first()).toBeAttached();
    await expect(app.find('.banner')).toHaveCount(0);
  });
}

test("a worker's panic reaches the page in its own words", async ({ page }) => {
  await page.goto('');
  await expect(page.locator('.block').first()).toBeAttached();
  await page.workers()[0].evaluate(() => {
    const handle = self.onmessage!.bind(self);
    const data = { kind: 'request', request: 'nonsense' };
    self.onmessage = () => handle(new MessageEvent('message', { data }));
  });
  await page.keyboard.press('ArrowRight');
  await expect(page.locator('.banner')).toContainText(/panicked at .*the page is of this release/s);
});

test('each front end is fetched when its language first comes', async ({ app }) => {
  await app.open();
  await app.pipeline('');
  const modules = watchModules(app);
  await app.paste(example('gcd.bril'));
  await expect(app.page.getByLabel('Language').locator(':checked')).toHaveText('Bril (auto)');
  await expect(app.find('.banner')).toHaveCount(0);
  expect(new Set(modules)).toEqual(new Set(['phiscope-web-bril']));

  await app.page.setInputFiles('input[type=file]', SPIRV);
  await expect(app.find('.binary')).toBeVisible();
  await expect(app.find('.viewport')).toContainText('load_ssbo');
  expect(new Set(modules)).toEqual(new Set(['phiscope-web-bril', 'phiscope-web-spirv']));
});

test('a front end that does not load says so, and can be tried again', async ({ app, context }) => {
  await context.route(BRIL_MODULE, notFound);
  await app.start(example('gcd.bril'), '');
  await expect(app.find('.banner')).toContainText('the Bril reader did not load');
  expect(await app.text()).toBe(example('gcd.bril'));
  await context.unroute(BRIL_MODULE);
  await app.button('Run again').click();
  await expect(app.find('.banner')).toHaveCount(0);
  await app.button('Run').click();
  await expect(app.find('.run pre').first()).toHaveText('12');
});

test('a binary whose reader does not load is kept, not refused', async ({ app, context }) => {
  await context.route(SPIRV_MODULE, notFound);
  await app.open();
  await app.page.setInputFiles('input[type=file]', SPIRV);
  await expect(app.find('.banner')).toContainText('the SPIR-V reader did not load');
  await expect(app.find('.binary h3')).toHaveText('source.spv');
  await context.unroute(SPIRV_MODULE);
  await app.page.reload();
  await expect(app.find('.viewport')).toContainText('load_ssbo');
});

test('the next visit opens a program whose reader did not load', async ({ app, context }) => {
  await context.route(BRIL_MODULE, notFound);
  await app.start(example('gcd.bril'), '');
  await expect(app.find('.banner')).toContainText('the Bril reader did not load');
  await context.unroute(BRIL_MODULE);
  await app.page.goto('about:blank');
  await app.open();
  expect(await app.text()).toBe(example('gcd.bril'));
});

test("the worker's own module holds none of the fetched readers", () => {
  const module = (name: string) => {
    const file = readdirSync('dist/assets').find((file) => file.startsWith(`${name}_bg-`));
    return readFileSync(`dist/assets/${file}`);
  };
  const wordsOfReaders = {
    'phiscope-web-bril': 'ptradd',
    'phiscope-web-glsl': 'iChannelResolution',
    'phiscope-web-llvm': 'global_ctors',
    'phiscope-web-spirv': 'LoopMerge',
    'phiscope-web-wgsl': 'workgroupUniformLoad',
  };
  for (const [reader, word] of Object.entries(wordsOfReaders)) {
    expect(module(reader).includes(word), `${reader} has ${word}`).toBe(true);
    expect(module('phiscope-worker').includes(word), `the worker has ${word}`).toBe(false);
  }
});
