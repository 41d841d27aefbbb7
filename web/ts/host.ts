// All that the Rust side asks of the browser. web/src/services/host.rs declares the same methods.
import { Editor } from './editor.ts';
import { copy, download, downloadPng, watchFiles } from './files.ts';
import { closeMenusOnLeaving, toggleTheme } from './chrome.ts';
import * as library from './library.ts';
import * as storage from './storage.ts';
import { Line, spirvToText } from './workers.ts';

export async function createHost(compiled: Promise<WebAssembly.Module>) {
  const [module, catalog] = await Promise.all([compiled, library.catalog()]);
  closeMenusOnLeaving();
  return {
    catalog: JSON.stringify(catalog),
    isEmbedded: storage.isEmbedded,
    site: new URL('.', location.href).href,
    worker: (onReply: (reply: Uint8Array | string) => void) => new Line(module, onReply),
    editor: (parent: HTMLElement, onChange: (text: string, isWhole: boolean) => void) =>
      new Editor(parent, onChange),
    watch(send: (news: storage.News) => void) {
      watchFiles(send);
      storage.watchAddress(send);
    },
    example: library.example,
    lesson: library.lesson,
    remember: storage.remember,
    keepForReload: storage.keepForReload,
    openDraft: storage.openDraft,
    removeDraft: storage.removeDraft,
    spirvToText,
    copy,
    download,
    downloadPng,
    toggleTheme,
  };
}
