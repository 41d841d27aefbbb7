import { corpus, expect, phiscope, test } from './playground.ts';

test('Export gives the command’s GLSL, and names what has no GLSL form', async ({ app }) => {
  const fetched: string[] = [];
  app.page.context().on('request', (request) => fetched.push(request.url()));
  const hasWriter = () => fetched.some((url) => url.includes('phiscope-web-export_bg'));

  await app.start(corpus('shaders/diamond/vars.nir'), '');
  expect(hasWriter()).toBe(false);
  const saving = app.page.waitForEvent('download');
  const glsl = await app.download(() => app.choose('Export', 'as GLSL'));
  expect((await saving).suggestedFilename()).toMatch(/\.comp$/);
  expect(glsl.toString()).toBe(
    phiscope(['opt', 'tests/corpus/shaders/diamond/vars.nir', '--to', 'glsl']),
  );
  expect(hasWriter()).toBe(true);

  await app.paste('%x = @load_ssbo (0, 0)\n%y = msad_4x8 %x, %x, %x\n@store_ssbo (%y, 1, 0)');
  await app.choose('Export', 'as GLSL');
  await expect(app.find('.notice')).toContainText('line 2');
  await expect(app.find('.notice')).toContainText('has no GLSL form');
});
