//! The memory that resvg takes besides its canvas: for layers, filters, the tiles of patterns and embedded pictures.

use resvg::usvg::{Group, ImageKind, Node, Paint, Transform};

use crate::pixel_size::PixelSize;

/// resvg cuts a filter's region down to five times the canvas each way.
const FILTER_REACH: f64 = 25.0;

/// An estimate of the most that is held at once while `root` is drawn.
pub(super) fn peak_bytes(root: &Group, transform: Transform, canvas: PixelSize) -> u64 {
    let canvas = canvas.area() as f64;
    (4.0 * Surface { pixels: canvas, largest: FILTER_REACH * canvas }.children(root, transform)) as u64
}

/// What is being drawn into. The methods return the most pixels that they hold besides.
#[derive(Clone, Copy)]
struct Surface {
    pixels: f64,
    /// The pixels of the largest layer that there can be.
    largest: f64,
}

impl Surface {
    fn children(self, group: &Group, transform: Transform) -> f64 {
        group.children().iter().map(|node| self.node(node, transform)).fold(0.0, f64::max)
    }

    fn node(self, node: &Node, transform: Transform) -> f64 {
        match node {
            Node::Group(group) => self.group(group, transform),
            Node::Text(text) => self.group(text.flattened(), transform),
            Node::Path(path) => {
                let paints = [path.fill().map(|fill| fill.paint()), path.stroke().map(|stroke| stroke.paint())];
                paints.into_iter().flatten().map(|paint| self.paint(paint, transform)).fold(0.0, f64::max)
            }
            Node::Image(image) => match image.kind() {
                ImageKind::SVG(tree) => {
                    self.pixels + Self { largest: FILTER_REACH * self.pixels, ..self }.children(tree.root(), transform)
                }
                // It is decoded at its full size, and copied once.
                _ => 2.0 * f64::from(image.size().width()) * f64::from(image.size().height()),
            },
        }
    }

    fn group(self, group: &Group, transform: Transform) -> f64 {
        let transform = transform.pre_concat(group.transform());
        if !group.should_isolate() {
            return self.children(group, transform);
        }
        let Some(bounds) = group.layer_bounding_box().and_then(|bounds| bounds.transform(transform)) else {
            return 0.0;
        };
        let most = if group.filters().is_empty() { self.pixels } else { self.largest };
        let layer =
            Self { pixels: (f64::from(bounds.width() + 4.0) * f64::from(bounds.height() + 4.0)).min(most), ..self };
        // Each step of a filter may keep its result.
        let steps: usize = group.filters().iter().map(|filter| filter.nodes().len() + 1).sum();
        let mut inner = layer.children(group, transform);
        let mut draw = |root: &Group| inner = inner.max(2.0 * layer.pixels + layer.children(root, transform));
        std::iter::successors(group.clip_path(), |clip| clip.clip_path()).for_each(|clip| draw(clip.root()));
        std::iter::successors(group.mask(), |mask| mask.mask()).for_each(|mask| draw(mask.root()));
        for step in group.filters().iter().flat_map(|filter| filter.nodes()) {
            if let resvg::usvg::filtra_types::Primitive::Image(root) = &step.primitive {
                draw(root);
            }
        }
        layer.pixels * (1 + steps) as f64 + inner
    }

    /// A pattern's tile is drawn whole, however little of it shows.
    fn paint(self, paint: &Paint, transform: Transform) -> f64 {
        let Paint::Pattern(pattern) = paint else { return 0.0 };
        let (across, down) = transform.pre_concat(pattern.transform()).get_scale();
        let pixels = f64::from(pattern.rect().width() * across + 1.0) * f64::from(pattern.rect().height() * down + 1.0);
        pixels + Self { pixels, ..self }.children(pattern.root(), Transform::from_scale(across, down))
    }
}
