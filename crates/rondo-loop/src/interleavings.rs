//! loom runs the real loop against another thread, in every interleaving. A lost wake-up shows as a deadlock.

use std::cell::Cell;
use std::io;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::task::{Wake, Waker};
use std::time::Duration;

use loom::sync::atomic::AtomicBool;
use loom::sync::{Condvar, Mutex};
use loom::thread;

use crate::{Activity, Host, Mode, Observer, Port, RunLoop, RunResult, Source, Wait, Waiter, channel};

#[derive(Default)]
struct Parker(Mutex<bool>, Condvar);

impl Parker {
    fn sleep(&self) {
        let mut is_woken = self.0.lock().unwrap();
        while !*is_woken {
            is_woken = self.1.wait(is_woken).unwrap();
        }
        *is_woken = false;
    }
}

impl Wake for Parker {
    fn wake(self: Arc<Self>) {
        *self.0.lock().unwrap() = true;
        self.1.notify_one();
    }
}

struct ParkingWaiter(Arc<Parker>);

impl Waiter for ParkingWaiter {
    fn waker(&self) -> Waker {
        self.0.clone().into()
    }

    fn wait(&mut self, until: Wait) -> io::Result<()> {
        if until != Wait::Poll {
            self.0.sleep();
        }
        Ok(())
    }
}

/// loom's first thread has too small a stack for a loop in a debug build.
fn spawn(body: impl FnOnce() + Send + 'static) -> thread::JoinHandle<()> {
    thread::Builder::new().stack_size(1 << 16).spawn(body).unwrap()
}

/// Checks `test` on a loop that only another thread can wake, with up to three preemptions.
fn model(test: fn(RunLoop)) {
    let mut model = loom::model::Builder::new();
    model.preemption_bound.get_or_insert(3);
    model.check(move || {
        let owner = spawn(move || {
            let run_loop = RunLoop::current();
            run_loop.set_waiter(Box::new(ParkingWaiter(Arc::default()))).unwrap();
            Port::new().start(|| ()).detach();
            test(run_loop);
        });
        owner.join().unwrap();
    });
}

fn run_until(run_loop: &RunLoop, condition: impl FnMut() -> bool) {
    assert_eq!(run_loop.run_until(condition, Duration::MAX), RunResult::ConditionMet);
}

#[test]
fn posts_from_one_thread_run_in_order() {
    model(|run_loop| {
        let (handle, runs) = (run_loop.handle(), Arc::new(AtomicUsize::new(0)));
        let counts = [0, 1].map(|index| (index, runs.clone()));
        spawn(move || {
            for (index, runs) in counts {
                handle.post(move || assert_eq!(runs.fetch_add(1, Relaxed), index)).unwrap();
            }
        });
        run_until(&run_loop, || runs.load(Relaxed) == 2);
    });
}

#[test]
fn a_waking_post_is_not_hidden_by_a_quiet_one() {
    model(|run_loop| {
        let (quiet, waking, runs) = (run_loop.handle(), run_loop.handle(), Arc::new(AtomicUsize::new(0)));
        let its_runs = runs.clone();
        spawn(move || _ = quiet.post_without_waking(Mode::MODAL, || ()));
        spawn(move || waking.post(move || its_runs.store(1, Relaxed)).unwrap());
        run_until(&run_loop, || runs.load(Relaxed) == 1);
    });
}

#[test]
fn a_signal_is_followed_by_a_call_that_sees_what_came_before_it() {
    model(|run_loop| {
        let (value, seen) = (Arc::new(AtomicBool::new(false)), Rc::new(Cell::new(false)));
        let (read, its_seen) = (value.clone(), seen.clone());
        let source = Source::new().start(move || its_seen.set(read.load(Relaxed)));
        let signaller = source.signaller();
        spawn(move || {
            signaller.signal().unwrap();
            value.store(true, Relaxed);
            _ = signaller.signal();
        });
        run_until(&run_loop, || seen.get());
    });
}

#[test]
fn a_wake_up_makes_the_run_see_its_condition() {
    model(|run_loop| {
        let (handle, flag) = (run_loop.handle(), Arc::new(AtomicBool::new(false)));
        let its_flag = flag.clone();
        spawn(move || {
            its_flag.store(true, Relaxed);
            handle.wake_up();
        });
        run_until(&run_loop, || flag.load(Relaxed));
    });
}

#[test]
fn a_stop_ends_a_run_in_progress() {
    model(|run_loop| {
        let handle = run_loop.handle();
        let _entry = Observer::new(Activity::ENTRY).start(move |_| {
            let handle = handle.clone();
            spawn(move || handle.stop());
        });
        assert_eq!(run_loop.run(), RunResult::Stopped);
    });
}

#[test]
fn a_post_that_races_with_teardown_is_dropped_while_handles_remain() {
    struct WakesOnDrop(Arc<Parker>);

    impl Drop for WakesOnDrop {
        fn drop(&mut self) {
            self.0.clone().wake();
        }
    }

    model(|run_loop| {
        let handle = run_loop.handle();
        spawn(move || {
            let dropped = Arc::new(Parker::default());
            let capture = WakesOnDrop(dropped.clone());
            _ = handle.post(move || unreachable!("{:p}", &capture));
            dropped.sleep();
            assert!(handle.post(|| ()).is_err());
        });
    });
}

#[test]
fn a_channel_delivers_every_message_and_then_closes() {
    model(|run_loop| {
        let ((sender, receiver), next) = (channel(), Rc::new(Cell::new(0)));
        let its_next = next.clone();
        let port = Port::receive(receiver).start(move |number| assert_eq!(its_next.replace(number + 1), number));
        spawn(move || (0..2).for_each(|number| sender.send(number).unwrap()));
        run_until(&run_loop, || !port.is_valid());
        assert_eq!(next.get(), 2);
    });
}

#[test]
fn a_host_is_woken_by_a_post() {
    model(|run_loop| {
        let (handle, parker) = (run_loop.handle(), Arc::new(Parker::default()));
        let its_parker = parker.clone();
        let mut host = Host::attach(move || its_parker.clone().wake()).unwrap();
        spawn(move || handle.post(|| RunLoop::current().stop()).unwrap());
        while let Some(wait) = host.resume().continue_value() {
            if wait != Wait::Poll {
                parker.sleep();
            }
        }
    });
}
