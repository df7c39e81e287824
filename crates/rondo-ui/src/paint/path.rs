//! Outlines of any shape, and their coverage of pixels.

use swash::zeno::{self, Cap, Command, Fill, Join, Stroke, Style, Vector};

use crate::geometry::{Point, Rect, clamp_coordinate};
use crate::mask::Mask;
use crate::pixels::{Offset, PixelRect, Scale};

/// The rasteriser's fixed-point numbers overflow on lines of some 16,000 pixels, so it gets a tile at a time.
const TILE: i32 = 4096;
const MAX_STROKE_WIDTH: f64 = 1024.0;
const MAX_AREA: i64 = 1 << 26;
/// How far beyond a tile's reach a segment may end without being cut.
const SLACK: f64 = 512.0;
/// A curve whose control points bend by less than this many pixels counts as straight.
const FLATNESS: f64 = 0.05;

/// Lines and curves, for [`Canvas::fill_path`](crate::Canvas::fill_path) and
/// [`stroke_path`](crate::Canvas::stroke_path).
///
/// ```
/// # use rondo_ui::Path;
/// let triangle = Path::new().move_to((0.0, 20.0)).line_to((10.0, 0.0)).line_to((20.0, 20.0)).close();
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Path(Vec<Step>);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Move(Point),
    Line(Point),
    Curve([Point; 3]),
    Close,
}

impl Path {
    /// An empty path. Its first point, however it is added, starts its first outline.
    pub fn new() -> Self {
        Self::default()
    }

    /// The ellipse that fits in `rect`.
    pub fn ellipse(rect: Rect) -> Self {
        // Control points this far along the tangents make the best quarter of a circle.
        const K: f64 = 0.552_284_749_8;
        let at = |x: f64, y: f64| rect.center() + Point::new(x * rect.width / 2.0, y * rect.height / 2.0);
        Self::new()
            .move_to(at(1.0, 0.0))
            .curve_to(at(1.0, K), at(K, 1.0), at(0.0, 1.0))
            .curve_to(at(-K, 1.0), at(-1.0, K), at(-1.0, 0.0))
            .curve_to(at(-1.0, -K), at(-K, -1.0), at(0.0, -1.0))
            .curve_to(at(K, -1.0), at(1.0, -K), at(1.0, 0.0))
            .close()
    }

    /// Starts another outline at `point`.
    pub fn move_to(self, point: impl Into<Point>) -> Self {
        self.with(Step::Move(tame(point)))
    }

    /// Adds a straight line.
    pub fn line_to(self, point: impl Into<Point>) -> Self {
        if self.0.is_empty() { self.move_to(point) } else { self.with(Step::Line(tame(point))) }
    }

    /// Adds a cubic Bézier curve with two control points.
    pub fn curve_to(self, first: impl Into<Point>, second: impl Into<Point>, end: impl Into<Point>) -> Self {
        let points = [tame(first), tame(second), tame(end)];
        if self.0.is_empty() { self.move_to(points[0]) } else { self }.with(Step::Curve(points))
    }

    /// Goes back to the start of the outline.
    pub fn close(self) -> Self {
        if self.0.is_empty() { self } else { self.with(Step::Close) }
    }

    fn with(mut self, step: Step) -> Self {
        self.0.push(step);
        self
    }

    /// The coverage within `clip` of the path's inside, or of a line of `stroke_width` along it.
    pub(super) fn rasterise(&self, stroke_width: Option<f64>, scale: Scale, clip: PixelRect) -> Vec<(Offset, Mask)> {
        let width = stroke_width.map(|width| (width * scale.factor()).min(MAX_STROKE_WIDTH));
        let reach = width.unwrap_or(0.0) / 2.0 + 2.0;
        let points = self.0.iter().flat_map(|step| match step {
            Step::Move(point) | Step::Line(point) => std::slice::from_ref(point),
            Step::Curve(points) => points,
            Step::Close => &[],
        });
        let margin = reach / scale.factor();
        let around = |point: &Point| scale.snap_rect(Rect::new(point.x, point.y, 0.0, 0.0).inset(-margin, -margin));
        let area = points.map(around).fold(PixelRect::EMPTY, PixelRect::hull).intersection(clip);
        if area.area() > MAX_AREA {
            log::error!("a path that spans {:?} is not drawn: the limit is {MAX_AREA} pixels", area.size());
            return Vec::new();
        }
        let style = width.map_or(Style::Fill(Fill::NonZero), |width| {
            Style::Stroke(*Stroke::new(width as f32).cap(Cap::Round).join(Join::Round))
        });
        let steps = |from, to| (from..to).step_by(TILE as usize);
        let corners = steps(area.top, area.bottom).flat_map(|y| steps(area.left, area.right).map(move |x| (x, y)));
        let cover = |(x, y)| {
            let size = PixelRect::new(x, y, x + TILE, y + TILE).intersection(area).size();
            let seen = Rect::new(0.0, 0.0, size.width.into(), size.height.into()).inset(-reach, -reach);
            let place = |point: Point| {
                Point::new(point.x * scale.factor() - f64::from(x), point.y * scale.factor() - f64::from(y))
            };
            let commands = Trimmer { seen, commands: Vec::new() }.trim(self, place, width.is_none());
            let (coverage, _) = zeno::Mask::new(&commands[..]).style(style).size(size.width, size.height).render();
            (Offset::new(x, y), Mask::new(size, coverage))
        };
        corners.map(cover).collect()
    }
}

