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

/// What makes one kind of view differ from another. The built-in views implement nothing more.
///
/// Methods take `&self`, because a handler that starts a nested run is still on the stack while its own view is laid
/// out and drawn. Keep state in cells, and hold no borrow while calling out. Event handlers may start nested runs and
/// may remove their own view; the other methods run inside the commit, where a run cannot start.
#[expect(unused_variables, reason = "the names document the methods")]
pub trait Behavior: Any {
    /// Sets the frames of `view`'s subviews. Called after a change of size and after
    /// [`set_needs_layout`](View::set_needs_layout), parents first.
    fn layout(&self, view: &View) {}

    /// The size that `view` would like, within `max_width` if there is one. The answer is kept until
    /// [`invalidate_size`](View::invalidate_size).
    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        Size::ZERO
    }

    /// The height that `view` would like at exactly `width`. Override it where that is cheaper than the whole size, or
    /// depends on less. The answer is kept in the same way.
    fn height_that_fits(&self, view: &View, width: f64) -> f64 {
        self.size_that_fits(view, Some(width)).height
    }

    /// Whether a [`Stack`](crate::Stack) gives this view all of its breadth, whatever its alignment, and never shrinks it.
    fn spans_stack(&self) -> bool {
        false
    }

    /// Draws `view` over its background and under its subviews. Called only when some of it is visible.
    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {}

    /// Sees an event on its way down to one of `view`'s descendants, and may keep it from them.
    fn capture_event(&self, view: &View, event: &Event) -> Response {
        Response::Ignored
    }

    /// Handles an event for `view`, or one that its descendants ignored.
    fn handle_event(&self, view: &View, event: &Event) -> Response {
        Response::Ignored
    }

    /// Handles a key that no view on its way took, wherever the focus is. Every view in the frontmost layer is asked.
    fn handle_shortcut(&self, view: &View, key: &KeyEvent) -> Response {
        Response::Ignored
    }

    /// Whether `view` would act on [`Event::Edit`] now. It is asked while it has the focus, or a view inside it has.
    fn can_perform(&self, view: &View, action: EditAction) -> bool {
        false
    }

    /// Lets the user edit what `view` shows, if it can be edited. See [`View::begin_editing`].
    fn begin_editing(&self, view: &View) -> Response {
        Response::Ignored
    }

    /// Whether this view has room to scroll in `direction`. A scroll view inside it that has none then leaves the
    /// gesture to it, instead of stretching its own rubber band.
    fn can_scroll(&self, direction: Point) -> bool {
        false
    }

    /// Scrolls so that `rect`, in `view`'s coordinates, shows. See [`View::scroll_into_view`].
    fn scroll_to_show(&self, view: &View, rect: Rect) {}

    /// Where the caret is, if `view` takes text. While such a view has the focus, input methods are on and put their
    /// windows beside this rectangle.
    fn text_input_area(&self, view: &View) -> Option<Rect> {
        None
    }

    /// What `view` is to a screen reader. With `None`, only its subviews are read.
    ///
    /// It is asked only while a screen reader is connected, at each commit, and by tests that look for a label.
    fn describe(&self, view: &View) -> Option<Description> {
        None
    }

    /// What `subview` is to a screen reader, if it does not say so itself.
    fn describe_subview(&self, subview: &View) -> Option<Description> {
        None
    }

    /// Puts `subviews`, which come from back to front, in the order in which Tab and screen readers visit them.
    fn sort_for_reading(&self, subviews: &mut [View]) {}

    /// Whether this view takes keys.
    fn focus_policy(&self) -> FocusPolicy {
        FocusPolicy::Never
    }

    /// Called when [`View::theme`] has changed, before `view` is measured, laid out and drawn again.
    fn theme_changed(&self, view: &View) {}

    /// Called when `view`'s [`Visibility`] has changed: the time to start or stop work that only shows.
    fn visibility_changed(&self, view: &View, visibility: Visibility) {}

    /// Called when [`View::is_window_hidden`] has changed, because the window was minimised, covered or shown again.
    fn window_visibility_changed(&self, view: &View) {}

    /// Whether what lies at `rect`, in `view`'s coordinates, could soon be scrolled to. See [`View::is_near_sight`].
    fn is_near(&self, view: &View, rect: Rect) -> bool {
        true
    }

    /// Called when [`View::is_near_sight`] may have changed for `view`, or how much it is magnified, before its layout.
    fn nearness_changed(&self, view: &View) {}

    /// Called when the item that `view` showed in a list's cell has left it. Forget whatever the user did to that item,
    /// and call no handler: its row may be another's by now. A view that had the focus or a press is then sent
    /// [`Event::FocusLost`] or [`Event::Cancelled`].
    fn prepare_for_reuse(&self, view: &View) {}

    /// Called before an event reaches a `subview` that was marked as [outdated](View::set_outdated).
    fn update_subview(&self, view: &View, subview: &View) {}

    /// The name that stands for this kind of view in logs.
    fn type_name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }
}

/// Behaviour that is [added](View::add_interaction) to any view from outside, like `UIInteraction`. Gesture recognisers,
/// context menus and tooltips are interactions. As in a [`Behavior`], hold no borrow while calling out.
#[expect(unused_variables, reason = "the names document the methods")]
pub trait Interaction: Any {
    /// When it sees events. The answer must not change.
    fn phase(&self) -> EventPhase {
        EventPhase::Bubble
    }

