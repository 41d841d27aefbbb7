//! The bounds on size and work. `docs/links-and-limits.md` lists them for users.

/// Depth of `if` and `loop` in text.
pub const NESTING: usize = 1_000;
/// Bytes of one figure.
pub const FIGURE_BYTES: usize = 4 << 20;
/// Depth of statements, brackets and operators in a figure, whose reader recurses.
pub const FIGURE_NESTING: usize = 200;
/// Elements that one list fills in a figure.
pub const FIGURE_ELEMENTS: usize = 4_096;
/// Depth of brackets in one instruction.
pub const BRACKETS: usize = 32;
/// Depth of subgraphs in Graphviz.
pub const SUBGRAPHS: usize = 64;
/// Edges of one bare graph, where two sets of nodes can stand for very many.
pub const GRAPH_EDGES: usize = 100_000;
/// Depth of types and of constants in LLVM IR.
pub const LLVM_NESTING: usize = 100;
/// Bytes of one GLSL shader.
pub const GLSL_BYTES: usize = 4 << 20;
/// Tokens that the macros of one GLSL shader may read and make.
pub const MACRO_TOKENS: usize = 2_000_000;
/// Depth of macros in the arguments of macros.
pub const MACRO_NESTING: usize = 64;
/// Depth of statements, brackets and calls in GLSL, whose reader recurses.
pub const GLSL_NESTING: usize = 100;
/// Operators and nested statements in one statement of GLSL, which bound the depth of its tree.
pub const GLSL_OPERATORS: usize = 2_000;
/// Scalars and vectors that a GLSL shader may load, store and pass, counting each part of an array.
pub const GLSL_WORK: usize = 1_000_000;
/// Depth of structs and arrays in a shader's types, which are walked by recursion.
pub const TYPE_NESTING: u8 = 64;
/// Bytes of one WGSL module.
pub const WGSL_BYTES: usize = 1 << 20;
/// Depth of statements in WGSL, whose reader recurses.
pub const WGSL_NESTING: usize = 50;
/// Depth of brackets and operators in one expression of WGSL.
pub const WGSL_OPERATORS: usize = 100;
/// Declarations outside the functions of a WGSL module. Each may use the next, which recurses too.
pub const WGSL_DECLARATIONS: usize = 2_000;
/// Entry points of one WGSL module. Each is translated by itself.
pub const WGSL_ENTRY_POINTS: usize = 64;
/// Instructions that one lane may run when the checker tries an input.
pub const CHECK_FUEL: u64 = 2_000_000;
/// Instructions that all lanes together may run on request.
pub const RUN_FUEL: u64 = 1_000_000_000;
/// Lanes in a run: those of the largest workgroup that GPUs have.
pub const LANES: usize = 1_024;
/// Calls in progress at once.
pub const CALL_DEPTH: usize = 100_000;
/// Cells of memory, registers and trace that a run of the checker or the page may hold.
pub const MACHINE_CELLS: usize = 8_000_000;
/// The same for the command's `run`: about a gigabyte, so that calls can reach their depth.
pub const RUN_CELLS: usize = 64_000_000;
/// Instructions that one loop may unroll into.
pub const UNROLLED_LOOP: usize = 8_192;
/// Instructions past which a function no longer grows by unrolling.
pub const UNROLLED_FUNCTION: usize = 250_000;
/// Phis and updates of one induction variable. Strength reduction mirrors all for each derived one.
pub const INDUCTION_VERSIONS: usize = 64;
/// Operators in the factor and the offset of a derived induction variable.
pub const TRIPLE_OPERATORS: usize = 12;
/// Rounds of one run of strength reduction. Each carries first values out of one more loop.
pub const STRENGTH_ROUNDS: usize = 8;
/// Instructions and blocks past which a module no longer grows by inlining.
pub const INLINED_MODULE: usize = 250_000;
/// Iterations that are simulated for a trip count that has no closed form.
pub const SIMULATED_TRIPS: u64 = 1 << 16;
/// The same for a test that does arithmetic on its counters, which may well never hold.
pub const SIMULATED_DERIVED_TRIPS: u64 = 256;
/// Blocks, path entries and fork settings that the structurizer may make.
pub const STRUCTURIZER_WORK: usize = 2_000_000;
/// Blocks times the bits of one fact, in a dataflow analysis. A name takes 128 bits in `constants`.
pub const DATAFLOW_BITS: usize = 1 << 28;
/// Definitions of one function, for `reaching_definitions`.
pub const DATAFLOW_DEFINITIONS: usize = 1 << 20;
/// Words of facts and instructions that a dataflow analysis may read.
pub const DATAFLOW_WORK: usize = 1 << 28;
/// Steps for the live ranges of one function: about one for each block that a name is live in, and
/// for each pair of names that interfere, in each round of `regalloc`.
pub const LIVE_RANGE_WORK: usize = 20_000_000;
/// Rounds of one `repeat`.
pub const REPEAT_ROUNDS: usize = 64;
/// Events recorded for one step.
pub const EVENTS: usize = 20_000;
