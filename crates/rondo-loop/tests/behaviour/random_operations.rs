//! Seeded programs whose callbacks, and their captures' destructors, do random things to the loop.
//!
//! Each closure carries a token. At the thread's end every token must have been dropped exactly once, a one-shot
//! closure must have run at most once, and every block that the loop could serve must have run.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::resume_unwind;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use rondo_loop::{
    Activity, AfterSource, Mode, Modes, Observer, Perform, PerformKey, Port, RunLoop, Slicer, Source, Timer,
    VirtualClock, autorelease, autorelease_pool, channel, sleep,
};

use crate::support::*;

const MODES: [Mode; 3] = [Mode::DEFAULT, Mode::TRACKING, Mode::MODAL];
const OPERATIONS: u32 = 400;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Calls {
    /// A block, which nothing can cancel.
    Once,
    AtMostOnce,
    Any,
}

#[derive(Debug)]
struct Record {
    expected: Calls,
    calls: u32,
    drops: u32,
}

type Ledger = Arc<Mutex<Vec<Record>>>;

struct Token(Ledger, usize);

impl Token {
    fn call(&self) {
        self.0.lock().unwrap()[self.1].calls += 1;
        let Some(world) = World::current() else { return };
        let mode = RunLoop::current().current_mode();
        for _ in 0..world.below(4) {
            world.operate();
        }
        assert_eq!(RunLoop::current().current_mode(), mode);
        if world.below(12) == 0 && world.fuel.get() > 0 && world.destructors.get() == 0 {
            resume_unwind(Box::new(OnPurpose));
        }
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        self.0.lock().unwrap()[self.1].drops += 1;
        if let Some(world) = World::current().filter(|world| world.below(4) == 0) {
            as_destructor(|| world.operate());
        }
    }
}

/// Forbids panics on purpose, for code that may run during unwinding, where a second panic would abort.
fn as_destructor(body: impl FnOnce()) {
    let world = World::current();
    world.iter().for_each(|world| world.destructors.update(|depth| depth + 1));
    body();
    world.iter().for_each(|world| world.destructors.update(|depth| depth - 1));
}

struct OnPurpose;

/// Any other panic is the loop's, and fails the test.
fn survive(body: impl FnOnce()) {
    if let Err(panic) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(body))
        && !panic.is::<OnPurpose>()
    {
        resume_unwind(panic);
    }
}

thread_local!(static WORLD: RefCell<Option<Rc<World>>> = const { RefCell::new(None) });

struct World {
    rng: RefCell<fastrand::Rng>,
    fuel: Cell<u32>,
    destructors: Cell<u32>,
    nesting: Cell<u32>,
    ledger: Ledger,
    clock: VirtualClock,
    handles: RefCell<Vec<Rc<dyn Any>>>,
    slicer: Slicer,
    key: PerformKey,
}

impl World {
    fn current() -> Option<Rc<Self>> {
        WORLD.try_with(|world| world.borrow().clone()).ok().flatten()
    }

    fn below(&self, limit: usize) -> usize {
        self.rng.borrow_mut().usize(..limit)
    }

    fn mode(&self) -> Mode {
        MODES[self.below(MODES.len())]
    }

    fn modes(&self) -> Modes {
        [self.mode(), [self.mode(), Mode::COMMON][self.below(2)]].into()
    }

    fn duration(&self) -> Duration {
        [ms(0), ms(0), ms(1), ms(3), ms(20), Duration::MAX][self.below(6)]
    }

    fn callback(&self, expected: Calls) -> impl Fn() + Send + use<> {
        let mut ledger = self.ledger.lock().unwrap();
        ledger.push(Record { expected, calls: 0, drops: 0 });
        let token = Token(self.ledger.clone(), ledger.len() - 1);
        move || token.call()
    }

    fn keep(&self, handle: impl Any) {
        self.handles.borrow_mut().push(Rc::new(handle));
    }

    fn operate(&self) {
        if self.fuel.replace(self.fuel.get().saturating_sub(1)) == 0 {
            return;
        }
        let run_loop = RunLoop::current();
        match self.below(16) {
            0..=6 => self.start_something(),
            7..=9 => self.change_something(),
            10 | 11 => self.run(),
            12 => autorelease(self.callback(Calls::AtMostOnce)),
            13 => autorelease_pool(|| self.operate()),
            _ => match self.below(7) {
                0 => run_loop.stop(),
                1 => run_loop.handle().stop(),
                2 => run_loop.handle().wake_up(),
                3 => run_loop.add_common_mode(self.mode()),
                4 => self.key.cancel_all(),
                5 => self.slicer.set_deadline(Some(self.clock.now() + ms(1))),
                _ => self.clock.advance(ms(2)),
            },
        }
    }

