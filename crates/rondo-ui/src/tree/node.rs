//! What a view is: its state, its behaviour, and what it shares with the other views of its window. These types all
//! refer to each other, so they are declared together. Their methods are in the other files, by subject.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Instant;

use super::animation::Track;
use super::pose::Pose;
use crate::accessibility::{Description, Politeness};
use crate::callback::Slot;
use crate::color::{Appearance, Color};
use crate::cursor::Cursor;
use crate::event::{EditAction, Event, KeyEvent, Response};
use crate::geometry::{Point, Rect, Size};
use crate::paint::{Canvas, DisplayList, Region};
use crate::pixels::{Offset, PixelRect, Scale};
use crate::platform::Clipboard;
use crate::schedule::{FrameClock, ModeStack};
use crate::theme::Theming;
use crate::transform::Transform;

/// Defines a kind of view: how it measures, lays out, draws and handles input.
///
/// Implement the methods that you need, and pass the value to [`View::with_behavior`].
///
/// ```
/// use std::cell::Cell;
/// use std::rc::Rc;
/// use rondo_ui::{Behavior, Canvas, Color, Event, Response, Size, View};
///
/// #[derive(Default)]
/// struct Lamp {
///     is_on: Cell<bool>,
/// }
///
/// impl Behavior for Lamp {
///     fn size_that_fits(&self, _: &View, _max_width: Option<f64>) -> Size {
///         Size::new(24.0, 24.0)
///     }
///
///     fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
///         let color = if self.is_on.get() { Color::ACCENT } else { Color::TRACK };
///         canvas.fill_rounded_rect(view.bounds(), 12.0, color);
///     }
///
///     fn handle_event(&self, view: &View, event: &Event) -> Response {
///         let Event::PointerDown(_) = event else { return Response::Ignored };
///         self.is_on.set(!self.is_on.get());
///         view.set_needs_display();
///         Response::Handled
///     }
/// }
///
/// let lamp = View::with_behavior(Rc::new(Lamp::default()));
/// ```
///
/// Every method takes `&self`, so keep your state in `Cell` or `RefCell`. Release any borrow before you call a user's
/// handler. The handler may call back into your view, or open a modal dialog, during which your view is still drawn.
///
/// The methods that handle events may remove their own view, and may run the loop, as a modal dialog does. Do not run
/// the loop from the other methods, because Rondo calls them during layout and drawing.
#[expect(unused_variables, reason = "the names document the methods")]
pub trait Behavior: Any {
    /// Sets the frames of `view`'s subviews.
    ///
    /// Rondo calls this before the next frame after the view has been resized, its subviews have changed, or you have
    /// called [`set_needs_layout`](View::set_needs_layout). A superview is laid out before its subviews.
    fn layout(&self, view: &View) {}

