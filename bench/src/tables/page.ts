// The built site, used as a visitor would.
import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { inLab, visit } from '../chromium.ts';
import { figure, judged, ms, table, times } from '../markdown.ts';
import { program } from '../native.ts';
import { iongraphJson, sceneOf } from '../peers.ts';
import { firstVisit } from './first-visit.ts';

const SITE = 'dist';
/** Each is a first paste in a fresh browser. */
const PASTES = 3;
/** Each of these changes large-ssa.nir. */
const STEPPED = 'lcssa, remove_phis, from_ssa, vars_to_ssa';

export async function page(): Promise<string> {
  const rows = [
    await pasteToPaint('medium-ssa.nir', 5),
    await pasteToPaint('large-ssa.nir', 10),
    ...(await frames()),
    await workerMemory(),
    ...(await firstVisit(SITE)),
  ];
  return table(['work', 'result', 'target'], rows);
}

async function pasteToPaint(name: string, target: number): Promise<string[]> {
  const json = iongraphJson(sceneOf(name));
  let ours = Infinity;
  let theirs = Infinity;
  for (let run = 0; run < PASTES; run++) {
    ours = Math.min(ours, await visit(SITE, (page) => paste(page, name, '')));
    const peer = await inLab((page) => page.evaluate((json) => lab.measureIongraph(json), json));
    theirs = Math.min(theirs, peer.paintedMs);
  }
  const lead = judged(times(theirs / ours), theirs / ours >= target);
  const result = `${ms(ours)}; iongraph ${ms(theirs)}; ${lead}`;
  return [`paste to painted graph, ${name}`, result, `≥ ${target}× faster`];
}

function frames(): Promise<string[][]> {
  return visit(SITE, async (page) => {
    await paste(page, 'large-ssa.nir', STEPPED);
    const smoothness = async (doing: string, count: number, act: (at: number) => Promise<void>) => {
      await page.evaluate(() => void stopwatch.recordFrames());
      for (let at = 0; at < count; at++) await act(at);
      const all = await page.evaluate(() => stopwatch.frameMs());
      const share = (100 * all.filter((frame) => frame < 33).length) / all.length;
      const result = `${judged(`${figure(share)}%`, share >= 95)}; worst ${ms(Math.max(...all))}`;
      return [`frames under 33 ms, ${doing} large-ssa.nir`, result, '≥ 95%'];
    };

    await page.locator('.viewport').focus();
    const stepping = await smoothness('stepping', 8, async (at) => {
      const before = await page.locator('.viewport').getAttribute('aria-label');
      await page.keyboard.press(at < 4 ? 'ArrowRight' : 'ArrowLeft');
      await page.waitForFunction(
        (before) => document.querySelector('.viewport')?.ariaLabel !== before,
        before,
      );
      // The blocks glide to their new places.
      await page.waitForTimeout(400);
    });
    await page.locator('.viewport').hover();
    const panning = await smoothness('panning', 200, () => page.mouse.wheel(0, 60));
    await page.locator('.cm-content').focus();
    const typing = await smoothness('typing in', 30, () => page.keyboard.type(' ', { delay: 120 }));
    return [stepping, panning, typing];
  });
}

function workerMemory(): Promise<string[]> {
  return visit(SITE, async (page) => {
    await paste(page, 'large-vars.nir', 'full');
    await page.locator('.viewport').press('End');
    await settled(page);
    await page.waitForFunction(() => !document.querySelector('.checking'));
    const sizes = page
      .workers()
      .map((worker) => worker.evaluate<number>('wasmMemory.buffer.byteLength'));
    const largest = Math.max(...(await Promise.all(sizes))) / 1e6;
    const result = judged(`${figure(largest)} MB`, largest < 300);
    return ['memory of the larger worker, `full` on large-vars.nir', result, '< 300 MB'];
  });
}

/** Returns how long the graph took to appear. */
async function paste(page: Page, name: string, pipeline: string): Promise<number> {
  await settled(page);
  await page.getByLabel('Pipeline as text').fill(pipeline);
  await page.locator('.cm-content').press('ControlOrMeta+a');
  await settled(page);
  const text = readFileSync(program(name), 'utf8');
  return page.evaluate((text) => stopwatch.pasteToPaintMs(text), text);
}

async function settled(page: Page): Promise<void> {
  await page.evaluate(() => stopwatch.painted());
  await page.locator('.app[data-busy=false] .block').first().waitFor();
}
