//! Where the camera goes by itself, as the scene or the viewport changes.

use phiscope_protocol::scene::measure::ROW;
use phiscope_protocol::scene::{Bounds, Change, Node, Scene};

use super::camera::{Camera, READABLE};
use super::geometry::{Size, centre, contains};
use crate::shared::Shared;

/// What the camera is to show.
#[derive(Clone, PartialEq)]
pub struct CameraTarget {
    pub scene: Shared<Scene>,
    pub subject: Subject,
    /// The block to bring into sight.
    pub anchor: Option<u32>,
    /// The value in it whose row is wanted, if the block is too tall to be seen whole.
    pub anchor_row: Option<u32>,
    /// The block to keep in its place on the screen.
    pub selected: Option<u32>,
    /// The source line of which some code is to stay in sight.
    pub followed_line: Option<u32>,
    /// A lesson's. When this changes, the camera starts afresh.
    pub page: Option<usize>,
    pub is_enlarged: bool,
}

/// What a scene is of. Scenes morph into each other only while this stays the same.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    pub program: u32,
    pub shader: usize,
    pub function: String,
}

#[derive(Default)]
pub struct Framing {
    pub camera: Camera,
    /// Until the user moves the camera, it frames each scene by itself.
    pub is_steered: bool,
}

const PHONE_WIDTH: f64 = 500.0;
/// The words below the graph grow and shrink, and the picture should not stir for a line or two.
const SLIGHT_RESIZE: f64 = 60.0;
/// Of the blocks in sight, so many are looked for in the next scene.
const CANDIDATES: usize = 32;

impl CameraTarget {
    /// Whether the scene before has nothing to do with this one's picture.
    pub fn starts_afresh(&self, old: &Self) -> bool {
        self.subject != old.subject || self.is_enlarged != old.is_enlarged
    }

    fn largest_scale(&self) -> f64 {
        if self.is_enlarged { 2.2 } else { 1.15 }
    }
}

impl Framing {
    pub fn change(&mut self, old: &CameraTarget, new: &CameraTarget) {
        if new.starts_afresh(old) {
            self.is_steered = false;
            self.frame(new);
        } else if new.scene != old.scene {
            self.follow(&old.scene, new);
        }
        if new.page != old.page {
            self.is_steered = false;
            self.frame(new);
            self.reveal_changes(&new.scene);
        }
        let seeks_other_row = new.anchor_row.is_some() && new.anchor_row != old.anchor_row;
        if new.anchor != old.anchor || new.page != old.page || seeks_other_row {
            self.reveal_anchor(new);
        }
        // A decision says for itself where to look.
        let has_moved = new.scene != old.scene && new.anchor.is_none();
        if new.followed_line != old.followed_line || has_moved {
            self.reveal_line(new);
        }
    }

    pub fn resize(&mut self, size: Size, target: &CameraTarget) {
        let old = self.camera.size;
        self.camera.size = size;
        let is_as_wide = old.width == size.width;
        let is_slight = is_as_wide && (old.height - size.height).abs() < SLIGHT_RESIZE;
        let is_held = is_as_wide && target.selected.is_some() && target.page.is_none();
        if self.is_steered || is_slight || is_held {
            self.camera.pan((size.width - old.width) / 2.0, 0.0);
        } else {
            self.frame(target);
            self.reveal_changes(&target.scene);
            self.reveal_line(target);
        }
        self.reveal_anchor(target);
    }

    /// All of the scene, however small that makes it.
    pub fn fit(&mut self, target: &CameraTarget) {
        self.camera.frame(&target.scene, 0.0, target.largest_scale());
    }

    /// As much of the scene as can be read.
    fn frame(&mut self, target: &CameraTarget) {
        let can_be_whole = self.camera.scale_of_whole(&target.scene) >= READABLE;
        let is_narrow = self.camera.size.width < PHONE_WIDTH;
        let least = match (target.is_enlarged, is_narrow) {
            (false, true) => 0.6,
            (true, false) if !can_be_whole => 1.4 * READABLE,
            _ => READABLE,
        };
        self.camera.frame(&target.scene, least, target.largest_scale());
    }

    /// Keeps the selected block, or else the one nearest the middle, where it was on the screen.
    fn follow(&mut self, old: &Scene, target: &CameraTarget) {
        if !self.is_steered && target.selected.is_none() {
            self.frame(target);
            self.reveal_changes(&target.scene);
            self.reveal_anchor(target);
            return;
        }
        let seen = self.camera.area(0.0);
        let mut in_sight: Vec<_> =
            old.nodes.iter().filter(|node| node.bounds.meets(seen)).collect();
        in_sight.sort_by_key(|node| {
            let is_selected = Some(node.key) == target.selected;
            (!is_selected, centre(node.bounds).distance(centre(seen)) as u32)
        });
        for node in in_sight.iter().take(CANDIDATES) {
            if let Some(bounds) = bounds_of(&target.scene, node.key) {
                self.camera.follow(node.bounds, bounds);
                return;
            }
        }
        self.frame(target);
    }

    /// A step whose changes are all out of sight would seem to do nothing. Phis come first.
    fn reveal_changes(&mut self, scene: &Scene) {
        let with_phi = scene.nodes.iter().find(|node| has_changed_phi(node));
        let changed = with_phi.or_else(|| scene.nodes.iter().find(|node| has_changed(node)));
        if let Some(node) = changed {
            self.camera.reveal(node.bounds);
        }
    }

    /// The camera stays if any of its code is in sight.
    fn reveal_line(&mut self, target: &CameraTarget) {
        let Some(line) = target.followed_line.filter(|_| self.camera.is_measured()) else { return };
        let nodes = target.scene.nodes.iter().filter(|node| node.shows_line(line));
        let places: Vec<_> = nodes.map(|node| around_line(node, line)).collect();
        let seen = self.camera.area(0.0);
        if let Some(&first) = places.first()
            && !places.iter().any(|&place| contains(seen, place))
        {
            self.camera.reveal(first);
        }
    }

    fn reveal_anchor(&mut self, target: &CameraTarget) {
        if self.camera.is_measured()
            && let Some(anchor) = target.anchor
            && let Some(node) = target.scene.nodes.iter().find(|node| node.key == anchor)
        {
            let is_tall = node.bounds.height > self.camera.area(0.0).height - 2 * ROW;
            let row =
                target.anchor_row.filter(|_| is_tall).and_then(|value| around_value(node, value));
            self.camera.reveal(row.unwrap_or(node.bounds));
        }
    }
}

fn bounds_of(scene: &Scene, key: u32) -> Option<Bounds> {
    scene.nodes.iter().find(|node| node.key == key).map(|node| node.bounds)
}

fn around_value(node: &Node, value: u32) -> Option<Bounds> {
    let index = node.rows.iter().position(|row| row.values.contains(&value))?;
    Some(around_row(node, index))
}

fn around_line(node: &Node, line: u32) -> Bounds {
    around_row(node, node.rows.iter().position(|row| row.lines.contains(&line)).unwrap_or(0))
}

/// The row, and one on each side.
fn around_row(node: &Node, index: usize) -> Bounds {
    // The block's label takes the first row.
    Bounds { y: node.bounds.y + ROW * index as i32, height: 3 * ROW, ..node.bounds }
}

fn has_changed(node: &Node) -> bool {
    node.rows.iter().any(|row| row.change != Change::Same)
}

fn has_changed_phi(node: &Node) -> bool {
    node.rows.iter().any(|row| row.is_phi && row.change != Change::Same)
}