    /// Returns the size that `view` prefers, given at most `max_width`.
    ///
    /// Rondo caches the result. Call [`invalidate_size`](View::invalidate_size) when it may have changed.
    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        Size::ZERO
    }

    /// Returns the height that `view` prefers when it is exactly `width` wide.
    ///
    /// The default calls [`size_that_fits`](Self::size_that_fits). Override it if the height alone is cheaper to
    /// compute. Rondo caches this result too.
    fn height_that_fits(&self, view: &View, width: f64) -> f64 {
        self.size_that_fits(view, Some(width)).height
    }

    /// Whether this view always stretches across a [`Stack`](crate::Stack), whatever the stack's alignment, as a
    /// separator does. The stack also never shrinks such a view.
    fn spans_stack(&self) -> bool {
        false
    }

    /// Draws `view`, in front of its background and behind its subviews.
    ///
    /// Rondo calls this only while part of the view is visible, and keeps the result. Call
    /// [`set_needs_display`](View::set_needs_display) when the drawing should change.
    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {}

    /// Sees an event on its way down to a view inside `view`. Return [`Response::Handled`] to keep the event from that
    /// view.
    fn capture_event(&self, view: &View, event: &Event) -> Response {
        Response::Ignored
    }

    /// Handles an event for `view`, or an event that the views inside it have ignored.
    fn handle_event(&self, view: &View, event: &Event) -> Response {
        Response::Ignored
    }

    /// Handles a key that the focused view and its ancestors have ignored.
    ///
    /// Rondo offers such a key to every enabled view in the frontmost layer, wherever the focus is.
    fn handle_shortcut(&self, view: &View, key: &KeyEvent) -> Response {
        Response::Ignored
    }

    /// Whether `view` can perform `action` now. If so, the action arrives as [`Event::Edit`].
    ///
    /// Menus ask this of the focused view and its ancestors, to decide whether to enable an item.
    fn can_perform(&self, view: &View, action: EditAction) -> bool {
        false
    }

    /// Starts editing `view`'s content and returns [`Response::Handled`], if the content can be edited. See
    /// [`View::begin_editing`].
    fn begin_editing(&self, view: &View) -> Response {
        Response::Ignored
    }

    /// Whether this view can scroll further in `direction`.
    ///
    /// If it can, a scroll view inside it that has reached its own end passes the gesture on, instead of bouncing.
    fn can_scroll(&self, direction: Point) -> bool {
        false
    }

    /// Scrolls so that `rect`, which is in `view`'s coordinates, is visible. [`View::scroll_into_view`] calls this on
    /// each ancestor.
    fn scroll_to_show(&self, view: &View, rect: Rect) {}

    /// Returns the caret's rectangle, if `view` accepts text.
    ///
    /// While such a view has the focus, input methods are turned on, and they show their candidates beside this
    /// rectangle.
    fn text_input_area(&self, view: &View) -> Option<Rect> {
        None
    }

    /// Describes `view` to screen readers. If this returns `None`, they see only its subviews.
    ///
    /// Rondo calls this at each commit while a screen reader is connected, and when a test searches for a label.
    fn describe(&self, view: &View) -> Option<Description> {
        None
    }

    /// Describes `subview` to screen readers, if it has no description of its own.
    fn describe_subview(&self, subview: &View) -> Option<Description> {
        None
    }

    /// Sorts `subviews` into the order in which Tab and screen readers visit them. The default order is from back to
    /// front.
    fn sort_for_reading(&self, subviews: &mut [View]) {}

    /// Whether and how this view takes the keyboard focus.
    fn focus_policy(&self) -> FocusPolicy {
        FocusPolicy::Never
    }

    /// Whether the window draws a ring around this view while it [shows the focus](View::shows_focus). This is asked before
    /// each frame, and only with [`FocusPolicy::ByDefault`]. Return `false` while the view shows the focus in another way.
    fn wants_focus_ring(&self) -> bool {
        true
    }

    /// Called when [`View::theme`] has changed, before `view` is measured, laid out and drawn again.
    fn theme_changed(&self, view: &View) {}

    /// Called when `view`'s [`Visibility`] has changed. Start and stop work here that matters only while the view can
    /// be seen.
    fn visibility_changed(&self, view: &View, visibility: Visibility) {}

    /// Called when [`View::is_window_hidden`] has changed, because the window was minimised, covered or shown again.
    fn window_visibility_changed(&self, view: &View) {}

    /// Whether `rect`, which is in `view`'s coordinates, is visible or could soon be scrolled to. Scrolling views
    /// implement this for [`View::is_near_sight`].
    fn is_near(&self, view: &View, rect: Rect) -> bool {
        true
    }

    /// Called when [`View::is_near_sight`] may have changed for `view`, or when the view's magnification has changed.
    fn nearness_changed(&self, view: &View) {}

    /// Called when `view` is in a list's cell and the cell stops showing its current item.
    ///
    /// Reset any state that belongs to that item, such as unfinished input. Do not call the user's handlers, because
    /// the row index that they captured may belong to another item by now. If the view had the focus or a press, it
    /// next receives [`Event::FocusLost`] or [`Event::Cancelled`].
    fn prepare_for_reuse(&self, view: &View) {}

    /// Called before an event reaches a `subview` that you marked as [outdated](View::set_outdated). Update the
    /// subview, and clear the mark.
    fn update_subview(&self, view: &View, subview: &View) {}

    /// The name of this kind of view in logs and debug output.
    fn type_name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }
}

