/** The ways to write the IR. All read back. */
export type Syntax = 'mesa' | 'short' | 'textbook';

/** What a source is written in. With `glsl`, the source tells the stage. */
export type Language =
  | 'figure'
  | 'glsl'
  | 'glsl-vertex'
  | 'glsl-fragment'
  | 'glsl-compute'
  | 'wgsl'
  | 'nir'
  | 'llvm'
  | 'bril'
  | 'bril-json'
  | 'spirv';

/** The checker tests a step. It never claims proof. */
export interface Verdict {
  /** `valid` means that there is nothing to compare: the input, or a step that changed nothing. */
  kind: 'valid' | 'agrees' | 'inconclusive' | 'differs' | 'invalid';
  /** One line. */
  summary: string;
  /** The instructions that feed a difference in each program, with their values; or further violations. */
  details: string[];
  /** For a difference: the JSON with which `phiscope run --inputs` shows it. */
  inputs: string | null;
}

export interface Stats {
  functions: FunctionStats[];
}

export interface FunctionStats {
  name: string;
  structured: boolean;
  blocks: number;
  instructions: number;
  phis: number;
  /** In text order. */
  loops: LoopStats[];
}

export interface LoopStats {
  header: string;
  complex: boolean;
  terminators: number;
  max_trip_count: number | null;
  exact: boolean;
}

/** What `new Timeline` throws for a source or a pipeline that it cannot read. */
export interface InputError extends Error {
  name: 'InputError';
  /** Of the source, counting from 1. It is 0 when the fault lies on no line. */
  line: number;
  /** In characters, counting from 1. */
  column: number;
}
