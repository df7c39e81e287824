//! A thread that runs a loop.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{io, thread};

use crate::api::handle::Handle;
use crate::api::port::Port;
use crate::api::run_loop::RunLoop;
use crate::call::Call;
use crate::vocabulary::error::LoopEnded;
use crate::vocabulary::run::RunResult;
use crate::waiter::calloop_waiter::CalloopWaiter;
use crate::waiter::interface::{Wait, Waiter};

/// A background thread that runs a [`RunLoop`] of its own, and sleeps while it has nothing to do.
///
/// Closures that you post to it can start timers, ports and tasks there, so it suits work that keeps state, such as a
/// connection. For work that only computes or blocks, use [`unblock`](crate::unblock) or a
/// [`WorkerPool`](crate::WorkerPool).
///
/// The loop runs in the default mode. Neither [`RunLoop::stop`] nor a panic in a callback ends the thread. Dropping
/// this value does, as [`join`](Self::join) describes.
///
/// ```
/// let network = rondo_loop::LoopThread::spawn("network")?;
/// let name = network.handle().post_and_wait(|| std::thread::current().name().map(String::from))?;
/// assert_eq!(name.as_deref(), Some("network"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use = "dropping it stops the thread"]
pub struct LoopThread {
    handle: Handle,
    quit: Arc<AtomicBool>,
    thread: Option<thread::JoinHandle<thread::Result<()>>>,
}

impl LoopThread {
    /// Starts a thread with this name, and returns once it can take work.
    ///
    /// # Errors
    /// The system has no thread or no descriptors to spare, or the name holds a NUL.
    pub fn spawn(name: impl Into<String>) -> io::Result<Self> {
        let name = name.into();
        if name.contains('\0') {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "a thread's name cannot hold a NUL"));
        }
        Self::spawn_with(thread::Builder::new().name(name))
    }

    /// Like [`spawn`](Self::spawn), but with your own [`thread::Builder`], for example to set the stack size.
    ///
    /// # Errors
    /// The system has no thread or no descriptors to spare.
    pub fn spawn_with(builder: thread::Builder) -> io::Result<Self> {
        let quit = Arc::new(AtomicBool::new(false));
        let (its_quit, (report, started)) = (quit.clone(), mpsc::sync_channel(1));
        let thread = builder.spawn(move || {
            let run_loop = open_loop();
            let opened = run_loop.is_ok();
            _ = report.send(run_loop.map(|run_loop| run_loop.handle()));
            if opened { serve(&its_quit) } else { Ok(()) }
        })?;
        let handle = started.recv().map_err(io::Error::other)??;
        Ok(Self { handle, quit, thread: Some(thread) })
    }

    /// Returns the handle of the thread's loop.
    pub fn handle(&self) -> &Handle {
        &self.handle
    }

    /// Queues `block` to run on the thread. See [`Handle::post`].
    ///
    /// # Errors
    /// The thread has ended, because its loop could not wait.
    #[track_caller]
    pub fn post(&self, block: impl FnOnce() + Send + 'static) -> Result<(), LoopEnded> {
        self.handle.post(block)
    }

    /// Runs `action` on the thread, and returns its result as a future. See [`Handle::call`].
    #[track_caller]
    pub fn call<R: Send + 'static>(&self, action: impl FnOnce() -> R + Send + 'static) -> Call<R> {
        self.handle.call(action)
    }

    /// Stops the thread and waits for it to end.
    ///
    /// The blocks that were already posted in the default or common modes run first. Then the loop's timers, ports and
    /// tasks are dropped on that thread. Called on the thread itself, this only asks it to stop.
    ///
    /// # Errors
    /// The first panic that unwound out of a callback, or else the [`RunError`](crate::RunError) that ended the thread.
    pub fn join(mut self) -> thread::Result<()> {
        self.end()
    }

    fn end(&mut self) -> thread::Result<()> {
        let Some(thread) = self.thread.take() else { return Ok(()) };
        let quit = self.quit.clone();
        // If it has ended already, the join says why.
        _ = self.handle.post(move || quit.store(true, Relaxed));
        if thread.thread().id() == thread::current().id() { Ok(()) } else { thread.join()? }
    }
}

impl Drop for LoopThread {
    fn drop(&mut self) {
        // The panic hook or the log has reported any error.
        _ = self.end();
    }
}

/// Opens the waiter's descriptors now, while there is still a caller to tell that they have run out.
fn open_loop() -> io::Result<RunLoop> {
    let (run_loop, mut waiter) = (RunLoop::current(), CalloopWaiter::default());
    waiter.wait(Wait::Until(Instant::now()))?;
    run_loop.set_waiter(Box::new(waiter)).map_err(io::Error::other)?;
    Ok(run_loop)
}

fn serve(quit: &AtomicBool) -> thread::Result<()> {
    let run_loop = RunLoop::current();
    let _keep_alive = Port::new().label("resident").start(|| ());
    let mut outcome = Ok(());
    while !quit.load(Relaxed) {
        match catch_unwind(AssertUnwindSafe(|| run_loop.run_until(|| quit.load(Relaxed), Duration::MAX))) {
            Ok(RunResult::Failed) => {
                return outcome.and(run_loop.take_error().map_or(Ok(()), |e| Err(Box::new(e) as _)));
            }
            Ok(_) => {}
            Err(panic) => outcome = outcome.and(Err(panic)),
        }
    }
    outcome
}
