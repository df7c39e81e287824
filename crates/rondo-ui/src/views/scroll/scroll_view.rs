//! A view that scrolls one other view.

use std::cell::Cell;
use std::rc::Rc;

use accesskit::Role;

use super::options::ScrollAxes;
use super::scrollable::Scrollable;
use super::scroller::Scroller;
use crate::accessibility::Description;
use crate::event::{Event, Response};
use crate::geometry::{Point, Rect, Size};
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
        Self { scrollable: Scrollable::new(view, &scroller, ScrollAxes::Both), state }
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
        let viewport = view.bounds().size();
        let wanted = match self.axes {
            ScrollAxes::Vertical => Size::new(viewport.width, self.height_that_fits(view, viewport.width)),
            _ => self.wanted(None),
        };
        let align = |length: f64| (length * view.scale_factor()).round() / view.scale_factor();
        let length =
            |wanted: f64, viewport: f64, fixed: bool| if fixed { viewport } else { align(wanted).max(viewport) };
        let size = Size::new(
            length(wanted.width, viewport.width, self.axes == ScrollAxes::Vertical),
            length(wanted.height, viewport.height, self.axes == ScrollAxes::Horizontal),
        );
        self.scroller.lay_out(size, |corner| {
            self.content.set_frame(Rect::at(corner, size));
            self.review_nearness(viewport);
        });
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

    fn scroll_to_show(&self, _: &View, rect: Rect) {
        self.scroller.scroll_to_show(rect);
    }

    fn is_near(&self, view: &View, rect: Rect) -> bool {
        let near = view.bounds().inset(-NEAR * view.bounds().width, -NEAR * view.bounds().height);
        rect.x <= near.right() && near.x <= rect.right() && rect.y <= near.bottom() && near.y <= rect.bottom()
    }

    fn prepare_for_reuse(&self, _: &View) {
        self.scroller.prepare_for_reuse();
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
        self.scroller.can_scroll(direction)
    }

    fn focus_policy(&self) -> FocusPolicy {
        self.scroller.focus_policy()
    }

    fn type_name(&self) -> &'static str {
        "ScrollView"
    }
}
