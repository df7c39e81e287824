//! Animating a view's own properties.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rondo_loop::RunLoop;

use super::display_link::DisplayLink;
use super::property::{Numbers, Property, Value};
use super::timing::{Easing, Motion, MotionState, Spring, Timing};
use crate::color::Color;
use crate::geometry::Rect;
use crate::transform::Transform;
use crate::tree::node::{Tick, View};

type Handler = Box<dyn FnOnce(Completion)>;

/// Animates a view's frame, opacity, background and transform from their current values to new ones.
///
/// ```
/// # use rondo_ui::{Animator, Spring, Transform, View};
/// # let card = View::new();
/// Animator::spring(Spring::default()).transform(Transform::scale(1.1, 1.1)).opacity(1.0).start(&card);
/// ```
///
/// While the animation runs, the view's getters and hit testing use the values that are on screen. If a property is
/// already being animated, the new animation continues from its current value and velocity. Calling the property's
/// setter stops the animation of that property.
///
/// If the view's theme [reduces motion](crate::Theme::reduces_motion), each property jumps to its target in the next
/// frame. The completion handler is still called.
#[must_use = "an animator does nothing until it is started"]
pub struct Animator {
    timing: Timing,
    targets: Vec<Value>,
    follows_layout: bool,
    on_completion: Option<Handler>,
}

/// How an [`Animator`]'s animation ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Completion {
    /// Every property reached its target.
    Finished,
    /// A setter or another animator took over one of the properties, or the view left its window.
    Interrupted,
}

impl Animator {
    /// Creates an animator that takes `duration`. It starts and ends slowly unless you choose another
    /// [easing](Self::easing).
    pub fn new(duration: Duration) -> Self {
        Self::timed(Timing::Eased(duration, Easing::default()))
    }

    /// Creates an animator that moves like `spring`.
    pub fn spring(spring: Spring) -> Self {
        Self::timed(Timing::Spring(spring))
    }

    fn timed(timing: Timing) -> Self {
        Self { timing, targets: Vec::new(), follows_layout: false, on_completion: None }
    }

    /// Sets the timing curve. It has no effect on a spring.
    pub fn easing(self, easing: Easing) -> Self {
        Self { timing: self.timing.with_easing(easing), ..self }
    }

    /// Animates the frame. If the superview's layout sets another frame meanwhile, that frame becomes the target.
    pub fn frame(self, frame: Rect) -> Self {
        self.target(Value::Frame(frame.clamped()))
    }

    /// Animates the frame to wherever the superview's next layout puts it.
    ///
    /// Use this for the subviews of a [`Stack`](crate::Stack), and for views that were added with [`View::place`].
    pub fn follow_layout(self) -> Self {
        Self { follows_layout: true, ..self }
    }

    /// Animates the opacity.
    pub fn opacity(self, opacity: f64) -> Self {
        self.target(Value::Opacity(opacity))
    }

    /// Animates the background colour.
    pub fn background(self, color: Color) -> Self {
        self.target(Value::Background(color))
    }

    /// Animates the transform. A rotation takes the shorter way round, and the view keeps its size while it turns.
    pub fn transform(self, transform: Transform) -> Self {
        self.target(Value::Transform(transform))
    }

    fn target(mut self, value: Value) -> Self {
        self.targets.retain(|other| other.property() != value.property());
        self.targets.push(value);
        self
    }

    /// Calls `handler` once, after every property has finished or been interrupted.
    ///
    /// The run loop calls the handler between frames, so it may open a dialog. It is not called if the view is dropped
    /// while it is outside a window, or if the view is in a list's cell that is reused for another item.
    pub fn on_completion(self, handler: impl FnOnce(Completion) + 'static) -> Self {
        Self { on_completion: Some(Box::new(handler)), ..self }
    }

    /// Starts the animation on `view`. The view owns the animation, so there is no handle to keep.
    pub fn start(mut self, view: impl AsRef<View>) {
        let view = view.as_ref();
        if self.follows_layout {
            self = self.frame(view.frame());
            view.superview().inspect(View::set_needs_layout);
        }
        let shared =
            Rc::new(SharedCompletion { handler: self.on_completion.into(), completion: Completion::Finished.into() });
        for target in self.targets {
            let old = view.take_track(target.property());
            let trajectory = Trajectory::new(view, self.timing, target, old.as_ref().map(|old| &old.trajectory));
            old.into_iter().for_each(|old| old.end(view, Completion::Interrupted));
            // Frame callbacks run before layout. A spring whose target is not known yet would end at once.
            let mut awaits_layout = self.follows_layout && target.property() == Property::Frame;
            let link = DisplayLink::tick(view, move |view, tick| {
                view.advance(target.property(), tick, std::mem::take(&mut awaits_layout))
            });
            view.0.tracks.borrow_mut().push(Track { trajectory, shared: shared.clone(), _link: link });
        }
        shared.release(view);
    }
}

