//! The loader's promises about order, sharing, cancellation and installs.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use image::{ImageFormat, Rgb, RgbImage};
use parking_lot::Mutex;
use rondo_loop::{AfterSource, Mode, RunLoop, RunResult, VirtualClock};

use super::support::*;
use crate::pixel_size::PixelSize;
use crate::pools;
use crate::*;

/// Keeps a worker busy until the returned sender is dropped.
fn occupy_a_worker(loader: &ImageLoader) -> mpsc::Sender<()> {
    let (release, released) = mpsc::channel();
    let (start, started) = mpsc::channel();
    let released = Mutex::new(released);
    let source = provided("blocker", move |_| {
        start.send(()).unwrap();
        released.lock().recv().ok();
    });
    loader.prefetch(fit(source, 1)).detach();
    started.recv_timeout(PATIENCE).unwrap();
    release
}

#[test]
fn a_loaded_picture_is_cached_and_no_callback_runs_inside_load() {
    let (loader, request) = (loader(1), fit(red("a"), 4));
    assert!(loader.cached(&request).is_none());
    let first = load_with(&loader, request.clone()).unwrap();
    assert!(Arc::ptr_eq(&first, &loader.cached(&request).unwrap()));
    assert!(loader.cached(&fit(red("a"), 5)).is_none());

    let again = Watched::start(&loader, request, ImagePriority::Visible);
    assert!(!again.is_done() && !loader.is_idle());
    assert!(Arc::ptr_eq(&first, &again.wait().unwrap()));
    let statistics = loader.statistics();
    assert_eq!((statistics.installs, statistics.cache_hits, statistics.cache_misses, statistics.jobs), (2, 1, 2, 0));
}

#[test]
fn no_turn_installs_two_pictures_and_the_clock_waits_for_the_workers() {
    let (loader, run_loop) = (loader(3), RunLoop::current());
    let (start, turns) = (run_loop.now(), Rc::new(RefCell::new(Vec::new())));
    let file = jpeg(&photo(64, 64, 10), |_| {});
    for _ in 0..40 {
        let turns = turns.clone();
        let note_turn =
            move |loaded: Loaded| turns.borrow_mut().push((RunLoop::current().current_turn(), loaded.is_ok()));
        loader.load(fit(bytes(&file), 8), ImagePriority::Visible, note_turn).detach();
    }
    run_until(|| loader.is_idle());
    assert_eq!(turns.borrow().iter().filter(|(_, loaded)| *loaded).count(), 40);
    assert!(turns.borrow().is_sorted_by(|earlier, later| earlier.0 < later.0));
    assert_eq!(run_loop.now(), start);
}

#[test]
fn a_run_lasts_exactly_as_long_as_the_loads() {
    let loader = loader(1);
    let load = Watched::start(&loader, fit(red("a"), 4), ImagePriority::Visible);
    assert_eq!(RunLoop::current().run_until(|| false, Duration::from_secs(1)), RunResult::Finished);
    assert!(load.is_done());
}

#[test]
fn installs_go_on_during_tracking_unless_held_back() {
    let (loader, run_loop) = (loader(1), RunLoop::current());
    run_loop.add_common_mode(Mode::TRACKING);
    let scroll = || run_loop.run_in_mode(Mode::TRACKING, Duration::from_secs(1), AfterSource::Continue);
    let during = Watched::start(&loader, fit(red("a"), 4), ImagePriority::Visible);
    scroll();
    assert!(during.is_done());

    loader.set_install_policy(InstallPolicy::AfterTracking);
    let held: Vec<_> =
        (1..=5).map(|side| Watched::start(&loader, fit(red("b"), side), ImagePriority::Visible)).collect();
    scroll();
    assert!(!held.iter().any(Watched::is_done) && loader.statistics().waiting_bytes > 0);
    let mut installs = loader.statistics().installs;
    run_until(|| {
        let before = std::mem::replace(&mut installs, loader.statistics().installs);
        assert!(installs - before <= 1);
        held.iter().all(Watched::is_done)
    });
}

#[test]
fn jobs_start_by_priority_then_by_arrival_and_cancelled_ones_never() {
    let loader = loader(1);
    let blocker = occupy_a_worker(&loader);
    let order = Arc::new(Mutex::new(Vec::new()));
    let start = |name: &'static str, priority| {
        let order = order.clone();
        loader.load(fit(provided(name, move |_| order.lock().push(name)), 4), priority, drop)
    };
    let left_behind = start("left behind", ImagePriority::Visible);
    let (promoted, demoted) = (start("promoted", ImagePriority::Prefetch), start("demoted", ImagePriority::Visible));
    let _others = [
        start("prefetch", ImagePriority::Prefetch),
        start("far", ImagePriority::Ahead(500)),
        start("near", ImagePriority::Ahead(20)),
        start("shared", ImagePriority::Ahead(900)),
        start("first visible", ImagePriority::Visible),
        start("second visible", ImagePriority::Visible),
        start("shared", ImagePriority::Ahead(10)),
    ];
    drop((left_behind, start("far", ImagePriority::Visible)));
    promoted.set_priority(ImagePriority::Ahead(0));
    demoted.set_priority(ImagePriority::Ahead(100));
    drop(blocker);
    run_until(|| loader.is_idle());
    let expected = ["first visible", "second visible", "promoted", "shared", "near", "demoted", "far", "prefetch"];
    assert_eq!(*order.lock(), expected);
}

