// The source editor: CodeMirror, with highlighting, and errors and notes under their lines.
import {
  history,
  historyKeymap,
  indentLess,
  indentMore,
  isolateHistory,
  standardKeymap,
} from '@codemirror/commands';
import { Annotation, EditorState, type StateEffect } from '@codemirror/state';
import { EditorView, type ViewUpdate, keymap, lineNumbers, placeholder } from '@codemirror/view';
import type { Edit, Marks } from '../messages.ts';
import { highlighting, setLanguage } from './highlighting.ts';
import { decorate, marksField, position, replaceMarks } from './marks.ts';
import { type OnPoint, pointing } from './pointing.ts';

export type OnChange = (edit: Edit) => void;

/** In a longer text, typing is handed on only when it pauses. */
const PROMPT_LENGTH = 100_000;
const PAUSE_MS = 300;
/** The text scrolls for a mouse that rests on an instruction, and not for one that passes by. */
const REST_MS = 400;

/** Marks a change that the page made, and so knows of. */
const loading = Annotation.define<true>();

/** Hands on the typing that waits for a pause. */
let waiting: (() => void) | undefined;
let pause: number | undefined;

function handOn() {
  clearTimeout(pause);
  if (waiting) queueMicrotask(waiting);
  waiting = undefined;
}

export function handOnBeforeLeaving() {
  const ways = ['focusout', 'drop', 'popstate', 'beforeunload', 'pagehide', 'visibilitychange'];
  for (const way of ways) addEventListener(way, handOn, true);
}

export class Editor {
  readonly #view: EditorView;
  readonly #onChange: OnChange | undefined;
  readonly #onPoint: OnPoint;
  #loaded = 0;
  #revealedLine: number | undefined;
  #rest: number | undefined;

  /** Without `onChange`, the text can only be read. */
  constructor(parent: HTMLElement, onChange: OnChange | undefined, onPoint: OnPoint) {
    this.#onChange = onChange;
    this.#onPoint = onPoint;
    this.#view = new EditorView({ parent, state: this.#state('') });
  }

  setText(text: string, loaded: number, isUndoable: boolean) {
    handOn();
    this.#loaded = loaded;
    if (!isUndoable) {
      this.#view.setState(this.#state(text));
      return;
    }
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert: text },
      selection: { anchor: 0 },
      scrollIntoView: true,
      annotations: [loading.of(true), isolateHistory.of('full')],
    });
  }

  setMarks(marks: Marks) {
    const { doc } = this.#view.state;
    const effects: StateEffect<unknown>[] = [replaceMarks.of(decorate(doc, marks))];
    effects.push(setLanguage.of(marks.language));
    const wanted = marks.lit[0] ?? marks.errors[0]?.line;
    if (wanted && wanted !== this.#revealedLine && !this.#view.hasFocus) {
      effects.push(this.#scrollTo(wanted));
    }
    this.#revealedLine = wanted;
    this.#view.dispatch({ effects });
    clearTimeout(this.#rest);
    const [traced] = marks.traced;
    if (traced) this.#rest = window.setTimeout(() => this.#reveal(traced), REST_MS);
  }

  #reveal(line: number) {
    const { state, scrollDOM } = this.#view;
    const { top, bottom } = this.#view.lineBlockAt(position(state.doc, line, 1));
    const { scrollTop, clientHeight } = scrollDOM;
    const isInSight = top >= scrollTop && bottom <= scrollTop + clientHeight;
    if (!isInSight) this.#view.dispatch({ effects: this.#scrollTo(line) });
  }

  goTo(line: number, column: number) {
    this.#view.dispatch({
      selection: { anchor: position(this.#view.state.doc, line, column) },
      effects: this.#scrollTo(line),
    });
    this.#view.focus();
  }

  #scrollTo(line: number) {
    return EditorView.scrollIntoView(position(this.#view.state.doc, line, 1), { y: 'center' });
  }

  #state(doc: string) {
    const indent = [
      { key: 'Mod-]', run: indentMore },
      { key: 'Mod-[', run: indentLess },
    ];
    const isReadOnly = !this.#onChange;
    // A phone need not bring up its keyboard for a text that cannot be edited.
    const attributes: Record<string, string> = isReadOnly
      ? { 'aria-label': 'What the binary was compiled from', tabindex: '0', inputmode: 'none' }
      : { 'aria-label': 'Source', tabindex: '0' };
    const extensions = [
      lineNumbers(),
      history(),
      keymap.of([...standardKeymap, ...historyKeymap, ...indent]),
      placeholder('Type or paste a figure, C, GLSL, WGSL, IR or a log, or drop a file.'),
      highlighting,
      marksField,
      pointing(this.#onPoint),
      EditorState.readOnly.of(isReadOnly),
      EditorView.contentAttributes.of(attributes),
      EditorView.updateListener.of((update) => this.#updated(update)),
    ];
    return EditorState.create({ doc, extensions });
  }

  #updated(update: ViewUpdate) {
    const { docChanged, state, startState, transactions } = update;
    const isLoading = transactions.some((transaction) => transaction.annotation(loading));
    if (!docChanged || isLoading) return;
    clearTimeout(this.#rest);
    const { from, to } = startState.selection.main;
    const kind = kindOf(update);
    const loaded = this.#loaded;
    // A text that is largely replaced stays in its draft, so the draft needs all of it first.
    const isCut = 2 * (to - from) > startState.doc.length;
    if (isCut) handOn();
    clearTimeout(pause);
    waiting = () => this.#onChange?.({ text: state.doc.toString(), kind, loaded });
    if (kind === 'pasteOverAll' || isCut || state.doc.length < PROMPT_LENGTH) handOn();
    else pause = window.setTimeout(handOn, PAUSE_MS);
  }
}

function kindOf({ startState, transactions }: ViewUpdate): Edit['kind'] {
  const has = (event: string) => transactions.some((transaction) => transaction.isUserEvent(event));
  const { from, to } = startState.selection.main;
  if (has('input.paste') && to - from === startState.doc.length) return 'pasteOverAll';
  return has('undo') ? 'undo' : 'other';
}
