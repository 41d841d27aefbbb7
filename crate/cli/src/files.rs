//! The two files of `check`, `diff` and `reduce`, and which of their shaders go together.

use std::rc::Rc;

use phiscope::timeline::{Verification, shaders_to_compare};
use phiscope_core::check::Pair;
use phiscope_core::ir::Module;

use crate::arguments::Input;
use crate::console::{Failure, Status, say};
use crate::job::{Comments, Job};
use crate::optimize::optimize;

pub struct Files {
    pub before: Job,
    pub after: Job,
    /// Those to compare: an index in each file. Never empty.
    pub shaders: Vec<[usize; 2]>,
}

pub struct Compared {
    /// The first after its pipeline. The second has not been verified.
    pub modules: Pair<Rc<Module>>,
    /// That of the pipeline.
    pub status: Status,
}

impl Files {
    pub fn open(input: &Input, second_file: &str) -> Result<Self, Failure> {
        if input.file == "-" && second_file == "-" {
            return Err(Failure::new("only one of the two files can be standard input"));
        }
        let first_input = Input { shader: None, dump: None, ..input.clone() };
        let mut before = Job::open(&first_input, Comments::Ignore)?;
        let after = Job::open(&Input::without_pipeline(second_file), Comments::Ignore)?;
        let mut shaders = shaders_to_compare(&before.source, &after.source);
        let linked = [&before, &after].map(|job| job.state.program.shader);
        if let Some(number) = input.shader {
            shaders = vec![chosen_shaders(number as usize, &shaders, [&before, &after])?];
        } else if linked != [0, 0] {
            // A link names its shader.
            shaders = vec![linked];
        } else {
            if input.dump.is_some() {
                shaders.truncate(1);
            }
            say_what_is_left_out(&before, shaders.len());
            say_what_is_left_out(&after, shaders.len());
        }
        before.state.program.shader = shaders[0][0];
        before.choose_dump(input.dump)?;
        Ok(Self { before, after, shaders })
    }

    /// For a heading above each comparison, if there are several.
    pub fn heading(&self, shaders: [usize; 2]) -> Option<String> {
        if self.shaders.len() == 1 {
            return None;
        }
        let mut titles = self.before.source.shader_titles();
        let mut shader = shaders[0];
        if titles.len() == 1 {
            titles = self.after.source.shader_titles();
            shader = shaders[1];
        }
        Some(format!("shader {}: {}", shader + 1, titles[shader]))
    }

    pub fn read(&mut self, shaders: [usize; 2]) -> Result<Compared, Failure> {
        self.before.state.program.shader = shaders[0];
        self.after.state.program.shader = shaders[1];
        let before = optimize(&self.before, Verification::On)?;
        let after = optimize(&self.after, Verification::Off)?;
        let modules = Pair { before: before.module, after: after.module };
        Ok(Compared { modules, status: before.status })
    }
}

/// `number` counts from 1.
fn chosen_shaders(
    number: usize,
    shaders: &[[usize; 2]],
    jobs: [&Job; 2],
) -> Result<[usize; 2], Failure> {
    if let Some(&pair) = shaders.iter().find(|pair| pair[0].max(pair[1]) == number - 1) {
        return Ok(pair);
    }
    for job in jobs {
        let count = job.source.shader_titles().len();
        if number > count {
            let cause = format!("there is no shader {number}; {} holds {count}", job.name);
            return Err(Failure::new(cause));
        }
    }
    let [before, after] = jobs.map(|job| &job.name);
    Err(Failure::new(format!(
        "shader {number} is not of the same stage in {before} and in {after}"
    )))
}

fn say_what_is_left_out(job: &Job, compared: usize) {
    let count = job.source.shader_titles().len();
    if count > compared {
        let left_out = count - compared;
        say(format_args!("note: {} holds {count} shaders; this leaves out {left_out}", job.name));
    }
}
