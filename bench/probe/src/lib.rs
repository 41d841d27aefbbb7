//! One piece of work, with all that it needs made beforehand, natively and in wasm alike.

use std::hint::black_box;
use std::rc::Rc;

use phiscope::check::inputs::InputChoice;
use phiscope::check::verdict;
use phiscope::scene::{Draft, Extras};
use phiscope::timeline::{Linked, Source, Steps, pipeline};
use phiscope_core::driver::Driver;
use phiscope_core::ir::Module;
use phiscope_core::pipeline::Pipeline;
use phiscope_protocol::{Program, View};
use wasm_bindgen::prelude::*;

/// A program after a pipeline.
#[wasm_bindgen]
pub struct Subject {
    source: Rc<[u8]>,
    steps: Rc<Steps>,
}

/// It is good for one run.
#[wasm_bindgen]
pub struct Work(Box<dyn FnMut()>);

#[wasm_bindgen]
impl Subject {
    #[wasm_bindgen(constructor)]
    pub fn new(source: &[u8], pipeline: &str) -> Self {
        let program = Program::new(source, pipeline);
        let steps = Steps::open(&program).expect("a program and a pipeline");
        Self { source: program.source, steps: Rc::new(steps) }
    }

    /// `name` is `reader`, `checker`, `layout`, `scene` or a pipeline.
    pub fn prepare(&self, name: &str) -> Work {
        let source = self.source.clone();
        let steps = self.steps.clone();
        let last = steps.last();
        match name {
            "reader" => work(move || Source::open(&source, None, &Linked)?.parse(0, 0)),
            "checker" => work(move || verdict::of_step(&steps, last, &InputChoice::default())),
            "scene" => work(move || draft(&steps).place()),
            "layout" => {
                let graph = draft(&steps).graph;
                work(move || phiscope_layout::layout(&graph))
            }
            text => {
                let pipeline = pipeline::parse(text).expect("a pipeline");
                let mut module = Rc::unwrap_or_clone(steps.module(last));
                work(move || run_passes(&pipeline, &mut module))
            }
        }
    }

    /// The graph, from which the peers' input is made.
    pub fn scene_json(&self) -> String {
        serde_json::to_string(&draft(&self.steps).place()).expect("plain data")
    }
}

#[wasm_bindgen]
impl Work {
    /// Callgrind finds it by name.
    #[inline(never)]
    pub fn run(&mut self) {
        (self.0)();
        black_box(());
    }

    /// Runs it, and returns the most bytes that it held at once. Natively, counting would slow the
    /// allocator and flatter wasm.
    #[cfg(target_arch = "wasm32")]
    pub fn peak_bytes(&mut self) -> usize {
        use peakmem_alloc::{INSTRUMENTED_SYSTEM, PeakMemAlloc, PeakMemAllocTrait};

        #[global_allocator]
        static HEAP: &PeakMemAlloc<std::alloc::System> = &INSTRUMENTED_SYSTEM;
        HEAP.reset_peak_memory();
        self.run();
        HEAP.get_peak_memory()
    }
}

/// The result outlives the run, so that freeing it is not measured.
fn work<T: 'static>(mut make: impl FnMut() -> T + 'static) -> Work {
    let mut result = None;
    Work(Box::new(move || {
        let kept = result.insert(make());
        black_box(kept);
    }))
}

/// The passes alone, with nothing read, verified or kept.
fn run_passes(pipeline: &Pipeline, module: &mut Module) {
    let is_lone = pipeline.items.len() == 1;
    let mut driver = Driver::unverified(pipeline);
    while let Some(done) = driver.step(module) {
        let has_refused = !done.changed && done.remark.is_some();
        assert!(!(is_lone && has_refused), "it refused");
    }
}

fn draft(steps: &Steps) -> Draft {
    Draft::new(steps, steps.last(), &View::default(), &Extras::default())
}
