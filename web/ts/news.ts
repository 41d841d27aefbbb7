// What the browser has for the page. web/src/services/host.rs reads these fields.

export interface News {
  link?: string;
  /** Without `settings`, it is a file or a paste that the user brings. */
  source?: Uint8Array;
  settings?: string;
  /** The name of the file that is brought. */
  file?: string;
  /** A `Visit` as JSON, with `link` or `settings`. */
  visit?: string;
  /** The rows of the list of drafts, as JSON. */
  drafts?: string;
  /** There is nothing to restore. The lesson that the address asks for, if any. */
  start?: string;
  notice?: string;
}

/** Where a program came from. The page hands it back with each change. */
export interface Visit {
  /** The id of the history's entry. Without one, the program gets a new entry. */
  entry?: string;
  /** The draft that edits go to. */
  draft?: string;
  file?: string;
  /** Tells one wording of a lesson's page from another. */
  page?: string;
}

export type Tell = (news: News) => void;
