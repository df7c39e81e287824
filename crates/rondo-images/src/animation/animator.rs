//! The one timer that moves all of a loader's animations.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::{self, Arc};
use std::time::{Duration, Instant};

use rondo_loop::{Mode, Modes, RunLoop, Signaller, Source, Timer};

use super::frame_stream::FrameStream;
use super::playhead::{FrameSupplier, Need, Playhead};
use crate::bitmap::Bitmap;
use crate::context::LoaderContext;
use crate::freshness::Freshness;
use crate::source::ImageRequest;

/// The shortest time between two ticks. Frames that fall due in between share the next tick. It is a little more than
/// one refresh at 60 Hz, so that a window can draw in the same turn.
const SHORTEST_TICK: Duration = Duration::from_millis(17);

/// When a loader's animated pictures play. Set it with
/// [`ImageLoader::set_animation_policy`](crate::ImageLoader::set_animation_policy).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AnimationPolicy {
    /// They play in all common modes, and so also while the user scrolls.
    #[default]
    Always,
    /// They play only in [`Mode::DEFAULT`] and [`Mode::MODAL`]. During a scroll or a drag ([`Mode::TRACKING`]) they
    /// stand still.
    OutsideTracking,
    /// They do not play. Animations that have started stay at their present frame, and no other frame is decoded.
    Never,
}

/// One animation: its position, and the callback that shows its frames.
pub(super) struct Player {
    pub(super) playhead: RefCell<Playhead>,
    pub(super) on_frame: Box<dyn Fn(Arc<Bitmap>)>,
    is_listed: Cell<bool>,
}

impl Player {
    pub(super) fn new(playhead: Playhead, on_frame: Box<dyn Fn(Arc<Bitmap>)>) -> Rc<Self> {
        Rc::new(Self { playhead: RefCell::new(playhead), on_frame, is_listed: Cell::new(false) })
    }
}

pub(crate) struct Animator {
    this: Weak<Self>,
    context: Arc<LoaderContext>,
    freshness: Rc<Freshness>,
    policy: Cell<AnimationPolicy>,
    /// The players that wait for a time or for a frame. Paused and finished ones are not listed, and so cost nothing.
    players: RefCell<Vec<Weak<Player>>>,
    streams: RefCell<Vec<sync::Weak<FrameStream>>>,
    timer: RefCell<Option<(Timer, Instant)>>,
    /// Present while a player waits for a frame.
    arrivals: RefCell<Option<Source>>,
    last_tick: Cell<Option<Instant>>,
    frames_shown: Cell<u64>,
}

impl Animator {
    pub(crate) fn new(context: Arc<LoaderContext>, freshness: Rc<Freshness>) -> Rc<Self> {
        let (policy, players, streams, timer, arrivals, last_tick, frames_shown) = Default::default();
        Rc::new_cyclic(|this| {
            let this = this.clone();
            Self { this, context, freshness, policy, players, streams, timer, arrivals, last_tick, frames_shown }
        })
    }

    pub(crate) fn set_policy(&self, policy: AnimationPolicy) {
        self.policy.set(policy);
        drop((self.timer.take(), self.arrivals.take()));
        self.look_for_frames();
    }

    pub(crate) fn frames_shown(&self) -> u64 {
        self.frames_shown.get()
    }

    pub(crate) fn playing(&self) -> usize {
        self.players().iter().filter(|player| self.is_playing(player)).count()
    }

    pub(super) fn is_playing(&self, player: &Player) -> bool {
        self.policy.get() != AnimationPolicy::Never && player.playhead.borrow().is_playing()
    }

    /// To be called when what `player` needs may have changed.
    pub(super) fn reconsider(&self, player: &Rc<Player>) {
        if !player.is_listed.replace(true) {
            self.players.borrow_mut().push(Rc::downgrade(player));
        }
        self.schedule();
    }

    /// This must not use the run loop, which may be gone if the thread is ending. So while other players remain, the
    /// timer stays as it is, and may fire once with nothing to do.
    pub(super) fn remove(&self, player: &Rc<Player>) {
        let mut players = self.players.borrow_mut();
        players.retain(|other| other.as_ptr() != Rc::as_ptr(player));
        if players.is_empty() {
            drop((self.timer.take(), self.arrivals.take()));
        }
    }

