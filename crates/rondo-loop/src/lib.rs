//! CFRunLoop's model in portable Rust.
//!
//! Every thread has one [`RunLoop`]. It holds [`Timer`]s, [`Source`]s, [`Port`]s, [`Observer`]s and posted blocks,
//! each in some [`Mode`]s, and a run serves the items of one mode. Any callback may start a nested run. Other threads
//! reach the loop through its [`Handle`].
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
//! Built on those are [`channel`]s, [`Perform`]s, [`autorelease`] pools, the [`Slicer`], [`LoopThread`], and futures
//! ([`RunLoop::spawn`]). Another event loop can drive this one through a [`Host`]. A [`Trace`] and a
//! [`Watchdog`] show where its time goes.
//!
//! Three rules hold throughout:
//!
//! - Whatever names no mode joins the common modes.
//! - Dropping a handle invalidates its item, or cancels its work, unless the handle was detached.
//! - A panic in a callback unwinds out of the run and leaves the loop usable.
//!
//! The crate knows nothing of windows. A toolkit makes the loop sleep in its own event pump with a [`Waiter`].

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
pub use diagnose::labelled;
pub use diagnose::stalls::{Hang, HangPhase};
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
