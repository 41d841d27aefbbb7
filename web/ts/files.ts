// Files and the clipboard.
import type { Send } from './messages.ts';

/** One byte past the engine's limit, so that it gives its own refusal. */
const MOST_BYTES = (64 << 20) + 1;
/** Browsers refuse larger canvases. */
const CANVAS = { side: 16_384, area: 64 << 20 };

export function watchFiles(send: Send) {
  const open = (file: File | undefined) => {
    if (!file) return;
    read(file).then(
      (source) => send({ kind: 'file', source, name: file.name }),
      () => send({ kind: 'notice', text: `${file.name} cannot be read.` }),
    );
  };
  const onFiles = (event: Event, data: DataTransfer | null) => {
    if (!data?.types.includes('Files')) return;
    event.preventDefault();
    event.stopPropagation();
    open(data.files[0]);
  };
  addEventListener('dragover', (event) => onFiles(event, event.dataTransfer), true);
  addEventListener('drop', (event) => onFiles(event, event.dataTransfer), true);
  addEventListener('change', ({ target }) => {
    if (!(target instanceof HTMLInputElement && target.files)) return;
    open(target.files[0]);
    target.value = '';
  });
  addEventListener('paste', ({ target, clipboardData }) => {
    const isTyping =
      target instanceof Element &&
      target.closest('input:not([type=checkbox], [type=file]), textarea, .cm-editor, dialog');
    const text = clipboardData?.getData('text');
    if (text && !isTyping) send({ kind: 'paste', source: new TextEncoder().encode(text) });
  });
}

async function read(file: File): Promise<Uint8Array> {
  const bytes = new Uint8Array(await file.slice(0, MOST_BYTES).arrayBuffer());
  const isSpirv = ['3,2,35,7', '7,35,2,3'].includes(bytes.subarray(0, 4).join());
  if (isSpirv || file.size >= MOST_BYTES) return bytes;
  // Unlike `text()`, a FileReader follows a byte order mark.
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    Object.assign(reader, { onload: resolve, onerror: reject }).readAsText(file);
  });
  return new TextEncoder().encode(reader.result as string);
}

export function download(name: string, content: Uint8Array<ArrayBuffer> | Blob) {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function downloadPng(name: string, svg: string) {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: 'image/svg+xml' }));
  await image.decode();
  const { width, height } = image;
  const scale = Math.min(
    2,
    CANVAS.side / Math.max(width, height),
    (CANVAS.area / width / height) ** 0.5,
  );
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  download(name, await canvas.convertToBlob());
}

/** It fails where there is no clipboard, as over plain http. */
export async function copy(text: string) {
  await navigator.clipboard.writeText(text);
}
