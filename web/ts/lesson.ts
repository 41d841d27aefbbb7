// A lesson's Markdown, cut into pages. docs/teaching.md describes the format, and
// crate/protocol/src/lesson reads what is inside the fences.
import MarkdownIt from 'markdown-it';
import type { Fenced, ParsedLesson, ParsedPage } from './messages.ts';

// Raw HTML is off, so that whatever a lesson holds stays text.
const markdown = new MarkdownIt({ html: false, typographer: true });

type Token = ReturnType<typeof markdown.parse>[number];

interface Page {
  blocks: ParsedPage['blocks'];
  prose: Token[];
}

export function parseLesson(text: string): ParsedLesson {
  const tokens = markdown.parse(text.replace(/^\ufeff/, ''), {});
  // A heading is three tokens: its opening, its words and its closing.
  const hasTitle = tokens[0]?.tag === 'h1';
  const title = hasTitle ? (tokens[1]?.content ?? '') : 'Lesson';
  const body = hasTitle ? tokens.slice(3) : tokens;
  return { title, pages: cutIntoPages(body).map(render), others: otherBlocks(body) };
}

/** Each `show` block starts a page. The first page also has the prose before its block. */
function cutIntoPages(tokens: Token[]): Page[] {
  const pages: Page[] = [];
  let prose: Token[] = [];
  let program: Fenced | undefined;
  for (const token of tokens) {
    const word = fenceWord(token);
    if (word === 'program') {
      program = fenced(token);
    } else if (word === 'show') {
      if (pages.length > 0) prose = [];
      pages.push({ blocks: { program, show: fenced(token) }, prose });
    } else {
      prose.push(token);
    }
  }
  return pages;
}

function otherBlocks(tokens: Token[]): ParsedLesson['others'] {
  const others: ParsedLesson['others'] = [];
  for (const token of tokens) {
    const word = fenceWord(token);
    if (word === undefined || word === 'program' || word === 'show') continue;
    others.push({ ...fenced(token), word });
  }
  return others;
}

function render({ blocks, prose }: Page): ParsedPage {
  return { blocks, html: markdown.renderer.render(prose, markdown.options, {}) };
}

/** What follows the opening fence, if the token is a fenced block. */
function fenceWord(token: Token): string | undefined {
  return token.type === 'fence' ? token.info.trim() : undefined;
}

function fenced(token: Token): Fenced {
  return { line: (token.map?.[0] ?? 0) + 1, text: token.content };
}
