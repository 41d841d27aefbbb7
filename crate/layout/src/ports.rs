//! Where each hop begins and ends. Along the border of a node, an end may slide to wherever lets
//! the hop go straight down. Hops that cannot do so share an arrow with the nearest that can.

use std::collections::BTreeSet;

use crate::Port;
use crate::level::{Goal, Hop, Item, Kind, LANE_GAP, Level, Span};

/// Keeps edges off the rounded corners of a node.
const CORNER: i32 = 12;

pub fn assign(level: &mut Level, levels: &[Level]) {
    let Level { items, hops, .. } = level;
    for item in items.iter() {
        let hops = &mut hops[item.hops.clone()];
        match item.kind {
            Kind::Lane { .. } => hops.iter_mut().for_each(|hop| hop.start_x = item.x),
            Kind::Level(inner) => {
                for (hop, &outlet) in hops.iter_mut().zip(&levels[inner].outlets) {
                    hop.start_x = item.x + levels[inner].items[outlet].x;
                }
            }
            Kind::Node(_) => {
                for hop in hops.iter_mut() {
                    let straight = straight_start(item, landing(hop, items, levels));
                    hop.start_x = straight.unwrap_or(usual_start(item, hop.port));
                }
                if let [left, right] = hops {
                    keep_apart(item, left, right);
                }
            }
        }
    }

    let straight_down = hops.iter().filter_map(|hop| match hop.to {
        Goal::Down(to) if landing(hop, items, levels).contains(hop.start_x) => {
            Some((to, hop.start_x))
        }
        _ => None,
    });
    let arrows: BTreeSet<_> = straight_down.collect();
    for hop in hops {
        let landing = landing(hop, items, levels);
        hop.end_x = middle(landing);
        if let Goal::Down(to) = hop.to {
            let near = hop.start_x.clamp(landing.left, landing.right);
            let mut arrows = arrows.range((to, landing.left)..=(to, landing.right));
            let arrow = if near == landing.right { arrows.next_back() } else { arrows.next() };
            let shared = arrow.map_or(hop.end_x, |&(_, x)| x);
            hop.end_x = if near == hop.start_x { near } else { shared };
        }
    }
}

/// Where a hop may end.
fn landing(hop: &Hop, items: &[Item], levels: &[Level]) -> Span {
    match hop.to {
        Goal::Down(to) | Goal::Join(to) => match items[to].kind {
            Kind::Node(_) => items[to].extent().widened(-CORNER),
            Kind::Level(inner) => Span::at(items[to].x + levels[inner].inlet(hop.target).x),
            Kind::Lane { .. } => Span::at(items[to].x),
        },
        Goal::Back(to) => Span::at(items[to].climb.expect("a column for every back edge")),
        Goal::Out => unreachable!("it has a lane by now"),
    }
}

/// The middle of the narrower end looks best, and any overlap is better than a bend.
fn straight_start(node: &Item, landing: Span) -> Option<i32> {
    let border = node.extent().widened(-CORNER);
    let overlap =
        Span { left: border.left.max(landing.left), right: border.right.min(landing.right) };
    (overlap.left <= overlap.right).then(|| middle(overlap))
}

fn usual_start(node: &Item, port: Port) -> i32 {
    match port {
        Port::Left => node.x + node.span.left / 2,
        Port::Middle => node.x,
        Port::Right => node.x + node.span.right / 2,
    }
}

/// Gives up a straight line, and then the other, until left is clearly left of right.
fn keep_apart(node: &Item, left: &mut Hop, right: &mut Hop) {
    let usual = (usual_start(node, Port::Left), usual_start(node, Port::Right));
    let wished = (left.start_x, right.start_x);
    let choices = [wished, (wished.0, usual.1), (usual.0, wished.1)];
    let are_apart = |&(left, right): &(i32, i32)| right - left >= LANE_GAP;
    let is_one_target = left.to == right.to;
    (left.start_x, right.start_x) =
        choices.into_iter().find(are_apart).filter(|_| !is_one_target).unwrap_or(usual);
}

fn middle(span: Span) -> i32 {
    (span.left + span.right).div_euclid(2)
}
