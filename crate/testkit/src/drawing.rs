//! The rules of a drawn graph, checked by brute force.

use phiscope_layout::{Graph, Layout, Port, Rect};

/// The first rule that the drawing breaks.
pub fn check(graph: &Graph, layout: &Layout) -> Result<(), String> {
    check_boxes(graph, layout)?;
    (0..graph.edges.len()).try_for_each(|edge| {
        check_route(graph, layout, edge).map_err(|rule| format!("{:?} {rule}", graph.edges[edge]))
    })?;
    for ((a, first), (b, second)) in pairs(&segments(layout)) {
        let (a, b) = (graph.edges[*a], graph.edges[*b]);
        let shared = intersection(*first, *second);
        // Two lines may cross, but not run along each other, nor so near that they seem to.
        let are_parallel = (first.width == 0) == (second.width == 0);
        let is_blurred = are_parallel && intersection(grown(*first, 3), *second).is_some();
        let is_touch = shared.is_some_and(|at| is_end(*first, at) || is_end(*second, at));
        if a.to != b.to && (is_blurred || is_touch) {
            return Err(format!("{a:?} and {b:?} run together at {first:?}"));
        }
    }
    Ok(())
}

/// The places where edges with different targets cross.
pub fn crossings(graph: &Graph, layout: &Layout) -> usize {
    let segments = segments(layout);
    let rivals = pairs(&segments).filter(|(a, b)| graph.edges[a.0].to != graph.edges[b.0].to);
    let mut places: Vec<_> =
        rivals.filter_map(|(a, b)| intersection(a.1, b.1)).map(|at| (at.x, at.y)).collect();
    places.sort_unstable();
    places.dedup();
    places.len()
}

/// Whether two drawings of one graph have the same rows, in the same order.
pub fn same_order(before: &Layout, after: &Layout, graph: &Graph) -> bool {
    let nodes: Vec<_> = (0..graph.nodes.len()).collect();
    let mut siblings =
        pairs(&nodes).filter(|(a, b)| graph.nodes[**a].region == graph.nodes[**b].region);
    siblings.all(|(&a, &b)| {
        let order = |layout: &Layout| {
            let (a, b) = (layout.nodes[a], layout.nodes[b]);
            (a.y.cmp(&b.y), a.y == b.y && a.x < b.x)
        };
        order(before) == order(after)
    })
}

fn check_boxes(graph: &Graph, layout: &Layout) -> Result<(), String> {
    let whole = Rect { x: 0, y: 0, width: layout.width, height: layout.height };
    let solids = [&layout.nodes[..], &layout.captions].concat();
    if let Some((a, b)) = pairs(&solids).find(|(a, b)| intersection(**a, **b).is_some()) {
        return Err(format!("{a:?} overlaps {b:?}"));
    }
    let nodes = graph.nodes.iter().map(|node| node.region).zip(&layout.nodes);
    let regions = graph.regions.iter().map(|region| region.parent).zip(&layout.regions);
    let captions = (0..).map(Some).zip(&layout.captions);
    for (home, &rect) in nodes.chain(regions).chain(captions) {
        if !holds(whole, rect) {
            return Err(format!("{rect:?} is off the page"));
        }
        for (region, &area) in layout.regions.iter().enumerate() {
            let is_right = match is_within(graph, home, region) {
                true => holds(grown(area, -1), rect),
                false => intersection(area, rect).is_none() || is_region_around(layout, rect, area),
            };
            if !is_right {
                return Err(format!("region {region} is wrong about holding {rect:?}"));
            }
        }
    }
    Ok(())
}

