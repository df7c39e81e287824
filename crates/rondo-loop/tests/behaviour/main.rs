//! What `rondo-loop` promises beyond CFRunLoop's traces. Every test has a thread, and so a loop, of its own.

mod blocks;
mod channels;
mod cooperation;
mod descriptors;
mod futures;
mod held_waits;
mod hosting;
mod modes;
mod overload;
mod panics;
mod performs;
mod pools;
mod random_operations;
mod reentrancy;
#[cfg(target_os = "linux")]
mod resting;
mod runs;
mod slicer;
mod slicer_policies;
mod support;
mod teardown;
mod threads;
mod timers;
mod tolerance;
mod tracing;
mod virtual_clock;
mod waiters;
mod watchdog;
mod worker_pools;
