//! Where a layer goes, and how it gives way to the window's edges.

use std::ops::Range;

use crate::geometry::{Point, Rect, Size, clamp_length};
use crate::tree::{View, WeakView};

/// The least room between a layer and the window's edge.
const MARGIN: f64 = 4.0;
/// With less room than this on both sides of its anchor, a layer covers the anchor instead of shrinking.
const LEAST_HEIGHT: f64 = 96.0;

/// One side of a view or a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Edge {
    Top,
    Bottom,
    Left,
    Right,
}

/// How a layer is aligned along the edge of its anchor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AnchorAlignment {
    /// The left or top edges line up.
    Start,
    /// The centres line up.
    Center,
    /// The right or bottom edges line up.
    End,
    /// Like `Start`, and the layer is also made at least as long as the anchor's edge.
    Stretch,
}

/// Says where a [`Layer`](crate::Layer) appears: beside a view or a point, or somewhere in a window.
///
/// ```
/// # use rondo_ui::{Anchor, AnchorAlignment, Button, Edge};
/// # let button = Button::new("Share");
/// let above_button = Anchor::view(&button).edge(Edge::Top).align(AnchorAlignment::Center).gap(6.0);
/// ```
///
/// A reference to a view converts into an anchor below that view.
///
/// The layer follows its anchor when that moves. To stay inside the window, the layer first flips to the opposite edge,
/// then slides along the edge, and shrinks only as a last resort.
#[derive(Clone, Debug)]
#[must_use]
pub struct Anchor {
    view: WeakView,
    part: Part,
    edge: Option<Edge>,
    alignment: AnchorAlignment,
    gap: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
    View,
    Rect(Rect),
    Window,
    WholeWindow,
}

impl Anchor {
    /// Anchors a layer below the visible part of `view`.
    ///
    /// The layer closes when the view is removed or hidden, or when the list cell around it is reused.
    pub fn view(view: impl AsRef<View>) -> Self {
        let (view, edge) = (view.as_ref().downgrade(), Some(Edge::Bottom));
        Self { view, part: Part::View, edge, alignment: AnchorAlignment::Start, gap: 0.0 }
    }

    /// Like [`view`](Self::view), but below `rect`, which is in the view's coordinates.
    pub fn rect(view: impl AsRef<View>, rect: Rect) -> Self {
        Self { part: Part::Rect(rect.clamped()), ..Self::view(view) }
    }

    /// Like [`view`](Self::view), but with the layer's corner at `point`, which is in the view's coordinates.
    pub fn point(view: impl AsRef<View>, point: impl Into<Point>) -> Self {
        Self::rect(view, Rect::at(point.into(), Size::ZERO))
    }

    pub(crate) fn in_window_of(root: &View) -> Self {
        Self { part: Part::Window, edge: None, alignment: AnchorAlignment::Center, ..Self::view(root) }
    }

    pub(crate) fn over_window_of(root: &View) -> Self {
        Self { part: Part::WholeWindow, ..Self::in_window_of(root) }
    }

    /// Chooses the edge at which the layer appears. The layer goes outside a view's edge, and inside a window's edge.
    ///
    /// Layers with the same place on a window's edge are stacked, with the newest nearest to the edge.
    pub fn edge(self, edge: Edge) -> Self {
        Self { edge: Some(edge), ..self }
    }

    /// Sets where along that edge the layer sits.
    pub fn align(self, alignment: AnchorAlignment) -> Self {
        Self { alignment, ..self }
    }

    /// Sets the distance between the layer and the edge. For a layer in the middle of a window, this is the minimum
    /// margin on each side.
    pub fn gap(self, gap: f64) -> Self {
        Self { gap: clamp_length(gap), ..self }
    }

    /// The view that this anchor refers to, if it is still alive. For a window, that is the window's root view.
    pub fn target(&self) -> Option<View> {
        self.view.upgrade()
    }

    pub(super) fn parent(&self) -> Option<View> {
        self.target().filter(|_| matches!(self.part, Part::View | Part::Rect(_)))
    }

