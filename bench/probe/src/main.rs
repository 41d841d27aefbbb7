//! The native side of the benchmarks. Each command prints one JSON value.

use cpu_time::ThreadTime;
use phiscope::studio::core::passes::PASSES;
use phiscope_probe::Subject;
use phiscope_testkit::shapes::hurtful_shapes;
use serde_json::json;

const USAGE: &str = "probe passes | shapes | scene FILE | time RUNS FILE PIPELINE WORK...";

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let subject = |path, pipeline| Subject::new(&std::fs::read(path).expect("a file"), pipeline);
    let json = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["passes"] => json!(Vec::from_iter(PASSES.iter().map(|pass| pass.name))).to_string(),
        ["shapes"] => json!(hurtful_shapes()).to_string(),
        ["scene", path] => subject(path, "").scene_json(),
        ["time", runs, path, pipeline, ref works @ ..] => {
            let (subject, runs) = (subject(path, pipeline), runs.parse().expect("a count"));
            json!(Vec::from_iter(works.iter().map(|work| best_ms(&subject, work, runs))))
                .to_string()
        }
        _ => panic!("usage: {USAGE}"),
    };
    println!("{json}");
}

fn best_ms(subject: &Subject, name: &str, runs: usize) -> f64 {
    let once = |_| {
        let (mut work, started) = (subject.prepare(name), ThreadTime::now());
        work.run();
        started.elapsed().as_secs_f64() * 1e3
    };
    (0..runs).map(once).fold(f64::INFINITY, f64::min)
}
