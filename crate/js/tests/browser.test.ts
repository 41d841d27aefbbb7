import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chromium } from 'playwright-core';

test("the README's page draws a graph with a new phi", async (context) => {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM || undefined,
    chromiumSandbox: process.getuid?.() !== 0,
  });
  context.after(() => browser.close());
  const page = await browser.newPage();
  await page.route('**', (route) =>
    route.fulfill({ path: `.${new URL(route.request().url()).pathname}` }),
  );
  await page.goto('http://localhost/index.html');
  assert.match(await page.locator('[data-block=C] .phi.added').innerHTML(), /%x\.3/);
});
