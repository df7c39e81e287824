//! All of an app's windows: delivering their events, and committing them before the loop waits.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use rondo_loop::{Activity, Mode, Observer, RunLoop, Slicer};

use super::handle::Window;
use crate::error::Error;
use crate::geometry::{MAX_WINDOW_LENGTH, Size};
use crate::platform::{EventQueue, Platform, QueuedEvent};
use crate::schedule::ModeStack;

/// After the slicer, so that what its task changed shows in the same turn.
const COMMIT_ORDER: i32 = Slicer::ORDER + 1_000_000;

pub(crate) struct Desktop {
    platform: Box<dyn Platform>,
    queue: Rc<EventQueue>,
    modes: Rc<ModeStack>,
    windows: RefCell<Vec<Window>>,
    quitting: Cell<bool>,
    failure: RefCell<Option<Error>>,
    this: Rc<RefCell<Weak<Self>>>,
    _observers: [Observer; 2],
}

impl Desktop {
    pub(crate) fn new<P: Platform + 'static>(
        connect: impl FnOnce(Rc<EventQueue>) -> Result<P, Error>,
    ) -> Result<Rc<Self>, Error> {
        // The queue must exist before the platform, and both before the desktop that their callbacks reach.
        let this = Rc::new(RefCell::new(Weak::new()));
        let queue = Rc::new(EventQueue::new(with_desktop(&this, Self::deliver)));
        let platform = Box::new(connect(queue.clone())?);
        let run_loop = RunLoop::current();
        run_loop.add_common_mode(Mode::TRACKING);
        run_loop.add_common_mode(Mode::MODAL);
        let (commit, commit_and_flush) =
            (with_desktop(&this, |this| _ = this.commit()), with_desktop(&this, Self::commit_and_flush));
        let guard = with_desktop(&this, Self::refuse_run_inside_commit);
        let observers = [
            Observer::new(Activity::BEFORE_WAITING | Activity::EXIT)
                .order(COMMIT_ORDER)
                .start(move |activity| if activity == Activity::EXIT { commit_and_flush() } else { commit() }),
            Observer::new(Activity::ENTRY).start(move |_| guard()),
        ];
        let (modes, windows, quitting, failure) = Default::default();
        let desktop = Rc::new(Self { platform, queue, modes, windows, quitting, failure, this, _observers: observers });
        desktop.this.replace(Rc::downgrade(&desktop));
        Ok(desktop)
    }

    pub(crate) fn open_window(&self, title: &str, size: Size) -> Result<Window, Error> {
        let allowed = 1.0..=MAX_WINDOW_LENGTH;
        if !allowed.contains(&size.width) || !allowed.contains(&size.height) {
            return Err(Error::WindowSize(size));
        }
        let platform = self.platform.open_window(title, size)?;
        let window = Window::new(platform, self.modes.clone(), with_desktop(&self.this, Self::commit_and_flush));
        self.windows.borrow_mut().push(window.clone());
        Ok(window)
    }

    pub(crate) fn windows(&self) -> Vec<Window> {
        self.windows.borrow().iter().filter(|window| window.is_open()).cloned().collect()
    }

    pub(crate) fn queue(&self) -> &EventQueue {
        &self.queue
    }

    pub(crate) fn quit(&self) {
        self.quitting.set(true);
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.quitting.get() || !self.windows.borrow().iter().any(Window::is_open)
    }

    /// Runs the loop in the app's modes until `done`, a failure or the timeout.
    pub(crate) fn run_until(&self, mut done: impl FnMut() -> bool, timeout: Duration) -> Result<(), Error> {
        self.modes.drive(|| self.failure.borrow().is_some() || done(), timeout)?;
        self.failure.take().map_or(Ok(()), Err)
    }

    pub(crate) fn close_windows(&self) {
        self.windows.take().iter().for_each(Window::close);
    }

    /// Delivers the events that were waiting, but leaves the rest to the next run once one of them changes the mode.
    fn deliver(&self) {
        let mode = self.modes.top();
        for _ in 0..self.queue.len() {
            match self.queue.pop() {
                Some(QueuedEvent::Window(id, event, time)) => {
                    let window = self.windows.borrow().iter().find(|window| window.id() == id).cloned();
                    if let Some(window) = window.filter(Window::is_open) {
                        window.handle(event, time);
                    }
                }
                Some(QueuedEvent::DisplayLost) => self.fail(Error::DisplayLost),
                None => return,
            }
            if self.modes.top() != mode {
                return;
            }
        }
    }

    /// Returns whether a frame was presented.
    fn commit(&self) -> bool {
        if self.modes.is_committing()
            || !self.windows.borrow().iter().any(|window| window.owes_commit() || !window.is_open())
        {
            return false;
        }
        let windows = self.windows();
        drop(self.windows.replace(windows.clone()));
        let commit = |window: &Window| window.commit().map_err(|error| self.fail(error)) == Ok(true);
        self.modes.while_committing(|| windows.iter().map(commit).fold(false, |any, presented| any | presented))
    }

    /// For commits that no wait follows at once: a long callback must not hold the frame back.
    fn commit_and_flush(&self) {
        if self.commit() {
            self.platform.flush();
        }
    }

    fn refuse_run_inside_commit(&self) {
        if self.modes.is_committing() {
            log::error!("{}", Error::RunInsideCommit);
            RunLoop::current().stop();
        }
    }

    fn fail(&self, error: Error) {
        self.failure.borrow_mut().get_or_insert(error);
        self.quit();
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        self.close_windows();
    }
}

fn with_desktop(this: &Rc<RefCell<Weak<Desktop>>>, action: fn(&Desktop)) -> impl Fn() + use<> {
    let this = this.clone();
    move || {
        let desktop = this.borrow().upgrade();
        if let Some(desktop) = desktop {
            action(&desktop);
        }
    }
}
