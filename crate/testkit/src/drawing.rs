//! The rules of a drawn graph, checked by brute force.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use phiscope_layout::{Edge, Graph, Layout, Port, Rect, Route};

use crate::geometry::{between, grown, holds, intersection, is_end, meets};

/// The first rule that the drawing breaks.
pub fn check(graph: &Graph, layout: &Layout) -> Result<(), String> {
    check_boxes(graph, layout)?;
    for (index, edge) in graph.edges.iter().enumerate() {
        check_route(graph, layout, index).map_err(|broken| format!("{edge:?} {broken}"))?;
    }
    for (first, second) in pairs(&segments(graph, layout)) {
        if first.edge.to != second.edge.to && run_together(first.line, second.line) {
            let Segment { edge, line } = first;
            return Err(format!("{edge:?} and {:?} run together at {line:?}", second.edge));
        }
    }
    Ok(())
}

/// The places where edges with different targets cross.
pub fn crossings(graph: &Graph, layout: &Layout) -> usize {
    let mut places = BTreeSet::new();
    for (first, second) in pairs(&segments(graph, layout)) {
        if first.edge.to != second.edge.to
            && let Some(place) = intersection(first.line, second.line)
        {
            places.insert((place.x, place.y));
        }
    }
    places.len()
}

/// Whether two drawings of one graph have the same rows, in the same order.
pub fn same_order(before: &Layout, after: &Layout, graph: &Graph) -> bool {
    let nodes: Vec<_> = (0..graph.nodes.len()).collect();
    for (&a, &b) in pairs(&nodes) {
        let are_siblings = graph.nodes[a].region == graph.nodes[b].region;
        let was = Placement::of(before.nodes[a], before.nodes[b]);
        if are_siblings && was != Placement::of(after.nodes[a], after.nodes[b]) {
            return false;
        }
    }
    true
}

/// A straight piece of an edge's route.
struct Segment {
    edge: Edge,
    line: Rect,
}

/// Of one node against another.
#[derive(PartialEq)]
enum Placement {
    Above,
    Below,
    Left,
    Right,
}

/// The error completes "the edge ...".
type RouteCheck = Result<(), &'static str>;

impl Placement {
    fn of(node: Rect, other: Rect) -> Self {
        match node.y.cmp(&other.y) {
            Ordering::Less => Self::Above,
            Ordering::Greater => Self::Below,
            Ordering::Equal if node.x < other.x => Self::Left,
            Ordering::Equal => Self::Right,
        }
    }
}

fn check_boxes(graph: &Graph, layout: &Layout) -> Result<(), String> {
    let solids = [&layout.nodes[..], &layout.captions].concat();
    for (&a, &b) in pairs(&solids) {
        if meets(a, b) {
            return Err(format!("{a:?} overlaps {b:?}"));
        }
    }
    for (node, &rect) in graph.nodes.iter().zip(&layout.nodes) {
        check_box(graph, layout, rect, node.region)?;
    }
    for (region, &rect) in graph.regions.iter().zip(&layout.regions) {
        check_box(graph, layout, rect, region.parent)?;
    }
    for (region, &rect) in layout.captions.iter().enumerate() {
        check_box(graph, layout, rect, Some(region))?;
    }
    Ok(())
}

/// `innermost` is the region that the box belongs in.
fn check_box(
    graph: &Graph,
    layout: &Layout,
    rect: Rect,
    innermost: Option<usize>,
) -> Result<(), String> {
    let page = Rect { x: 0, y: 0, width: layout.width, height: layout.height };
    if !holds(page, rect) {
        return Err(format!("{rect:?} is off the page"));
    }
    for (region, &area) in layout.regions.iter().enumerate() {
        let is_right = if is_within(graph, innermost, region) {
            holds(grown(area, -1), rect)
        } else {
            !meets(area, rect) || is_region_around(layout, rect, area)
        };
        if !is_right {
            return Err(format!("region {region} is wrong about holding {rect:?}"));
        }
    }
    Ok(())
}

fn check_route(graph: &Graph, layout: &Layout, index: usize) -> RouteCheck {
    let edge = graph.edges[index];
    let route = &layout.routes[index];
    check_ends(graph, layout, edge, route)?;
    check_port(graph, layout, index)?;
    for line in lines(route) {
        require((line.width == 0) != (line.height == 0), "is not right-angled")?;
        check_clear_of_boxes(layout, edge, line)?;
        check_regions(graph, layout, index, line)?;
    }
    Ok(())
}

