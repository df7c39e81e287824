//! A view that scrolls one other view.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::RangeInclusive;
use std::rc::Rc;

use accesskit::Role;

use super::options::{Animation, ScrollAxes};
use super::scrollable::Scrollable;
use super::scroller::Scroller;
use super::zoom::{Limits, Zoom, ZoomArea};
use crate::accessibility::Description;
use crate::binding::WeakHandle;
use crate::callback::Slot;
use crate::event::{Event, Response};
use crate::geometry::{Point, Rect, Size};
use crate::gestures::{GestureKind, GestureRecognizer};
use crate::transform::Transform;
use crate::tree::{Behavior, FocusPolicy, View};
use crate::view_handle::view_handle;

/// In viewports: how far from sight content is still near, and how far it scrolls before it is told anew.
const NEAR: f64 = 1.5;
const REVIEW_STEP: f64 = 0.25;

/// Scrolls one content view that is larger than itself. For many rows, a [`ListView`](crate::ListView) is cheaper.
///
/// ```
/// # use rondo_ui::{Label, ScrollAxes, ScrollView};
/// let page = ScrollView::new(Label::new("A long text").wrapping(), ScrollAxes::Vertical);
/// ```
///
/// The content gets the size that [it asks for](View::size_that_fits), and at least the scroll view's own size. After
/// [`set_zoom_limits`](Self::set_zoom_limits), the user can also magnify it. [`Scrollable`] has the methods for
/// scrolling from code.
#[derive(Clone)]
pub struct ScrollView {
    scrollable: Scrollable,
    state: Rc<State>,
}

view_handle!(ScrollView, scrollable: Scrollable, state);

/// Code that runs during each layout of a [`ScrollView`], so that its changes show in the same frame as a scroll, a
/// zoom or a resize. Install one with [`ScrollView::set_delegate`]. Its methods cannot start a nested run.
#[expect(unused_variables, reason = "the names document the methods")]
pub trait ScrollDelegate {
    /// Called before the content is placed, when the view already has its new size. A content size, zoom or offset that
    /// you set here shows in this frame.
    fn will_lay_out(&self, scroll: &ScrollView) {}

    /// Called after the content has been given its frame and its zoom. If you move other subviews along with the
    /// content here, they scroll as cheaply as it does.
    fn did_lay_out(&self, scroll: &ScrollView) {}
}

/// A delegate, and the handle that it is called with.
type Delegation = (Rc<dyn ScrollDelegate>, WeakHandle<ScrollView>);

struct State {
    scroller: Rc<Scroller>,
    axes: ScrollAxes,
    content: View,
    content_size: Cell<Option<Size>>,
    /// The content's frame and the viewport when the content was last told how near it is.
    reviewed: Cell<(Rect, Size)>,
    zoom: Zoom,
    /// The scale at which the content was last placed.
    shown_zoom: Cell<f64>,
    pinch: OnceCell<GestureRecognizer>,
    on_zoom: Slot<dyn Fn(f64)>,
    zooms_with_wheel: Cell<bool>,
    delegate: RefCell<Option<Delegation>>,
}

impl ScrollView {
    /// Creates a view that scrolls `content` along `axes`.
    ///
    /// # Panics
    /// If `content` cannot become a subview; see [`HierarchyError`](crate::HierarchyError).
    #[track_caller]
    pub fn new(content: impl AsRef<View>, axes: ScrollAxes) -> Self {
        let (scroller, content) = (Scroller::new(), content.as_ref().clone());
        let state = Rc::new(State {
            scroller: scroller.clone(),
            axes,
            content,
            content_size: Cell::default(),
            reviewed: Cell::default(),
            zoom: Zoom::new(scroller.clone()),
            shown_zoom: Cell::new(1.0),
            pinch: OnceCell::new(),
            on_zoom: Slot::default(),
            zooms_with_wheel: Cell::new(false),
            delegate: RefCell::default(),
        });
        let view = View::with_behavior(state.clone());
        view.add_subview(&state.content);
        Self { scrollable: Scrollable::new(view, &scroller, ScrollAxes::Both), state }
    }

