// Behaviour of the page's frame that needs no state: menus, and the colour scheme.

export function closeMenusOnLeaving() {
  const open = () => document.querySelectorAll<HTMLDetailsElement>('details.menu[open]');
  addEventListener('click', ({ target }) => {
    if (!(target instanceof Element)) return;
    for (const menu of open()) {
      const hasLeft = target.isConnected && !menu.contains(target);
      if (hasLeft || target.closest('.choice')) menu.open = false;
    }
  });
  addEventListener('keydown', ({ key }) => {
    for (const menu of key === 'Escape' ? open() : []) {
      menu.open = false;
      menu.querySelector('summary')?.focus();
    }
  });
}

/** These take the focus for the keyboard's sake. After a click, they would swallow the page's keys. */
const KEYBOARD_ONLY = '.words, .lesson article, .diff, .narrator button, .step, .rounds button';

export function keepKeysAfterClicks() {
  addEventListener('click', ({ detail: clicks }) => {
    const focused = document.activeElement;
    if (clicks > 0 && focused instanceof HTMLElement && focused.matches(KEYBOARD_ONLY))
      focused.blur();
  });
}

export function toggleTheme() {
  const { style } = document.documentElement;
  const prefersDark = matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = style.colorScheme ? '' : prefersDark ? 'light' : 'dark';
}
