// The words of each language. A match gets the name of its group as its class.

const r = String.raw;

const words = (list: string) => r`\b(?:${list.trim().split(/\s+/).join('|')})\b`;

/** The first group that matches wins. */
function grammar(groups: Record<string, string[]>, flags = ''): RegExp {
  const named = Object.entries(groups).map(([name, forms]) => `(?<${name}>${forms.join('|')})`);
  return new RegExp(named.join('|'), `gmu${flags}`);
}

const NUMBER = r`(?<![\p{L}\w.])-?\d[\w.]*`;
const STRING = r`"(?:[^"\\\n]|\\.)*"`;
const C_COMMENTS = [r`//.*`, r`/\*[^]*?\*/`];

const NIR = grammar({
  dim: [r`//.*`, r`/\*.*?\*/`, r`^[ \t]*#.*`],
  key: [
    words(
      r`impl loop if else break continue return halt goto switch default or phi block var use decl_\w+`,
    ),
  ],
  value: [r`%[\w.]+`, r`\bssa_\d+`],
  op: [r`@[\w.]+`, r`(?<== )[a-z]\w*(?= [^=\n])`],
  lit: [NUMBER, words('true false undefined')],
});

const BRIL = grammar({
  dim: ['#.*'],
  key: [r`(?<![\w.])${words('jmp br ret call print phi set get from import as')}(?![.:])`],
  place: [r`(?<![\w%])\.[\w.%]+`],
  op: [r`@[\w.%]+`, r`(?<== )[a-z]\w*`],
  lit: [NUMBER, r`'[^'\n]{1,2}'`, words('true false')],
});

const BRIL_JSON = grammar({
  dim: [r`${STRING}(?= ?:)`],
  op: [r`(?<="op": ?)${STRING}`],
  place: [r`(?<="label": ?)${STRING}`],
  value: [STRING],
  lit: [NUMBER, words('true false null')],
});

const LLVM = grammar({
  heading: [r`^[;# ]*\*\*\* IR .*`],
  dim: [';.*', r`^(?:!|attributes #).*`, r`[!#][\w.]+`],
  place: [r`^(?:[\w.$\-]+|${STRING}):`, r`(?<=label )%[\w.$\-]+`],
  value: [r`%(?:[\w.$\-]+|${STRING})`],
  key: [
    words(`define declare global constant type br switch ret unreachable phi call invoke resume`),
  ],
  op: [r`@(?:[\w.$\-]+|${STRING})`, r`(?<=^ +(?:%\S+ = )?)[a-z]+\b(?<!\b(?:tail|to))`],
  lit: [r`c?"[^"\n]*"`, NUMBER, words('true false null undef poison zeroinitializer')],
});

const CALL = r`\b[A-Za-z_]\w*(?=\()`;
const SHADER_NUMBER = r`(?<![\p{L}\w.])\.?\d(?:[eE][+\-]|[\w.])*`;

const GLSL = grammar({
  dim: C_COMMENTS,
  place: [r`^[ \t]*#[ \t]*\w+`],
  key: [
    words(r`if else for while do switch case default break continue return discard struct layout
      const in out inout uniform buffer shared attribute varying flat smooth noperspective centroid
      readonly writeonly coherent volatile restrict invariant precise precision highp mediump lowp
      void bool u?int float double [biud]?vec[234] d?mat[234](?:x[234])?
      [iu]?(?:sampler|image)(?:[123]D|Cube|Buffer)\w*`),
  ],
  value: [r`\bgl_\w+`],
  op: [CALL],
  lit: [SHADER_NUMBER, words('true false')],
});

const WGSL = grammar({
  dim: C_COMMENTS,
  place: [r`@\w+`],
  key: [
    words(r`if else for while loop continuing switch case default break continue return discard
      fn let var const override alias struct enable requires const_assert
      bool [iuf]32 f16 vec[234][iufh]? mat[234]x[234][fh]? array atomic ptr
      sampler(?:_comparison)? texture_(?:[123]d|cube|depth|storage|multisampled)\w*`),
  ],
  op: [CALL],
  lit: [SHADER_NUMBER, words('true false')],
});

const FIGURE_WORDS = words(`
  if ifFalse ifTrue ifz ifnz then else elif endif fi goto switch case default
  while do od done endwhile for to downto in repeat until loop break continue pass skip return halt
  function procedure def program begin end var const struct static call param phi
  input read readln write writeln print use and or not div mod
  void int long short char bool float double unsigned signed integer real boolean
  digraph subgraph`);

/** Each stands first on its line, or after a label. */
const ILOC_OPERATION = r`(?<=^[ \t]*(?:\w+:[ \t]*)?)[a-z]\w*(?=[ \t][^=\n]*(?:=>|⇒)|[ \t]+(?:\w+[ \t]*)?(?:->|→)[ \t]*L)`;

function figure(comments: string[], flags = ''): RegExp {
  return grammar(
    {
      dim: comments,
      key: [FIGURE_WORDS, '[φϕΦ∅]'],
      place: [r`(?<=^[ \t]*)(?:[\p{L}\p{N}_.]+:(?!=)|\(\d+\)|\d+[.)](?= ))`, r`(?<=goto +)\w+`],
      op: [ILOC_OPERATION, r`\b[a-z_]\w*(?=\()`, '->|→'],
      lit: [STRING, r`'[^'\n]*'`, NUMBER, words('true false True False undefined')],
    },
    flags,
  );
}

const FIGURE = figure([...C_COMMENTS, '#.*']);
/** There `//` divides. */
const PYTHON = figure(['#.*']);
const PASCAL = figure([...C_COMMENTS, r`\{[^}]*\}`, r`\(\*[^]*?\*\)`], 'i');

/** `language` is a `Language::name` of crate/protocol, and `start` the first lines of the text. */
export function grammarOf(language: string, start: string): RegExp {
  if (language === 'bril') return BRIL;
  if (language === 'bril-json') return BRIL_JSON;
  if (language === 'llvm') return LLVM;
  if (language.startsWith('glsl')) return GLSL;
  if (language === 'wgsl') return WGSL;
  if (language !== 'figure') return NIR;
  if (/^[ \t]*(?:def|for|while|if) .*:[ \t]*(?:#.*)?$/m.test(start)) return PYTHON;
  return /\bbegin[ \t]*$/im.test(start) ? PASCAL : FIGURE;
}
