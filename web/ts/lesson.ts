// A lesson's Markdown, cut into pages. docs/teaching.md describes the format, and
// crate/protocol/src/lesson reads what is inside the fences.
import MarkdownIt from 'markdown-it';
import type { Fenced, ParsedLesson, ParsedPage } from './messages.ts';

export function parseLesson(text: string): ParsedLesson {
  // Raw HTML is off, so that whatever a lesson holds stays text.
  const markdown = new MarkdownIt({ html: false, typographer: true });
  const tokens = markdown.parse(text.replace(/^\ufeff/, ''), {});
  const title = tokens[0]?.tag === 'h1' ? (tokens.splice(0, 3)[1]?.content ?? '') : 'Lesson';
  const cut: { blocks: ParsedPage['blocks']; prose: typeof tokens }[] = [];
  const others: ParsedLesson['others'] = [];
  let prose: typeof tokens = [];
  let program: Fenced | undefined;
  for (const token of tokens) {
    const word = token.type === 'fence' ? token.info.trim() : undefined;
    const fenced = { line: (token.map?.[0] ?? 0) + 1, text: token.content };
    if (word === 'program') {
      program = fenced;
    } else if (word === 'show') {
      prose = cut.length > 0 ? [] : prose;
      cut.push({ blocks: { program, show: fenced }, prose });
    } else {
      prose.push(token);
      if (word !== undefined) others.push({ ...fenced, word });
    }
  }
  const render = (prose: typeof tokens) => markdown.renderer.render(prose, markdown.options, {});
  return {
    title,
    pages: cut.map(({ blocks, prose }) => ({ blocks, html: render(prose) })),
    others,
  };
}
