// One program on its way into a draft. It overwrites only what this tab has seen there; when
// another tab has written since, it moves to a draft of its own.
import * as database from './database.ts';
import { fingerprint } from './fingerprint.ts';
import { newId } from './ids.ts';
import { type Source, isSame, toBytes } from './source.ts';

/** Its `isRefused` is left out while that is not known. */
export interface Version extends database.Summary {
  source: Source;
}

export interface Draft {
  id: string;
  /** What the draft held when this tab last read or wrote it. A new draft has none. */
  base?: { source: Source; settings?: string };
  /** What is yet to be stored. */
  wanted?: Version;
}

/** Each draft's id, with each pipeline and inputs that this tab has seen in it. */
const seenSettings = new Set<string>();

export function noteSeen(id: string, settings: string) {
  seenSettings.add(id + typedPart(settings));
}

/** The settings that are the user's own words. The rest say only what is on the screen. */
function typedPart(settings: string): string {
  const { pipeline, inputs } = JSON.parse(settings) as Record<string, unknown>;
  return JSON.stringify([pipeline, inputs]);
}

export function isEdit({ base }: Draft, version: Version): boolean {
  if (base?.settings === undefined) return true;
  if (!isSame(base.source, version.source)) return true;
  return typedPart(base.settings) !== typedPart(version.settings);
}

export function sizeOf({ source }: Version): number {
  return toBytes(source).length;
}

/** It may give the draft another id. After a failure, it can be called again. */
export async function store(draft: Draft, version: Version) {
  if (!draft.base) draft.id = (await findTwin(version)) ?? draft.id;
  const old = await database.readSummary(draft.id);
  const isSeen = !old || seenSettings.has(draft.id + typedPart(old.settings));
  const { source } = version;

  if (isEdit(draft, version)) {
    if (!isSeen) return fork(draft, version);
    const isStored = await database.replaceSource(draft.id, draft.base?.source, source);
    if (!isStored) return fork(draft, version);
  } else {
    // Another view is not worth a draft of its own.
    if (!isSeen) return;
    const stored = await database.readSource(draft.id);
    if (!isSame(stored, source)) return;
  }
  draft.base = { source, settings: draft.base?.settings };
  await database.writeSummary(draft.id, summaryOf(version, old));
  draft.base.settings = version.settings;
  noteSeen(draft.id, version.settings);
}

function fork(draft: Draft, version: Version): Promise<void> {
  draft.id = newId();
  draft.base = undefined;
  return store(draft, version);
}

function summaryOf(version: Version, old: database.Summary | undefined): database.Summary {
  const { source, title, settings, file, savedAt } = version;
  return {
    title,
    settings,
    file,
    size: sizeOf(version),
    fingerprint: fingerprint(source),
    isRefused: version.isRefused ?? old?.isRefused,
    savedAt,
  };
}

/** A draft that holds the very same, as after pasting a dump twice or undoing a paste. */
async function findTwin(version: Version): Promise<string | undefined> {
  const wanted = fingerprint(version.source);
  for (const [id, summary] of await database.allSummaries()) {
    if (summary.fingerprint !== wanted || summary.file !== version.file) continue;
    if (typedPart(summary.settings) !== typedPart(version.settings)) continue;
    if (!isSame(await database.readSource(id), version.source)) continue;
    noteSeen(id, summary.settings);
    return id;
  }
  return undefined;
}
