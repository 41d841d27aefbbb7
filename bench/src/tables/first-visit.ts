// A visitor with an empty cache, on a slow link.
import type { Page } from '@playwright/test';
import { withServer } from '../chromium.ts';
import { SlowHost } from '../host.ts';
import { figure, judged, ms } from '../markdown.ts';

/** Each is in a fresh browser, and the best counts. */
const VISITS = 3;
const MEGABITS_PER_SECOND = 10;

/** Two rows of the page's table. */
export async function firstVisit(site: string): Promise<string[][]> {
  let best = Infinity;
  let kilobytes = 0;
  for (let run = 0; run < VISITS; run++) {
    const host = new SlowHost(site, MEGABITS_PER_SECOND);
    best = Math.min(best, await withServer(host.respond.bind(host), firstGraphMs));
    kilobytes = host.bytesSent / 1000;
  }
  const timed = `a first visit shows its graph, at ${MEGABITS_PER_SECOND} Mbit/s`;
  return [
    [timed, judged(ms(best), best <= 1500), '≤ 1.5 s'],
    ['a first visit, gzipped', judged(`${figure(kilobytes)} kB`, kilobytes <= 600), '≤ 600 kB'],
  ];
}

async function firstGraphMs(page: Page, address: string): Promise<number> {
  await page.goto(address, { waitUntil: 'commit' });
  const shownAt = await page.evaluate(() => stopwatch.firstGraphMs());
  // What is fetched after the graph still counts toward the size.
  await page.waitForLoadState('networkidle');
  return shownAt;
}