    fn start_something(&self) {
        let (run_loop, modes) = (RunLoop::current(), self.modes());
        let (block, once) = (|| self.callback(Calls::Once), || self.callback(Calls::AtMostOnce));
        let any = || self.callback(Calls::Any);
        match self.below(13) {
            0 => run_loop.post_in_modes(modes, block()),
            1 => run_loop.post_without_waking(modes, block()),
            2 => run_loop.handle().post_in_modes(modes, block()).unwrap(),
            3 => self.keep(Timer::after(self.duration()).tolerance(self.duration()).in_modes(modes).start_once(once())),
            4 => {
                let call = any();
                self.keep(Timer::every(self.duration().max(ms(1))).in_modes(modes).start(move |_| call()));
            }
            5 => {
                let hook = any();
                let source = Source::new().in_modes(modes).on_cancel(move |_| as_destructor(&hook)).start(any());
                source.signal();
                self.keep(source);
            }
            6 => {
                let port = Port::new().in_modes(modes).start(any());
                port.signal();
                self.keep(port);
            }
            7 => {
                let (call, activities) = (any(), Activity::from_bits_truncate(self.below(64) as u8));
                self.keep(Observer::new(activities).in_modes(modes).start(move |_| call()));
            }
            8 => self.keep(self.slicer.push_with_priority(self.below(3) as i32, once())),
            9 => self.keep(Perform::after(self.duration()).in_modes(modes).key(&self.key).start(once())),
            10 => self.keep(Perform::ordered(self.below(3) as i32).in_modes(modes).key(&self.key).start(once())),
            11 => {
                let (first, pause, second) = (once(), self.duration(), once());
                self.keep(
                    run_loop.task().in_modes(modes).spawn(async move { (first(), sleep(pause).await, second()) }),
                );
            }
            _ => {
                let (sender, receiver) = channel();
                (0..3).for_each(|_| sender.send(once()).unwrap());
                self.keep(Port::receive(receiver).in_modes(modes).on_close(once()).start(|message| message()));
            }
        }
    }

    fn change_something(&self) {
        let count = self.handles.borrow().len();
        if count == 0 {
            return;
        }
        // Recent handles are the likeliest to be in use, and one of them is the caller's own.
        let index = count - 1 - self.below(count.min(8));
        let handle = self.handles.borrow()[index].clone();
        let change = self.below(5);
        if change < 2 {
            self.handles.borrow_mut().remove(index);
        } else if let Some(timer) = handle.downcast_ref::<Timer>() {
            match change {
                2 => timer.set_fire_date(self.clock.now() + ms(self.below(3) as u64)),
                3 => (timer.add_to_mode(self.mode()), timer.remove_from_mode(self.mode())).1,
                _ => timer.set_tolerance(self.duration()),
            }
        } else if let Some(source) = handle.downcast_ref::<Source>() {
            if change == 2 { source.remove_from_mode(self.mode()) } else { source.signaller().signal().unwrap() }
        } else if let Some(port) = handle.downcast_ref::<Port>() {
            if change == 2 { port.invalidate() } else { port.signal() }
        }
    }

    fn run(&self) {
        if self.nesting.get() == 4 {
            return;
        }
        self.nesting.update(|depth| depth + 1);
        let _unnest = OnDrop(|| self.nesting.update(|depth| depth - 1));
        let (mode, timeout) = (self.mode(), ms(self.below(4) as u64));
        let after_source = [AfterSource::Continue, AfterSource::Return][self.below(2)];
        let run = || _ = RunLoop::current().run_in_mode(mode, timeout, after_source);
        if self.nesting.get() == 1 || self.below(2) == 0 { survive(run) } else { run() }
    }
}

fn play(seed: u64, ledger: Ledger) {
    let world = Rc::new(World {
        rng: fastrand::Rng::with_seed(seed).into(),
        fuel: OPERATIONS.into(),
        destructors: 0.into(),
        nesting: 0.into(),
        ledger,
        clock: VirtualClock::install(),
        handles: RefCell::default(),
        slicer: Slicer::new().bounded(4),
        key: PerformKey::new(),
    });
    WORLD.set(Some(world.clone()));
    while world.fuel.get() > 0 {
        world.operate();
    }
    WORLD.set(None);
    assert_eq!(RunLoop::current().current_mode(), None);
    MODES.into_iter().for_each(|mode| _ = run_mode(mode, ms(0)));
    // What is left goes with the thread, in every other program.
    if seed.is_multiple_of(2) {
        RunLoop::current().post_in_modes(Mode::named("never run"), move || drop(world));
    }
}

#[test]
fn every_closure_runs_or_is_dropped_exactly_once_and_nothing_leaks() {
    let programs = std::env::var("RONDO_PROGRAMS").map_or(500, |count| count.parse().unwrap());
    let mut calls = 0;
    for seed in 0..programs {
        let ledger = Ledger::default();
        let its_ledger = ledger.clone();
        assert!(thread::spawn(move || play(seed, its_ledger)).join().is_ok(), "seed {seed}");
        for record in ledger.lock().unwrap().iter() {
            let allowed = match record.expected {
                Calls::Once => 1..=1,
                Calls::AtMostOnce => 0..=1,
                Calls::Any => 0..=u32::MAX,
            };
            assert!(record.drops == 1 && allowed.contains(&record.calls), "seed {seed}: {record:?}");
            calls += u64::from(record.calls);
        }
    }
    assert!(calls > 50 * programs, "the programs made only {calls} calls");
}