    /// The place on the window's edge where this layer is stacked with others.
    pub(super) fn stacking_place(&self) -> Option<(Edge, AnchorAlignment)> {
        Some((self.edge.filter(|_| self.part == Part::Window)?, self.alignment))
    }

    /// In the window's coordinates, for as long as it is in one.
    pub(super) fn area(&self) -> Option<Rect> {
        let view = self.target().filter(|view| view.context().is_some())?;
        let area = match (self.part, view.clipped_frame_in_window()) {
            (Part::Rect(rect), _) => view.convert_rect_to_window(rect),
            (_, shown) if shown.width * shown.height > 0.0 => shown,
            _ => view.frame_in_window(),
        };
        Some(area.clamped())
    }

    /// The frame for `content` in `window`, where the anchor is at `area`.
    pub(super) fn place(&self, content: &View, area: Rect, window: Rect) -> Rect {
        let room = match self.part {
            Part::WholeWindow => return window,
            Part::Window => area.inset(self.gap, self.gap),
            Part::View | Part::Rect(_) => window.inset(MARGIN, MARGIN),
        };
        let is_above_or_below = matches!(self.edge, Some(Edge::Top | Edge::Bottom));
        let least = |length: f64, applies: bool| {
            if self.alignment == AnchorAlignment::Stretch && applies { length } else { 0.0 }
        };
        let width =
            content.size_that_fits(Some(room.width)).width.max(least(area.width, is_above_or_below)).min(room.width);
        let height = content.height_that_fits(width).max(least(area.height, !is_above_or_below)).min(room.height);
        let Some(edge) = self.edge else { return room.centered(Size::new(width, height)) };

        let (across, down) = (|rect: Rect| rect.x..rect.right(), |rect: Rect| rect.y..rect.bottom());
        let side = if matches!(edge, Edge::Top | Edge::Left) { Side::Before } else { Side::After };
        let off_edge = |anchor: Range<f64>, room: Range<f64>, length: f64, least: f64| match (self.part, side) {
            (Part::Window, Side::Before) => (room.start, length),
            (Part::Window, Side::After) => (room.end - length, length),
            _ => beside(anchor.start - self.gap..anchor.end + self.gap, room, side, length, least),
        };
        let ((x, width), (y, height)) = if is_above_or_below {
            (
                (self.along(across(area), across(room), width), width),
                off_edge(down(area), down(room), height, LEAST_HEIGHT),
            )
        } else {
            // Text would be cut, so a layer at the side does not get narrower.
            (off_edge(across(area), across(room), width, width), (self.along(down(area), down(room), height), height))
        };
        Rect::new(x, y, width, height)
    }

    fn along(&self, anchor: Range<f64>, room: Range<f64>, length: f64) -> f64 {
        let start = match self.alignment {
            // A layer at a point goes to its other side rather than under the pointer.
            AnchorAlignment::Start if anchor.is_empty() => beside(anchor, room.clone(), Side::After, length, length).0,
            AnchorAlignment::Start | AnchorAlignment::Stretch => anchor.start,
            AnchorAlignment::Center => (anchor.start + anchor.end - length) / 2.0,
            AnchorAlignment::End => anchor.end - length,
        };
        slide(start, room, length)
    }
}

impl<V: AsRef<View>> From<&V> for Anchor {
    fn from(view: &V) -> Self {
        Self::view(view)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Before,
    After,
}

/// The start and the length of something that would like to be on one `side` of `anchor`.
fn beside(anchor: Range<f64>, room: Range<f64>, side: Side, length: f64, least: f64) -> (f64, f64) {
    let space = |side| if side == Side::Before { anchor.start - room.start } else { room.end - anchor.end };
    let other = if side == Side::Before { Side::After } else { Side::Before };
    let side = if space(side) >= length || space(side) >= space(other) { side } else { other };
    // Nothing is hidden by covering a point, so there sliding comes before shrinking.
    let length = if space(side) >= least && !anchor.is_empty() { length.min(space(side)) } else { length };
    (slide(if side == Side::Before { anchor.start - length } else { anchor.end }, room, length), length)
}

fn slide(start: f64, room: Range<f64>, length: f64) -> f64 {
    start.min(room.end - length).max(room.start)
}
