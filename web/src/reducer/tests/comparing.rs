use phiscope_protocol::files;

use super::page::{Page, SOURCE};
use crate::action::{Action, BroughtFile, HostEvent};

fn brought(name: &str) -> BroughtFile {
    BroughtFile { source: format!("use {}\n", name.len()).into(), name: name.into() }
}

fn names(page: &Page) -> [&str; 2] {
    files::split(page.source()).unwrap().map(|file| file.name)
}

#[test]
fn two_files_go_in_the_order_that_their_names_suggest() {
    for expected in [["before.nir", "after.nir"], ["radv-pre.nir", "radv-final.nir"], ["a", "b"]] {
        let mut listed = expected;
        listed.sort();
        let mut page = Page::settled("dce");
        page.act(Action::Host(HostEvent::TwoFiles { files: listed.map(brought) }));
        assert_eq!(names(&page), expected);
        page.act(Action::SwapFiles);
        assert_eq!(names(&page), [expected[1], expected[0]]);
    }
}

#[test]
fn a_second_file_follows_the_program_and_gives_way_to_the_next() {
    let mut page = Page::settled("dce");
    for name in ["first try", "second try"] {
        page.act(Action::Host(HostEvent::SecondFile { file: brought(name) }));
        assert_eq!(names(&page), ["input", name]);
    }
    let [before, _] = files::split(page.source()).unwrap();
    assert_eq!(before.bytes.trim_ascii_end(), SOURCE.trim_end().as_bytes());
}

#[test]
fn a_pair_cannot_be_one_of_two_files() {
    let mut page = Page::settled("dce");
    let source = b"==> a <==\nuse 1\n==> b <==\nuse 2\n".to_vec();
    page.act(Action::Host(HostEvent::SecondFile {
        file: BroughtFile { source, name: "x".into() },
    }));
    assert_eq!(page.source(), SOURCE.as_bytes());
    assert!(page.notice().unwrap().contains("two programs already"));
}
