//! Callbacks that run once per frame.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use crate::tree::node::{FrameCallback, Tick, View, WindowContext};

impl View {
    /// Calls `callback` once, with the frame's time, just before this view's next frame is laid out.
    ///
    /// The callback runs inside the commit, so it must not run the loop, as
    /// [`Dialog::run_modal`](crate::Dialog::run_modal) does. If the view is not in a window, the callback waits until
    /// it is. While the window cannot be seen, frames come only ten times a second.
    pub fn on_next_frame(&self, callback: impl FnOnce(&View, Instant) + 'static) {
        let call = move |view: &View, tick| {
            if let Tick::Frame(time) = tick {
                callback(view, time);
            }
        };
        self.await_frame(FrameCallback { call: Box::new(call), ends_with_item: false, running: None });
    }

    fn await_frame(&self, callback: FrameCallback) {
        self.0.frame_callbacks.borrow_mut().push(callback);
        match self.context() {
            Some(context) if self.0.frame_callbacks.borrow().len() == 1 => context.animate(self),
            Some(_) => {}
            // Outside a window, no frame will come to remove the callbacks of stopped links.
            None => drop(self.take_frame_callbacks(|each| each.running.as_ref().is_some_and(is_stopped))),
        }
    }

    fn take_frame_callbacks(&self, is_due: impl Fn(&FrameCallback) -> bool) -> Vec<FrameCallback> {
        self.0.frame_callbacks.borrow_mut().extract_if(.., |each| is_due(each)).collect()
    }

    pub(in crate::tree) fn end_animations(&self) {
        let ended = self.take_frame_callbacks(|each| each.ends_with_item);
        ended.into_iter().for_each(|callback| (callback.call)(self, Tick::ItemLeft));
    }

    /// The time between frames in this view's window, or zero outside one.
    pub fn frame_interval(&self) -> Duration {
        self.context().map_or(Duration::ZERO, |context| context.clock.interval())
    }
}

fn is_stopped(running: &Weak<Cell<bool>>) -> bool {
    running.upgrade().is_none_or(|running| !running.get())
}

impl WindowContext {
    pub(in crate::tree) fn animate(&self, view: &View) {
        self.animating.borrow_mut().push(view.downgrade());
        self.clock.request_commit();
    }

    pub(crate) fn is_animating(&self) -> bool {
        !self.animating.borrow().is_empty()
    }

    /// Runs the callbacks that were waiting for this frame.
    pub(crate) fn run_frame_callbacks(self: &Rc<Self>, time: Instant) {
        let ours = |view: &View| view.context().is_some_and(|context| Rc::ptr_eq(&context, self));
        let mut calls = PendingCallbacks(Vec::new());
        for view in self.animating.take().iter().rev().filter_map(|view| view.upgrade().filter(ours)) {
            calls.0.extend(view.0.frame_callbacks.take().into_iter().rev().map(|callback| (view.clone(), callback)));
        }
        while let Some((view, callback)) = calls.0.pop() {
            (callback.call)(&view, Tick::Frame(time));
        }
    }
}

/// The callbacks that have still to run, last first. After a panic, the remaining ones go back to their views.
struct PendingCallbacks(Vec<(View, FrameCallback)>);

impl Drop for PendingCallbacks {
    fn drop(&mut self) {
        self.0.drain(..).rev().for_each(|(view, callback)| view.await_frame(callback));
    }
}

/// Calls a closure once for each frame of a view's window. Use it for animations that [`Animator`](crate::Animator) and
/// [`Tween`](crate::Tween) cannot express.
///
/// ```
/// # use std::ops::ControlFlow;
/// # use rondo_ui::{DisplayLink, View};
/// # let chart = View::new();
/// let weak_chart = chart.weak();
/// let link = DisplayLink::start(&chart, move |_time| {
///     weak_chart.upgrade().inspect(View::set_needs_display);
///     ControlFlow::Continue(())
/// });
/// ```
///
/// The closure runs at the same point as that of [`View::on_next_frame`]. The link stops when you drop this handle, or
/// when the view is dropped.
///
/// A link in a list's cell also stops when the cell is reused for another item, unless you started the link while you
/// created the cell.
#[must_use = "dropping a display link stops it; keep it, or call `detach`"]
#[derive(Debug)]
pub struct DisplayLink(Option<Rc<Cell<bool>>>);

impl DisplayLink {
    /// Starts calling `callback` with the time of each frame, until it returns [`ControlFlow::Break`].
    pub fn start(view: impl AsRef<View>, mut callback: impl FnMut(Instant) -> ControlFlow<()> + 'static) -> Self {
        Self::tick(view.as_ref(), move |_, tick| match tick {
            Tick::Frame(time) => callback(time),
            Tick::ItemLeft => ControlFlow::Break(()),
        })
    }

    pub(super) fn tick(view: &View, step: impl FnMut(&View, Tick) -> ControlFlow<()> + 'static) -> Self {
        let running = Rc::new(Cell::new(true));
        // A cell that is still being created is in no window, and its links outlive its items.
        Self::request(view, running.clone(), view.context().is_some(), step);
        Self(Some(running))
    }

    /// Whether the closure will be called again.
    pub fn is_running(&self) -> bool {
        self.0.as_ref().is_some_and(|running| running.get() && Rc::strong_count(running) > 1)
    }

    /// Drops the handle, but lets the link keep running.
    pub fn detach(mut self) {
        self.0 = None;
    }

    fn request(
        view: &View,
        running: Rc<Cell<bool>>,
        ends_with_item: bool,
        mut step: impl FnMut(&View, Tick) -> ControlFlow<()> + 'static,
    ) {
        let flag = Rc::downgrade(&running);
        let call = move |view: &View, tick| {
            if running.get() && step(view, tick).is_continue() && running.get() {
                Self::request(view, running, ends_with_item, step);
            }
        };
        view.await_frame(FrameCallback { call: Box::new(call), ends_with_item, running: Some(flag) });
    }
}

impl Drop for DisplayLink {
    fn drop(&mut self) {
        if let Some(running) = &self.0 {
            running.set(false);
        }
    }
}
