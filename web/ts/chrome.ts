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

export function toggleTheme() {
  const { style } = document.documentElement;
  const prefersDark = matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = style.colorScheme ? '' : prefersDark ? 'light' : 'dark';
}
