import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import init, { Timeline, type InputError } from 'phiscope';

await init();

const corpus = (name: string) => readFileSync(`${process.env.CHECKOUT}/tests/corpus/${name}`);

test("the README's example prints what the README says", () => {
  const printed = execFileSync(process.execPath, ['example.js'], { encoding: 'utf8' });
  assert.equal(printed, readFileSync('example.txt', 'utf8'));
  assert.match(readFileSync('graph.svg', 'utf8'), /^<svg.*class="row phi added"/s);
});

test('a step can be written as GLSL, or is refused with its line', () => {
  assert.match(new Timeline(corpus('shaders/diamond/vars.nir'), 'full').glsl(), /^#version 450/);
  const refused = new Timeline('%x = @load_ssbo (0, 0)\nuse %x');
  assert.throws(() => refused.glsl(), { name: 'InputError', line: 2 });
});

test('a step that is left out, or past the end, is the last', () => {
  const timeline = new Timeline(corpus('shaders/diamond/vars.nir'), 'vars_to_ssa');
  assert.notEqual(timeline.text(), timeline.text(0));
  assert.equal(timeline.text(), timeline.text(1, 'mesa'));
  assert.match(timeline.text(1, 'textbook'), /← φ\(/);
  assert.equal(timeline.text(), timeline.text(99));
});

test('stats give the facts of each loop', () => {
  const [main] = new Timeline(corpus('shaders/two-exits/ssa.nir')).stats().functions;
  assert.deepEqual(main.loops, [
    { header: 'b1', complex: false, terminators: 2, max_trip_count: 5, exact: false },
  ]);
});

test('verdicts name the step of a log that changed the result', () => {
  const timeline = new Timeline(corpus('logs/passes-planted-miscompile.log'));
  const verdicts = timeline.steps.map((_, step) => timeline.verdict(step));
  const failures = verdicts.filter((verdict) => verdict.kind === 'differs');
  assert.equal(verdicts[0].kind, 'valid');
  assert.equal(failures.length, 1);
  assert.equal(typeof JSON.parse(failures[0].inputs ?? ''), 'object');
});

test('a verdict is a plain object with the documented fields, and null for no inputs', () => {
  const verdict = new Timeline('x = 1').verdict();
  assert.deepEqual(verdict, { kind: 'valid', summary: 'valid', details: [], inputs: null });
});

test('bad input throws an error with its place, and the package goes on working', () => {
  const expected: Partial<InputError> = { name: 'InputError', line: 2, column: 12 };
  assert.throws(() => new Timeline('y = 1\nx = iadd 1,'), expected);
  assert.throws(() => new Timeline('x = 1', 'no_such_pass'), { name: 'InputError', line: 0 });
  // @ts-expect-error: a caller without types can pass anything.
  assert.throws(() => new Timeline(7), TypeError);
  // @ts-expect-error: as above.
  assert.throws(() => new Timeline('x = 1').text(0, 'long'), TypeError);
  assert.deepEqual(new Timeline('x = 1').steps, ['input']);
});

test("deep and long programs are drawn on wasm's small stack", () => {
  const nest = `${'loop {\n'.repeat(998)}${'if ? { break }\n}\n'.repeat(998)}`;
  assert.equal(new Timeline(nest).svg().match(/class="region/g)?.length, 998);
  const chain = Array.from({ length: 100_000 }, (_, at) => `B${at}: goto B${at + 1}\n`).join('');
  assert.match(new Timeline(`${chain}B100000: use ?`).svg(), /data-block="B100000"/);
});

test("figures at the limits of nesting are read on wasm's small stack", () => {
  const deepest = `x = ${'-('.repeat(99)}y${')'.repeat(99)};\n`;
  const constructs = [
    ['if (x) {\n', '}\n'],
    ['if (x) y = 1; else {\n', '}\n'],
    ['while (x) {\n', '}\n'],
    ['do {\n', '} while (x);\n'],
    ['for (i = 0; i < n; i++) {\n', '}\n'],
    ['for i := 1 to n do\n', 'od\n'],
    ['switch (x) { case 1:\n', '}\n'],
  ];
  for (const [opening, closing] of constructs) {
    const nest = (depth: number) => opening.repeat(depth) + deepest + closing.repeat(depth);
    assert.match(new Timeline(nest(199)).text(0, 'short'), /ineg/, opening);
    assert.throws(() => new Timeline(nest(5000)), /more than 200 deep/, opening);
  }
});

test('GLSL and WGSL are recognised, and a stage can be given', () => {
  const glsl = 'in vec2 uv;\nout vec2 turned;\nvoid main() { turned = uv.yx; }';
  assert.match(new Timeline(glsl).text(), /MESA_SHADER_FRAGMENT/);
  assert.match(new Timeline(glsl, '', 'glsl-vertex').text(), /MESA_SHADER_VERTEX/);
  assert.equal(new Timeline('fn one() -> i32 { return 1; }').stats().functions[0].name, 'one');
  // @ts-expect-error: a caller without types can pass anything.
  assert.throws(() => new Timeline(glsl, '', 'hlsl'), TypeError);
});

test('WGSL at the limit of nesting is read', () => {
  const bodies = [
    (depth: number) => `return ${'abs('.repeat(depth)}n${')'.repeat(depth)};`,
    (depth: number) => `return n${' + n'.repeat(depth)};`,
    (depth: number) => `${'if n == 1 { return 2; } else '.repeat(depth)} {} return n;`,
    (depth: number) => `${'while n == 1 {'.repeat(depth)}${'}'.repeat(depth)} return n;`,
  ];
  for (const [index, body] of bodies.entries()) {
    const read = (depth: number) => new Timeline(`fn f(n: i32) -> i32 { ${body(depth)} }`);
    assert.deepEqual(read(index < 2 ? 98 : 48).steps, ['input']);
    assert.throws(() => read(5000), /may nest at most \d+ deep/);
  }
});

test('figures and LLVM IR are recognised', () => {
  const figure = 'x = 1\nif n > 0 goto L\nx = 2\nL: print x\n';
  assert.equal(new Timeline(figure, 'vars_to_ssa').stats().functions[0].phis, 1);
  const llvm = 'define i32 @one() {\n  ret i32 1\n}\n';
  assert.equal(new Timeline(llvm).stats().functions[0].name, 'one');
});
