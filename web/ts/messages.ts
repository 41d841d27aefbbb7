// All the data that crosses between TypeScript and Rust, where serde-wasm-bindgen converts it.
// Each type names its twin under web/src.

/** What the browser has for the page. `HostEvent` in action.rs. */
export type HostEvent =
  | { kind: 'link'; fragment: string; origin: Origin }
  | { kind: 'draft'; source: Uint8Array; settings: string; origin: Origin }
  /** There is nothing to restore. The address may ask for a lesson. */
  | { kind: 'start'; lesson?: string }
  | { kind: 'file'; source: Uint8Array; name: string }
  /** Picked or dropped together. */
  | { kind: 'twoFiles'; files: [BroughtFile, BroughtFile] }
  /** To compare the open program with. */
  | { kind: 'secondFile'; file: BroughtFile }
  /** Outside any field. */
  | { kind: 'paste'; source: Uint8Array }
  | { kind: 'drafts'; drafts: DraftRow[] }
  /** What is stored of each lesson. */
  | { kind: 'course'; lessons: [string, Progress][] }
  /** The address asks for the contents of the course. */
  | { kind: 'contents' }
  | { kind: 'notice'; text: string };

/** `BroughtFile` in action.rs. */
export interface BroughtFile {
  source: Uint8Array;
  name: string;
}

/** How far a student is with a lesson. `Progress` in model/library.rs. */
export type Progress = 'read' | 'done';

export type Send = (event: HostEvent) => void;

/** Where a program came from. `Origin` in model/document.rs. */
export interface Origin {
  /** The id of the history's entry. Without one, the program gets a new entry. */
  entry?: string;
  /** The draft that edits go to. */
  draft?: string;
  file?: string;
  /** Tells one wording of a lesson's page from another. */
  page?: string;
}

/** The page as it is, but for its source. `Snapshot` in model/document.rs. */
export interface Snapshot {
  /** The same line of JSON as a link has. */
  settings: string;
  title: string;
  origin: Origin;
  belongsInDraft: boolean;
  /** Left out while that is not known. */
  isRefused?: boolean;
  fitsAddress: boolean;
  /** Each counts up when the page turns to another entry, or to another draft. */
  entryGeneration: number;
  draftGeneration: number;
}

/** `DraftRow` in model/drafts.rs. */
export interface DraftRow {
  id: string;
  title: string;
  file?: string;
  /** When it was saved, in the user's locale. */
  time: string;
  /** In bytes. The oldest drafts do not say. */
  size?: number;
  status: 'stored' | 'unstored' | 'deleted';
}

/** The editor's text after an edit. `Edit` in action.rs. */
export interface Edit {
  text: string;
  kind: 'pasteOverAll' | 'undo' | 'other';
  /** Names the text that was edited. */
  loaded: number;
}

/** What the editor shows in the text. `Marks` in browser/editor.rs. */
export interface Marks {
  /** The name of the language whose words are coloured. */
  language: string;
  errors: Remark[];
  notes: Remark[];
  /** The lines of the selected value: its definition first. */
  lit: number[];
  /** The line whose code is lit in the graph. */
  pointed?: number;
  /** The lines of the code that is pointed at there. */
  traced: number[];
}

/** Where the user points in the text. `Point` in browser/editor.rs. */
export interface Point {
  by: 'mouse' | 'caret';
  line?: number;
}

export interface Remark {
  line: number;
  column: number;
  message: string;
}

/** `ParsedLesson` in model/lesson.rs. */
export interface ParsedLesson {
  title: string;
  pages: ParsedPage[];
  /** The other code blocks, among which a misspelt fence would be. */
  others: (Fenced & { word: string })[];
}

export interface ParsedPage {
  html: string;
  blocks: { program?: Fenced; show: Fenced };
}

export interface Fenced {
  /** That of the opening fence, counting from 1. */
  line: number;
  text: string;
}
