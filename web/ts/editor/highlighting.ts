// Colours for the words of the source.
import { Decoration, MatchDecorator, ViewPlugin, type ViewUpdate } from '@codemirror/view';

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

export const highlighting = ViewPlugin.define(
  (view) => ({
    marks: tokens.createDeco(view),
    update(update: ViewUpdate) {
      this.marks = tokens.updateDeco(update, this.marks);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);
