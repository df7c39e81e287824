//! Thumbnails for a whole folder, from the loader that lists use, on a run loop with no window.

use std::cell::{Cell, RefCell};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};
use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};
use rondo_images::{Bitmap, ContentMode, ImageError, ImageLoader, ImagePriority, ImageRequest, PixelSize};
use rondo_loop::RunLoop;

/// Write OUT_DIR/NAME.EXT.png for each picture IN_DIR/NAME.EXT.
///
/// A file that fails is named with the reason, and the rest are still written. The exit status is then 1.
#[derive(Parser)]
struct Options {
    /// Fit each picture within N x N pixels; smaller ones keep their size, unless they are drawings
    #[arg(long, value_name = "N")]
    fit: NonZeroU32,
    /// The folder of pictures: JPEG, PNG, WebP, GIF, BMP, TIFF, HEIC, AVIF, JPEG XL, camera RAW, SVG or ICO
    in_dir: PathBuf,
    /// The folder for the thumbnails, which is made if need be
    out_dir: PathBuf,
}

struct Batch {
    waiting: RefCell<std::vec::IntoIter<PathBuf>>,
    size: PixelSize,
    out_dir: PathBuf,
    bar: ProgressBar,
    failures: Cell<usize>,
}

impl Batch {
    /// Loads the next file, and after it another, until none is left.
    fn load_next(self: Rc<Self>) {
        let Some(path) = self.waiting.borrow_mut().next() else { return };
        let request = ImageRequest::new(&path, self.size, ContentMode::Fit);
        let finish = move |loaded| {
            if let Err(error) = self.save(&path, loaded) {
                self.bar.suspend(|| eprintln!("thumbnails: {path:?}: {error:#}"));
                self.failures.update(|count| count + 1);
            }
            self.bar.inc(1);
            self.load_next();
        };
        ImageLoader::current().load(request, ImagePriority::Visible, finish).detach();
    }

    fn save(&self, path: &Path, loaded: Result<Arc<Bitmap>, ImageError>) -> anyhow::Result<()> {
        let bitmap = loaded.map_err(|error| anyhow!("{}", error.kind()))?;
        let file = self.out_dir.join(path.file_name().unwrap_or_default()).with_added_extension("png");
        let PixelSize { width, height } = bitmap.size();
        image::save_buffer(&file, &bitmap.to_rgba8(), width, height, image::ColorType::Rgba8)
            .with_context(|| format!("cannot write {file:?}"))
    }
}

fn run(Options { fit, in_dir, out_dir }: Options) -> anyhow::Result<()> {
    let mut files = fs_err::read_dir(&in_dir)?.map(|entry| Ok(entry?.path())).collect::<anyhow::Result<Vec<_>>>()?;
    fs_err::create_dir_all(&out_dir)?;
    let real_out_dir = fs_err::canonicalize(&out_dir)?;
    let is_out_dir = |path: &Path| path.is_dir() && path.canonicalize().is_ok_and(|path| path == real_out_dir);
    ensure!(!is_out_dir(&in_dir), "OUT_DIR must not be IN_DIR, where a thumbnail could replace a picture");
    files.retain(|path| !is_out_dir(path));
    files.sort();

    let count = files.len();
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left")?;
    let batch = Rc::new(Batch {
        waiting: RefCell::new(files.into_iter()),
        size: PixelSize::new(fit.get(), fit.get()),
        out_dir,
        bar: ProgressBar::new(count as u64).with_style(style),
        failures: Cell::new(0),
    });
    // Enough to keep the workers busy, but so few that finished pictures cannot pile up before they are written.
    for _ in 0..2 * std::thread::available_parallelism().map_or(1, usize::from) {
        batch.clone().load_next();
    }
    // The run finishes by itself with the last load.
    RunLoop::current().run();
    batch.bar.finish_and_clear();

    let failures = batch.failures.get();
    println!("Wrote {} of {count} thumbnails to {:?}", count - failures, batch.out_dir);
    ensure!(failures == 0, "{failures} of {count} files failed");
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run(Options::parse()) else { return ExitCode::SUCCESS };
    eprintln!("thumbnails: {error:#}");
    ExitCode::FAILURE
}