/// The completion handler that the tracks of one animator share. The last track to end posts it.
struct SharedCompletion {
    handler: Cell<Option<Handler>>,
    completion: Cell<Completion>,
}

impl SharedCompletion {
    fn release(self: Rc<Self>, view: &View) {
        if let Some(Self { handler, completion }) = Rc::into_inner(self)
            && let Some(handler) = handler.take()
        {
            view.post_for_item(move |_| handler(completion.get()));
        }
    }
}

/// How one property moves to its target.
struct Trajectory {
    start: Instant,
    motions: [Motion; 8],
    target: Value,
}

impl Trajectory {
    fn new(view: &View, timing: Timing, target: Value, interrupted: Option<&Self>) -> Self {
        let (start, property) = (RunLoop::current().now(), target.property());
        let inherited = interrupted.map(|trajectory| trajectory.at(start).0);
        let from = inherited.map_or_else(|| property.read(view).numbers(&view.theme()), positions);
        let (to, tolerances) = (target.numbers_near(from, &view.theme()), property.tolerances());
        let motions = std::array::from_fn(|index| Motion {
            timing,
            from: from[index],
            velocity: inherited.map(|motion_states| motion_states[index].velocity),
            to: to[index],
            tolerance: tolerances[index],
        });
        Self { start, motions, target }
    }

    /// The state at `time`, and whether the motion is over.
    fn at(&self, time: Instant) -> ([MotionState; 8], bool) {
        let states = self.motions.map(|motion| motion.at(time.saturating_duration_since(self.start)));
        (states.map(|(state, _)| state), states.iter().all(|&(_, is_over)| is_over))
    }
}

fn positions(motion_states: [MotionState; 8]) -> Numbers {
    motion_states.map(|state| state.position)
}

/// A running animation of one property. A view has at most one for each.
pub(in crate::tree) struct Track {
    trajectory: Trajectory,
    shared: Rc<SharedCompletion>,
    _link: DisplayLink,
}

impl Track {
    fn is_for(&self, property: Property) -> bool {
        self.trajectory.target.property() == property
    }

    fn end(self, view: &View, completion: Completion) {
        if completion == Completion::Interrupted {
            self.shared.completion.set(completion);
        }
        self.shared.release(view);
    }

    fn end_on_target(self, view: &View, completion: Completion) {
        let target = self.trajectory.target;
        self.end(view, completion);
        target.store(view);
    }
}

impl View {
    /// Whether an [`Animator`] is changing any of this view's properties.
    pub fn is_animating(&self) -> bool {
        !self.0.tracks.borrow().is_empty()
    }

    fn take_track(&self, property: Property) -> Option<Track> {
        self.0.tracks.borrow_mut().extract_if(.., |track| track.is_for(property)).next()
    }

    fn advance(&self, property: Property, tick: Tick, awaits_layout: bool) -> ControlFlow<()> {
        if let Tick::Frame(time) = tick {
            let state =
                self.0.tracks.borrow().iter().find(|track| track.is_for(property)).map(|it| it.trajectory.at(time));
            let goes_on = |is_over: bool| awaits_layout || !(is_over || self.theme().reduces_motion());
            if let Some((motion_states, _)) = state.filter(|&(_, is_over)| goes_on(is_over)) {
                property.value(positions(motion_states)).store(self);
                return ControlFlow::Continue(());
            }
        }
        if let Some(track) = self.take_track(property) {
            if let Tick::ItemLeft = tick {
                // The row index that the handler captured may belong to another item by now.
                drop(track.shared.handler.take());
            }
            track.end_on_target(self, Completion::Finished);
        }
        ControlFlow::Break(())
    }

    /// Stops animating `property`, because its setter was called.
    #[inline]
    pub(in crate::tree) fn interrupt(&self, property: Property) {
        if self.is_animating() {
            self.take_track(property).into_iter().for_each(|track| track.end(self, Completion::Interrupted));
        }
    }

    /// If the frame is being animated, makes `frame` its target and returns true.
    pub(in crate::tree) fn retarget_frame(&self, frame: Rect) -> bool {
        let (mut tracks, target) = (self.0.tracks.borrow_mut(), Value::Frame(frame.clamped()));
        let Some(Track { trajectory, .. }) = tracks.iter_mut().find(|track| track.is_for(Property::Frame)) else {
            return false;
        };
        if trajectory.target != target {
            *trajectory = Trajectory::new(self, trajectory.motions[0].timing, target, Some(trajectory));
        }
        true
    }

    /// Jumps to the end of every animation in a subtree that has left its window, since no more frames will come.
    pub(in crate::tree) fn finish_animators(&self) {
        self.0.tracks.take().into_iter().for_each(|track| track.end_on_target(self, Completion::Interrupted));
        self.shared_subviews().iter().for_each(View::finish_animators);
    }
}