/// Extra behaviour that you can [add](View::add_interaction) to any existing view.
///
/// Gesture recognisers, context menus and tooltips are interactions. As in a [`Behavior`], release any borrow before
/// you call a user's handler.
#[expect(unused_variables, reason = "the names document the methods")]
pub trait Interaction: Any {
    /// Whether this interaction sees events on their way down or on their way up. It must always return the same value.
    fn phase(&self) -> EventPhase {
        EventPhase::Bubble
    }

    /// Handles an event for `view`, or for a view inside it. Positions are in `view`'s coordinates.
    fn handle_event(&self, view: &View, event: &Event) -> Response {
        Response::Ignored
    }

    /// Called when the focus may have moved into, within or out of `view`. See [`View::focused_view`].
    fn focus_changed(&self, view: &View) {}

    /// Called on the content of an open [`Layer`](crate::Layer) when [`View::is_in_reach`] may have changed, because a
    /// dialog, a menu or a popover has opened or closed in front of it.
    fn reach_changed(&self, view: &View) {}

    /// Adds to the description that screen readers get of `view`.
    fn describe(&self, view: &View, description: &mut Description) {}

    /// Called when the list cell around `view` stops showing its current item. See [`Behavior::prepare_for_reuse`].
    fn prepare_for_reuse(&self, view: &View) {}
}

/// When an [`Interaction`] sees an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventPhase {
    /// While the event travels down the tree, before the view and its subviews see it.
    ///
    /// Such an interaction watches every pointer that goes down in its view, whichever view handles the press. After
    /// [`Event::PointerDown`] it gets that pointer's drags and its release. Handling one of those events
    /// [claims](View::claim_pointer_for) the pointer.
    ///
    /// [`Event::Cancelled`] ends all the pointers that the interaction is watching. It also arrives when the view's
    /// [tracking](View::begin_tracking) is interrupted.
    Capture,
    /// While the event travels back up the tree, just before the view's own [`Behavior`] sees it.
    Bubble,
}

/// Whether and how a view takes the keyboard focus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FocusPolicy {
    /// Clicks and Tab never focus the view. It still sees the keys that a focused view inside it ignores.
    Never,
    /// The view takes the focus when it is clicked or reached with Tab. Most controls use this.
    OnRequest,
    /// Like `OnRequest`, except that a dialog or another layer never gives the view its initial focus. Selectable text
    /// uses this.
    WhenChosen,
    /// The view takes the focus only when it is reached with Tab. A label with links uses this.
    OnTab,
    /// Like `OnRequest`. In addition, the first such view in a window receives the keys while no view has the focus.
    /// The window draws this view's focus ring. Lists use this.
    ByDefault,
}

/// Whether any part of a view is on screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// At least part of the view is on screen.
    OnScreen,
    /// The view is in a window, but it is scrolled out of sight or has not been drawn yet.
    OffScreen,
    /// The view is not in a window, or it or one of its ancestors is hidden.
    Absent,
}

