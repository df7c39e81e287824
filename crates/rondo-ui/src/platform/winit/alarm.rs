//! A thread that calls into the pump at a date, for when the system's own loop knows nothing of our deadline.

use std::sync::Arc;
use std::task::Waker;
use std::time::Instant;
use std::{io, thread};

use parking_lot::Mutex;
use rondo_loop::{CalloopWaiter, Wait, Waiter};

#[derive(Default)]
struct Setting {
    date: Option<Instant>,
    /// When the thread will next read `date` without being woken.
    next_look: Option<Instant>,
    waker: Option<Waker>,
    ended: bool,
}

/// Every pump sets and clears it, so only bringing it forward wakes the thread.
pub(super) struct Alarm(Arc<Mutex<Setting>>);

impl Alarm {
    pub(super) fn start(ring: impl Fn() + Send + 'static) -> io::Result<Self> {
        let setting = Arc::<Mutex<Setting>>::default();
        let its_setting = setting.clone();
        thread::Builder::new().name("rondo-alarm".into()).spawn(move || {
            if let Err(error) = serve(&its_setting, ring) {
                log::error!("timers will stop during a live resize: {error}");
            }
        })?;
        Ok(Self(setting))
    }

    /// Rings once at `date`, in place of the date that was set before.
    pub(super) fn set(&self, date: Option<Instant>) {
        let mut setting = self.0.lock();
        setting.date = date;
        if date.is_some_and(|date| setting.next_look.is_none_or(|look| date < look)) {
            setting.next_look = date;
            setting.waker.iter().for_each(Waker::wake_by_ref);
        }
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        let mut setting = self.0.lock();
        setting.ended = true;
        setting.waker.iter().for_each(Waker::wake_by_ref);
    }
}

fn serve(setting: &Mutex<Setting>, ring: impl Fn()) -> io::Result<()> {
    // On Windows a condition variable would wake only at the system's tick.
    let mut waiter = CalloopWaiter::default();
    setting.lock().waker = Some(waiter.waker());
    loop {
        let (is_due, next_look) = {
            let mut setting = setting.lock();
            if setting.ended {
                return Ok(());
            }
            let is_due = setting.date.take_if(|date| *date <= Instant::now()).is_some();
            setting.next_look = setting.date;
            (is_due, setting.date)
        };
        if is_due {
            ring();
        }
        waiter.wait(next_look.map_or(Wait::Forever, Wait::Until))?;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::time::Duration;

    use super::*;

    #[test]
    fn it_rings_once_at_the_date_that_was_set_last_and_its_thread_ends_with_it() {
        let (ring, rings) = mpsc::channel();
        let alarm = Alarm::start(move || ring.send(Instant::now()).unwrap()).unwrap();
        let (long, short) = (Duration::from_secs(60), Duration::from_millis(30));
        for first in [long * 2, Duration::from_millis(500)] {
            let date = Instant::now() + if first > long { short } else { first + short };
            [Some(Instant::now() + first), None, Some(date)].into_iter().for_each(|date| alarm.set(date));
            assert!(rings.recv_timeout(long).unwrap() >= date);
        }
        drop(alarm);
        assert_eq!(rings.recv_timeout(long), Err(mpsc::RecvTimeoutError::Disconnected));
    }
}