fn check_ends(graph: &Graph, layout: &Layout, edge: Edge, route: &Route) -> RouteCheck {
    let source = layout.nodes[edge.from];
    let (start_x, start_y) = route.points[0];
    require(is_along(start_x, source) && start_y == source.y + source.height, "starts astray")?;

    let target = layout.nodes[edge.to];
    let (end_x, end_y) = route.points[route.points.len() - 1];
    if route.is_back_edge {
        require(is_back_edge(graph, edge), "is no back edge")?;
        let is_beside = target.y < end_y && end_y < target.y + target.height;
        require(is_beside && end_x == target.x + target.width, "misses its target's right side")
    } else {
        require(is_along(end_x, target) && end_y == target.y, "misses its target's top")?;
        require(route.points.is_sorted_by_key(|&(_, y)| y), "goes up")
    }
}

fn check_port(graph: &Graph, layout: &Layout, index: usize) -> RouteCheck {
    let source = graph.edges[index].from;
    let right = graph.edges.iter().position(|edge| edge.from == source && edge.port == Port::Right);
    if let Some(right) = right
        && right != index
    {
        let (start_x, _) = layout.routes[index].points[0];
        let (right_x, _) = layout.routes[right].points[0];
        require(start_x < right_x, "leaves on the wrong side")?;
    }
    Ok(())
}

fn check_clear_of_boxes(layout: &Layout, edge: Edge, line: Rect) -> RouteCheck {
    for (node, &rect) in layout.nodes.iter().enumerate() {
        let margin = if node == edge.from || node == edge.to { -1 } else { 4 };
        require(!meets(grown(rect, margin), line), "goes through a node")?;
    }
    for &caption in &layout.captions {
        require(!meets(caption, line), "goes through a caption")?;
    }
    Ok(())
}

fn check_regions(graph: &Graph, layout: &Layout, index: usize, line: Rect) -> RouteCheck {
    let edge = graph.edges[index];
    for (region, &area) in layout.regions.iter().enumerate() {
        let starts_inside = is_within(graph, graph.nodes[edge.from].region, region);
        let ends_inside = is_within(graph, graph.nodes[edge.to].region, region);
        if starts_inside && ends_inside {
            require(holds(area, line), "leaves its loop")?;
        } else if !starts_inside && !ends_inside {
            require(!meets(area, line), "goes through a loop")?;
        } else if starts_inside && !layout.routes[index].is_back_edge {
            let is_below = layout.nodes[edge.to].y > area.y + area.height;
            require(is_below, "does not end below its loop")?;
        }
    }
    Ok(())
}

fn require(holds: bool, otherwise: &'static str) -> RouteCheck {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// Two lines may cross, but not touch, nor run along each other, nor so near that they seem to.
fn run_together(first: Rect, second: Rect) -> bool {
    let are_parallel = (first.width == 0) == (second.width == 0);
    if are_parallel && meets(grown(first, 3), second) {
        return true;
    }
    intersection(first, second).is_some_and(|place| is_end(first, place) || is_end(second, place))
}

fn is_along(x: i32, node: Rect) -> bool {
    node.x < x && x < node.x + node.width
}

fn is_back_edge(graph: &Graph, edge: Edge) -> bool {
    let Some(region) = graph.nodes[edge.to].region else { return false };
    graph.regions[region].entries.contains(&edge.to)
        && is_within(graph, graph.nodes[edge.from].region, region)
}

fn is_within(graph: &Graph, innermost: Option<usize>, region: usize) -> bool {
    std::iter::successors(innermost, |&inner| graph.regions[inner].parent).any(|at| at == region)
}

/// A region meets itself and those inside it, whose own check says whether they belong there.
fn is_region_around(layout: &Layout, rect: Rect, area: Rect) -> bool {
    layout.regions.contains(&rect) && holds(rect, area)
}

fn segments(graph: &Graph, layout: &Layout) -> Vec<Segment> {
    let mut segments = Vec::new();
    for (&edge, route) in graph.edges.iter().zip(&layout.routes) {
        segments.extend(lines(route).map(|line| Segment { edge, line }));
    }
    segments
}

fn lines(route: &Route) -> impl Iterator<Item = Rect> {
    route.points.windows(2).map(|ends| between(ends[0], ends[1]))
}

fn pairs<T>(all: &[T]) -> impl Iterator<Item = (&T, &T)> {
    all.iter().enumerate().flat_map(|(at, a)| all[at + 1..].iter().map(move |b| (a, b)))
}
