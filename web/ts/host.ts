// All that the Rust side asks of the browser. web/src/browser/host.rs declares the same methods.
import { Editor, type OnChange, handOnBeforeLeaving } from './editor/editor.ts';
import type { OnPoint } from './editor/pointing.ts';
import { copy, download, downloadPng, watchFiles } from './files.ts';
import { closeMenusOnLeaving, keepKeysAfterClicks, toggleTheme } from './chrome.ts';
import * as library from './library.ts';
import type { Send } from './messages.ts';
import * as course from './storage/course.ts';
import * as drafts from './storage/list.ts';
import * as session from './storage/session.ts';
import { WorkerConnection, type OnCrash, type OnReply } from './workers.ts';

export async function createHost() {
  const libraryJson = await library.libraryJson();
  closeMenusOnLeaving();
  keepKeysAfterClicks();
  return {
    libraryJson,
    isEmbedded: session.isEmbedded,
    site: new URL('.', location.href).href,
    worker: (onReply: OnReply, onCrash: OnCrash) => new WorkerConnection(onReply, onCrash),
    editor: (parent: HTMLElement, onChange: OnChange | undefined, onPoint: OnPoint) =>
      new Editor(parent, onChange, onPoint),
    watch(send: Send, makeLink: session.MakeLink, catchUp: () => void) {
      // First and in this order, so that the listeners below find the last key typed.
      handOnBeforeLeaving();
      for (const way of ['beforeunload', 'pagehide', 'visibilitychange']) {
        addEventListener(way, catchUp, true);
      }
      watchFiles(send);
      course.watch(send);
      if (new URLSearchParams(location.search).has('course')) send({ kind: 'contents' });
      session.watch(send, makeLink);
    },
    example: library.example,
    lesson: library.lesson,
    remember: session.remember,
    storeProgress: course.store,
    forgetCourse: course.forget,
    openDraft: drafts.open,
    removeDraft: drafts.remove,
    undeleteDraft: drafts.undelete,
    copy,
    download,
    downloadPng,
    toggleTheme,
  };
}
