//! Estimates how long resvg would take to draw a document.
//!
//! resvg cannot be interrupted, so a drawing that would keep a worker busy for minutes has to be refused beforehand.
//! The costs are rough, and are in units of about a nanosecond.

use resvg::usvg::filtra_types::Primitive;
use resvg::usvg::{Group, ImageKind, Node, Paint, Path, Rect, Transform};

use crate::pixel_size::PixelSize;

const LIMIT: f64 = 30e9;

const PER_NODE: f64 = 5000.0;
const PER_POINT: f64 = 100.0;
const PER_DASH: f64 = 500.0;
const PER_OUTLINE_PIXEL: f64 = 10.0;
const PER_SOLID_PIXEL: f64 = 0.25;
const PER_GRADIENT_PIXEL: f64 = 3.0;
/// For a pixel of a layer, a pattern, an embedded picture, or one step of a filter.
const PER_SAMPLED_PIXEL: f64 = 10.0;
const PER_NOISE_PIXEL: f64 = 100.0;
/// tiny-skia does not draw a path with more dashes.
const MOST_DASHES: f64 = 1e6;

/// Whether drawing `root` on a canvas of that size stays within the limit. The estimate itself stops at the limit, so
/// it is quick even where nested patterns multiply the shapes.
pub(super) fn is_within_limit(root: &Group, transform: Transform, canvas: PixelSize) -> bool {
    let canvas = Area::sized(canvas.width as f32, canvas.height as f32);
    Estimate { total: 0.0, filter_reach: canvas.with_filter_margin() }.children(root, transform, canvas).is_ok()
}

/// A rectangle in device pixels, which may be empty.
#[derive(Clone, Copy)]
struct Area {
    left: f32,
    top: f32,
    right: f32,
    bottom: f32,
}

impl Area {
    fn sized(width: f32, height: f32) -> Self {
        Self { left: 0.0, top: 0.0, right: width, bottom: height }
    }

    /// resvg cuts a filter's region down to five times the canvas each way.
    fn with_filter_margin(self) -> Self {
        Self { left: -2.0 * self.right, top: -2.0 * self.bottom, right: 3.0 * self.right, bottom: 3.0 * self.bottom }
    }

    /// The part of this area that `bounds` covers.
    fn covered_by(self, bounds: Option<Rect>, transform: Transform) -> Self {
        let Some(bounds) = bounds.and_then(|bounds| bounds.transform(transform)) else { return Self::sized(0.0, 0.0) };
        let ((left, top), (right, bottom)) =
            (self.clamp(bounds.left(), bounds.top()), self.clamp(bounds.right(), bounds.bottom()));
        Self { left, top, right, bottom }
    }

    fn clamp(self, x: f32, y: f32) -> (f32, f32) {
        (x.max(self.left).min(self.right), y.max(self.top).min(self.bottom))
    }

    fn pixels(self) -> f64 {
        f64::from(self.right - self.left) * f64::from(self.bottom - self.top)
    }
}

struct OverLimit;

/// Follows resvg's walk through the tree. `clip` is always the part of the present layer that is drawn.
struct Estimate {
    total: f64,
    filter_reach: Area,
}

impl Estimate {
    fn add(&mut self, cost: f64) -> Result<(), OverLimit> {
        self.total += cost;
        if self.total <= LIMIT { Ok(()) } else { Err(OverLimit) }
    }

    fn children(&mut self, group: &Group, transform: Transform, clip: Area) -> Result<(), OverLimit> {
        group.children().iter().try_for_each(|node| self.node(node, transform, clip))
    }

    fn node(&mut self, node: &Node, transform: Transform, clip: Area) -> Result<(), OverLimit> {
        self.add(PER_NODE)?;
        match node {
            Node::Group(group) => self.group(group, transform, clip),
            Node::Text(text) => self.group(text.flattened(), transform, clip),
            Node::Path(path) => self.path(path, transform, clip),
            Node::Image(image) => match image.kind() {
                ImageKind::SVG(tree) => {
                    self.add(PER_SAMPLED_PIXEL * clip.pixels())?;
                    self.children(tree.root(), transform, clip)
                }
                // It is decoded again for each use.
                _ => {
                    let own = f64::from(image.size().width()) * f64::from(image.size().height());
                    self.add(
                        PER_SAMPLED_PIXEL * (own + clip.covered_by(Some(image.bounding_box()), transform).pixels()),
                    )
                }
            },
        }
    }