/// A rectangular part of a window that draws, takes input and contains other views.
///
/// Views form a tree. A view's children are its *subviews*, and its parent is its *superview*. Subviews are clipped to
/// their superview's frame. Every ready-made view dereferences to `View`, so it has all the methods on this page.
///
/// ```
/// use rondo_ui::{Color, Label, View};
///
/// let card = View::new();
/// card.set_background(Color::SECONDARY_BACKGROUND);
/// card.set_corner_radius(8.0);
/// card.place(Label::new("Hello"), |bounds| bounds.inset(12.0, 12.0));
/// ```
///
/// A `View` is a cheap handle, like an `Rc`. Clones refer to the same view, and compare equal. A view keeps its
/// subviews alive, but not its superview.
///
/// Setters only store their values. Rondo lays out and draws all changes together in the next *commit*, just before the
/// run loop waits. To write a new kind of view, implement [`Behavior`].
///
/// # When handlers run
///
/// Handlers run on the app's thread, in the run loop's common modes, so they also run while the user scrolls or a
/// dialog is open. A handler may remove its own view, close the window, or run the loop again, as
/// [`Dialog::run_modal`](crate::Dialog::run_modal) does. The few callbacks that run inside the commit must not run the
/// loop, and their documentation says so.
#[derive(Clone)]
pub struct View(pub(super) Rc<Node>);

/// A weak reference to a [`View`], from [`View::downgrade`]. It does not keep the view alive.
#[derive(Clone, Debug, Default)]
pub struct WeakView(pub(super) Weak<Node>);

/// The reason why a list fills a cell again with the item that the cell already shows. See [`View::refill`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refill {
    /// Only the item's index has changed.
    Moved,
    /// The item's data may have changed.
    Reloaded,
}

/// Counts how often a view has been reused, and so tells apart the items that it has shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ReuseCount(pub(super) u32);

type TickHandler = dyn FnOnce(&View, Tick);

pub(super) struct FrameCallback {
    pub(super) call: Box<TickHandler>,
    pub(super) ends_with_item: bool,
    /// For a display link, whether it is still running.
    pub(super) running: Option<Weak<Cell<bool>>>,
}

#[derive(Clone, Copy)]
pub(super) enum Tick {
    Frame(Instant),
    /// The view's cell is being reused for another item, so its animations end.
    ItemLeft,
}

pub(super) struct Node {
    pub(super) behavior: Rc<dyn Behavior>,
    pub(super) interactions: RefCell<Vec<Rc<dyn Interaction>>>,
    pub(super) part: Cell<Part>,
    pub(super) needs: Cell<Needs>,
    pub(super) superview: RefCell<WeakView>,
    /// A pass clones the `Rc`, so user code can change the list while the pass iterates over it.
    pub(super) subviews: RefCell<Rc<Vec<View>>>,
    pub(super) context: RefCell<Option<Rc<WindowContext>>>,

    pub(super) frame: Cell<Rect>,
    /// The frame snapped within the superview, so a subtree moves by whole pixels without changing. A transform that
    /// only translates is part of it.
    pub(super) pixel_frame: Cell<PixelRect>,
    /// `None` for the identity, which is then quick to tell.
    pub(super) transform: Cell<Option<Transform>>,
    pub(super) is_laying_out: Cell<bool>,
    pub(super) scale: Cell<Scale>,
    pub(super) placement: Slot<dyn Fn(Rect) -> Rect>,
    pub(super) measurements: RefCell<Measurements>,

    pub(super) look: Cell<Look>,
    pub(super) theming: RefCell<Theming>,
    pub(super) display_list: RefCell<DisplayList>,
    /// What the display list was recorded under.
    pub(super) pose: RefCell<Option<Rc<Pose>>>,
    pub(super) shown: Cell<Option<Shown>>,
    /// How far the subviews have scrolled since the last frame.
    pub(super) scrolled: Cell<Offset>,
    pub(super) visibility: Cell<Visibility>,
    pub(super) frame_callbacks: RefCell<Vec<FrameCallback>>,
    pub(super) tracks: RefCell<Vec<Track>>,
    pub(super) accessibility_label: RefCell<Option<Box<str>>>,

    pub(super) reuse_count: Cell<ReuseCount>,
    pub(super) outdated: Cell<bool>,
    pub(super) refill: Cell<Option<Refill>>,
}

/// What a view is to its superview.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Part {
    #[default]
    Subview,
    /// One of a window's layers, in front of its content.
    Layer,
    /// Drawn like a subview, but left out of `subviews()`. The focus ring is one.
    Decoration,
    /// A decoration that knows what lies behind it.
    Overlay(Cover),
}

