// All that the Rust side asks of the browser. web/src/services/host.rs declares the same methods.
import { Editor, type OnChange, handOnBeforeLeaving } from './editor/editor.ts';
import { copy, download, downloadPng, watchFiles } from './files.ts';
import { closeMenusOnLeaving, keepKeysAfterClicks, toggleTheme } from './chrome.ts';
import * as library from './library.ts';
import type { Tell } from './news.ts';
import * as keeper from './storage/keeper.ts';
import * as shelf from './storage/shelf.ts';
import { Line, type OnCrash, type OnReply, spirvToText } from './workers.ts';

export async function createHost() {
  const catalog = await library.catalog();
  closeMenusOnLeaving();
  keepKeysAfterClicks();
  return {
    catalog,
    isEmbedded: keeper.isEmbedded,
    site: new URL('.', location.href).href,
    worker: (onReply: OnReply, onCrash: OnCrash) => new Line(onReply, onCrash),
    editor: (parent: HTMLElement, onChange: OnChange) => new Editor(parent, onChange),
    watch(send: Tell, catchUp: () => void) {
      // First and in this order, so that the listeners below find the last key typed.
      handOnBeforeLeaving();
      for (const way of ['beforeunload', 'pagehide', 'visibilitychange']) {
        addEventListener(way, catchUp, true);
      }
      watchFiles(send);
      keeper.watch(send);
    },
    example: library.example,
    lesson: library.lesson,
    remember: keeper.remember,
    openDraft: shelf.open,
    removeDraft: shelf.remove,
    undeleteDraft: shelf.undelete,
    spirvToText,
    copy,
    download,
    downloadPng,
    toggleTheme,
  };
}