#[test]
fn equal_requests_share_a_job_that_outlives_any_one_of_them() {
    let (loader, (source, deliveries)) = (loader(2), by_hand("a"));
    let [first, second, third] = [(); 3].map(|()| Watched::start(&loader, fill(&source, 4, 4), ImagePriority::Visible));
    let delivery = deliveries.recv_timeout(PATIENCE).unwrap();
    assert_eq!((delivery.size(), delivery.mode()), (PixelSize::new(4, 4), ContentMode::Fill));
    drop(first.task);
    assert!(!delivery.is_cancelled());
    delivery.complete(Ok(solid(16, RED).into()));
    let bitmap = second.wait().unwrap();
    assert_eq!(*bitmap, solid(4, RED));
    assert!(Arc::ptr_eq(&bitmap, &third.wait().unwrap()));
    assert!(first.result.borrow().is_none() && deliveries.try_recv().is_err());
    assert_eq!(loader.statistics().installs, 1);
}

#[test]
fn a_job_ends_with_its_last_requester_and_its_late_answer_reaches_nobody() {
    let (loader, (source, deliveries)) = (loader(1), by_hand("a"));
    let old = Watched::start(&loader, fit(&source, 4), ImagePriority::Visible);
    let old_delivery = deliveries.recv_timeout(PATIENCE).unwrap();
    drop(old.task);
    assert!(old_delivery.is_cancelled() && loader.is_idle());

    let new = Watched::start(&loader, fit(&source, 4), ImagePriority::Visible);
    old_delivery.complete(Ok(solid(4, RED).into()));
    pass(Duration::from_secs(1));
    assert!(!new.is_done(), "a delivery that is kept for later holds neither the worker nor the clock");
    deliveries.recv_timeout(PATIENCE).unwrap().complete(Ok(solid(4, BLUE).into()));
    assert_eq!(*new.wait().unwrap(), solid(4, BLUE));
    assert!(old.result.borrow().is_none());
}

#[test]
fn a_load_cancelled_just_before_its_install_uses_no_install() {
    let loader = loader(1);
    let load = Watched::start(&loader, fit(red("a"), 4), ImagePriority::Visible);
    loader.set_install_policy(InstallPolicy::AfterTracking);
    RunLoop::current().add_common_mode(Mode::TRACKING);
    RunLoop::current().run_in_mode(Mode::TRACKING, Duration::from_secs(1), AfterSource::Continue);
    drop(load.task);
    pass(Duration::from_secs(1));
    assert!(load.result.borrow().is_none());
    assert_eq!((loader.statistics().installs, loader.statistics().waiting_bytes), (0, 0));
}

#[test]
fn a_callback_may_cancel_load_and_run_the_loop() {
    let loader = loader(1);
    let (victim, finished) = (Rc::new(Cell::new(None)), Rc::new(Cell::new(false)));
    let (inner, to_cancel, done) = (loader.clone(), victim.clone(), finished.clone());
    let _task = loader.load(fit(red("a"), 4), ImagePriority::Visible, move |_| {
        drop(to_cancel.take());
        done.set(load_with(&inner, fit(red("a"), 4)).is_ok());
    });
    victim.set(Some(loader.load(fit(red("a"), 4), ImagePriority::Visible, |_| panic!("this load was cancelled"))));
    run_until(|| finished.get());
}

#[test]
fn invalidating_drops_every_size_and_restarts_loads_under_way() {
    let (loader, (source, deliveries)) = (loader(1), by_hand("a"));
    let answer = |color| deliveries.recv_timeout(PATIENCE).unwrap().complete(Ok(solid(8, color).into()));
    loader.prefetch(fit(&source, 2)).detach();
    loader.prefetch(fit(red("other"), 2)).detach();
    answer(RED);
    run_until(|| loader.is_idle());
    assert!(loader.cached(&fit(&source, 2)).is_some());

    let load = Watched::start(&loader, fit(&source, 4), ImagePriority::Visible);
    answer(RED);
    loader.invalidate(&source);
    assert!(loader.cached(&fit(&source, 2)).is_none() && loader.cached(&fit(red("other"), 2)).is_some());
    answer(BLUE);
    assert_eq!(*load.wait().unwrap(), solid(4, BLUE));
}

