//! A view that scrolls one other view.

use std::cell::Cell;
use std::rc::Rc;

use accesskit::Role;

use super::axis::ScrollAxes;
use super::scrollable::Scrollable;
use super::scroller::{Animation, Scroller};
use crate::accessibility::Description;
use crate::event::{Event, Response};
use crate::geometry::{Axis, Point, Rect, Size};
use crate::scroll_physics::Extent;
use crate::tree::{Behavior, FocusPolicy, View};
use crate::view_handle::view_handle;

/// In viewports: how far from sight content is still near, and how far it scrolls before it is told anew.
const NEAR: f64 = 1.5;
const REVIEW_STEP: f64 = 0.25;

/// Shows part of a content view that is larger than itself. For many rows, a [`ListView`](crate::ListView) is cheaper.
///
/// The content gets the size that [fits it](View::size_that_fits), and at least the scroll view's own.
#[derive(Clone)]
pub struct ScrollView {
    scrollable: Scrollable,
    state: Rc<State>,
}

view_handle!(ScrollView, scrollable: Scrollable, state);

struct State {
    scroller: Rc<Scroller>,
    axes: ScrollAxes,
    content: View,
    content_size: Cell<Option<Size>>,
    /// The content's frame and the viewport when the content was last told how near it is.
    reviewed: Cell<(Rect, Size)>,
}

impl ScrollView {
    /// A view that scrolls `content` along `axes`.
    #[track_caller]
    pub fn new(content: impl AsRef<View>, axes: ScrollAxes) -> Self {
        let (scroller, content) = (Scroller::new(), content.as_ref().clone());
        let state = Rc::new(State {
            scroller: scroller.clone(),
            axes,
            content,
            content_size: Cell::default(),
            reviewed: Cell::default(),
        });
        let view = View::with_behavior(state.clone());
        view.add_subview(&state.content);
        scroller.attach(&view, &Axis::BOTH);
        Self { scrollable: Scrollable::new(view, scroller), state }
    }

    /// The view that is scrolled.
    pub fn content(&self) -> &View {
        &self.state.content
    }

    /// Gives the content this size instead of the one that fits it.
    pub fn set_content_size(&self, size: Size) {
        self.state.content_size.set(Some(size.clamped()));
        self.set_needs_layout();
        self.invalidate_size();
    }
}

impl State {
    fn review_nearness(&self, viewport: Size) {
        let ((old, old_viewport), frame) = (self.reviewed.get(), self.content.frame());
        let has_scrolled = (frame.x - old.x).abs() > REVIEW_STEP * viewport.width
            || (frame.y - old.y).abs() > REVIEW_STEP * viewport.height;
        if has_scrolled || (old.size(), old_viewport) != (frame.size(), viewport) {
            self.reviewed.set((frame, viewport));
            self.content.review_nearness();
        }
    }

    fn wanted(&self, max_width: Option<f64>) -> Size {
        let max_width = max_width.filter(|_| self.axes == ScrollAxes::Vertical);
        self.content_size.get().unwrap_or_else(|| self.content.size_that_fits(max_width))
    }
}

impl Behavior for State {
    fn layout(&self, view: &View) {
        if !view.ready_for_layout() {
            return;
        }
        let viewport = view.bounds().size();
        let wanted = match self.axes {
            ScrollAxes::Vertical => Size::new(viewport.width, self.height_that_fits(view, viewport.width)),
            _ => self.wanted(None),
        };
        let align = |length: f64| view.scale().align(length);
        let length =
            |wanted: f64, viewport: f64, fixed: bool| if fixed { viewport } else { align(wanted).max(viewport) };
        let size = Size::new(
            length(wanted.width, viewport.width, self.axes == ScrollAxes::Vertical),
            length(wanted.height, viewport.height, self.axes == ScrollAxes::Horizontal),
        );
        self.scroller.set_extent(Axis::Horizontal, Extent::new(0.0, size.width, viewport.width));
        self.scroller.set_extent(Axis::Vertical, Extent::new(0.0, size.height, viewport.height));
        self.scroller.apply_request();
        let offset = self.scroller.offset();
        let corner = Point::new(-align(offset.x), -align(offset.y));
        view.note_scroll(corner - self.content.frame().origin());
        self.content.set_frame(Rect::at(corner, size));
        self.review_nearness(viewport);
        self.scroller.finish_layout(view);
    }

    fn size_that_fits(&self, _: &View, max_width: Option<f64>) -> Size {
        let wanted = self.wanted(max_width);
        Size::new(wanted.width.min(max_width.unwrap_or(f64::INFINITY)), wanted.height)
    }

    fn height_that_fits(&self, _: &View, width: f64) -> f64 {
        match (self.axes, self.content_size.get()) {
            (ScrollAxes::Vertical, None) => self.content.height_that_fits(width),
            _ => self.wanted(None).height,
        }
    }

    fn scroll_to_show(&self, view: &View, rect: Rect) {
        // If not all of it fits, its start shows.
        let way = |start: f64, end: f64, room: f64| (end - room).max(0.0).min(start);
        let way = Point::new(
            way(rect.x, rect.right(), view.bounds().width),
            way(rect.y, rect.bottom(), view.bounds().height),
        );
        if way != Point::ZERO {
            self.scroller.request_offset(way - self.content.frame().origin(), Animation::Immediate);
            view.set_needs_layout();
        }
    }

    fn is_near(&self, view: &View, rect: Rect) -> bool {
        let near = view.bounds().inset(-NEAR * view.bounds().width, -NEAR * view.bounds().height);
        rect.x <= near.right() && near.x <= rect.right() && rect.y <= near.bottom() && near.y <= rect.bottom()
    }

    fn prepare_for_reuse(&self, view: &View) {
        self.scroller.forget_item();
        self.scroller.request_offset(Point::ZERO, Animation::Immediate);
        view.set_needs_layout();
    }

    fn describe(&self, _: &View) -> Option<Description> {
        Some(self.scroller.describe(Role::ScrollView))
    }

    fn capture_event(&self, view: &View, event: &Event) -> Response {
        self.scroller.capture_event(view, event)
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        self.scroller.handle_event(view, event)
    }

    fn can_scroll(&self, direction: Point) -> bool {
        self.scroller.can_move(direction)
    }

    fn focus_policy(&self) -> FocusPolicy {
        FocusPolicy::ByDefault
    }

    fn type_name(&self) -> &'static str {
        "ScrollView"
    }
}
