//! All of an app's windows: delivering their events, and committing them before the loop waits.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::time::Duration;

use rondo_loop::{Activity, Mode, Observer, RunLoop, Slicer, labelled};

use super::handle::Window;
use super::modality::Modality;
use super::styling::Styling;
use crate::color::Appearance;
use crate::error::Error;
use crate::image_loaders;
use crate::platform::{
    Clipboard, EventQueue, Platform, PlatformEvent, QueuedEvent, WindowChange, WindowGeometry, WindowId,
};
use crate::schedule::ModeStack;
use crate::theme::{DesktopSettings, Theme};

/// After the slicer, so that what its task changed shows in the same turn.
const COMMIT_ORDER: i32 = Slicer::ORDER + 1_000_000;
const COMMIT_LABEL: &str = "commit";

pub(crate) struct Desktop {
    platform: Box<dyn Platform>,
    queue: Rc<EventQueue>,
    modes: Rc<ModeStack>,
    windows: RefCell<Vec<Window>>,
    modality: Rc<Modality>,
    styling: Styling,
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
        let modality = Rc::new(Modality::default());
        let (deliver, redraw) = (with_desktop(&this, Self::deliver), with_desktop(&this, Self::redraw));
        let dialogs = Rc::downgrade(&modality);
        let awaits_answer = move || dialogs.upgrade().is_some_and(|dialogs| dialogs.blocks(None));
        let queue = Rc::new(EventQueue::new(deliver, redraw, awaits_answer));
        let platform = Box::new(connect(queue.clone())?);
        let run_loop = RunLoop::current();
        run_loop.add_common_mode(Mode::TRACKING);
        run_loop.add_common_mode(Mode::MODAL);
        let (commit, commit_and_flush) =
            (with_desktop(&this, Self::commit_after_input), with_desktop(&this, Self::commit_and_flush));
        let guard = with_desktop(&this, Self::refuse_run_inside_commit);
        let observers = [
            Observer::new(Activity::BEFORE_WAITING | Activity::EXIT)
                .order(COMMIT_ORDER)
                .label(COMMIT_LABEL)
                .start(move |activity| if activity == Activity::EXIT { commit_and_flush() } else { commit() }),
            Observer::new(Activity::ENTRY).label("run guard").start(move |_| guard()),
        ];
        let (modes, (windows, styling, failure)) = (modality.modes.clone(), Default::default());
        let desktop =
            Rc::new(Self { platform, queue, modes, windows, modality, styling, failure, this, _observers: observers });
        desktop.this.replace(Rc::downgrade(&desktop));
        Ok(desktop)
    }

    pub(crate) fn open_window(&self, title: &str, geometry: WindowGeometry) -> Result<Window, Error> {
        geometry.check()?;
        let platform = self.platform.open_window(title, geometry)?;
        let commit = with_desktop(&self.this, |this| labelled(COMMIT_LABEL, || this.commit_and_flush()));
        let window = Window::new(platform.clone(), title, self.modality.clone(), self.clipboard(), commit);
        self.styling.apply(|| self.settings(), std::slice::from_ref(&window));
        // Only now, because a display that is busy with a new window is slow to answer the questions above.
        platform.change(WindowChange::Show);
        self.platform.flush();
        self.windows.borrow_mut().push(window.clone());
        Ok(window)
    }

    pub(crate) fn windows(&self) -> Vec<Window> {
        self.windows.borrow().iter().filter(|window| window.is_open()).cloned().collect()
    }

    pub(crate) fn settings(&self) -> DesktopSettings {
        self.platform.settings()
    }

    pub(crate) fn theme(&self) -> Theme {
        self.styling.theme.borrow().clone()
    }

    pub(crate) fn set_theme(&self, theme: Theme) {
        self.styling.theme.replace(theme);
        self.restyle();
    }

    pub(crate) fn appearance(&self) -> Option<Appearance> {
        self.styling.appearance.get()
    }

    pub(crate) fn set_appearance(&self, appearance: Option<Appearance>) {
        self.styling.appearance.set(appearance);
        self.restyle();
    }

    pub(crate) fn font_added(&self) {
        self.styling.added_fonts.update(|count| count.saturating_add(1));
        self.restyle();
    }

    fn restyle(&self) {
        self.styling.apply(|| self.settings(), &self.windows());
    }

    pub(crate) fn platform(&self) -> &dyn Platform {
        &*self.platform
    }

    pub(crate) fn queue(&self) -> &EventQueue {
        &self.queue
    }

    pub(crate) fn clipboard(&self) -> Clipboard {
        self.platform.clipboard()
    }

    pub(crate) fn dialogs_opened(&self) -> u64 {
        self.modality.opened()
    }

    pub(crate) fn quit(&self) {
        self.modality.quit();
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.modality.is_quitting() || !self.windows.borrow().iter().any(Window::is_open)
    }

    /// Runs the loop in the app's modes until `done`, a failure or the timeout.
    pub(crate) fn run_until(&self, mut done: impl FnMut() -> bool, timeout: Duration) -> Result<(), Error> {
        let outcome = self.modes.drive(|| self.failure.borrow().is_some() || done(), timeout);
        self.failure.take().map_or(outcome, Err)
    }

    /// Ends the app's run. Tasks learn of it while new dialogs are refused, and any window that they open is closed too.
    pub(crate) fn finish(&self) {
        self.quit();
        RunLoop::current().flush_tasks();
        self.close_windows();
    }

    fn close_windows(&self) {
        self.windows.take().iter().for_each(Window::close);
        self.platform.flush();
        self.modality.resume();
    }

    /// Delivers the events that were waiting, but leaves the rest to the next run once one of them changes the mode.
    fn deliver(&self) {
        let mode = self.modes.top();
        for _ in 0..self.queue.len() {
            match self.queue.pop() {
                Some(QueuedEvent::Window(id, event, time)) => {
                    if let Some(window) = self.open(id) {
                        window.handle(event, time);
                    }
                }
                Some(QueuedEvent::SettingsChanged) => self.restyle(),
                Some(QueuedEvent::QuitRequested) => self.ask_windows_to_close(),
                Some(QueuedEvent::DisplayLost) => self.fail(Error::DisplayLost),
                None => return,
            }
            if self.modes.top() != mode {
                return;
            }
        }
    }

    /// Stops at the first window that stays open, and closes none while a dialog waits for its answer.
    fn ask_windows_to_close(&self) {
        if self.modality.blocks(None) {
            return;
        }
        for window in self.windows() {
            window.handle(PlatformEvent::CloseRequested, RunLoop::current().now());
            if window.is_open() {
                return;
            }
        }
    }

    /// Gives resized windows their frames from inside the platform's own loop.
    fn redraw(&self) {
        for event in self.queue.take_redraws() {
            if let QueuedEvent::Window(id, event, time) = event
                && let Some(window) = self.open(id)
            {
                self.modes.while_committing(|| window.handle(event, time));
                window.skip_frame_wait();
            }
        }
        self.commit();
    }

    fn open(&self, id: WindowId) -> Option<Window> {
        self.windows.borrow().iter().find(|window| window.id() == id && window.is_open()).cloned()
    }

    /// Commits every window that has a frame due. Returns whether a frame was presented.
    fn commit(&self) -> bool {
        if self.modes.is_committing()
            || !self.windows.borrow().iter().any(|window| window.owes_commit() || !window.is_open())
        {
            return false;
        }
        let windows = self.windows();
        drop(self.windows.replace(windows.clone()));
        let commit = |window: &Window| window.commit().map_err(|error| self.fail(error)) == Ok(true);
        let presented = self.modes.while_committing(|| windows.iter().map(commit).fold(false, |any, one| any | one));
        let next_frame = windows.iter().filter_map(Window::next_commit).min();
        for loader in image_loaders::all() {
            loader.set_next_frame(next_frame);
            loader.set_screen_pixels(windows.iter().map(Window::pixels).sum());
        }
        presented
    }

    /// Skips the commit while input is waiting. That input belongs in this frame, and another commit follows its
    /// delivery.
    fn commit_after_input(&self) {
        if self.queue.len() == 0 {
            self.commit();
        }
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
