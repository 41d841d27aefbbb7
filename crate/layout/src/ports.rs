//! Where each hop begins and ends. Along the border of a node, an end may slide to wherever lets
//! the hop go straight down. Hops that cannot do so share an arrow with others from their side.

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
                let ends = hops.iter_mut().zip(levels[inner].outlet_xs());
                ends.for_each(|(hop, x)| hop.start_x = item.x + x);
            }
            Kind::Node(_) => {
                let (count, width) = (hops.len() as i32, item.span.right - item.span.left);
                // A lone edge that hung from a corner would look like one way of a branch.
                let border =
                    item.extent().widened(-CORNER.max(if count == 1 { width / 6 } else { 0 }));
                let straight = |hop: &Hop| straight_start(border, landing(hop, items, levels));
                for (way, hop) in (0..).zip(hops.iter_mut()) {
                    hop.start_x = item.extent().left + (2 * way + 1) * width / (2 * count);
                }
                match hops {
                    [only] => only.start_x = straight(only).unwrap_or(only.start_x),
                    [left, right] if left.target != right.target => {
                        let wishes =
                            [&*left, &*right].map(|hop| straight(hop).unwrap_or(hop.start_x));
                        (left.start_x, right.start_x) =
                            apart(wishes, [left.start_x, right.start_x]);
                    }
                    _ => {}
                }
            }
        }
    }

    // By item, from the leftmost to the rightmost of the hops that come straight down to it.
    let mut straight: Vec<Option<Span>> = vec![None; items.len()];
    for hop in hops.iter().filter(|hop| landing(hop, items, levels).contains(hop.start_x)) {
        if let Goal::Down(to) = hop.to {
            let arrow = Span::at(hop.start_x);
            straight[to] = Some(straight[to].map_or(arrow, |others| others.union(arrow)));
        }
    }
    for hop in hops {
        let taken = match hop.to {
            Goal::Down(to) if matches!(items[to].kind, Kind::Node(_)) => straight[to],
            _ => None,
        };
        hop.end_x = end(hop.start_x, landing(hop, items, levels), taken);
    }
}

fn end(start_x: i32, landing: Span, taken: Option<Span>) -> i32 {
    let Some(taken) = taken else { return landing.middle() };
    let (free, nearest_arrow) = if start_x < landing.left {
        (Span { right: taken.left, ..landing }, taken.left)
    } else if start_x > landing.right {
        (Span { left: taken.right, ..landing }, taken.right)
    } else {
        return start_x;
    };
    if free.right - free.left >= 2 * LANE_GAP { free.middle() } else { nearest_arrow }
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
fn straight_start(border: Span, landing: Span) -> Option<i32> {
    let overlap =
        Span { left: border.left.max(landing.left), right: border.right.min(landing.right) };
    (overlap.left <= overlap.right).then(|| overlap.middle())
}

/// Gives up one wish, or both, to keep left clearly left of right.
fn apart(wishes: [i32; 2], usual: [i32; 2]) -> (i32, i32) {
    let choices = [(wishes[0], wishes[1]), (wishes[0], usual[1]), (usual[0], wishes[1])];
    choices.into_iter().find(|(left, right)| right - left >= LANE_GAP).unwrap_or(usual.into())
}