fn check_route(graph: &Graph, layout: &Layout, index: usize) -> Result<(), &'static str> {
    let require = |holds: bool, rule| if holds { Ok(()) } else { Err(rule) };
    let (edge, route) = (graph.edges[index], &layout.routes[index]);
    let (source, target) = (layout.nodes[edge.from], layout.nodes[edge.to]);
    let (start, end) = (route.points[0], route.points[route.points.len() - 1]);
    let is_along = |x: i32, node: Rect| node.x < x && x < node.x + node.width;
    require(is_along(start.0, source) && start.1 == source.y + source.height, "starts astray")?;
    let [from, to] = [edge.from, edge.to].map(|node| graph.nodes[node].region);
    if route.is_back_edge {
        let is_entry = |region: usize| graph.regions[region].entries.contains(&edge.to);
        require(
            to.is_some_and(|to| is_entry(to) && is_within(graph, from, to)),
            "is no back edge",
        )?;
        let is_beside = target.y < end.1 && end.1 < target.y + target.height;
        require(is_beside && end.0 == target.x + target.width, "misses its target's right side")?;
    } else {
        require(is_along(end.0, target) && end.1 == target.y, "misses its target's top")?;
        require(route.points.is_sorted_by_key(|point| point.1), "goes up")?;
    }
    let is_right_way = |other: &usize| {
        graph.edges[*other].from == edge.from && graph.edges[*other].port == Port::Right
    };
    if let Some(right) = (0..graph.edges.len()).find(is_right_way).filter(|&right| right != index) {
        require(start.0 < layout.routes[right].points[0].0, "leaves on the wrong side")?;
    }
    for line in route.points.windows(2).map(between) {
        require((line.width == 0) != (line.height == 0), "is not right-angled")?;
        let meets = |rect: Rect| intersection(rect, line).is_some();
        let is_through = |(node, &rect): (usize, &Rect)| {
            meets(grown(rect, if node == edge.from || node == edge.to { -1 } else { 4 }))
        };
        require(!layout.nodes.iter().enumerate().any(is_through), "goes through a node")?;
        require(!layout.captions.iter().copied().any(meets), "goes through a caption")?;
        for (region, &area) in layout.regions.iter().enumerate() {
            match (is_within(graph, from, region), is_within(graph, to, region)) {
                (true, true) => require(holds(area, line), "leaves its loop")?,
                (false, false) => require(!meets(area), "goes through a loop")?,
                (true, false) if !route.is_back_edge => {
                    require(target.y > area.y + area.height, "does not end below its loop")?
                }
                _ => {}
            }
        }
    }
    Ok(())
}

fn is_within(graph: &Graph, innermost: Option<usize>, region: usize) -> bool {
    std::iter::successors(innermost, |&inner| graph.regions[inner].parent).any(|at| at == region)
}

/// A region meets itself and those inside it, whose own check says whether they belong there.
fn is_region_around(layout: &Layout, rect: Rect, area: Rect) -> bool {
    layout.regions.contains(&rect) && holds(rect, area)
}

fn segments(layout: &Layout) -> Vec<(usize, Rect)> {
    let routes = layout.routes.iter().enumerate();
    routes
        .flat_map(|(edge, route)| route.points.windows(2).map(move |ends| (edge, between(ends))))
        .collect()
}

fn pairs<T>(all: &[T]) -> impl Iterator<Item = (&T, &T)> {
    all.iter().enumerate().flat_map(|(at, a)| all[at + 1..].iter().map(move |b| (a, b)))
}

fn between(ends: &[(i32, i32)]) -> Rect {
    let ((x1, y1), (x2, y2)) = (ends[0], ends[1]);
    Rect { x: x1.min(x2), y: y1.min(y2), width: (x1 - x2).abs(), height: (y1 - y2).abs() }
}

fn is_end(line: Rect, point: Rect) -> bool {
    [(line.x, line.y), (line.x + line.width, line.y + line.height)].contains(&(point.x, point.y))
}

fn grown(rect: Rect, by: i32) -> Rect {
    Rect {
        x: rect.x - by,
        y: rect.y - by,
        width: rect.width + 2 * by,
        height: rect.height + 2 * by,
    }
}

fn intersection(a: Rect, b: Rect) -> Option<Rect> {
    let (x, y) = (a.x.max(b.x), a.y.max(b.y));
    let width = (a.x + a.width).min(b.x + b.width) - x;
    let height = (a.y + a.height).min(b.y + b.height) - y;
    (width >= 0 && height >= 0).then_some(Rect { x, y, width, height })
}

fn holds(outer: Rect, inner: Rect) -> bool {
    intersection(outer, inner) == Some(inner)
}