    /// Sets the timer for the first player that is due.
    fn schedule(&self) {
        let (now, mut first, mut is_waiting) = (RunLoop::current().now(), None::<Instant>, false);
        self.players.borrow_mut().retain(|player| {
            let Some(player) = player.upgrade() else { return false };
            match player.playhead.borrow().need(now) {
                Need::Nothing => player.is_listed.set(false),
                Need::Frame => is_waiting = true,
                Need::Time(due) => first = Some(first.map_or(due, |first| first.min(due))),
            }
            player.is_listed.get()
        });
        if !is_waiting {
            self.arrivals.take();
        }
        let earliest = self.last_tick.get().map_or(now, |last| last.min(now) + SHORTEST_TICK);
        let date = first.map(|first| first.max(earliest)).filter(|_| self.policy.get() != AnimationPolicy::Never);
        if date != self.timer.borrow().as_ref().map(|(_, date)| *date) {
            let start =
                |date| Timer::at(date).in_modes(self.modes()).label("animation").start_once(self.call(Self::tick));
            self.timer.replace(date.map(|date| (start(date), date)));
        }
    }

    fn modes(&self) -> Modes {
        match self.policy.get() {
            AnimationPolicy::OutsideTracking => [Mode::DEFAULT, Mode::MODAL].into(),
            _ => Mode::COMMON.into(),
        }
    }

    fn call(&self, method: fn(&Self)) -> impl Fn() + use<> {
        let this = self.this.clone();
        move || drop(this.upgrade().inspect(|this| method(this)))
    }

    fn players(&self) -> Vec<Rc<Player>> {
        self.players.borrow().iter().filter_map(Weak::upgrade).collect()
    }

    fn look_for_frames(&self) {
        self.players().iter().for_each(|player| player.playhead.borrow_mut().stop_waiting());
        self.schedule();
    }

    fn tick(&self) {
        self.timer.take();
        let (now, mut changed, mut outdated, mut streams) =
            (RunLoop::current().now(), Vec::new(), Vec::new(), Vec::new());
        for player in self.players() {
            let mut playhead = player.playhead.borrow_mut();
            if !matches!(playhead.need(now), Need::Time(due) if due <= now) {
                continue;
            }
            let before = playhead.picture().clone();
            let moved = playhead.advance(now, self);
            if moved > 0 {
                self.frames_shown.update(|count| count + moved);
                self.last_tick.set(Some(now));
            }
            changed.extend((!Arc::ptr_eq(&before, playhead.picture())).then(|| Rc::downgrade(&player)));
            outdated.extend(playhead.has_source_changed().then(|| playhead.request().source.id.clone()));
            streams.extend(playhead.stream());
        }
        // This comes after the loop, so that no frame is dropped before all players of its stream have taken it.
        streams.into_iter().for_each(|stream| stream.top_up());
        self.schedule();
        // Each is looked up when its turn comes, since an earlier callback may drop it.
        for player in changed.iter().filter_map(Weak::upgrade) {
            let picture = player.playhead.borrow().picture().clone();
            (player.on_frame)(picture);
        }
        if !outdated.is_empty() {
            self.freshness.announce(|source| outdated.contains(source));
        }
    }
}

impl FrameSupplier for Animator {
    fn stream(
        &self,
        request: &ImageRequest,
        still: &Arc<Bitmap>,
        index: usize,
        earlier: Option<&FrameStream>,
    ) -> Arc<FrameStream> {
        let mut streams = self.streams.borrow_mut();
        streams.retain(|stream| stream.strong_count() > 0);
        let serves = |stream: &Arc<FrameStream>| Arc::ptr_eq(&stream.still, still) && stream.can_give(index);
        streams.iter().filter_map(sync::Weak::upgrade).find(serves).unwrap_or_else(|| {
            let stream = FrameStream::new(self.context.clone(), request.clone(), still.clone(), index);
            earlier.inspect(|earlier| stream.inherit(earlier));
            streams.push(Arc::downgrade(&stream));
            stream
        })
    }

    fn waiter(&self) -> Signaller {
        let start = || Source::new().in_modes(self.modes()).label("animation").start(self.call(Self::look_for_frames));
        self.arrivals.borrow_mut().get_or_insert_with(start).signaller()
    }
}
