//! Why images are decoded on workers and installed one per turn: one screenful, loaded in three ways.
//!
//! Input and frames wait for as long as a turn of the loop lasts, so the longest turn is what a user feels.

use std::cell::RefCell;
use std::io::Cursor;
use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use clap::Parser;
use image::{ImageFormat, ImageReader, Rgb, RgbImage};
use rondo_images::{ContentMode, ImageLoader, ImagePriority, ImageRequest, ImageSource, PixelSize};
use rondo_loop::{Activity, Observer, RunLoop, Slicer, TurnId};

const SCREENFUL: usize = 8;
const THUMBNAIL: PixelSize = PixelSize::new(128, 88);

/// Load one screenful of thumbnails in three ways, and print the longest turn of the run loop for each.
#[derive(Parser)]
struct Options {
    /// JPEG or PNG files [default: eight generated photos of 2 megapixels]
    files: Vec<PathBuf>,
}

/// A file's name and content.
type Photo = (String, Arc<[u8]>);
/// Called on the main thread as each thumbnail is ready.
type Done = Rc<dyn Fn(anyhow::Result<()>)>;

fn all_in_one_turn(photos: &[Photo], done: Done) {
    let photos = photos.to_vec();
    RunLoop::current().post(move || photos.iter().for_each(|photo| done(decode_here(photo))));
}

fn one_per_turn(slicer: &Slicer, photos: &[Photo], done: Done) {
    for photo in photos {
        let (photo, done) = (photo.clone(), done.clone());
        slicer.push(move || done(decode_here(&photo))).detach();
    }
}

fn on_workers(photos: &[Photo], done: Done) {
    for (name, file) in photos {
        let (name, done) = (name.clone(), done.clone());
        let request = ImageRequest::new(ImageSource::from_bytes(file.clone()), THUMBNAIL, ContentMode::Fit);
        let install = move |loaded: Result<_, _>| done(loaded.map(drop).context(name));
        ImageLoader::current().load(request, ImagePriority::Visible, install).detach();
    }
}

/// What a program with no loader does.
fn decode_here((name, file): &Photo) -> anyhow::Result<()> {
    let picture = ImageReader::new(Cursor::new(file)).with_guessed_format()?.decode().context(name.clone())?;
    std::hint::black_box(picture.thumbnail(THUMBNAIL.width, THUMBNAIL.height));
    Ok(())
}

/// The time for which the loop is awake in each turn.
#[derive(Default)]
struct Stopwatch {
    awake_since: Option<Instant>,
    this_turn: Duration,
    longest_turn: Duration,
}

impl Stopwatch {
    fn observe(&mut self, activity: Activity) {
        let now = Instant::now();
        self.this_turn += self.awake_since.map_or(Duration::ZERO, |since| now - since);
        self.longest_turn = self.longest_turn.max(self.this_turn);
        self.awake_since = (activity != Activity::BEFORE_WAITING).then_some(now);
        if activity == Activity::BEFORE_TIMERS {
            self.this_turn = Duration::ZERO;
        }
    }
}

/// Runs the loop until what `start` began is done, and prints a line of the table.
fn measure(way: &str, count: usize, start: impl FnOnce(Done)) -> anyhow::Result<()> {
    let stopwatch = Rc::new(RefCell::new(Stopwatch::default()));
    let observed = stopwatch.clone();
    // Last of all the observers, so that a slicer's task does not count as sleep.
    let _observer = Observer::new(Activity::all()).order(i32::MAX).start(move |now| observed.borrow_mut().observe(now));

    let results = Rc::new(RefCell::new(Vec::new()));
    let (collected, began) = (results.clone(), Instant::now());
    start(Rc::new(move |result| collected.borrow_mut().push(result.map(|()| RunLoop::current().current_turn()))));
    RunLoop::current().run_until(|| results.borrow().len() == count, Duration::MAX);

    let [longest, total] = [stopwatch.borrow().longest_turn, began.elapsed()].map(|time| time.as_secs_f64() * 1e3);
    let mut turns: Vec<Option<TurnId>> = results.take().into_iter().collect::<anyhow::Result<_>>()?;
    turns.dedup();
    println!("{way:<36}{:>6}{longest:>13.2} ms{total:>10.1} ms", turns.len());
    Ok(())
}

fn generated_photos() -> anyhow::Result<Vec<Photo>> {
    let shade = |x: u32, y: u32| Rgb([x / 8, y / 6, (x + y) / 14].map(|level| level as u8 + (x ^ y) as u8 % 24));
    let mut file = Cursor::new(Vec::new());
    RgbImage::from_fn(1600, 1200, shade).write_to(&mut file, ImageFormat::Jpeg)?;
    Ok(vec![("a generated photo".to_owned(), file.into_inner().into()); SCREENFUL])
}

fn run(Options { files }: Options) -> anyhow::Result<()> {
    let read = |path: &PathBuf| Ok((format!("{path:?}"), fs_err::read(path)?.into()));
    let photos = if files.is_empty() { generated_photos() } else { files.iter().map(read).collect() }?;
    let (count, slicer) = (photos.len(), Slicer::new());
    println!("{:<36}{:>6}{:>16}{:>13}", format!("{count} thumbnails"), "turns", "longest turn", "in all");
    measure("all in one turn", count, |done| all_in_one_turn(&photos, done))?;
    measure("one per turn on the main thread", count, |done| one_per_turn(&slicer, &photos, done))?;
    measure("on workers, installed one per turn", count, |done| on_workers(&photos, done))
}

fn main() -> ExitCode {
    let Err(error) = run(Options::parse()) else { return ExitCode::SUCCESS };
    eprintln!("slicing: {error:#}");
    ExitCode::FAILURE
}
