//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use phiscope::engine::catalogue;
use phiscope_protocol::{Language, Machine, Overlay, Syntax};

/// A shader optimizer in the style of Mesa's NIR that explains, draws and checks each step.
#[derive(Parser)]
#[command(name = "phiscope", version, after_help = AFTER_HELP)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  phiscope opt shader.nir -p full --short
  phiscope explain shader.frag -p vars_to_ssa
  phiscope run figure.txt
  phiscope check nir-debug.log
  phiscope check print-after-all.log
  phiscope diff before.nir after.nir
  phiscope graph shader.spv -p 'lower_goto_ifs, vars_to_ssa' > shader.svg

Exit status: 0 fine, 1 a step is invalid or differs, 2 bad input or usage, 3 inconclusive.
For diff, 1 means that something changes.";

#[derive(Subcommand)]
pub enum Command {
    /// Run a pipeline, and print the result
    Opt {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        flags: OptFlags,
    },
    /// Print the result's counts and loop facts, as JSON
    Stats {
        #[command(flatten)]
        input: Input,
    },
    /// Print what the pipeline's last analysis finds for each block, as JSON
    Facts {
        #[command(flatten)]
        input: Input,
    },
    /// Run the result, and print its buffers as JSON, or what it prints
    Run {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        running: Running,
    },
    /// Run each step against the one before, and print a verdict for each
    Check {
        #[command(flatten)]
        input: Input,
        /// Compare FILE, after the pipeline, with this file
        after: Option<String>,
        #[command(flatten)]
        running: Running,
    },
    /// Print the lines that change, matched by structure, and the counts before and after
    ///
    /// With one file, each step is compared with the one before. As with diff(1), the exit status is
    /// 0 if nothing changes, 1 if something does, and 2 for bad input.
    Diff {
        #[command(flatten)]
        input: Input,
        /// Compare FILE, after the pipeline, with this file
        after: Option<String>,
    },
    /// Print each decision of each pass as a sentence
    Explain {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        position: Position,
        /// Print every decision, even of a pass that has a summary, as loop_unroll does
        #[arg(long)]
        all: bool,
    },
    /// Draw the control-flow graph, and the algorithm's panel, as SVG
    Graph {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        position: Position,
        /// Draw this decision of the step, counting from 1, instead of its result
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
        decision: Option<u32>,
        /// Overlays, separated by commas
        #[arg(long, value_delimiter = ',', value_parser = overlay_parser())]
        show: Vec<String>,
    },
    /// Shrink a failing program and its pipeline, or two programs that differ, and print the result
    Reduce {
        #[command(flatten)]
        input: Input,
        /// Cut FILE, after the pipeline, and this file down to what feeds their difference
        #[arg(conflicts_with = "test")]
        after: Option<String>,
        #[command(flatten)]
        running: Running,
        /// Keep what makes this program exit with 0, instead of the checker's failure. It gets a
        /// file's path, and the pipeline in PHISCOPE_PIPELINE
        #[arg(long, value_name = "SCRIPT")]
        test: Option<PathBuf>,
        /// Run the pipeline first, and then give the script GLSL, and print the result as GLSL
        #[arg(long, value_name = "LANGUAGE", value_parser = [GLSL], requires = "test")]
        to: Option<String>,
        /// Keep the smallest case so far in this file, so that stopping loses nothing
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Print a link that opens the file and the pipeline in the playground
    Link {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        running: Running,
        #[command(flatten)]
        position: Position,
        /// Where the playground is served
        #[arg(long, value_name = "URL", default_value = "http://localhost:8080/")]
        base: String,
    },
    /// List the passes, their options and the presets
    Passes,
}

#[derive(Args, Clone)]
pub struct Input {
    /// A figure, C-like code, a graph, GLSL, WGSL, LLVM IR, NIR, a log of dumps, Bril or SPIR-V; `-` for standard input; or a link
    pub file: String,
    /// For example 'vars_to_ssa, repeat(copy_prop, dce), lcssa(skip_invariants)', or 'full'
    #[arg(short, long)]
    pub pipeline: Option<String>,
    /// The file's language, or GLSL's stage, if it is not recognised
    #[arg(long, value_name = "LANGUAGE", value_parser = language_parser())]
    pub from: Option<Language>,
    /// Which shader of a file that holds several, counting from 1; of two files, in both
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub shader: Option<u32>,
    /// Which dump of a log the pipeline goes on from, counting from 1 [default: the last]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub dump: Option<u32>,
}

#[derive(Args)]
pub struct Running {
    /// JSON such as {"lanes": 8, "buffers": {"0": [1, 2]}} [default: seeded inputs]
    #[arg(long, value_name = "FILE")]
    pub inputs: Option<String>,
    /// `lane` runs one lane at a time; `wave` runs them in lock-step, as a GPU does
    #[arg(long, value_parser = machine_parser())]
    pub machine: Option<Machine>,
    /// Arguments for the entry function of a Bril or LLVM program
    #[arg(last = true)]
    pub arguments: Vec<String>,
}

#[derive(Args)]
pub struct Position {
    /// The function to show [default: the entry]
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// The step to show; 0 is the input
    #[arg(long, value_name = "N")]
    pub step: Option<usize>,
}

#[derive(Args)]
pub struct OptFlags {
    /// The syntax of the result, or `glsl` for a shader that a driver can run [default: mesa]
    #[arg(long, value_name = "SYNTAX", value_parser = form_parser())]
    to: Option<Form>,
    /// The same as --to short
    #[arg(long, conflicts_with = "to")]
    short: bool,
    /// Do not print the result
    #[arg(long)]
    pub quiet: bool,
    /// Do not verify the input or the steps
    #[arg(long)]
    pub no_verify: bool,
    /// Report how long each pass took
    #[arg(long)]
    pub time: bool,
}

/// What `--to` asks for.
#[derive(Clone, Copy)]
pub enum Form {
    Ir(Syntax),
    Glsl,
}

const GLSL: &str = "glsl";

impl OptFlags {
    pub fn form(&self) -> Form {
        self.to.unwrap_or(Form::Ir(if self.short { Syntax::Short } else { Syntax::Mesa }))
    }
}

impl Input {
    /// The file as it is, even if it is a link that has a pipeline.
    pub fn without_pipeline(file: &str) -> Self {
        let pipeline = Some(String::new());
        Self { file: file.into(), pipeline, from: None, shader: None, dump: None }
    }
}

fn language_parser() -> impl TypedValueParser<Value = Language> {
    PossibleValuesParser::new(Language::ALL.map(Language::name))
        .map(|name| Language::named(&name).expect("it is one of the names"))
}

fn form_parser() -> impl TypedValueParser<Value = Form> {
    PossibleValuesParser::new(Syntax::ALL.map(Syntax::name).into_iter().chain([GLSL]))
        .map(|name| Syntax::named(&name).map_or(Form::Glsl, Form::Ir))
}

fn machine_parser() -> impl TypedValueParser<Value = Machine> {
    PossibleValuesParser::new(["lane", "wave"])
        .map(|name| if name == "wave" { Machine::Wave } else { Machine::Lane })
}

/// A frontier is that of the selected block, and the command selects none.
fn overlay_parser() -> PossibleValuesParser {
    let overlays = catalogue().overlays.into_iter().map(|info| info.overlay);
    let drawable = overlays.filter(|overlay| *overlay != Overlay::FRONTIER);
    PossibleValuesParser::new(drawable.map(|overlay| overlay.name().to_owned()))
}