#[test]
fn a_changed_file_loses_its_cached_picture() {
    let (loader, folder) = (loader(1), tempfile::tempdir().unwrap());
    let path = folder.path().join("a.bmp");
    let write =
        |side, color| std::fs::write(&path, encode(RgbImage::from_pixel(side, side, Rgb(color)), ImageFormat::Bmp));
    let request = fit(&path, 4);
    write(4, [255, 0, 0]).unwrap();
    load_with(&loader, request.clone()).unwrap();
    loader.cached(&request).unwrap();
    pass(Duration::from_secs(1));

    write(8, [0, 0, 255]).unwrap();
    assert_eq!(*loader.cached(&request).unwrap(), solid(4, RED), "an unchanged file keeps it, and a hit does not look");
    pass(Duration::from_secs(1));
    assert!(loader.cached(&request).is_none());
    assert_eq!(*load_with(&loader, request.clone()).unwrap(), solid(4, BLUE));

    write(12, [255, 0, 0]).unwrap();
    assert_eq!(*load_with(&loader, request).unwrap(), solid(4, RED), "a load always looks");
}

#[test]
fn sources_are_equal_by_path_by_key_or_as_clones() {
    let path = std::path::PathBuf::from("a");
    assert_eq!(ImageSource::from(&path), ImageSource::from(path.as_path()));
    assert_ne!(ImageSource::from(path), red("a"));
    assert_eq!(red("a"), red("a"));
    let in_memory = bytes(b"one");
    assert_eq!(in_memory, ImageSource::from(&in_memory));
    assert_ne!(in_memory, bytes(b"two"));
}

#[test]
fn dropping_the_loader_cancels_its_loads_and_ends_its_workers() {
    thread_local!(static FAREWELL: Cell<Option<mpsc::Sender<()>>> = const { Cell::new(None) });
    let (loader, (farewell, worker_ended), (sender, deliveries)) = (loader(1), mpsc::channel(), mpsc::channel());
    let source = provided("a", move |delivery| {
        FAREWELL.set(Some(farewell.clone()));
        sender.send(delivery).unwrap();
    });
    let load = Watched::start(&loader, fit(source, 4), ImagePriority::Visible);
    let delivery = deliveries.recv_timeout(PATIENCE).unwrap();
    drop(loader);
    assert!(delivery.is_cancelled());
    delivery.complete(Ok(solid(4, RED).into()));
    assert_eq!(worker_ended.recv_timeout(PATIENCE), Err(mpsc::RecvTimeoutError::Disconnected));
    pass(Duration::from_secs(1));
    assert!(!load.is_done());
}

#[test]
fn a_thread_may_end_with_loads_under_way() {
    let (source, deliveries) = by_hand("a");
    let delivery = thread::spawn(move || {
        ImageLoader::current().prefetch(fit(source, 4)).detach();
        deliveries.recv_timeout(PATIENCE).unwrap()
    });
    assert!(delivery.join().unwrap().is_cancelled());
}

#[test]
#[cfg(target_pointer_width = "64")]
fn a_worker_that_cannot_start_is_an_error() {
    VirtualClock::install();
    let loader = ImageLoader::with_pool(pools::for_decoding(std::num::NonZeroUsize::MIN).stack_size(1 << 60).build());
    let error = load_with(&loader, fit(red("a"), 4)).unwrap_err();
    assert!(matches!(error.kind(), ImageErrorKind::NoWorker(_)), "{error}");
}

#[test]
#[cfg(target_os = "linux")]
fn workers_have_a_lower_priority() {
    let (sender, of_worker) = mpsc::channel();
    load(fit(provided("a", move |_| sender.send(niceness()).unwrap()), 4)).unwrap_err();
    assert!(of_worker.try_recv().unwrap() >= niceness().max(9));
}

#[cfg(target_os = "linux")]
fn niceness() -> i32 {
    rustix::process::getpriority_process(None).unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn workers_never_raise_their_priority() {
    use thread_priority::{NormalThreadSchedulePolicy::*, ThreadSchedulePolicy::Normal, thread_schedule_policy};

    let of_a_worker = || {
        let (sender, of_worker) = mpsc::channel();
        let report = move |_| sender.send((niceness(), thread_schedule_policy().unwrap())).unwrap();
        load_with(&ImageLoader::with_workers(std::num::NonZeroUsize::MIN), fit(provided("a", report), 4)).unwrap_err();
        of_worker.try_recv().unwrap()
    };
    // Both settings belong to this test's thread, and to those that it starts.
    for own in niceness()..=19 {
        rustix::process::setpriority_process(None, own).unwrap();
        assert_eq!(of_a_worker(), (own.max(9), Normal(Batch)));
    }
    let (thread, lowest) = (thread_priority::thread_native_id(), thread_priority::ThreadPriority::Min);
    // The policy is set even where the niceness that goes with it is refused.
    _ = thread_priority::set_thread_priority_and_policy(thread, lowest, Normal(Idle));
    assert_eq!(of_a_worker().1, Normal(Idle));
}
