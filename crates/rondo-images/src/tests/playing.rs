//! What playing costs, and how an animation follows its source and its size.

use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, mpsc};

use rondo_loop::{Mode, RunLoop};

use super::animations::*;
use super::counted_download::Download;
use super::support::*;
use crate::*;

/// The bytes of a frame of 64 x 64, with its records.
const FRAME_BYTES: usize = 64 * 64 * 4 + 256;

fn numbers(recording: &Recording) -> Vec<u32> {
    recording.take_numbers().into_iter().map(|(_, number)| number).collect()
}

#[test]
fn a_short_loop_keeps_its_frames_and_a_long_one_only_a_few() {
    let loader = loader(2);
    loader.set_budget(40 * FRAME_BYTES);
    let short = Recording::start(&loader, fit(bytes(&endless_gif(64, 5)), 64));
    pass(ms(1050));
    let shown = short.take();
    assert!(Arc::ptr_eq(&shown[0].1, &shown[5].1));
    let statistics = loader.statistics();
    assert_eq!((statistics.frame_bytes, statistics.animation_decoder_bytes), (4 * FRAME_BYTES + 256, 0));
    assert_eq!((statistics.installs, statistics.animation_frames, loader.is_idle()), (1, 10, true));

    loader.set_budget(4 * FRAME_BYTES);
    pass(ms(1000));
    assert_eq!(numbers(&short), [1, 2, 3, 4, 0, 1, 2, 3, 4, 0]);
    assert!(loader.statistics().frame_bytes <= 3 * FRAME_BYTES);
    drop(short);

    loader.set_budget(40 * FRAME_BYTES);
    let long = Recording::start(&loader, fit(bytes(&endless_gif(64, 200)), 64));
    pass(ms(50));
    for nth in 1..450 {
        pass(ms(100));
        assert_eq!(numbers(&long), [nth % 200]);
        assert!(loader.statistics().frame_bytes <= if nth < 20 { 13 } else { 3 } * FRAME_BYTES);
    }
    drop(long);
    assert_eq!((loader.statistics().frame_bytes, loader.statistics().animation_decoder_bytes), (0, 0));
}

#[test]
fn those_who_show_one_picture_share_its_frames_and_part_when_one_pauses() {
    let loader = loader(2);
    loader.set_budget(8 * FRAME_BYTES);
    let request = fit(bytes(&endless_gif(64, 50)), 64);
    let all: Vec<_> = (0..20).map(|_| Recording::start(&loader, request.clone())).collect();
    pass(ms(550));
    assert_eq!(loader.statistics().frame_bytes, 3 * FRAME_BYTES);
    all[0].animation.pause();
    pass(ms(1000));
    all[0].animation.play();
    pass(ms(200));
    // Its frame has to be decoded anew, and comes with the next beat.
    assert_eq!(all[0].take_numbers()[4..], [(500, 5), (1617, 6), (1700, 7)]);
    assert_eq!(numbers(&all[19]), Vec::from_iter(1..=17));
}

#[test]
fn many_animations_share_wake_ups_and_keep_their_pace() {
    let loader = loader(2);
    let start = |_| {
        pass(ms(2));
        Recording::start(&loader, fit(bytes(&endless_gif(4, 3)), 4))
    };
    let all: Vec<_> = (0..50).map(start).collect();
    pass(ms(1000));
    let (before, mut beats) = (loader.statistics().animation_frames, 0);
    let end = RunLoop::current().now() + ms(10_000);
    while RunLoop::current().now() < end {
        let frames = loader.statistics().animation_frames;
        run_until(|| loader.statistics().animation_frames > frames);
        beats += 1;
    }
    assert!((550..=590).contains(&beats), "{beats}");
    assert!((4990..=5020).contains(&(loader.statistics().animation_frames - before)));
    all.iter().for_each(|each| each.animation.pause());
    assert_eq!(RunLoop::current().run_until(|| false, ms(1000)), rondo_loop::RunResult::Finished);
}

#[test]
fn the_policy_stops_animations_in_tracking_or_altogether() {
    let loader = loader(1);
    let recording = Recording::start(&loader, fit(bytes(&endless_gif(4, 50)), 4));
    RunLoop::current().add_common_mode(Mode::TRACKING);
    let track = || {
        let _gesture = rondo_loop::Source::new().in_modes(Mode::TRACKING).start(|| {});
        RunLoop::current().run_in_mode_until(Mode::TRACKING, || false, ms(250));
    };
    track();
    loader.set_animation_policy(AnimationPolicy::OutsideTracking);
    track();
    pass(ms(150));
    loader.set_animation_policy(AnimationPolicy::Never);
    pass(ms(1000));
    assert_eq!(recording.take_numbers(), [(100, 1), (200, 2), (500, 3), (600, 4)]);
}

#[test]
fn another_size_goes_on_from_the_same_frame_even_when_finished() {
    let (loader, source) = (loader(1), bytes(&counting_gif(64, &[10; 6], None)));
    let recording = Recording::start(&loader, fit(&source, 64).for_display());
    let resize = |side| {
        let request = fit(&source, side).for_display();
        let still = load_with(&loader, request.clone()).unwrap();
        assert!(still.may_be_animated());
        recording.animation.set_picture(&request, &still);
    };
    pass(ms(350));
    recording.take();
    resize(16);
    pass(ms(1000));
    resize(32);
    pass(ms(1000));
    let shown = recording.take().into_iter().map(|(time, frame)| (time, frame.size().width, frame.pixel(0, 0)));
    let expected = [(350, 16, 3), (400, 16, 4), (500, 16, 5), (1350, 32, 5)];
    assert_eq!(Vec::from_iter(shown), expected.map(|(time, side, number)| (time, side, color_of(number))));
    assert!(recording.animation.is_finished());
}

