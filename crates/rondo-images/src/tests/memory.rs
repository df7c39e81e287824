//! The byte budget.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::mpsc;
use std::time::Duration;

use image::ImageFormat;
use rondo_loop::{AfterSource, Mode, RunLoop};

use super::support::*;
use crate::*;

/// A little more than three pictures of 100 x 100.
const BUDGET: usize = 125_000;

/// A file whose reader reports each time that it gets far into the pixels, and then waits to be let on.
struct Gated {
    file: Cursor<Vec<u8>>,
    arrived: mpsc::Sender<mpsc::Sender<()>>,
}

impl Read for Gated {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.file.position() > 40_000 {
            let (gate, opened) = mpsc::channel();
            if self.arrived.send(gate).is_ok() {
                opened.recv().ok();
            }
        }
        self.file.read(buffer)
    }
}

impl Seek for Gated {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

fn gated(name: &str, file: Vec<u8>) -> (ImageSource, mpsc::Receiver<mpsc::Sender<()>>) {
    let (arrived, gates) = mpsc::channel();
    let reader = move || Gated { file: Cursor::new(file.clone()), arrived: arrived.clone() };
    (provided(name, move |delivery| delivery.complete(Ok(ImageData::from_reader(reader())))), gates)
}

#[test]
fn the_least_recently_used_picture_is_evicted() {
    let loader = loader(1);
    loader.set_budget(BUDGET);
    let is_cached = |name| loader.cached(&fit(red(name), 100)).is_some();
    for name in ["a", "b", "c"] {
        load_with(&loader, fit(red(name), 100)).unwrap();
    }
    assert!(is_cached("a"));
    load_with(&loader, fit(red("d"), 100)).unwrap();
    assert_eq!(["a", "b", "c", "d"].map(is_cached), [true, false, true, true]);
    loader.set_budget(0);
    assert_eq!(loader.statistics().cached_bytes, 0);
}

#[test]
fn a_picture_in_use_counts_but_is_not_evicted() {
    let loader = loader(1);
    loader.set_budget(BUDGET);
    let shown = load_with(&loader, fit(red("a"), 100)).unwrap();
    for name in ["b", "c", "d", "e"] {
        load_with(&loader, fit(red(name), 100)).unwrap();
    }
    let is_cached = |name| loader.cached(&fit(red(name), 100)).is_some();
    assert_eq!(["a", "b", "c", "d", "e"].map(is_cached), [true, false, false, true, true]);
    loader.set_budget(0);
    assert!(is_cached("a") && !is_cached("e"));
    drop(shown);
    loader.set_screen_pixels(0);
    assert_eq!(loader.statistics().cached_bytes, 0);
}

#[test]
fn the_default_budget_follows_the_screen_and_a_chosen_one_does_not() {
    let loader = loader(1);
    let budget_for = |pixels| {
        loader.set_screen_pixels(pixels);
        loader.statistics().budget_bytes
    };
    assert_eq!([0, 8_000_000, 1_000_000].map(budget_for), [32 << 20, 160_000_000, 32 << 20]);
    loader.set_budget(BUDGET);
    assert_eq!(budget_for(8_000_000), BUDGET);
}

#[test]
fn a_running_decode_evicts_nothing() {
    let loader = loader(1);
    loader.set_budget(4 * BUDGET);
    for name in 0..12 {
        load_with(&loader, fit(red(&name.to_string()), 100)).unwrap();
    }
    let before = loader.statistics();
    let (source, gates) = gated("large", encode(photo(250, 250, 70), ImageFormat::WebP));
    let load = Watched::start(&loader, fit(source, 10), ImagePriority::Visible);
    let gate = gates.recv_timeout(PATIENCE).unwrap();
    let during = loader.statistics();
    assert!(
        during.decoding_bytes >= 250 * 250 * 4 && during.decoding_bytes + during.cached_bytes > during.budget_bytes
    );
    assert_eq!(during.cached_bytes, before.cached_bytes);
    drop((gates, gate));
    load.wait().unwrap();
    assert_eq!(loader.statistics().decoding_bytes, 0);
}

#[test]
fn readers_that_stall_hold_up_no_other_load_even_if_they_outnumber_the_workers() {
    let loader = loader(2);
    loader.set_budget(BUDGET);
    let stall = |name: &str| {
        let (source, gates) = gated(name, encode(photo(250, 250, 70), ImageFormat::WebP));
        let load = Watched::start(&loader, fit(source, 10), ImagePriority::Visible);
        (load, gates.recv_timeout(PATIENCE).unwrap())
    };
    let (loads, gates): (Vec<_>, Vec<_>) = ["a", "b", "c"].map(stall).into_iter().unzip();
    load_with(&loader, fit(bytes(&encode(photo(250, 250, 70), ImageFormat::WebP)), 10)).unwrap();
    assert!(!loads.iter().any(Watched::is_done));
    drop(gates);
    assert!(loads.into_iter().all(|load| load.wait().is_ok()));
}

#[test]
fn a_cancelled_decode_stops_reading() {
    let picture = photo(700, 700, 70);
    for file in [encode(picture.clone(), ImageFormat::Png), jpeg(&picture, |_| {})] {
        let loader = loader(1);
        assert!(file.len() > 150_000);
        let (source, gates) = gated("large", file);
        let task = loader.prefetch(fit(source, 10));
        let gate = gates.recv_timeout(PATIENCE).unwrap();
        drop((task, gate));
        assert_eq!(gates.recv_timeout(PATIENCE).unwrap_err(), mpsc::RecvTimeoutError::Disconnected);
    }
}

#[test]
fn prefetches_do_not_pile_up_while_installs_are_held_back() {
    let loader = loader(1);
    loader.set_budget(BUDGET);
    loader.set_install_policy(InstallPolicy::AfterTracking);
    RunLoop::current().add_common_mode(Mode::TRACKING);
    (0..20).for_each(|name| loader.prefetch(fit(red(&name.to_string()), 100)).detach());
    RunLoop::current().run_in_mode(Mode::TRACKING, Duration::from_secs(1), AfterSource::Continue);
    assert!((1..=BUDGET).contains(&loader.statistics().waiting_bytes));
    run_until(|| loader.is_idle());
}

#[test]
fn a_large_picture_needs_a_fraction_of_its_full_size() {
    let picture = photo(1600, 1200, 8);
    let indices: Vec<_> = picture.pixels().map(|pixel| pixel[0]).collect();
    let gif = gif_of((1600, 1200), [gif::Frame::from_indexed_pixels(1600, 1200, indices, None)]);
    let [png, bmp] = [ImageFormat::Png, ImageFormat::Bmp].map(|format| encode(picture.clone(), format));
    for file in [png, bmp, gif, jpeg(&picture, |_| {})] {
        let (loader, (source, gates)) = (loader(1), gated("large", file));
        let load = Watched::start(&loader, fill(source, 32, 22), ImagePriority::Visible);
        let gate = gates.recv_timeout(PATIENCE).unwrap();
        assert!((1..picture.len() / 4).contains(&loader.statistics().decoding_bytes));
        drop((gates, gate));
        load.wait().unwrap();
    }
}

#[test]
fn an_original_serves_other_sizes_until_it_is_evicted_or_invalidated() {
    let (loader, (asked, questions)) = (loader(1), mpsc::channel());
    loader.set_budget(BUDGET);
    let file = encode(photo(40, 40, 0), ImageFormat::Bmp);
    let source = provided("download", move |delivery| {
        asked.send(()).unwrap();
        delivery.complete(Ok(ImageData::from_original(file.clone())));
    });
    let asks_for = |side| {
        assert_eq!(load_with(&loader, fit(&source, side)).unwrap().size().width, side);
        questions.try_recv().is_ok()
    };
    assert_eq!([4, 5].map(asks_for), [true, false]);
    assert!(loader.statistics().cached_bytes > 40 * 40 * 3);
    loader.invalidate(&source);
    assert_eq!(loader.statistics().cached_bytes, 0);
    assert_eq!([4, 5].map(asks_for), [true, false]);
    for name in ["a", "b", "c"] {
        load_with(&loader, fit(red(name), 100)).unwrap();
    }
    assert!(asks_for(6));
}
