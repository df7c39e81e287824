//! Callbacks that run once per frame.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use crate::tree::node::{FrameCallback, Tick, View, WindowContext};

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
        self.await_frame(FrameCallback { call: Box::new(call), ends_with_item: false, running: None });
    }

    fn await_frame(&self, callback: FrameCallback) {
        self.0.frame_callbacks.borrow_mut().push(callback);
        match self.context() {
            Some(context) if self.0.frame_callbacks.borrow().len() == 1 => context.animate(self),
            Some(_) => {}
            // No frame comes to clear away the links that have been stopped.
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

    pub(super) fn tick(view: &View, step: impl FnMut(&View, Tick) -> ControlFlow<()> + 'static) -> Self {
        let running = Rc::new(Cell::new(true));
        // A cell that is being made is in no window yet.
        Self::request(view, running.clone(), view.context().is_some(), step);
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