#[test]
fn a_download_is_repeated_only_once_and_only_if_the_cache_has_dropped_it() {
    for (budget, expected) in [(1 << 20, 1), (100, 2)] {
        let (loader, downloads) = (loader(1), Arc::new(AtomicUsize::new(0)));
        loader.set_budget(budget);
        let source = ImageSource::from_provider(Download(endless_gif(8, 5), downloads.clone()));
        let recording = Recording::start(&loader, fit(source, 8));
        pass(ms(2050));
        assert_eq!((recording.take().len(), downloads.load(Ordering::Relaxed)), (20, expected));
    }
}

#[test]
fn a_file_is_closed_between_frames_and_a_change_is_announced() {
    let (loader, folder) = (loader(1), tempfile::tempdir().unwrap());
    let path = folder.path().canonicalize().unwrap().join("a.gif");
    fs::write(&path, endless_gif(64, 10)).unwrap();
    loader.set_budget(4 * FRAME_BYTES);
    let (changed, changes) = mpsc::channel();
    let _watch = loader.watch(&(&path).into(), move || changed.send(()).unwrap());
    let recording = Recording::start(&loader, fit(&path, 64));
    pass(ms(1550));
    assert_eq!((recording.animation.frame_index(), changes.try_iter().count()), (5, 0));
    if cfg!(target_os = "linux") {
        let mut open =
            fs::read_dir("/proc/self/fd").unwrap().filter_map(|entry| fs::read_link(entry.ok()?.path()).ok());
        assert!(!open.any(|target| target == path));
    }

    fs::write(&path, endless_gif(32, 2)).unwrap();
    pass(ms(1000));
    assert_eq!((recording.animation.frame_index(), changes.try_iter().count()), (9, 1));
    recording.take();
    recording.animation.set_picture(&fit(&path, 64), &load_with(&loader, fit(&path, 64)).unwrap());
    pass(ms(350));
    assert_eq!(numbers(&recording), [1, 0, 1]);
}

#[test]
fn a_thumbnail_on_disk_says_whether_it_is_animated() {
    let folder = tempfile::tempdir().unwrap();
    let [animated, still] = [("a.gif", 3), ("b.gif", 1)].map(|(name, frames)| {
        fs::write(folder.path().join(name), endless_gif(8, frames)).unwrap();
        fit(folder.path().join(name), 4)
    });
    for hits in [0, 2] {
        let (loader, disk_cache) = (loader(1), DiskCache::new(folder.path().join("cache")));
        loader.set_disk_cache(disk_cache.clone());
        assert!(!load_with(&loader, still.clone()).unwrap().may_be_animated());
        let recording = Recording::start(&loader, animated.clone());
        pass(ms(350));
        assert_eq!((numbers(&recording), disk_cache.statistics().hits), (vec![1, 2, 0], hits));
    }
}

#[test]
fn a_picture_of_which_nothing_is_known_is_found_out() {
    let loader = loader(1);
    let jpeg = jpeg(&photo(8, 8, 0), |_| {});
    for (source, is_animated) in [
        (bytes(&endless_gif(4, 2)), true),
        (bytes(&endless_gif(4, 1)), false),
        (bytes(&jpeg), false),
        (red("red"), false),
    ] {
        let unknown = Arc::new(solid(4, BLUE));
        let animation = loader.animate(fit(source, 4), unknown.clone(), drop);
        animation.play();
        pass(ms(150));
        assert_eq!((unknown.may_be_animated(), animation.is_playing()), (is_animated, is_animated));
    }
}

#[test]
fn pictures_on_screen_go_before_frames_and_the_others_take_turns_with_them() {
    use crate::priority::Rank;
    let (pool, order) =
        (crate::pools::for_decoding(std::num::NonZeroUsize::MIN).build(), Arc::new(Mutex::new(String::new())));
    rondo_loop::VirtualClock::install();
    let submit = |rank: Rank, step: Box<dyn FnOnce() + Send>| {
        let job = pool.job(rank);
        job.post(step).unwrap();
        job.detach();
    };
    let (open, gate) = mpsc::channel::<()>();
    submit(ImagePriority::Visible.into(), Box::new(move || _ = gate.recv()));
    for (rank, letter) in
        [(Rank::Frame, 'f'), (ImagePriority::Prefetch.into(), 'p'), (ImagePriority::Visible.into(), 'v')]
    {
        for order in [(); 3].map(|()| order.clone()) {
            // Longer than either side can save up twice over, so that each step uses up a turn.
            submit(
                rank,
                Box::new(move || {
                    std::thread::sleep(ms(if letter == 'v' { 1 } else { 101 }));
                    order.lock().unwrap().push(letter);
                }),
            );
        }
    }
    drop(open);
    pass(ms(1));
    pool.close();
    assert_eq!(*order.lock().unwrap(), "vvvfpfpfp");
}
