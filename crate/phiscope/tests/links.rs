//! Links are stored data. Those under `tests/links` were made by releases, and must never be edited.

use phiscope::studio::{Exercise, Language, Overlay, State, Tab, link};
use phiscope::{Syntax, Timeline};
use phiscope_testkit::{files, test_path};

fn stored(name: &str) -> State {
    link::decode(&std::fs::read_to_string(test_path("links").join(name)).unwrap()).unwrap()
}

#[test]
fn every_field_of_a_version_1_link_is_read() {
    let expected = State {
        source: b"A: x = ?\n   goto B or C\nB: x = iadd x, 1\nC: use x\n"[..].into(),
        language: Some(Language::Nir),
        pipeline: "vars_to_ssa(minimal), repeat(copy_prop, dce)".into(),
        inputs: r#"{"lanes": 2}"#.into(),
        wave: true,
        shader: 1,
        dump: Some(2),
        function: Some("main".into()),
        step: Some(3),
        event: Some(4),
        selection: Some("%x.3".into()),
        tab: Tab::Run,
        overlays: vec![
            Overlay::Dominators,
            Overlay::Frontier,
            Overlay::Loops,
            Overlay::Values,
            Overlay::Divergence,
            Overlay::Unmarked,
        ],
        folded: vec!["B".into()],
        compared: Some(0),
        mesa_syntax: true,
        lane: 5,
        exercise: Some(Exercise::Phis { variable: "x".into(), flavour: "pruned".into() }),
        lesson: Some(("dominance".into(), 6)),
        ..State::default()
    };
    assert_eq!(stored("v1-every-field.txt"), expected);
    assert_eq!(link::decode(&link::encode(&expected).unwrap()).unwrap(), expected);
}

#[test]
fn every_stored_link_still_runs_and_places_its_phis() {
    for path in files(&test_path("links"), ".txt") {
        let state = stored(path.to_str().unwrap());
        let timeline = Timeline::new(&state.source, &state.pipeline).unwrap();
        let result = timeline.text(usize::MAX, Syntax::Short);
        assert!(result.contains(" = phi "), "{}:\n{result}", path.display());
    }
}

#[test]
fn a_link_survives_the_ways_in_which_people_pass_it_on() {
    let state = stored("v1-mesa-dump.txt");
    let clean = format!("https://example.org/phiscope/{}", link::encode(&state).unwrap());
    let wrapped = format!("{}\r\n{}", &clean[..76], &clean[76..]);
    let mut ways =
        vec![format!("<{clean}>"), format!("\u{feff}{clean}\r\n"), format!("({clean}).")];
    ways.extend([wrapped.replace("\r\n", "%0D%0A"), wrapped.replace('\n', "\n> "), wrapped]);
    ways.extend(
        ["%3E", "%3E)", "&gt;", "]", "**", "?utm_source=chat", "=="].map(|end| clean.clone() + end),
    );
    for passed in ways {
        assert!(link::is_link(&passed));
        assert_eq!(link::decode(&passed).unwrap(), state);
    }
}

#[test]
fn a_link_cut_anywhere_says_so() {
    let whole = link::encode(&stored("v1-mesa-dump.txt")).unwrap();
    for length in 3..whole.len() {
        assert!(link::decode(&whole[..length]).unwrap_err().message.contains("cut off"));
    }
    assert!(link::decode("#v2.abc").unwrap_err().message.contains("newer"));
}

#[test]
fn a_link_that_unpacks_past_the_limit_is_refused() {
    use base64::Engine;
    let bytes = [&b"{}\n"[..], &vec![b' '; phiscope_core::limits::LINK_BYTES]].concat();
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(&bytes, 1);
    let fragment =
        format!("#v1.{}", base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(packed));
    assert!(link::decode(&fragment).unwrap_err().message.contains("16 MB"));
}
