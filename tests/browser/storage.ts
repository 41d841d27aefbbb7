// The browser's storage, as the tests break it and look into it.
import type { Page } from '@playwright/test';

/** Lets `setFailing` make IndexedDB refuse every write, in all tabs and across reloads. */
export function installFailure() {
  const { put } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = function (...given) {
    if (document.cookie.includes('failing=true'))
      throw new DOMException('full', 'QuotaExceededError');
    return put.apply(this, given);
  };
}

export function setFailing(page: Page, isFailing: boolean) {
  return page.evaluate(
    (isFailing) => void (document.cookie = `failing=${isFailing};path=/`),
    isFailing,
  );
}

/** The texts of the drafts that the menu would list. */
export function storedTexts(page: Page) {
  return page.evaluate(async () => {
    const done = <T>(request: IDBRequest<T>) =>
      new Promise<T>((resolve) => (request.onsuccess = () => resolve(request.result)));
    const store = async (database: string, name: string) => {
      const opening = indexedDB.open(database);
      opening.onupgradeneeded = () => opening.result.createObjectStore(name);
      return (await done(opening)).transaction(name).objectStore(name);
    };
    const texts: string[] = [];
    for (const id of await done((await store('phiscope-drafts', 'drafts')).getAllKeys())) {
      const source = await done((await store('phiscope-sources', 'sources')).get(id));
      texts.push(new TextDecoder().decode(source));
    }
    return texts.sort();
  });
}
