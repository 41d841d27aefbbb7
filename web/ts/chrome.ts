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

/** Words can take the focus so that the keyboard can scroll them, but a click asks for no such thing. */
export function keepKeysAfterClicks() {
  addEventListener('click', () => {
    const focused = document.activeElement;
    if (focused instanceof HTMLElement && focused.matches('.words, .lesson article'))
      focused.blur();
  });
}

export function toggleTheme() {
  const { style } = document.documentElement;
  const prefersDark = matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = style.colorScheme ? '' : prefersDark ? 'light' : 'dark';
}
