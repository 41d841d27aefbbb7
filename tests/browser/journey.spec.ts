// A visitor's whole way, in two browsers: paste a real dump, mend a typo in it, step to its phis, and
// open the link elsewhere.
import { By, Key, type WebDriver, until } from 'selenium-webdriver';
import firefox from 'selenium-webdriver/firefox.js';
import { Playground, corpus, expect, phiscope, test } from './playground.ts';

const dump = corpus('shaders/collatz/vars.nir');
const lines = dump.split('\n');
/** Counting from 1. The typo is a closing bracket that went missing at its end. */
const FAULTY = lines.findIndex((line) => line.includes('= load_const')) + 1;
const mistyped = lines.map((line, at) => (at + 1 === FAULTY ? line.slice(0, -1) : line)).join('\n');

/** The link must hold the dump as it should have been, and no other text. */
function expectMended(link: string) {
  expect(phiscope(['opt', link, '-p', ''])).toBe(phiscope(['opt', '-'], dump));
}

test('the whole way in Chromium', async ({ app, browser }) => {
  await app.open();
  await app.paste(mistyped);
  await app.button(new RegExp(`^Line ${FAULTY}:`)).click();
  await app.press('End');
  await app.press(')');
  await expect(app.find('.banner')).toHaveCount(0);
  await app.press('Escape');
  await app.press('ArrowRight');
  await expect(app.find('.phi.added').first()).toBeVisible();
  const link = await app.link();
  expectMended(link);

  const visitor = new Playground(await browser.newPage());
  await visitor.open(link);
  await expect(visitor.find('.step[aria-current]')).toContainText('vars_to_ssa');
  await expect(visitor.find('.phi.added').first()).toBeVisible();
});

async function inFirefox<T>(address: string, visit: (driver: WebDriver) => Promise<T>) {
  const options = new firefox.Options()
    .setBinary(process.env.FIREFOX!)
    .addArguments('--headless', '--width=1440', '--height=900');
  const service = new firefox.ServiceBuilder(process.env.GECKODRIVER!).build();
  const driver = firefox.Driver.createSession(options, service);
  try {
    await driver.get(address);
    return await visit(driver);
  } finally {
    await driver.quit();
  }
}

const find = (driver: WebDriver, selector: string) =>
  driver.wait(until.elementLocated(By.css(selector)), 30_000);

const count = (driver: WebDriver, selector: string) =>
  expect.poll(async () => (await driver.findElements(By.css(selector))).length);

test('the whole way in Firefox', async ({ baseURL }) => {
  test.slow();
  const link = await inFirefox(baseURL!, async (driver) => {
    const press = (key: string) => driver.actions().sendKeys(key).perform();
    const control = (key: string) =>
      driver.actions().keyDown(Key.CONTROL).sendKeys(key).keyUp(Key.CONTROL).perform();
    await find(driver, '.block');
    await find(driver, '.cm-line').click();
    await driver.executeScript('return navigator.clipboard.writeText(arguments[0])', mistyped);
    await control('a');
    await control('v');

    await find(driver, '.banner.error button').click();
    await count(driver, '.cm-focused').toBe(1);
    await press(Key.END);
    await press(')');
    await count(driver, '.banner').toBe(0);
    await press(Key.ESCAPE);
    await press(Key.ARROW_RIGHT);
    await find(driver, '.phi.added');

    // The plain address has nothing to go on but the draft.
    await driver.get(baseURL!);
    await find(driver, '.phi.added');
    await find(driver, 'header .primary').click();
    return find(driver, 'input[aria-label=Link]').getAttribute('value');
  });
  expectMended(link);

  await inFirefox(link, async (driver) => {
    await find(driver, '.phi.added');
    expect(await find(driver, '.step[aria-current]').getText()).toContain('vars_to_ssa');
  });
});
