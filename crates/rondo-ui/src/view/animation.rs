//! Callbacks that run once per frame.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rondo_loop::RunLoop;

use super::node::{FrameCallback, Host, Tick, View};

impl View {
    /// Calls `callback` once, with the frame's time, just before the layout of this view's next frame.
    ///
    /// It runs in the common modes, inside the commit, so it cannot start a run. It waits while the view is in no
    /// window. While the window cannot be seen, frames come ten times a second, so that animations still end.
    pub fn on_next_frame(&self, callback: impl FnOnce(&View, Instant) + 'static) {
        let call = move |view: &View, tick| {
            if let Tick::Frame(time) = tick {
                callback(view, time);
            }
        };
        self.await_frame(FrameCallback { call: Box::new(call), ends_with_item: false });
    }

    fn await_frame(&self, callback: FrameCallback) {
        self.0.frame_callbacks.borrow_mut().push(callback);
        if let Some(host) = self.host().filter(|_| self.0.frame_callbacks.borrow().len() == 1) {
            host.animate(self);
        }
    }

    pub(super) fn end_animations(&self) {
        let ended: Vec<_> = self.0.frame_callbacks.borrow_mut().extract_if(.., |each| each.ends_with_item).collect();
        ended.into_iter().for_each(|callback| (callback.call)(self, Tick::ItemLeft));
    }

    /// The time between frames in this view's window, or zero outside one.
    pub fn frame_interval(&self) -> Duration {
        self.host().map_or(Duration::ZERO, |host| host.clock.interval())
    }
}

impl Host {
    pub(super) fn animate(&self, view: &View) {
        self.animating.borrow_mut().push(view.downgrade());
        self.clock.request_commit();
    }

    pub(crate) fn is_animating(&self) -> bool {
        !self.animating.borrow().is_empty()
    }

    /// Runs the callbacks that were waiting for this frame.
    pub(crate) fn run_frame_callbacks(self: &Rc<Self>, time: Instant) {
        let ours = |view: &View| view.host().is_some_and(|host| Rc::ptr_eq(&host, self));
        let mut calls = Unfinished(Vec::new());
        for view in self.animating.take().iter().rev().filter_map(|view| view.upgrade().filter(ours)) {
            calls.0.extend(view.0.frame_callbacks.take().into_iter().rev().map(|callback| (view.clone(), callback)));
        }
        while let Some((view, callback)) = calls.0.pop() {
            (callback.call)(&view, Tick::Frame(time));
        }
    }
}

/// Callbacks still to run, last first. After a panic, those not reached go back to their views.
struct Unfinished(Vec<(View, FrameCallback)>);

impl Drop for Unfinished {
    fn drop(&mut self) {
        self.0.drain(..).rev().for_each(|(view, callback)| view.await_frame(callback));
    }
}

/// Calls a closure once per frame of a view's window, like `CADisplayLink`. With none running, no frame timer runs.
///
/// The closure runs as [`View::on_next_frame`] describes. Dropping the handle stops it, and so does the view's end.
/// One that is started in a list's cell, other than while the cell is made, ends when the cell's item leaves it.
#[must_use = "dropping a display link stops it; keep it, or call `detach`"]
#[derive(Debug)]
pub struct DisplayLink(Option<Rc<Cell<bool>>>);

impl DisplayLink {
    /// Calls `callback` with the time of each frame, until it returns [`ControlFlow::Break`].
    pub fn start(view: impl AsRef<View>, mut callback: impl FnMut(Instant) -> ControlFlow<()> + 'static) -> Self {
        Self::tick(view.as_ref(), move |_, tick| match tick {
            Tick::Frame(time) => callback(time),
            Tick::ItemLeft => ControlFlow::Break(()),
        })
    }

    fn tick(view: &View, step: impl FnMut(&View, Tick) -> ControlFlow<()> + 'static) -> Self {
        let running = Rc::new(Cell::new(true));
        // A cell that is being made is in no window yet.
        Self::request(view, running.clone(), view.host().is_some(), step);
        Self(Some(running))
    }

    /// Whether more calls will come.
    pub fn is_running(&self) -> bool {
        self.0.as_ref().is_some_and(|running| running.get() && Rc::strong_count(running) > 1)
    }

    /// Lets the link run on without a handle.
    pub fn detach(mut self) {
        self.0 = None;
    }

    fn request(
        view: &View,
        running: Rc<Cell<bool>>,
        ends_with_item: bool,
        mut step: impl FnMut(&View, Tick) -> ControlFlow<()> + 'static,
    ) {
        let call = move |view: &View, tick| {
            if running.get() && step(view, tick).is_continue() && running.get() {
                Self::request(view, running, ends_with_item, step);
            }
        };
        view.await_frame(FrameCallback { call: Box::new(call), ends_with_item });
    }
}

impl Drop for DisplayLink {
    fn drop(&mut self) {
        if let Some(running) = &self.0 {
            running.set(false);
        }
    }
}

/// How a [`Tween`] spreads its change over its time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Easing {
    /// At one speed.
    Linear,
    /// Slow, then fast.
    In,
    /// Fast, then slow.
    Out,
    /// Slow at both ends.
    #[default]
    InOut,
}

impl Easing {
    fn apply(self, t: f64) -> f64 {
        match self {
            Self::Linear => t,
            Self::In => t.powi(3),
            Self::Out => 1.0 - (1.0 - t).powi(3),
            Self::InOut => t * t * (3.0 - 2.0 * t),
        }
    }
}

/// A number that goes from one value to another, as a function of frame time.
///
/// ```
/// # use std::time::Duration;
/// # use rondo_ui::{Tween, View};
/// # let banner = View::new();
/// Tween::new(0.0, 1.0, Duration::from_millis(200)).start(&banner, View::set_opacity).detach();
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Tween {
    from: f64,
    to: f64,
    duration: Duration,
    easing: Easing,
}

impl Tween {
    /// A change from `from` to `to` that takes `duration`.
    pub fn new(from: f64, to: f64, duration: Duration) -> Self {
        Self { from, to, duration, easing: Easing::default() }
    }

    /// Sets the curve.
    pub fn easing(self, easing: Easing) -> Self {
        Self { easing, ..self }
    }

    /// Starts now, and calls `apply` with `view` and the value in each frame. The last value is exactly the target,
    /// also when the item leaves the list's cell that `view` is in.
    pub fn start(self, view: impl AsRef<View>, mut apply: impl FnMut(&View, f64) + 'static) -> DisplayLink {
        let start = RunLoop::current().now();
        DisplayLink::tick(view.as_ref(), move |view, tick| {
            let elapsed = match tick {
                Tick::Frame(time) => time.saturating_duration_since(start),
                Tick::ItemLeft => self.duration,
            };
            if elapsed >= self.duration {
                apply(view, self.to);
                return ControlFlow::Break(());
            }
            let share = self.easing.apply(elapsed.div_duration_f64(self.duration));
            apply(view, self.from + (self.to - self.from) * share);
            ControlFlow::Continue(())
        })
    }
}