    fn group(&mut self, group: &Group, transform: Transform, clip: Area) -> Result<(), OverLimit> {
        let transform = transform.pre_concat(group.transform());
        if !group.should_isolate() {
            return self.children(group, transform, clip);
        }
        let reach = if group.filters().is_empty() { clip } else { self.filter_reach };
        let layer = reach.covered_by(group.layer_bounding_box().map(|bounds| bounds.to_rect()), transform);
        self.layer(group, transform, layer)?;
        for clip_path in std::iter::successors(group.clip_path(), |clip_path| clip_path.clip_path()) {
            self.layer(clip_path.root(), transform.pre_concat(clip_path.transform()), layer)?;
        }
        for mask in std::iter::successors(group.mask(), |mask| mask.mask()) {
            self.layer(mask.root(), transform, layer)?;
        }
        group.filters().iter().flat_map(|filter| filter.nodes()).try_for_each(|step| match &step.primitive {
            Primitive::Image(root) => self.layer(root, transform, layer),
            Primitive::ConvolveMatrix(matrix) => self.add(PER_NODE + matrix.kernel.len() as f64 * layer.pixels()),
            Primitive::Turbulence(_) => self.add(PER_NODE + PER_NOISE_PIXEL * layer.pixels()),
            _ => self.add(PER_NODE + PER_SAMPLED_PIXEL * layer.pixels()),
        })
    }

    fn layer(&mut self, content: &Group, transform: Transform, layer: Area) -> Result<(), OverLimit> {
        self.add(PER_NODE + PER_SAMPLED_PIXEL * layer.pixels())?;
        self.children(content, transform, layer)
    }

    fn path(&mut self, path: &Path, transform: Transform, clip: Area) -> Result<(), OverLimit> {
        let points = path.data().points();
        let outline = length(points.iter().map(|&(mut point)| {
            transform.map_point(&mut point);
            clip.clamp(point.x, point.y)
        }));
        self.add(PER_POINT * points.len() as f64 + PER_OUTLINE_PIXEL * outline)?;
        let covered = clip.covered_by(path.stroke_bounding_box(), transform).pixels();
        if let Some(fill) = path.fill() {
            self.paint(fill.paint(), transform, covered)?;
        }
        let Some(stroke) = path.stroke() else { return Ok(()) };
        if let Some(dashes) = stroke.dasharray() {
            let periods = length(points.iter().map(|point| (point.x, point.y))) / f64::from(dashes.iter().sum::<f32>());
            self.add(PER_DASH * (periods * dashes.len() as f64 / 2.0).min(MOST_DASHES))?;
        }
        let width = f64::from(stroke.width().get() * transform.get_scale().0);
        self.paint(stroke.paint(), transform, covered.min((outline + width) * width))
    }

    fn paint(&mut self, paint: &Paint, transform: Transform, pixels: f64) -> Result<(), OverLimit> {
        match paint {
            Paint::Color(_) => self.add(PER_SOLID_PIXEL * pixels),
            Paint::LinearGradient(_) | Paint::RadialGradient(_) => self.add(PER_GRADIENT_PIXEL * pixels),
            // The tile is drawn again for each shape.
            Paint::Pattern(pattern) => {
                let (across, down) = transform.pre_concat(pattern.transform()).get_scale();
                let tile = Area::sized(pattern.rect().width() * across, pattern.rect().height() * down);
                self.add(PER_SAMPLED_PIXEL * pixels + PER_SOLID_PIXEL * tile.pixels())?;
                self.children(pattern.root(), Transform::from_scale(across, down), tile)
            }
        }
    }
}

/// The length of the line through `points`, measured along the axes.
fn length(points: impl Iterator<Item = (f32, f32)> + Clone) -> f64 {
    points.clone().zip(points.skip(1)).map(|(from, to)| f64::from((to.0 - from.0).abs() + (to.1 - from.1).abs())).sum()
}
