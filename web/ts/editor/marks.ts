// Errors and notes under their lines, and the lines that are selected or pointed at.
import { type Range, StateEffect, StateField, type Text } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView } from '@codemirror/view';
import type { Marks, Remark } from '../messages.ts';

export const replaceMarks = StateEffect.define<DecorationSet>();

export const marksField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) =>
    effects.find((effect) => effect.is(replaceMarks))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** Columns count characters, and CodeMirror counts UTF-16 units. */
export function position(doc: Text, line: number, column: number): number {
  const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  const characters = [...text.slice(0, 2 * column)];
  const before = characters.slice(0, Math.max(column - 1, 0));
  return from + before.join('').length;
}

export function decorate(doc: Text, marks: Marks): DecorationSet {
  const errors = marks.errors.filter(({ line }) => hasLine(doc, line));
  const notes = marks.notes.filter(({ line }) => hasLine(doc, line));
  const pointed = marks.pointed ? [marks.pointed] : [];
  const ranges = [
    ...remarks(doc, errors, notes),
    ...faultyWords(doc, errors),
    ...litLines(doc, marks.lit, 'lit-line'),
    ...litLines(doc, pointed, 'pointed-line'),
    ...litLines(doc, marks.traced, 'traced-line'),
  ];
  return Decoration.set(ranges, true);
}

function hasLine(doc: Text, line: number): boolean {
  return line >= 1 && line <= doc.lines;
}

/**
 * A remark is an attribute of its line, which the style sheet shows below it. An element of its own
 * would sit in the editable text, and CodeMirror then loses the line break beside it.
 */
function remarks(doc: Text, errors: Remark[], notes: Remark[]): Range<Decoration>[] {
  const messages = new Map<number, string[]>();
  for (const { line, message } of [...errors, ...notes]) {
    messages.set(line, [...(messages.get(line) ?? []), message]);
  }
  const ranges: Range<Decoration>[] = [];
  for (const [line, all] of messages) {
    const kind = errors.some((error) => error.line === line) ? 'error' : 'note';
    const attributes = { class: `remark ${kind}`, 'data-remark': all.join('\n') };
    ranges.push(Decoration.line({ attributes }).range(doc.line(line).from));
  }
  return ranges;
}

function faultyWords(doc: Text, errors: Remark[]): Range<Decoration>[] {
  const ranges: Range<Decoration>[] = [];
  for (const { line, column } of errors) {
    const { from: start, to: end } = doc.line(line);
    const from = Math.max(Math.min(position(doc, line, column), end - 1), start);
    const word = /^\s*\S[\w.]*/.exec(doc.sliceString(from, end))?.[0];
    if (word) ranges.push(Decoration.mark({ class: 'faulty' }).range(from, from + word.length));
  }
  return ranges;
}

function litLines(doc: Text, lines: number[], name: string): Range<Decoration>[] {
  const known = [...new Set(lines)].filter((line) => hasLine(doc, line));
  return known.map((line) => Decoration.line({ class: name }).range(doc.line(line).from));
}
