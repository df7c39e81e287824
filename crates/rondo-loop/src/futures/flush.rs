//! Letting woken tasks go on when no further run will.

use std::collections::HashMap;
use std::time::Duration;

use super::executor::Executor;
use crate::api::release_pool::autorelease_pool;
use crate::api::run_loop::RunLoop;

/// A task that goes past either limit is taken to be busy for ever.
const MOST_POLLS: u32 = 128;
const MOST_TIME: Duration = Duration::from_millis(20);

#[derive(Default)]
struct Spent {
    polls: u32,
    time: Duration,
}

impl Spent {
    fn allows_poll(&self) -> bool {
        self.polls < MOST_POLLS && self.time < MOST_TIME
    }

    /// The first poll may take any time: it is the one that cleans up.
    fn add_poll(&mut self, time: Duration) {
        if self.polls > 0 {
            self.time += time;
        }
        self.polls += 1;
    }
}

impl RunLoop {
    /// Lets the tasks that are ready go on, without running the loop. Call it after the last run, so that tasks can
    /// clean up.
    ///
    /// It polls the woken tasks of every common mode, and those that they wake, until none is left. It never waits, and
    /// serves no timer, port or block.
    ///
    /// A task that stays busy is left unfinished after 128 polls, or once its polls after the first have taken 20 ms.
    /// Tasks that are spawned during the flush share one such limit.
    pub fn flush_tasks(&self) {
        let last_serials: Vec<_> = Executor::all().iter().map(|executor| executor.last_serial()).collect();
        let mut accounts = HashMap::<_, Spent>::new();
        let mut has_polled = true;
        while std::mem::take(&mut has_polled) {
            for (index, executor) in Executor::all().iter().enumerate().filter(|(_, executor)| executor.is_common()) {
                executor.offer_woken(|serial, poll| {
                    let is_old = last_serials.get(index).is_some_and(|&last| serial <= last);
                    let spent = accounts.entry(is_old.then_some((index, serial))).or_default();
                    if spent.allows_poll() {
                        let start = self.now();
                        autorelease_pool(poll);
                        spent.add_poll(self.now() - start);
                        has_polled = true;
                    }
                });
            }
        }
    }
}