    /// Returns the view that is scrolled.
    pub fn content(&self) -> &View {
        &self.state.content
    }

    /// Gives the content this size instead of the one that it asks for. A width or height of zero means that of the
    /// viewport.
    pub fn set_content_size(&self, size: Size) {
        self.state.content_size.set(Some(size.clamped()));
        self.set_needs_layout();
        self.invalidate_size();
    }

    /// Sets the delegate, replacing any other. The view keeps it alive.
    pub fn set_delegate(&self, delegate: Rc<dyn ScrollDelegate>) {
        drop(self.state.delegate.replace(Some((delegate, self.weak()))));
        self.set_needs_layout();
    }
}

/// Zooming. The content keeps its size and its layout, and is magnified by its [transform](View::set_transform).
/// [Offsets](Scrollable::scroll_offset) are measured in the magnified content.
impl ScrollView {
    /// Returns the least and the greatest scale. The default is `1.0..=1.0`.
    pub fn zoom_limits(&self) -> RangeInclusive<f64> {
        self.state.zoom.limits().range()
    }

    /// Lets the user zoom within `limits`: by pinching, by turning the wheel with Control held, and by pressing the
    /// command key with plus, minus or 0. If the current scale is outside the limits, it is clamped at once.
    ///
    /// Content that is smaller than the viewport is centred. In a view that scrolls along [both](ScrollAxes::Both)
    /// axes, content that can zoom is not stretched to the viewport, unless it asks for a width or height of zero. In a
    /// view with one axis, the content has the viewport's width or height at a scale of 1, and scrolls on both axes
    /// once it is magnified.
    ///
    /// Limits are clamped to between 1/1024 and 1024, and NaN counts as 1. If the end of the range is below its start,
    /// the start is used for both.
    pub fn set_zoom_limits(&self, limits: RangeInclusive<f64>) {
        let limits = Limits::new(limits);
        self.state.zoom.set_limits(self, limits);
        let add_pinch = || {
            let this = self.weak();
            self.add_gesture_recognizer(GestureKind::Pinch, move |pinch| {
                this.upgrade().inspect(|this| this.state.zoom.follow(this, pinch));
            })
        };
        self.state.pinch.get_or_init(add_pinch).set_enabled(limits.allow_zooming());
    }

    /// Returns the current scale, where 1 is the content's own size. It can be outside the limits while the user
    /// pinches past them.
    pub fn zoom(&self) -> f64 {
        self.state.zoom.scale()
    }

    /// Returns the scale at which an animated zoom will end. After [`zoom_to_rect`](Self::zoom_to_rect), that is known
    /// only from the next layout on.
    pub fn target_zoom(&self) -> f64 {
        self.state.zoom.destination()
    }

    /// Sets whether the wheel zooms even with no key held, as in a map. By default it scrolls.
    pub fn set_zooms_with_wheel(&self, zooms: bool) {
        self.state.zooms_with_wheel.set(zooms);
    }

    /// Zooms in by `steps`, or out if that is negative, as the keys do. Two steps double the scale.
    pub fn step_zoom(&self, steps: i32, animation: Animation) {
        self.set_zoom(self.state.zoom.after_steps(steps), animation);
    }

    /// Zooms to `scale`, keeping the middle of the viewport in place. The scale is clamped to the limits, and NaN
    /// changes nothing.
    ///
    /// If you also call [`scroll_to`](Scrollable::scroll_to) before the next frame, its offset applies at the new
    /// scale. You can therefore restore a saved zoom and offset in either order.
    pub fn set_zoom(&self, scale: f64, animation: Animation) {
        self.zoom_about(scale, self.bounds().center(), animation);
    }

    /// Like [`set_zoom`](Self::set_zoom), but keeps `point` of this view in place, as far as the content's edges allow.
    pub fn zoom_about(&self, scale: f64, point: Point, animation: Animation) {
        self.state.zoom.zoom_about(self, scale, point, animation);
    }

