// A lesson's Markdown, cut into pages. docs/teaching.md describes the format.
import MarkdownIt from 'markdown-it';

export interface Page {
  html: string;
  source: string;
  /** The fields of a link. */
  settings: Record<string, unknown>;
  /** Words of the decision to show. */
  decision?: string;
  /** What the page's text relies on being, or not being, on the screen. The tests check it. */
  facts: { text: string; isShown: boolean }[];
}

/** These hold until the next program; the rest are for one page. */
const LASTING = ['pipeline', 'inputs', 'wave'];
const TEXTS = ['pipeline', 'inputs', 'selection', 'function'];

export function parseLesson(text: string): { title: string; pages: Page[] } {
  // Raw HTML is off, so that whatever a lesson holds stays text.
  const markdown = new MarkdownIt({ html: false, typographer: true });
  const tokens = markdown.parse(text.replace(/^\ufeff/, ''), {});
  const title = tokens[0]?.tag === 'h1' ? (tokens.splice(0, 3)[1]?.content ?? '') : 'Lesson';
  const pages: { page: Page; prose: typeof tokens }[] = [];
  let prose: typeof tokens = [];
  let source = '';
  let lasting = {};
  for (const token of tokens) {
    const fence = token.type === 'fence' ? token.info.trim() : '';
    if (fence === 'program') {
      [source, lasting] = [token.content, {}];
    } else if (fence === 'show') {
      const page = readPage(token.content, (token.map?.[0] ?? 0) + 2, source, lasting);
      lasting = Object.fromEntries(
        Object.entries(page.settings).filter(([key]) => LASTING.includes(key)),
      );
      prose = pages.length > 0 ? [] : prose;
      pages.push({ page, prose });
    } else {
      prose.push(token);
    }
  }
  if (pages.length === 0) throw new Error('the lesson has no `show` block');
  const render = (prose: typeof tokens) => markdown.renderer.render(prose, markdown.options, {});
  return { title, pages: pages.map(({ page, prose }) => ({ ...page, html: render(prose) })) };
}

function readPage(block: string, firstLine: number, source: string, lasting: object): Page {
  const page: Page = { html: '', source, settings: { ...lasting }, facts: [] };
  block.split('\n').forEach((line, index) => {
    if (line.trim() === '') return;
    const [, key, value] = /^\s*(\w+):\s*(.*?)\s*$/.exec(line) ?? [];
    if (key === undefined || value === undefined) {
      throw new Error(`line ${firstLine + index}: expected \`name: value\``);
    }
    if (key === 'shows' || key === 'lacks')
      page.facts.push({ text: value, isShown: key === 'shows' });
    else if (key === 'decision') page.decision = value;
    else if (key === 'overlays' || key === 'folded') page.settings[key] = value.split(/\s*,\s*/);
    else page.settings[key] = TEXTS.includes(key) ? value : jsonOrWord(value);
  });
  return page;
}

function jsonOrWord(value: string): unknown {
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}
