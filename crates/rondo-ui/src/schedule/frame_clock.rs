//! Limits one window to one commit (its layout and painting) per refresh of the display.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use rondo_loop::{RunLoop, Timer};

/// How long a due commit waits for `BeforeWaiting`, which busy sources can put off for ever.
const GRACE: Duration = Duration::from_millis(3);
/// How often animations advance while the window cannot show them, so that they still end.
const UNSEEN_INTERVAL: Duration = Duration::from_millis(100);
const USUAL_INTERVAL: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// Says when the next commit may happen, and wakes the loop for it. Its timer runs only while a commit is *owed*:
/// requested and not yet made.
pub(crate) struct FrameClock {
    this: Weak<Self>,
    commit: Box<dyn Fn()>,
    interval: Cell<Duration>,
    owed: Cell<bool>,
    commits: Cell<u64>,
    last_frame: Cell<Option<Instant>>,
    hidden: Cell<bool>,
    awaiting_display: Cell<bool>,
    timer: RefCell<Option<Timer>>,
}

impl FrameClock {
    /// Commits are normally made by the app's `BEFORE_WAITING` observer. The clock calls `commit` only if that observer
    /// is `GRACE` late.
    pub(crate) fn new(commit: impl Fn() + 'static) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            commit: Box::new(commit),
            interval: Cell::new(USUAL_INTERVAL),
            owed: Cell::default(),
            commits: Cell::default(),
            last_frame: Cell::default(),
            hidden: Cell::default(),
            awaiting_display: Cell::default(),
            timer: RefCell::default(),
        })
    }

    pub(crate) fn interval(&self) -> Duration {
        self.interval.get()
    }

    pub(crate) fn set_interval(&self, interval: Option<Duration>) {
        self.interval.set(interval.unwrap_or(USUAL_INTERVAL));
    }

    pub(crate) fn is_owed(&self) -> bool {
        self.owed.get()
    }

    pub(crate) fn commits(&self) -> u64 {
        self.commits.get()
    }

    pub(crate) fn request_commit(&self) {
        if !self.owed.replace(true) {
            self.arm();
        }
    }

    /// Lets the next commit go ahead at once.
    pub(crate) fn restart(&self) {
        self.last_frame.set(None);
        if self.is_owed() {
            self.arm();
        }
    }

    pub(crate) fn can_present(&self) -> bool {
        !self.hidden.get() && !self.awaiting_display.get()
    }

    pub(crate) fn is_hidden(&self) -> bool {
        self.hidden.get()
    }

    pub(crate) fn set_hidden(&self, hidden: bool) {
        self.hidden.set(hidden);
        self.restart();
    }

    /// Holds frames back until `display_is_ready`, for a display that says when it wants the next one.
    pub(crate) fn await_display(&self) {
        self.awaiting_display.set(true);
    }

    pub(crate) fn display_is_ready(&self) {
        if self.awaiting_display.replace(false) {
            self.restart();
        }
    }

    /// The time of the frame to commit now, if a commit is owed and due. Consecutive frames get times that are exactly
    /// one interval apart.
    pub(crate) fn due_frame(&self) -> Option<Instant> {
        if !self.is_owed() {
            return None;
        }
        let now = RunLoop::current().now();
        match self.next_frame() {
            Some(next) if now < next => None,
            Some(next) if now < next + self.interval() => Some(next),
            _ => Some(now),
        }
    }

    /// Records that a frame was presented or animated at `time`, so that the next has to wait a refresh. A commit that
    /// did neither delays nothing.
    pub(crate) fn use_frame(&self, time: Instant) {
        self.last_frame.set(Some(time));
    }

    /// Ends a commit, forgetting the requests made during it.
    pub(crate) fn settle(&self) {
        self.owed.set(false);
        self.commits.update(|commits| commits + 1);
        self.timer.take();
    }

    pub(crate) fn next_frame(&self) -> Option<Instant> {
        self.last_frame.get().map(|last| last + if self.can_present() { self.interval() } else { UNSEEN_INTERVAL })
    }

    fn arm(&self) {
        let now = RunLoop::current().now();
        let (date, action): (_, fn(&Self)) = match self.next_frame() {
            // Ending the sleep is enough: the observer commits in the next turn, after the input that is waiting.
            Some(next) if now < next => (next, Self::arm),
            _ => (now + GRACE, |clock| (clock.commit)()),
        };
        let this = self.this.clone();
        self.timer.replace(Some(Timer::at(date).start(move |_| {
            if let Some(clock) = this.upgrade() {
                action(&clock);
            }
        })));
    }
}