    /// Zooms and scrolls so that `rect` of the content is centred, and as large as the viewport and the limits allow.
    /// This starts at the next layout.
    pub fn zoom_to_rect(&self, rect: Rect, animation: Animation) {
        self.state.zoom.zoom_to_rect(self, rect, animation);
    }

    /// Calls `handler` with the scale after each frame that has changed it, whether the user or the program did. It
    /// runs from the loop, in the common modes, and so may start a nested run.
    pub fn on_zoom(&self, handler: impl Fn(f64) + 'static) {
        self.state.on_zoom.set(Rc::new(handler));
    }
}

impl State {
    fn content_size(&self, view: &View) -> Size {
        let viewport = view.bounds().size();
        let wanted = match self.axes {
            ScrollAxes::Vertical => Size::new(0.0, self.height_that_fits(view, viewport.width)),
            ScrollAxes::Horizontal => Size::new(self.wanted(None).width, 0.0),
            ScrollAxes::Both => self.wanted(None),
        };
        let floats = self.axes == ScrollAxes::Both && self.zoom.limits() != Limits::default();
        let length = |wanted: f64, viewport: f64| match view.scale().align(wanted) {
            wanted if floats && wanted > 0.0 => wanted,
            wanted => wanted.max(viewport),
        };
        Size::new(length(wanted.width, viewport.width), length(wanted.height, viewport.height))
    }

    /// The transform of content that has never been zoomed is left to its owner.
    fn show_zoom(&self, view: &View, scale: f64) {
        let is_new = self.shown_zoom.replace(scale) != scale;
        if is_new || scale != 1.0 {
            let corner = Point::ZERO - self.content.bounds().center();
            self.content.set_transform(Transform::scale(scale, scale).about(corner));
        }
        if is_new && self.on_zoom.get().is_some() {
            view.post_for_item(move |view| {
                view.behavior::<Self>().and_then(|this| this.on_zoom.get()).inspect(|handler| handler(scale));
            });
        }
    }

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
        let delegate =
            self.delegate.borrow().as_ref().and_then(|(delegate, this)| Some((delegate.clone(), this.upgrade()?)));
        delegate.iter().for_each(|(delegate, this)| delegate.will_lay_out(this));
        let area = ZoomArea { content: self.content_size(view), viewport: view.bounds().size() };
        self.zoom.apply(view, area);
        let scale = self.zoom.scale();
        let margin = area.margin_at(scale);
        self.scroller.lay_out(area.size_at(scale), |corner| {
            let corner = corner + Point::new(view.scale().align(margin.x), view.scale().align(margin.y));
            self.content.set_frame(Rect::at(corner, area.content));
            self.show_zoom(view, scale);
            self.review_nearness(area.viewport);
            delegate.iter().for_each(|(delegate, this)| delegate.did_lay_out(this));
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
        self.zoom.reset();
        self.scroller.prepare_for_reuse();
    }

    fn describe(&self, _: &View) -> Option<Description> {
        Some(self.scroller.describe(Role::ScrollView))
    }

    fn capture_event(&self, view: &View, event: &Event) -> Response {
        self.scroller.capture_event(view, event)
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        match event {
            Event::KeyDown(key) if self.zoom.key(view, key) => return Response::Handled,
            Event::Scroll(scroll) if self.zooms_with_wheel.get() && self.zoom.wheel(view, scroll) => {
                return Response::Handled;
            }
            Event::Cancelled => self.zoom.cancel(view),
            _ => {}
        }
        self.scroller.handle_event(view, event)
    }

    fn can_scroll(&self, direction: Point) -> bool {
        self.scroller.can_scroll(direction)
    }

    fn focus_policy(&self) -> FocusPolicy {
        if self.zoom.limits().allow_zooming() { FocusPolicy::ByDefault } else { self.scroller.focus_policy() }
    }

    fn type_name(&self) -> &'static str {
        "ScrollView"
    }
}
