//! One piece of work, with all that it needs made beforehand, natively and in wasm alike.

use std::hint::black_box;
use std::rc::Rc;

use phiscope::studio::core::driver::Driver;
use phiscope::studio::core::pipeline::Pipeline;
use phiscope::studio::inputs::Asked;
use phiscope::studio::scene::{Draft, Extras};
use phiscope::studio::{Source, State, Steps, verdict};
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
        let state = State { pipeline: pipeline.into(), ..State::default() };
        let opened = Rc::new(Source::open(source, None).expect("a source"));
        let steps = Steps::new(opened, &state, &mut |_| ()).expect("a program and a pipeline");
        Self { source: source.into(), steps: Rc::new(steps) }
    }

    /// `name` is `reader`, `checker`, `layout`, `scene` or a pipeline.
    pub fn prepare(&self, name: &str) -> Work {
        let (source, steps) = (self.source.clone(), self.steps.clone());
        let last = steps.nearest(None);
        match name {
            "reader" => work(move || Source::open(&source, None).and_then(|it| it.parse(0, 0))),
            "checker" => work(move || verdict::of_step(&steps, last, &Asked::Usual)),
            "scene" => work(move || draft(&steps).place()),
            "layout" => {
                let graph = draft(&steps).graph;
                work(move || phiscope_layout::layout(&graph))
            }
            pipeline => {
                let pipeline = Pipeline::parse(pipeline).expect("a pipeline");
                let mut module = Rc::unwrap_or_clone(steps.module(last));
                work(move || {
                    let mut driver = Driver::new(&pipeline, &module, false);
                    while let Some(done) = driver.step(&mut module) {
                        let is_lone = pipeline.items.len() == 1;
                        assert!(!is_lone || done.changed || done.remark.is_none(), "it refused");
                    }
                })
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
    Work(Box::new(move || _ = black_box(result.insert(make()))))
}

fn draft(steps: &Steps) -> Draft {
    Draft::new(steps, steps.nearest(None), &State::default(), &Extras::default())
}
