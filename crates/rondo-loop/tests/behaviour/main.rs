//! What `rondo-loop` promises beyond CFRunLoop's traces. Every test has a thread, and so a loop, of its own.

mod blocks;
mod descriptors;
mod modes;
mod panics;
mod reentrancy;
mod runs;
mod slicer;
mod support;
mod teardown;
mod threads;
mod timers;
mod virtual_clock;
mod waiters;
