// Runs inside each page under measurement, so that no time is lost in talking to it.

/** Resolves once what the page holds now is on the screen. */
function painted(): Promise<void> {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

async function pasteToPaintMs(text: string): Promise<number> {
  const graph = () => document.querySelector('.viewport svg')?.textContent;
  const before = graph();
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const started = performance.now();
  document.activeElement?.dispatchEvent(
    new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }),
  );
  while (!document.querySelector('.app[data-busy=false] .block') || graph() === before) {
    await new Promise(requestAnimationFrame);
  }
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - started;
}

/** From the start of the navigation. */
async function firstGraphMs(): Promise<number> {
  while (!document.querySelector('.viewport .block')) await new Promise(requestAnimationFrame);
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now();
}

let frameStarts: number[] | undefined;

async function recordFrames(): Promise<void> {
  const starts: number[] = [];
  frameStarts = starts;
  while (frameStarts === starts) starts.push(await new Promise(requestAnimationFrame));
}

/** Ends the recording. */
function frameMs(): number[] {
  const starts = frameStarts ?? [];
  frameStarts = undefined;
  return starts.slice(1).map((start, index) => start - (starts[index] ?? NaN));
}

const api = { painted, pasteToPaintMs, firstGraphMs, recordFrames, frameMs };

declare global {
  var stopwatch: typeof api;
}

globalThis.stopwatch = api;

export {};
