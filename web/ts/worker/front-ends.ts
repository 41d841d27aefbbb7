// The readers that the worker does not hold. Each module is fetched when a source first needs it.
// web/worker/src/front_ends.rs calls `isLoaded` and `read`.
import initBril, * as bril from 'built/phiscope-web-bril.js';
import brilFile from 'built/phiscope-web-bril_bg.wasm';
import initGlsl, * as glsl from 'built/phiscope-web-glsl.js';
import glslFile from 'built/phiscope-web-glsl_bg.wasm';
import initLlvm, * as llvm from 'built/phiscope-web-llvm.js';
import llvmFile from 'built/phiscope-web-llvm_bg.wasm';
import initSpirv, * as spirv from 'built/phiscope-web-spirv.js';
import spirvFile from 'built/phiscope-web-spirv_bg.wasm';
import initWgsl, * as wgsl from 'built/phiscope-web-wgsl.js';
import wgslFile from 'built/phiscope-web-wgsl_bg.wasm';

const GLSL = { title: 'GLSL', init: initGlsl, file: glslFile, read: glsl.read };

/** By `Language::name` in crate/protocol. */
const FRONT_ENDS = {
  bril: { title: 'Bril', init: initBril, file: brilFile, read: bril.read_text },
  'bril-json': { title: 'Bril', init: initBril, file: brilFile, read: bril.read_json },
  glsl: GLSL,
  'glsl-vertex': GLSL,
  'glsl-fragment': GLSL,
  'glsl-compute': GLSL,
  llvm: { title: 'LLVM IR', init: initLlvm, file: llvmFile, read: llvm.read },
  spirv: { title: 'SPIR-V', init: initSpirv, file: spirvFile, read: spirv.read },
  wgsl: { title: 'WGSL', init: initWgsl, file: wgslFile, read: wgsl.read },
};

export type Language = keyof typeof FRONT_ENDS;

const loaded = new Set<Language>();

export async function load(language: Language) {
  const { title, init, file } = FRONT_ENDS[language];
  try {
    await init({ module_or_path: file });
  } catch (cause) {
    const message = `the ${title} reader did not load; check the connection, or reload the page`;
    throw new Error(message, { cause });
  }
  loaded.add(language);
}

export function isLoaded(language: Language): boolean {
  return loaded.has(language);
}

/** Gives the bytes that web/front/bridge unpacks. */
export function read(language: Language, source: Uint8Array): Uint8Array {
  return FRONT_ENDS[language].read(source, language);
}
