import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Page, chromium } from '@playwright/test';
import sirv from 'sirv';
import { SCRATCH } from './native.ts';

const PATIENCE_MS = 300_000;

const launch = () =>
  chromium.launch({
    executablePath: process.env.CHROMIUM || undefined,
    chromiumSandbox: process.getuid?.() !== 0,
  });

export async function browserVersion(): Promise<string> {
  const browser = await launch();
  await browser.close();
  return browser.version();
}

/** Serves a directory to a fresh browser. `served` grows with the path of each request. */
export async function visit<Result>(
  directory: string,
  use: (page: Page, served: Set<string>) => Promise<Result>,
): Promise<Result> {
  const [served, files] = [new Set<string>(), sirv(directory, { dev: true })];
  const server = createServer((request, response) => {
    served.add(request.url ?? '');
    files(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const browser = await launch();
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.addInitScript(readFileSync(`${SCRATCH}/stopwatch.js`, 'utf8'));
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    return await use(page, served);
  } finally {
    await browser.close();
    server.close();
  }
}

/** Opens a page that has `lab` in it. */
export function inLab<Result>(use: (page: Page) => Promise<Result>): Promise<Result> {
  const html =
    '<!doctype html><link rel="stylesheet" href="lab.css"><script src="lab.js"></script>';
  writeFileSync(`${SCRATCH}/index.html`, html);
  return visit(SCRATCH, use);
}
