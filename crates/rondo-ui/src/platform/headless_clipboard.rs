//! A clipboard in memory, whose owner can be slow or fail on the virtual clock.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::VirtualClock;

use super::clipboard::{Board, PerBoard, PlatformClipboard};
use super::transfer::{Feed, utf8};
use crate::error::Error;

/// Nothing can interrupt an advance of the clock, so a pause takes small steps.
const PAUSE: Duration = Duration::from_millis(1);
/// Longer than anybody waits, and short enough to add to a date.
const NEVER: Duration = Duration::from_secs(3600);

/// How the simulated program that owns the clipboard sends its text. See
/// [`Harness::set_clipboard_owner`](crate::testing::Harness::set_clipboard_owner).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClipboardOwner {
    /// It sends all the text at once.
    #[default]
    Prompt,
    /// It sends all the text after this delay.
    Slow(Duration),
    /// It sends one byte at a time, with this delay before each.
    Trickling(Duration),
    /// It never answers.
    Stopped,
    /// It sends half of the text, and exits after this delay.
    Dying(Duration),
}

pub(crate) struct HeadlessClipboard {
    pub(crate) owner: Cell<ClipboardOwner>,
    texts: PerBoard<RefCell<Rc<str>>>,
    clock: VirtualClock,
}

impl HeadlessClipboard {
    pub(crate) fn new(clock: VirtualClock) -> Self {
        Self { owner: Cell::default(), texts: PerBoard::default(), clock }
    }
}

impl PlatformClipboard for HeadlessClipboard {
    fn read(&self, board: Board, mut feed: Feed) {
        let text = self.texts[board].borrow().clone();
        match self.owner.get() {
            ClipboardOwner::Prompt => send(feed, &text),
            ClipboardOwner::Slow(delay) => after(&self.clock, delay, move || send(feed, &text)),
            ClipboardOwner::Trickling(interval) => trickle(&self.clock, interval, feed, text, 0),
            ClipboardOwner::Stopped => after(&self.clock, NEVER, move || drop(feed)),
            ClipboardOwner::Dying(delay) => {
                feed.push(&text.as_bytes()[..text.len() / 2]);
                after(&self.clock, delay, move || drop(feed));
            }
        }
    }

    fn set_text(&self, board: Board, text: &str) -> Result<(), Error> {
        self.texts[board].replace(text.into());
        Ok(())
    }

    fn pause(&self, duration: Duration) {
        self.clock.advance(duration.min(PAUSE));
    }
}

fn send(mut feed: Feed, text: &str) {
    feed.push(text.as_bytes());
    feed.finish(utf8);
}

fn trickle(clock: &VirtualClock, interval: Duration, mut feed: Feed, text: Rc<str>, sent: usize) {
    if sent == text.len() || !feed.is_wanted() {
        return feed.finish(utf8);
    }
    let same_clock = clock.clone();
    after(clock, interval, move || {
        feed.push(&text.as_bytes()[sent..=sent]);
        trickle(&same_clock, interval, feed, text, sent + 1);
    });
}

fn after(clock: &VirtualClock, delay: Duration, action: impl FnOnce() + 'static) {
    clock.schedule(clock.now() + delay.min(NEVER), action);
}
