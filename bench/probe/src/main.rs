//! The native side of the benchmarks. Each command prints one JSON value.

use cpu_time::ThreadTime;
use phiscope::explain::passes;
use phiscope_probe::Subject;
use phiscope_testkit::shapes::hurtful_shapes;
use serde_json::json;

const USAGE: &str = "probe passes | shapes | scene FILE | time RUNS FILE PIPELINE WORK...";

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        ["passes"] => {
            let names: Vec<_> = passes().iter().map(|pass| pass.name).collect();
            println!("{}", json!(names));
        }
        ["shapes"] => println!("{}", json!(hurtful_shapes())),
        ["scene", path] => println!("{}", subject(path, "").scene_json()),
        ["time", runs, path, pipeline, ref works @ ..] => {
            let subject = subject(path, pipeline);
            let runs = runs.parse().expect("a count");
            let times: Vec<_> = works.iter().map(|work| best_ms(&subject, work, runs)).collect();
            println!("{}", json!(times));
        }
        _ => panic!("usage: {USAGE}"),
    }
}

fn subject(path: &str, pipeline: &str) -> Subject {
    Subject::new(&std::fs::read(path).expect("a file"), pipeline)
}

fn best_ms(subject: &Subject, name: &str, runs: usize) -> f64 {
    let mut best = f64::INFINITY;
    for _ in 0..runs {
        let mut work = subject.prepare(name);
        let started = ThreadTime::now();
        work.run();
        best = best.min(started.elapsed().as_secs_f64() * 1e3);
    }
    best
}