fn tame(point: impl Into<Point>) -> Point {
    let point = point.into();
    Point::new(clamp_coordinate(point.x), clamp_coordinate(point.y))
}

/// Pulls the far parts of a path close to a tile, without changing what the tile sees of it.
struct Trimmer {
    seen: Rect,
    commands: Vec<Command>,
}

impl Trimmer {
    fn trim(mut self, path: &Path, place: impl Fn(Point) -> Point, close_all: bool) -> Vec<Command> {
        let (mut start, mut pen) = (Point::ZERO, Point::ZERO);
        for step in &path.0 {
            if pen != start && (*step == Step::Close || close_all && matches!(step, Step::Move(_))) {
                self.segment(&[pen, start]);
            }
            pen = match *step {
                Step::Move(point) => {
                    start = place(point);
                    self.commands.push(Command::MoveTo(self.near(start)));
                    start
                }
                Step::Line(end) => self.segment(&[pen, place(end)]),
                Step::Curve([first, second, end]) => self.segment(&[pen, place(first), place(second), place(end)]),
                Step::Close => {
                    self.commands.extend([Command::Close, Command::MoveTo(self.near(start))]);
                    start
                }
            };
        }
        if pen != start && close_all {
            self.segment(&[pen, start]);
        }
        // A stroke would put a dot at a move that leads nowhere.
        self.commands.dedup_by(|next, last| {
            let both_move = matches!((&*last, &*next), (Command::MoveTo(_), Command::MoveTo(_)));
            if both_move {
                *last = *next;
            }
            both_move
        });
        self.commands.pop_if(|last| matches!(last, Command::MoveTo(_)));
        self.commands
    }

    /// Adds a line or a curve, halving it until each piece is unseen, or near and straight. Returns its end.
    fn segment(&mut self, points: &[Point]) -> Point {
        let (seen, end) = (self.seen, points[points.len() - 1]);
        let all = |test: &dyn Fn(Point) -> bool| points.iter().all(|&point| test(point));
        let is_near = all(&|point| seen.inset(-SLACK, -SLACK).contains(point));
        let is_unseen = || {
            all(&|point| point.x < seen.x)
                || all(&|point| point.x > seen.right())
                || all(&|point| point.y < seen.y)
                || all(&|point| point.y > seen.bottom())
        };
        // The rasteriser's own strokes of curves are visibly uneven, so it gets only lines.
        let is_straight = points.windows(3).all(|row| (row[0] + row[2] - row[1] - row[1]).length() < FLATNESS);
        if is_near && is_straight || is_unseen() {
            self.commands.push(Command::LineTo(self.near(end)));
        } else {
            // De Casteljau's construction.
            let (mut row, mut head, mut tail) = (points.to_vec(), Vec::new(), Vec::new());
            while let (Some(&first), Some(&last)) = (row.first(), row.last()) {
                head.push(first);
                tail.insert(0, last);
                row = row
                    .windows(2)
                    .map(|pair| Point::new(pair[0].x.midpoint(pair[1].x), pair[0].y.midpoint(pair[1].y)))
                    .collect();
            }
            self.segment(&head);
            self.segment(&tail);
        }
        end
    }

    fn near(&self, point: Point) -> Vector {
        let near = self.seen.inset(-SLACK, -SLACK);
        Vector::new(point.x.clamp(near.x, near.right()) as f32, point.y.clamp(near.y, near.bottom()) as f32)
    }
}
