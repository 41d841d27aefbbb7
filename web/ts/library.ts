// The examples and lessons under public/.
import type { ParsedLesson } from './messages.ts';

/** The server is asked each time, as a teacher edits these files and reloads. */
async function fetchText(path: string): Promise<string> {
  const response = await fetch(path, { cache: 'no-cache' });
  if (!response.ok) throw new Error(`${path} cannot be loaded (${response.status})`);
  return response.text();
}

/** The list of examples and lessons. The page works without it. */
export function libraryJson(): Promise<string | undefined> {
  return fetchText('catalog.json').catch(() => undefined);
}

export function example(file: string): Promise<string> {
  return fetchText(`examples/${file}`);
}

export async function lesson(name: string): Promise<ParsedLesson> {
  const markdown = fetchText(`lessons/${encodeURIComponent(name)}.md`);
  const [{ parseLesson }, text] = await Promise.all([import('./lesson.ts'), markdown]);
  return parseLesson(text);
}
