import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { type RequestListener, createServer } from 'node:http';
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

/** Opens a directory's page in a fresh browser. */
export function visit<Result>(
  directory: string,
  use: (page: Page) => Promise<Result>,
): Promise<Result> {
  return withServer(sirv(directory, { dev: true }), async (page, address) => {
    await page.goto(address);
    return use(page);
  });
}

/** Gives the blank page of a fresh browser, and the address of a server. */
export async function withServer<Result>(
  respond: RequestListener,
  use: (page: Page, address: string) => Promise<Result>,
): Promise<Result> {
  const server = createServer(respond);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const browser = await launch();
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.addInitScript(readFileSync(`${SCRATCH}/stopwatch.js`, 'utf8'));
    return await use(page, `http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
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
