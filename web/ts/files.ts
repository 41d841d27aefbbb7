// Files and the clipboard.
import type { BroughtFile, Send } from './messages.ts';

/** One byte past the engine's limit, so that it gives its own refusal. */
const MOST_BYTES = (64 << 20) + 1;
/** Browsers refuse larger canvases. */
const CANVAS = { side: 16_384, area: 64 << 20 };
/** The first four bytes of SPIR-V, in either byte order. */
const SPIRV_MAGIC = ['3,2,35,7', '7,35,2,3'];
/** A paste into one of these is that field's own. */
const FIELDS = 'input:not([type=checkbox], [type=file]), textarea, .cm-editor, dialog';

export function watchFiles(send: Send) {
  addEventListener('dragover', (event) => takeDragged(event, send), true);
  addEventListener('drop', (event) => takeDragged(event, send), true);
  addEventListener('change', ({ target }) => {
    if (!(target instanceof HTMLInputElement && target.files)) return;
    const files = [...target.files];
    void (target.id === 'second-file' ? compareWith(files, send) : open(files, send));
    target.value = '';
  });
  addEventListener('paste', ({ target, clipboardData }) => {
    const isInField = target instanceof Element && target.closest(FIELDS);
    const text = clipboardData?.getData('text');
    if (text && !isInField) send({ kind: 'paste', source: new TextEncoder().encode(text) });
  });
}

/** Until the drop, a drag says that it has files, but lists none. */
function takeDragged(event: DragEvent, send: Send) {
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  event.stopPropagation();
  void open([...event.dataTransfer.files], send);
}

async function open(files: File[], send: Send) {
  if (files.length > 2) {
    send({ kind: 'notice', text: `That is ${files.length} files. Open one, or two to compare.` });
    return;
  }
  const [first, second] = await readAll(files, send);
  if (first && second) send({ kind: 'twoFiles', files: [first, second] });
  else if (first) send({ kind: 'file', ...first });
}

async function compareWith(files: File[], send: Send) {
  const [file] = await readAll(files, send);
  if (file) send({ kind: 'secondFile', file });
}

/** None, if one of them cannot be read. */
async function readAll(files: File[], send: Send): Promise<BroughtFile[]> {
  const brought = [];
  for (const file of files) {
    const source = await read(file).catch(() => undefined);
    if (!source) {
      send({ kind: 'notice', text: `${file.name} cannot be read.` });
      return [];
    }
    brought.push({ source, name: file.name });
  }
  return brought;
}

/** Text comes out as UTF-8, and a binary as it is. */
async function read(file: File): Promise<Uint8Array> {
  const bytes = new Uint8Array(await file.slice(0, MOST_BYTES).arrayBuffer());
  const isSpirv = SPIRV_MAGIC.includes(bytes.subarray(0, 4).join());
  if (isSpirv || file.size >= MOST_BYTES) return bytes;
  return new TextEncoder().encode(await readText(file));
}

/** Unlike `text()`, a FileReader follows a byte order mark. */
function readText(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = reject;
    reader.readAsText(file);
  });
}

export function download(name: string, content: Uint8Array<ArrayBuffer> | Blob) {
  const href = URL.createObjectURL(new Blob([content]));
  const anchor = document.createElement('a');
  anchor.href = href;
  anchor.download = name;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function downloadPng(name: string, svg: string) {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: 'image/svg+xml' }));
  await image.decode();
  const { width, height } = image;
  const fitsSide = CANVAS.side / Math.max(width, height);
  const fitsArea = Math.sqrt(CANVAS.area / (width * height));
  const scale = Math.min(2, fitsSide, fitsArea);
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  download(name, await canvas.convertToBlob());
}

/** It fails where there is no clipboard, as over plain http. */
export async function copy(text: string) {
  await navigator.clipboard.writeText(text);
}