/// What the subviews of a view have painted over.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Cover {
    pub(crate) percent: u8,
    /// That of the view which paints the top left corner, if one does.
    pub(crate) corner_radius: Option<u8>,
}

/// The sizes that a view has reported. Its superview's layout stays valid for as long as they do.
#[derive(Default)]
pub(super) struct Measurements {
    /// Newest first.
    pub(super) results: Vec<(SizeQuery, Size)>,
    /// Some results were evicted from the cache, so it is not possible to check whether they still hold.
    pub(super) incomplete: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SizeQuery {
    Size { max_width: Option<f64> },
    Height { width: f64 },
}

bitflags::bitflags! {
    /// The work that is pending for a view. A hidden or off-screen view keeps its flags until it is shown again. Flags
    /// that are already set stop changes inside it from requesting commits meanwhile.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Needs: u8 {
        const LAYOUT = 1;
        const LAYOUT_BELOW = 2;
        const DISPLAY = 4;
        /// This view or one below it may look different.
        const COMPOSE = 8;
        /// Every pixel of this subtree must be repainted.
        const REPAINT = 16;
        /// This view's cached measurements must be checked again.
        const MEASURE = 32;
        const MEASURE_BELOW = 64;
        /// This view has another place in its superview, and may look the same.
        const MOVED = 128;
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Look {
    pub(super) background: Color,
    pub(super) corner_radius: f64,
    pub(super) opacity: u8,
    pub(super) hidden: bool,
    pub(super) interactive: bool,
    pub(super) enabled: bool,
    pub(super) wants_focus_ring: bool,
    pub(super) cursor: Option<Cursor>,
}

/// Where a view was in the last frame. All but `frame` are in the pixels of its box, so they hold when an ancestor moves.
#[derive(Clone, Copy)]
pub(super) struct Shown {
    /// Its box, within its superview's.
    pub(super) frame: PixelRect,
    pub(super) clip: PixelRect,
    pub(super) ink: PixelRect,
    /// At least around the ink of its whole subtree.
    pub(super) all_ink: PixelRect,
}

/// The part of a window that its views need.
pub(crate) struct WindowContext {
    pub(crate) clock: Rc<FrameClock>,
    pub(crate) modes: Rc<ModeStack>,
    pub(crate) scale: Cell<Scale>,
    pub(crate) appearance: Cell<Appearance>,
    /// Pixels of the last frame that removed views left behind.
    pub(super) stale: RefCell<Region>,
    pub(super) is_composing: Cell<bool>,
    pub(super) animating: RefCell<Vec<WeakView>>,
    /// Whether a screen reader is connected.
    pub(crate) described: Cell<bool>,
    /// The view that the screen reader is on.
    pub(crate) being_read: RefCell<WeakView>,
    /// What the next commit will ask the screen reader to say.
    pub(crate) announcements: RefCell<Vec<(String, Politeness)>>,
    pub(crate) clipboard: Clipboard,
    pub(crate) input: OnceCell<Weak<dyn InputOwner>>,
}

impl WindowContext {
    pub(crate) fn new(
        clock: Rc<FrameClock>,
        modes: Rc<ModeStack>,
        scale: Scale,
        appearance: Appearance,
        clipboard: Clipboard,
    ) -> Self {
        let (stale, is_composing, animating, described, being_read, announcements, input) = Default::default();
        let (scale, appearance) = (scale.into(), appearance.into());
        Self {
            clock,
            modes,
            scale,
            appearance,
            stale,
            is_composing,
            animating,
            described,
            being_read,
            announcements,
            clipboard,
            input,
        }
    }
}

/// The calls from the view tree to the window's input dispatcher.
pub(crate) trait InputOwner: Any {
    /// `subtree` has been removed, hidden or disabled.
    fn release(&self, subtree: &View);
    /// `subtree` is being reused for another item.
    fn end_item(&self, subtree: &View);
    fn is_using(&self, subtree: &View) -> bool;
}
