// The source editor: CodeMirror, with highlighting, and errors and notes under their lines.
import {
  history,
  historyKeymap,
  indentLess,
  indentMore,
  standardKeymap,
} from '@codemirror/commands';
import { EditorState, StateEffect, StateField, type Range, type Text } from '@codemirror/state';
import {
  Decoration,
  type DecorationSet,
  EditorView,
  MatchDecorator,
  ViewPlugin,
  type ViewUpdate,
  WidgetType,
  keymap,
  lineNumbers,
  placeholder,
} from '@codemirror/view';

interface Remark {
  line: number;
  column: number;
  message: string;
}

interface Marks {
  errors: Remark[];
  notes: Remark[];
  /** The lines of the selected value: its definition first. */
  lit: number[];
}

/** In a longer text, typing is handed on only when it pauses. */
const PROMPT_LENGTH = 100_000;

export class Editor {
  readonly #view: EditorView;
  readonly #onChange: (text: string, isWhole: boolean) => void;
  #pause: number | undefined;
  #definition: number | undefined;

  /** `isWhole` says that a paste replaced all of the text. */
  constructor(parent: HTMLElement, onChange: (text: string, isWhole: boolean) => void) {
    this.#onChange = onChange;
    this.#view = new EditorView({ parent, state: this.#state('') });
  }

  setText(text: string) {
    clearTimeout(this.#pause);
    this.#view.setState(this.#state(text));
  }

  setMarks(json: string) {
    const marks = JSON.parse(json) as Marks;
    const { doc } = this.#view.state;
    const effects: StateEffect<unknown>[] = [replaceMarks.of(decorate(doc, marks))];
    const wanted = marks.lit[0] ?? marks.errors[0]?.line;
    if (wanted && wanted !== this.#definition && !this.#view.hasFocus)
      effects.push(this.#scrollTo(wanted));
    this.#definition = wanted;
    this.#view.dispatch({ effects });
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
    const extensions = [
      lineNumbers(),
      history(),
      keymap.of([...standardKeymap, ...historyKeymap, ...indent]),
      placeholder('Paste NIR, a log or Bril, or drop a SPIR-V file.'),
      highlighting,
      marksField,
      EditorView.contentAttributes.of({ 'aria-label': 'Source', tabindex: '0' }),
      EditorView.updateListener.of((update) => update.docChanged && this.#changed(update)),
    ];
    return EditorState.create({ doc, extensions });
  }

  #changed({ state, startState, transactions }: ViewUpdate) {
    const { from, to } = startState.selection.main;
    const isWhole =
      to - from === startState.doc.length && transactions.some((t) => t.isUserEvent('input.paste'));
    const handOn = () => this.#onChange(state.doc.toString(), isWhole);
    clearTimeout(this.#pause);
    if (isWhole || state.doc.length < PROMPT_LENGTH) queueMicrotask(handOn);
    else this.#pause = window.setTimeout(handOn, 300);
  }
}

const TOKENS = new RegExp(
  [
    String.raw`(?<dim>//.*|/\*.*?\*/|^\s*#.*)`,
    String.raw`(?<key>\b(?:impl|loop|if|else|break|continue|return|halt|goto|or|phi|block|var|use|decl_\w+|jmp|br|ret)\b)`,
    String.raw`(?<value>%[\w.]+|\bssa_\d+)`,
    String.raw`(?<op>@[\w.]+|(?<== )[a-z]\w*(?= [^=]))`,
    String.raw`(?<lit>(?<![\w.])-?\d[\w.]*|\b(?:true|false|undefined)\b)`,
  ].join('|'),
  'g',
);

const tokens = new MatchDecorator({
  regexp: TOKENS,
  decoration: ({ groups = {} }) =>
    Decoration.mark({ class: Object.keys(groups).find((name) => groups[name]) }),
});

const highlighting = ViewPlugin.define(
  (view) => ({
    marks: tokens.createDeco(view),
    update(update: ViewUpdate) {
      this.marks = tokens.updateDeco(update, this.marks);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

const replaceMarks = StateEffect.define<DecorationSet>();

const marksField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) =>
    effects.find((effect) => effect.is(replaceMarks))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

class Message extends WidgetType {
  constructor(
    readonly kind: string,
    readonly text: string,
  ) {
    super();
  }

  override eq(other: Message) {
    return other.text === this.text;
  }

  toDOM() {
    return Object.assign(document.createElement('div'), {
      className: `remark ${this.kind}`,
      textContent: this.text,
    });
  }
}

/** Columns count characters, and CodeMirror counts UTF-16 units. */
function position(doc: Text, line: number, column: number): number {
  const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return from + [...text.slice(0, 2 * column)].slice(0, Math.max(column - 1, 0)).join('').length;
}

function decorate(doc: Text, { errors, notes, lit }: Marks): DecorationSet {
  const ranges: Range<Decoration>[] = [];
  const exists = (line: number) => line >= 1 && line <= doc.lines;
  for (const [kind, remarks] of Object.entries({ error: errors, note: notes })) {
    for (const { line, column, message } of remarks.filter((remark) => exists(remark.line))) {
      const { to } = doc.line(line);
      const from = Math.max(Math.min(position(doc, line, column), to - 1), doc.line(line).from);
      const word = /^\s*\S[\w.]*/.exec(doc.sliceString(from, to))?.[0];
      if (word && kind === 'error')
        ranges.push(Decoration.mark({ class: 'faulty' }).range(from, from + word.length));
      ranges.push(
        Decoration.widget({ widget: new Message(kind, message), block: true, side: 1 }).range(to),
      );
    }
  }
  ranges.push(
    ...lit
      .filter(exists)
      .map((line) => Decoration.line({ class: 'lit-line' }).range(doc.line(line).from)),
  );
  return Decoration.set(ranges, true);
}