    /// Handles an event for `view` or for one inside it. Positions are in `view`.
    fn handle_event(&self, view: &View, event: &Event) -> Response {
        Response::Ignored
    }

    /// Called when the focus may have moved into, within or out of `view`. See [`View::focused_view`].
    fn focus_changed(&self, view: &View) {}

    /// Adds to what `view` is to a screen reader.
    fn describe(&self, view: &View, description: &mut Description) {}

    /// As [`Behavior::prepare_for_reuse`].
    fn prepare_for_reuse(&self, view: &View) {}
}

/// When an [`Interaction`] sees an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventPhase {
    /// On its way down, before the view and all that is inside it.
    ///
    /// Such an interaction watches every pointer, whichever view handles it. After a [`Event::PointerDown`] it gets that
    /// pointer's drags and then its release, unless [`Event::Cancelled`] ends all of its pointers. Handling one of those
    /// events [claims](View::claim_pointer_for) the pointer. It also gets `Cancelled` when its view's tracking is cut off.
    Capture,
    /// On its way up, just before the view's own behaviour.
    Bubble,
}

/// Whether a view takes keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FocusPolicy {
    /// It only sees the keys that a focused descendant ignored.
    Never,
    /// It takes the focus when it is clicked, or reached with Tab.
    OnRequest,
    /// As `OnRequest`, but a dialog or another layer that opens passes over it, as over text that can be selected.
    WhenChosen,
    /// As `WhenChosen`, but a click passes over it too, as over text in which only the links react.
    OnTab,
    /// As `OnRequest`, and the first such view in a window gets the keys while no view has the focus. The window
    /// draws its focus ring, in front of its subviews.
    ByDefault,
}

/// Whether any part of a view is on screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// Some of it is.
    OnScreen,
    /// It is in a window, but scrolled away or not yet drawn.
    OffScreen,
    /// It is in no window, or it or an ancestor is hidden.
    Absent,
}

/// A rectangle of a window that draws, takes input and holds subviews, all clipped to its frame.
///
/// A `View` is a cheap handle, and clones are equal. A view owns its subviews and holds its superview weakly. Setters
/// only store; layout and drawing happen once, at the next commit.
#[derive(Clone)]
pub struct View(pub(super) Rc<Node>);

/// A handle that does not keep its view alive.
#[derive(Clone, Debug, Default)]
pub struct WeakView(pub(super) Weak<Node>);

/// Why a cell is filled again for the item that it already shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refill {
    /// Only the item's index has changed.
    Moved,
    /// The item's data may have changed.
    Reloaded,
}

/// Tells apart the items that one view has stood for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Tenancy(pub(super) u32);

type TickHandler = dyn FnOnce(&View, Tick);

pub(super) struct FrameCallback {
    pub(super) call: Box<TickHandler>,
    pub(super) ends_with_item: bool,
    /// A display link's switch.
    pub(super) running: Option<Weak<Cell<bool>>>,
}

#[derive(Clone, Copy)]
pub(super) enum Tick {
    Frame(Instant),
    /// The item that the view showed has left, and its animations end.
    ItemLeft,
}

pub(super) struct Node {
    pub(super) behavior: Rc<dyn Behavior>,
    pub(super) interactions: RefCell<Vec<Rc<dyn Interaction>>>,
    pub(super) part: Cell<Part>,
    pub(super) needs: Cell<Needs>,
    pub(super) superview: RefCell<WeakView>,
    /// Passes take a share of the list, so that user code can change it under them.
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
    /// How far the subviews have scrolled since then.
    pub(super) scrolled: Cell<Offset>,
    pub(super) visibility: Cell<Visibility>,
    pub(super) frame_callbacks: RefCell<Vec<FrameCallback>>,
    pub(super) tracks: RefCell<Vec<Track>>,
    pub(super) accessibility_label: RefCell<Option<Box<str>>>,

    pub(super) tenancy: Cell<Tenancy>,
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
    /// Drawn like a subview, but the window's own, and so unknown to the superview.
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

/// The answers that a view has given about its size. Whatever was built on them holds for as long as they do.
#[derive(Default)]
pub(super) struct Measurements {
    /// Newest first.
    pub(super) answers: Vec<(Question, Size)>,
    /// Some answers were dropped for room, so nobody can tell whether those still hold.
    pub(super) incomplete: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Question {
    Size { max_width: Option<f64> },
    Height { width: f64 },
}

bitflags::bitflags! {
    /// The work that a view is owed. A hidden or off-screen view keeps its flags until it shows again, and they stop
    /// changes within it from asking for commits meanwhile.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Needs: u8 {
        const LAYOUT = 1;
        const LAYOUT_BELOW = 2;
        const DISPLAY = 4;
        /// This view or one below it may look different.
        const COMPOSE = 8;
        /// Every pixel of this subtree must be repainted.
        const REPAINT = 16;
        /// This view's measurements are in doubt.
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
    /// The view that it is on.
    pub(crate) being_read: RefCell<WeakView>,
    /// What the next commit gives it to say.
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

/// What the tree has to say to the owner of its window's input.
pub(crate) trait InputOwner: Any {
    /// `subtree` has been removed, hidden or disabled.
    fn release(&self, subtree: &View);
    /// The item that `subtree` showed has left it.
    fn end_item(&self, subtree: &View);
    fn is_using(&self, subtree: &View) -> bool;
}
