//! Rectangles with their borders. A line is one with no width or no height, and a point has neither.

use phiscope_layout::Rect;

pub fn between((x1, y1): (i32, i32), (x2, y2): (i32, i32)) -> Rect {
    Rect { x: x1.min(x2), y: y1.min(y2), width: (x1 - x2).abs(), height: (y1 - y2).abs() }
}

pub fn is_end(line: Rect, point: Rect) -> bool {
    [(line.x, line.y), (line.x + line.width, line.y + line.height)].contains(&(point.x, point.y))
}

pub fn grown(rect: Rect, by: i32) -> Rect {
    Rect {
        x: rect.x - by,
        y: rect.y - by,
        width: rect.width + 2 * by,
        height: rect.height + 2 * by,
    }
}

pub fn intersection(a: Rect, b: Rect) -> Option<Rect> {
    let x = a.x.max(b.x);
    let y = a.y.max(b.y);
    let width = (a.x + a.width).min(b.x + b.width) - x;
    let height = (a.y + a.height).min(b.y + b.height) - y;
    if width < 0 || height < 0 {
        return None;
    }
    Some(Rect { x, y, width, height })
}

pub fn meets(a: Rect, b: Rect) -> bool {
    intersection(a, b).is_some()
}

pub fn holds(outer: Rect, inner: Rect) -> bool {
    intersection(outer, inner) == Some(inner)
}
