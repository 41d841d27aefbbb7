// Tells the page which line is pointed at: by the mouse, or by a caret that the user has put there.
import type { Extension } from '@codemirror/state';
import { EditorView, type ViewUpdate } from '@codemirror/view';
import type { Point } from '../messages.ts';

export type OnPoint = (point: Point) => void;

export function pointing(onPoint: OnPoint): Extension {
  const tell = (point: Point) => queueMicrotask(() => onPoint(point));
  const mouse = EditorView.domEventObservers({
    pointermove(event, view) {
      // A drag selects text, and a finger scrolls.
      if (event.pointerType === 'touch' || event.buttons !== 0) return;
      tell({ by: 'mouse', line: lineAt(view, event.clientY) });
    },
    pointerleave: () => tell({ by: 'mouse' }),
  });
  const caret = EditorView.updateListener.of((update) => {
    if (isMovedByUser(update)) tell({ by: 'caret', line: caretLine(update.view) });
  });
  // A click where the caret already is changes no selection.
  const click = EditorView.domEventObservers({
    click: (_, view) => tell({ by: 'caret', line: caretLine(view) }),
  });
  return [mouse, caret, click];
}

function isMovedByUser({ docChanged, transactions }: ViewUpdate): boolean {
  return !docChanged && transactions.some((transaction) => transaction.isUserEvent('select'));
}

/** There is none below the text's end. */
function lineAt(view: EditorView, clientY: number): number | undefined {
  const height = clientY - view.documentTop;
  const block = view.lineBlockAtHeight(height);
  return height > block.bottom ? undefined : view.state.doc.lineAt(block.from).number;
}

/** A selection of several lines points at none. */
function caretLine({ state }: EditorView): number | undefined {
  const { from, to } = state.selection.main;
  const line = state.doc.lineAt(from);
  return to <= line.to ? line.number : undefined;
}
