//! What a scroller knows.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Instant;

use rondo_loop::Timer;

use crate::callback::Slot;
use crate::event::PointerKind;
use crate::geometry::{Axis, Point};
use crate::gestures::TrackingHold;
use crate::scroll_physics::{ScrollPhysics, VelocityTracker};
use crate::tree::{Interaction, View, WeakView};
use crate::views::scroll::options::Animation;

/// What the user is doing now. A gesture also lasts while its motion does.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum ActiveInput {
    #[default]
    None,
    /// A press has stopped the content, and has not yet moved.
    Caught,
    /// The pointer holds the content, and was last here.
    Pointer(Point),
    Bar,
    /// Wheel, key or touchpad events are coming, and only a pause will tell that they have stopped.
    Events,
    /// As `Events`, but they are the system's momentum, which must not stretch the rubber band.
    SystemMomentum,
}

/// A move of a scrollbar's thumb, in shares of its travel, that no layout has followed yet.
#[derive(Clone, Copy)]
pub(crate) struct ThumbMove {
    pub(super) axis: Axis,
    pub(crate) from: f64,
    pub(crate) to: f64,
}

/// Leads from a view to its scroller.
pub(super) struct ScrollerLink(pub(super) Weak<Scroller>);

impl Interaction for ScrollerLink {}

/// Makes a view of your own scroll as a [`ScrollView`](crate::ScrollView) does. It handles the wheel, touchpads,
/// fingers, keys and scrollbars, with momentum, in [`Mode::TRACKING`](rondo_loop::Mode::TRACKING).
///
/// Keep a scroller in your view's [`Behavior`](crate::Behavior), and connect it to the view with
/// [`Scrollable::new`](crate::Scrollable::new). Call [`lay_out`](Self::lay_out) from the behaviour's `layout`, and
/// forward the other `Behavior` methods to the scroller's methods of the same names. The manual's page on scrolling has
/// a complete example.
pub struct Scroller {
    pub(super) this: Weak<Self>,
    pub(super) view: RefCell<WeakView>,
    pub(super) axes: [Cell<ScrollPhysics>; 2],
    pub(super) bars: RefCell<Vec<(Axis, View)>>,
    pub(super) input: Cell<ActiveInput>,
    pub(in crate::views::scroll) pans_with_mouse: Cell<bool>,
    /// Held for as long as a gesture lasts.
    pub(super) tracking: RefCell<Option<TrackingHold>>,
    /// Whether the gesture began on an item that has left the cell around this view.
    pub(super) has_lost_item: Cell<bool>,
    /// Where the latest press inside the view began, in the window.
    pub(super) press: Cell<Option<Point>>,
    pub(super) velocity: RefCell<VelocityTracker>,
    pub(super) quiet: Cell<Option<Timer>>,
    /// The time of the frame that last moved the content, while it still moves.
    pub(super) sampled: Cell<Option<Instant>>,
    pub(super) frame_requested: Cell<bool>,
    pub(super) request: Cell<Option<(Point, Animation)>>,
    pub(super) thumb_move: Cell<Option<ThumbMove>>,
    /// How often a scrollbar has been pressed or released.
    pub(super) bar_holds: Cell<u64>,
    /// The offset that an animated request is on its way to.
    pub(super) goal: Cell<Option<Point>>,
    /// Whether the program has started a glide since the user last did anything.
    pub(super) programmed: Cell<bool>,
    /// The offset, in whole device pixels, at which the content was last placed.
    pub(super) placed: Cell<Point>,
    /// Whether the view took keys at its last layout.
    pub(super) took_keys: Cell<bool>,
    pub(super) reported: Cell<Point>,
    pub(in crate::views::scroll) on_begin: Slot<dyn Fn()>,
    pub(in crate::views::scroll) on_move: Slot<dyn Fn(Point)>,
    pub(in crate::views::scroll) on_end: Slot<dyn Fn()>,
}

impl Scroller {
    /// Creates a scroller that belongs to no view yet.
    pub fn new() -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            view: Default::default(),
            axes: Default::default(),
            bars: Default::default(),
            input: Default::default(),
            pans_with_mouse: Default::default(),
            took_keys: Default::default(),
            tracking: Default::default(),
            has_lost_item: Default::default(),
            press: Default::default(),
            velocity: Default::default(),
            quiet: Default::default(),
            sampled: Default::default(),
            frame_requested: Default::default(),
            request: Default::default(),
            thumb_move: Default::default(),
            bar_holds: Default::default(),
            goal: Default::default(),
            programmed: Default::default(),
            placed: Default::default(),
            reported: Default::default(),
            on_begin: Default::default(),
            on_move: Default::default(),
            on_end: Default::default(),
        })
    }

    /// Returns a copy of the position, the extent and the motion along `axis`.
    pub fn physics(&self, axis: Axis) -> ScrollPhysics {
        self.axes[axis as usize].get()
    }

    /// Changes the position, the extent or the motion along `axis`. Use it when content moves under the viewport, for
    /// example because rows were added above it. Call it from the view's layout, before [`lay_out`](Self::lay_out).
    pub fn update_physics(&self, axis: Axis, change: impl FnOnce(&mut ScrollPhysics)) {
        let mut state = self.physics(axis);
        change(&mut state);
        self.axes[axis as usize].set(state);
    }

    /// Returns how far the content is scrolled from its start. The offset is out of range while the user pulls the
    /// content past an edge.
    pub fn offset(&self) -> Point {
        let [x, y] = Axis::BOTH.map(|axis| self.physics(axis).position() - self.physics(axis).extent().min);
        Point::new(x, y)
    }

    /// Returns whether there is room to scroll in `direction`. Call this from
    /// [`Behavior::can_scroll`](crate::Behavior::can_scroll).
    pub fn can_scroll(&self, direction: Point) -> bool {
        let axis = Axis::dominant(direction);
        self.physics(axis).can_move(axis.of(direction))
    }

    /// Returns whether a drag with this `kind` of pointer moves the content. See
    /// [`set_pans_with_mouse`](crate::Scrollable::set_pans_with_mouse).
    pub fn pans_with(&self, kind: PointerKind) -> bool {
        kind != PointerKind::Mouse || self.pans_with_mouse.get()
    }

    /// Skips an axis whose content fits, which should not even stretch.
    pub(super) fn each_axis(&self, mut change: impl FnMut(Axis, &mut ScrollPhysics)) {
        for axis in Axis::BOTH {
            let state = self.physics(axis);
            if state.extent().travel() > 0.0 || state.position() != state.extent().min {
                self.update_physics(axis, |state| change(axis, state));
            }
        }
    }

    pub(super) fn is_held(&self) -> bool {
        matches!(self.input.get(), ActiveInput::Caught | ActiveInput::Pointer(_) | ActiveInput::Bar)
    }

    pub(super) fn is_moving(&self) -> bool {
        Axis::BOTH.iter().any(|&axis| self.physics(axis).is_moving())
    }

    pub(crate) fn is_programmed(&self) -> bool {
        self.programmed.get()
    }

    /// A number that stays the same for as long as a scrollbar is held.
    pub(crate) fn bar_hold(&self) -> u64 {
        self.bar_holds.get()
    }

    pub(crate) fn view(&self) -> Option<View> {
        self.view.borrow().upgrade()
    }

    pub(super) fn reduces_motion(&self) -> bool {
        self.view().is_some_and(|view| view.theme().reduces_motion())
    }
}

impl std::fmt::Debug for Scroller {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scroller").field("offset", &self.offset()).finish_non_exhaustive()
    }
}
