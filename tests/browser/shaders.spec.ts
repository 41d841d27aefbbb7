// GLSL and WGSL, from the first key to the link.
import { type Playground, expect, test } from './playground.ts';

const SHADER = `#version 450
layout(binding = 0) buffer Numbers { uint count; uint total; };
void main() {
uint sum = 0;
for (uint i = 0; i < count; i++)
sum += i;
total = sum;
}`;

const TWO_STAGES = `@vertex fn place() -> @builtin(position) vec4f { return vec4f(1); }
@fragment fn paint(@location(0) n: f32) -> @location(0) vec4f {
  var level = n;
  while level > 1.0 { level *= 0.5; }
  return vec4f(level);
}`;

const language = (app: Playground) => app.page.getByLabel('Language');
const line = (app: Playground, text: string) => app.find('.cm-line').filter({ hasText: text });
const litPhi = (app: Playground) => app.find('.staying .phi.on-line:not(.removed)');

test('a shader is typed, broken, mended, followed to its phi, and shared', async ({ app }) => {
  await app.open();
  await app.pipeline('vars_to_ssa');
  await app.find('.cm-content').focus();
  await app.page.keyboard.press('ControlOrMeta+a');
  const half = SHADER.indexOf('i++');
  await app.page.keyboard.type(SHADER.slice(0, half));
  await expect(app.find('.banner.error')).toContainText('never closed');
  await expect(language(app).locator(':checked')).toHaveText(/^GLSL/);
  await expect(line(app, 'uint sum').locator('.key')).toHaveText('uint');
  await app.page.keyboard.type(SHADER.slice(half));
  await expect(language(app).locator(':checked')).toHaveText('GLSL compute (auto)');
  await expect(app.find('.viewport')).toContainText('store_ssbo');

  await app.endOfLine(6);
  await app.page.keyboard.press('ArrowLeft');
  await app.page.keyboard.type(' * 0.5');
  await expect(app.find('.banner.error')).toContainText('cannot convert');
  await expect(app.find('.remark.error')).toHaveText('sum += i * 0.5;');
  await app.press('Backspace', 3);
  await app.page.keyboard.type('2');
  await expect(app.find('.banner, .remark.error')).toHaveCount(0);
  await expect(app.find('.viewport')).toContainText('imul');

  await app.find('.step').filter({ hasText: 'vars_to_ssa' }).click();
  await line(app, 'sum += i').click();
  await expect(litPhi(app)).toHaveText([/%sum\.\d = phi/]);

  const phis = await app.phis();
  const other = await app.newTab();
  await other.open(await app.link());
  expect(await other.text()).toBe(await app.text());
  expect(await other.phis()).toEqual(phis);
});

test("a file's name gives the stage, the menu overrules it, and a link keeps it", async ({
  app,
}) => {
  await app.open();
  await app.upload('turn.vert', Buffer.from('in vec2 a;\nout vec2 b;\nvoid main() { b = a.yx; }'));
  await expect(language(app)).toHaveValue('glsl-vertex');
  await expect(app.find('.banner')).toHaveCount(0);
  await language(app).selectOption('glsl-compute');
  await expect(app.find('.banner.error')).toContainText('compute');
  await language(app).selectOption('glsl-fragment');
  const other = await app.newTab();
  await other.open(await app.link());
  await expect(language(other)).toHaveValue('glsl-fragment');
  await expect(other.find('.banner')).toHaveCount(0);
});

test('each entry point of WGSL is a shader, whose lines lead to its phis', async ({ app }) => {
  await app.start(TWO_STAGES, 'vars_to_ssa');
  await expect(language(app).locator(':checked')).toHaveText('WGSL (auto)');
  await app.page.getByLabel('Shader', { exact: true }).selectOption('2 of 2: fragment paint');
  await app.find('.step').filter({ hasText: 'vars_to_ssa' }).click();
  await line(app, 'var level').click();
  await expect(litPhi(app)).toHaveText([/%level\.\d = phi/]);
});
