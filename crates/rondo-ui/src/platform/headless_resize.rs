//! A window system that keeps the thread for as long as a border is dragged.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::rc::{Rc, Weak};
use std::task::Waker;
use std::time::{Duration, Instant};

use rondo_loop::{CalloopWaiter, Clock, RunLoop, VirtualClock, Wait, Waiter, Watcher};

use super::headless::HeadlessWindow;
use super::hold::{BREATHER, Hold};
use super::interface::PlatformWindow;
use crate::geometry::Size;

/// How often the mouse moves.
const STEP: Duration = Duration::from_millis(20);

pub(crate) struct BorderDrag {
    pub(crate) window: Weak<HeadlessWindow>,
    pub(crate) to: Size,
    pub(crate) duration: Duration,
}

/// The drags that the user is about to make.
#[derive(Clone, Default)]
pub(crate) struct BorderDrags(Rc<RefCell<VecDeque<BorderDrag>>>);

impl BorderDrags {
    /// Wraps the waiter of `clock`, which has just been installed.
    pub(crate) fn install(clock: VirtualClock) -> Self {
        let swap = |waiter| RunLoop::current().set_waiter(waiter).expect("the clock's waiter could be installed");
        let (drags, waiter) = (Self::default(), swap(Box::<CalloopWaiter>::default()));
        swap(Box::new(System { waiter: Rc::new(RefCell::new(waiter)), clock, drags: drags.clone() }));
        drags
    }

    pub(crate) fn push(&self, drag: BorderDrag) {
        self.0.borrow_mut().push_back(drag);
    }

    /// Input that waits goes first.
    fn next(&self) -> Option<BorderDrag> {
        self.0.borrow_mut().pop_front_if(|drag| drag.window.upgrade().is_none_or(|window| window.queue().len() == 0))
    }
}

struct System {
    waiter: Rc<RefCell<Box<dyn Waiter>>>,
    clock: VirtualClock,
    drags: BorderDrags,
}

impl System {
    fn play(&self, drag: &BorderDrag, window: &HeadlessWindow) -> io::Result<()> {
        let stand_in = Self { waiter: self.waiter.clone(), clock: self.clock.clone(), drags: BorderDrags::default() };
        let mut hold = Hold::begin(window.shared_queue(), Box::new(stand_in));
        let (from, start) = (window.scale().logical_size(window.size()), self.clock.now());
        let mut elapsed = Duration::ZERO;
        loop {
            elapsed = drag.duration.min(elapsed + STEP);
            self.pass_time(hold.as_mut(), start + elapsed)?;
            let left = if elapsed == drag.duration { 0.0 } else { 1.0 - elapsed.div_duration_f64(drag.duration) };
            let between = |from: f64, to: f64| to + (from - to) * left;
            window.resize(Size::new(between(from.width, drag.to.width), between(from.height, drag.to.height)));
            window.queue().redraw_now();
            if elapsed == drag.duration {
                return Ok(());
            }
        }
    }

    fn pass_time(&self, mut hold: Option<&mut Hold>, until: Instant) -> io::Result<()> {
        while self.clock.now() < until {
            let wait = match hold.as_mut().map_or(Wait::Poll, |hold| hold.take_turns(|| ())) {
                Wait::Poll => Wait::Poll,
                Wait::Until(date) => Wait::Until(date.min(until)),
                Wait::Forever => Wait::Until(until),
            };
            self.waiter.borrow_mut().wait(wait)?;
            if wait == Wait::Poll {
                self.clock.advance(BREATHER.min(until.saturating_duration_since(self.clock.now())));
            }
        }
        Ok(())
    }
}

impl Waiter for System {
    fn waker(&self) -> Waker {
        self.waiter.borrow().waker()
    }

    fn wait(&mut self, until: Wait) -> io::Result<()> {
        let Some(drag) = self.drags.next() else { return self.waiter.borrow_mut().wait(until) };
        drag.window.upgrade().map_or(Ok(()), |window| self.play(&drag, &window))
    }

    fn clock(&self) -> Clock {
        self.waiter.borrow().clock()
    }

    fn watcher(&self) -> Option<Watcher> {
        self.waiter.borrow().watcher()
    }
}
