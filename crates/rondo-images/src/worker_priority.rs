//! Lowering a worker's priority: enough to yield to the UI thread, but not so far that other programs starve it.

use thread_priority::{Error, ThreadPriority, ThreadPriorityValue};

/// Of 99. On Linux it is a niceness of 9.
const BELOW_NORMAL: u8 = 25;

fn level(value: u8) -> ThreadPriority {
    ThreadPriorityValue::try_from(value).map_or(ThreadPriority::Min, ThreadPriority::Crossplatform)
}

/// Puts this thread below normal priority. One that was born lower stays where it is.
#[cfg(target_os = "linux")]
pub(crate) fn lower_priority() -> Result<(), Error> {
    use thread_priority::NormalThreadSchedulePolicy::{Batch, Idle};
    use thread_priority::ThreadSchedulePolicy::Normal;

    if thread_priority::thread_schedule_policy() == Ok(Normal(Idle)) {
        return Ok(());
    }
    let niceness = rustix::process::getpriority_process(None).map_err(|error| Error::OS(error.raw_os_error()))?;
    let is_no_higher = |level: &ThreadPriority| level.to_posix(Normal(Batch)).is_ok_and(|its| its >= niceness);
    let priority = (0..=BELOW_NORMAL).rev().map(level).find(is_no_higher).unwrap_or(ThreadPriority::Min);
    // A batch thread does not preempt the thread that wakes it.
    thread_priority::set_thread_priority_and_policy(thread_priority::thread_native_id(), priority, Normal(Batch))
}

/// Puts this thread below normal priority. One that was born lower stays where it is.
#[cfg(not(target_os = "linux"))]
pub(crate) fn lower_priority() -> Result<(), Error> {
    // On Windows a thread is born normal, relative to its process.
    if cfg!(unix) && thread_priority::get_current_thread_priority()? <= level(BELOW_NORMAL) {
        return Ok(());
    }
    thread_priority::set_current_thread_priority(level(BELOW_NORMAL))
}
