//! An event loop with timers, channels, futures and worker threads, modelled on Apple's CFRunLoop.
//!
//! Every thread has one [`RunLoop`]. You add *items* to it, such as a [`Timer`], and then run it. The loop sleeps until
//! an item is ready, and calls that item's callback on its own thread. One pass through the loop is a *turn*.
//!
//! ```
//! use rondo_loop::{RunLoop, RunResult, Timer, VirtualClock};
//! use std::{cell::Cell, rc::Rc, time::Duration};
//!
//! let _clock = VirtualClock::install(); // Sleeping now takes no real time.
//! let ticks = Rc::new(Cell::new(0));
//! let counter = ticks.clone();
//! let _timer = Timer::every(Duration::from_secs(1)).start(move |_| counter.set(counter.get() + 1));
//!
//! let result = RunLoop::current().run_until(|| ticks.get() == 3, Duration::from_secs(10));
//! assert_eq!(result, RunResult::ConditionMet);
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Call something later, or repeatedly | [`Timer`], [`Perform`], [`RunLoop::post`] |
//! | Run `async` code | [`RunLoop::spawn`], [`RunLoop::block_on`], [`sleep`] |
//! | Do slow work on other threads | [`unblock`], [`WorkerPool`], [`LoopThread`] |
//! | Reach the loop from another thread | [`Handle`], [`channel`] |
//! | Wait for a socket or a pipe | [`Port::readable`], [`readable`] |
//! | Spread work over many turns | [`Slicer`] |
//! | Run code at a fixed point of each turn | [`Observer`], [`Source`], [`autorelease`] |
//! | Test without waiting | [`VirtualClock`] |
//! | Find out where the time goes | [`Trace`], [`Watchdog`] |
//! | Share the thread with another event loop | [`Host`], [`Waiter`] |
//!
//! Two things set this loop apart. Each item belongs to some [`Mode`]s, and a run serves only the items of one mode, so
//! a whole group of items can be paused. And any callback may run the loop again, which is called a *nested run*; that
//! is how a modal dialog waits for its answer.
//!
//! Three rules hold throughout:
//!
//! - An item that names no mode joins the [common modes](Mode::COMMON), so it is not paused by surprise.
//! - Dropping a handle cancels its item or its work. Call `detach` on the handle to let the work go on.
//! - A panic in a callback unwinds out of the run and leaves the loop usable.
//!
//! This crate knows nothing of windows. `rondo-ui` adds them.

mod api;
mod budget;
mod call;
mod channel;
mod clock;
mod cooperation;
mod diagnose;
mod engine;
mod futures;
#[cfg(test)]
mod interleavings;
mod loop_thread;
mod oneshot;
mod perform;
mod pool;
mod slicer;
mod store;
mod sync;
mod virtual_clock;
mod vocabulary;
mod waiter;

pub use api::handle::{ClockHold, Handle};
pub use api::host::Host;
pub use api::observer::{Observer, ObserverBuilder};
pub use api::port::{DescriptorPortBuilder, Port, PortBuilder};
pub use api::release_pool::{autorelease, autorelease_pool};
pub use api::run_loop::RunLoop;
pub use api::signaller::Signaller;
pub use api::source::{Source, SourceBuilder};
pub use api::timer::{Timer, TimerBuilder};
pub use call::{Call, CallError};
pub use channel::ends::{Receiver, SendError, Sender, bounded_channel, channel};
pub use channel::port::ChannelPortBuilder;
pub use clock::Clock;
pub use cooperation::{Cooperate, cooperate};
pub use diagnose::hangs::{Hang, HangPhase};
pub use diagnose::labelled;
pub use diagnose::trace::Trace;
pub use diagnose::watchdog::{Watchdog, WatchdogBuilder};
pub use futures::descriptors::{readable, writable};
pub use futures::spawn::{Abandoned, JoinHandle, TaskBuilder};
pub use futures::time::{Sleep, TimedOut, sleep, sleep_until, timeout, yield_now};
pub use loop_thread::LoopThread;
pub use perform::{Perform, PerformBuilder, PerformKey};
pub use pool::builder::WorkerPoolBuilder;
pub use pool::job::PoolJob;
pub use pool::stall::StallMeter;
pub use pool::worker_pool::{WorkerPool, unblock};
pub use slicer::Slicer;
pub use slicer::task::SlicerTask;
pub use virtual_clock::VirtualClock;
pub use vocabulary::activity::Activity;
pub use vocabulary::error::{LoopEnded, RunError, SetWaiterError, WatchError};
pub use vocabulary::mode::{Mode, Modes};
pub use vocabulary::run::{AfterSource, RunResult, TurnId};
pub use waiter::calloop_waiter::CalloopWaiter;
pub use waiter::interface::{Wait, Waiter};
pub use waiter::reactor::Watcher;
