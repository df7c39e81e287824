//! Ends a sleep on time on Windows, where calloop's timeout is rounded up to the system's tick of 15.6 ms.
//!
//! A high-resolution timer is not, and leaves the tick of the rest of the system alone. calloop cannot wait for one, so
//! a thread does, and wakes it.
#![expect(unsafe_code, reason = "the standard library uses these timers only for a sleep that nothing can end")]

use std::cell::OnceCell;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::task::Waker;
use std::time::Duration;
use std::{io, ptr, thread};

use windows_sys::Win32::Foundation::WAIT_OBJECT_0;
use windows_sys::Win32::System::Threading::{
    CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, CancelWaitableTimer, CreateWaitableTimerExW, INFINITE, SetWaitableTimer,
    TIMER_ALL_ACCESS, WaitForSingleObject,
};

/// Opened by the first sleep that has a timeout. Whatever fails here, calloop's timeout still ends the sleep.
#[derive(Default)]
pub(super) struct FineTimer(OnceCell<Option<Arc<Shared>>>);

impl FineTimer {
    /// Invokes the waker after `timeout`, and no longer at the time that was set before.
    pub(super) fn set(&self, timeout: Option<Duration>, waker: impl FnOnce() -> Waker) {
        let open = || Shared::open(waker()).inspect_err(|error| log::warn!("timers will be coarse: {error}")).ok();
        match timeout {
            Some(timeout) => self.0.get_or_init(open).iter().for_each(|shared| shared.arm(timeout)),
            None => self.0.get().into_iter().flatten().for_each(|shared| shared.cancel()),
        }
    }
}

impl Drop for FineTimer {
    fn drop(&mut self) {
        // The thread is never joined: a loop ends in a thread-local destructor, where joining deadlocks.
        if let Some(Some(shared)) = self.0.get() {
            shared.ended.store(true, SeqCst);
            shared.arm(Duration::ZERO);
        }
    }
}

struct Shared {
    timer: OwnedHandle,
    ended: AtomicBool,
}

impl Shared {
    /// It fails before Windows 10, version 1803.
    fn open(waker: Waker) -> io::Result<Arc<Self>> {
        let (flags, access) = (CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, TIMER_ALL_ACCESS);
        // SAFETY: both pointers may be null, and the result is null or a handle that nothing else owns.
        let timer =
            unsafe { HandleOrNull::from_raw_handle(CreateWaitableTimerExW(ptr::null(), ptr::null(), flags, access)) };
        let timer = timer.try_into().map_err(|_| io::Error::last_os_error())?;
        let shared = Arc::new(Self { timer, ended: AtomicBool::new(false) });
        let its_shared = shared.clone();
        thread::Builder::new().name("rondo-timer".into()).spawn(move || {
            while its_shared.wait() && !its_shared.ended.load(SeqCst) {
                waker.wake_by_ref();
            }
        })?;
        Ok(shared)
    }

    fn arm(&self, timeout: Duration) {
        // A negative date counts from now, in units of 100 ns. The limit keeps the system's own sum from overflowing.
        let date = -(timeout.as_nanos().div_ceil(100).clamp(1, 1 << 60) as i64);
        // SAFETY: the handle is an open timer, the date outlives the call, and there is no completion routine.
        unsafe { SetWaitableTimer(self.timer.as_raw_handle(), &date, 0, None, ptr::null(), 0) };
    }

    fn cancel(&self) {
        // SAFETY: the handle is an open timer.
        unsafe { CancelWaitableTimer(self.timer.as_raw_handle()) };
    }

    /// Returns whether the timer fired.
    fn wait(&self) -> bool {
        // SAFETY: the handle is open for as long as `self` is borrowed.
        unsafe { WaitForSingleObject(self.timer.as_raw_handle(), INFINITE) == WAIT_OBJECT_0 }
    }
}
