//! Worker pools.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use rondo_loop::{Call, CallError, RunLoop, StallMeter, VirtualClock, WorkerPool, WorkerPoolBuilder};

use crate::support::{LONG, OnDrop, ms, run_for};

fn one_worker<P: Copy + Ord>() -> WorkerPoolBuilder<P> {
    WorkerPool::builder("pooled").max_workers(NonZeroUsize::MIN)
}

fn result<R>(call: Call<R>) -> Result<R, CallError> {
    RunLoop::current().block_on(call).unwrap()
}

/// Keeps a worker busy until the result is dropped.
fn occupy(pool: &WorkerPool<u8>, stalls: bool) -> mpsc::Sender<()> {
    let ((open, gate), (begin, begun)) = (mpsc::channel(), mpsc::channel());
    let wait = move || _ = (begin.send(()), gate.recv());
    pool.post(move || if stalls { StallMeter::current().waiting(wait) } else { wait() }).unwrap();
    begun.recv_timeout(LONG).unwrap();
    open
}

fn says(words: &mpsc::Sender<&'static str>, word: &'static str) -> impl FnOnce() + Send + use<> {
    let words = words.clone();
    move || words.send(word).unwrap()
}

/// All that is said until the last closure has run or been dropped.
fn transcript((words, heard): (mpsc::Sender<&'static str>, mpsc::Receiver<&'static str>)) -> String {
    drop(words);
    heard.iter().collect::<Vec<_>>().join(" ")
}

/// The result is disconnected when the pool's thread ends.
fn watch_thread(pool: &WorkerPool) -> mpsc::Receiver<()> {
    thread_local!(static ALIVE: Cell<Option<mpsc::Sender<()>>> = const { Cell::new(None) });
    let (alive, ended) = mpsc::channel();
    result(pool.call(|| ALIVE.set(Some(alive)))).unwrap();
    ended
}

#[test]
fn jobs_are_served_by_their_latest_priority_and_then_by_age() {
    let (pool, log) = (one_worker().build(), mpsc::channel());
    let gate = occupy(&pool, false);
    let [old, young, promoted, low] = [5, 5, 9, 7].map(|priority| pool.job(priority));
    for (job, word) in [(&low, "low"), (&young, "young"), (&old, "old"), (&promoted, "one"), (&promoted, "two")] {
        job.post(says(&log.0, word)).unwrap();
    }
    promoted.set_priority(1);
    drop(gate);
    assert_eq!(transcript(log), "one two old young low");
}

#[test]
fn a_cancelled_or_dropped_job_runs_nothing_more_and_a_detached_one_does() {
    let (pool, log) = (one_worker().build(), mpsc::channel());
    let gate = occupy(&pool, false);
    let [cancelled, dropped, detached] = [1; 3].map(|priority| pool.job(priority));
    let call = cancelled.call(says(&log.0, "called"));
    cancelled.post_after(Duration::MAX, says(&log.0, "delayed")).unwrap();
    dropped.post(says(&log.0, "dropped")).unwrap();
    detached.post(says(&log.0, "detached")).unwrap();
    cancelled.cancel();
    cancelled.post(says(&log.0, "late")).unwrap();
    detached.detach();
    drop((dropped, gate));
    assert_eq!(transcript(log), "detached");
    assert!(matches!(result(call), Err(CallError::Cancelled)));
}

#[test]
fn a_closure_that_is_dropped_unrun_may_use_its_job_and_its_pool() {
    let (pool, log) = (Arc::new(one_worker().build()), mpsc::channel());
    let _gate = occupy(&pool, false);
    let post = |job: &Arc<rondo_loop::PoolJob<u8>>, word| {
        let (pool, own, words) = (pool.clone(), job.clone(), log.0.clone());
        let value = OnDrop(move || _ = (own.set_priority(2), pool.post(|| ()), words.send(word)));
        job.post(move || drop(value)).unwrap();
    };
    let [first, second] = [1; 2].map(|priority| Arc::new(pool.job(priority)));
    post(&first, "cancelled");
    first.cancel();
    post(&first, "refused");
    post(&second, "closed");
    pool.close();
    post(&second, "late");
    assert_eq!(transcript(log), "cancelled refused closed late");
}

#[test]
fn a_delayed_closure_takes_up_no_worker_and_keeps_one_from_ending() {
    let (pool, start) = (one_worker().idle_timeout(Duration::ZERO).build(), Instant::now());
    let (never, soon, log) = (pool.job(()), pool.job(()), mpsc::channel());
    never.post_after(Duration::MAX, says(&log.0, "never")).unwrap();
    result(pool.call(says(&log.0, "now"))).unwrap();
    soon.post_after(ms(30), says(&log.0, "soon")).unwrap();
    drop(never);
    assert_eq!(transcript(log), "now soon");
    assert!(start.elapsed() >= ms(30));
}

#[test]
fn a_spare_worker_stands_in_for_one_that_waits_but_not_for_one_that_computes() {
    let pool = one_worker().spare_workers(1).build();
    let _stalled = occupy(&pool, true);
    result(pool.call(|| ())).unwrap();

    let (pool, (words, heard)) = (one_worker().spare_workers(1).build(), mpsc::channel());
    let computing = occupy(&pool, false);
    pool.post(says(&words, "next")).unwrap();
    assert!(heard.recv_timeout(4 * StallMeter::THRESHOLD).is_err());
    drop(computing);
    assert_eq!(heard.recv_timeout(LONG), Ok("next"));
}

#[test]
fn threads_end_when_they_are_idle_and_when_the_pool_is_dropped() {
    let pool = one_worker().idle_timeout(ms(1)).build();
    for _ in 0..2 {
        assert_eq!(watch_thread(&pool).recv_timeout(LONG), Err(mpsc::RecvTimeoutError::Disconnected));
    }
    let pool = one_worker().idle_timeout(Duration::MAX).build();
    let ended = watch_thread(&pool);
    assert_eq!(ended.recv_timeout(ms(50)), Err(mpsc::RecvTimeoutError::Timeout));
    drop(pool);
    assert_eq!(ended.recv_timeout(LONG), Err(mpsc::RecvTimeoutError::Disconnected));
}

#[test]
#[cfg(target_os = "linux")]
fn an_idle_worker_is_never_woken() {
    let pool: WorkerPool = WorkerPool::builder("idle-worker").spare_workers(1).idle_timeout(Duration::MAX).build();
    result(pool.call(|| ())).unwrap();
    crate::resting::assert_thread_rests("idle-worker");
}

#[test]
fn a_prepared_worker_survives_a_panic() {
    thread_local!(static STARTS: Cell<u32> = const { Cell::new(0) });
    let pool: WorkerPool = one_worker().on_thread_start(|| STARTS.set(STARTS.get() + 1)).build();
    let identity = || (thread::current().id(), STARTS.get());
    let before = result(pool.call(identity)).unwrap();
    pool.post(|| panic!("on purpose")).unwrap();
    assert_eq!(result(pool.call(identity)).unwrap(), (before.0, 1));
}

#[test]
fn the_chosen_virtual_clock_waits_for_closures_that_other_threads_post() {
    VirtualClock::install();
    let pool: Arc<WorkerPool> = one_worker().hold_clock_of(RunLoop::current().handle()).build().into();
    let ((words, heard), own) = (mpsc::channel(), pool.clone());
    let slow = move || (thread::sleep(ms(30)), says(&words, "done")()).1;
    pool.post(move || own.post(slow).unwrap()).unwrap();
    crate::support::keep_alive(rondo_loop::Mode::DEFAULT);
    run_for(1);
    assert_eq!(heard.try_recv(), Ok("done"));
}
