// The examples and lessons under public/.

interface Catalog {
  examples: { title: string; file: string; settings: object }[];
  lessons: { title: string; name: string }[];
}

async function fetchText(path: string): Promise<string> {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} cannot be loaded (${response.status})`);
  return response.text();
}

export async function catalog(): Promise<Catalog> {
  return JSON.parse(await fetchText('catalog.json')) as Catalog;
}

export function example(file: string): Promise<string> {
  return fetchText(`examples/${file}`);
}

/** As JSON. */
export async function lesson(name: string): Promise<string> {
  const markdown = fetchText(`lessons/${encodeURIComponent(name)}.md`);
  const [{ parseLesson }, text] = await Promise.all([import('./lesson.ts'), markdown]);
  return JSON.stringify({ name, ...parseLesson(text) });
}
