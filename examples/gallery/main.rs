//! Rondo's showcase: a folder's pictures in a list or a grid, under a header that shows what the run loop is doing.

mod cells;
mod gallery;
mod header;
mod photos;
mod samples;
mod viewer;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use clap::Parser;
use rondo_loop::Trace;
use rondo_ui::testing::Harness;
use rondo_ui::{App, Error};

use crate::gallery::Gallery;
use crate::photos::Album;

/// Browse a folder of pictures.
///
/// Scroll with the wheel, a finger or the keys, and watch the header: the loop switches to its tracking mode,
/// the timer in the common modes keeps counting, and the one in the default mode pauses.
///
/// A double click or Enter opens a picture. Ctrl+F filters by name, F12 shows what each frame costs, and Ctrl+Q quits.
#[derive(Parser)]
struct Options {
    /// The folder to show [default: generated sample pictures]
    dir: Option<PathBuf>,
    /// Write the window to a PNG file once its pictures have loaded, and exit; needs no display
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// On quitting, write the loop's turns and callbacks to a Chrome trace, for ui.perfetto.dev
    #[arg(long, value_name = "FILE.json")]
    trace: Option<PathBuf>,
}

fn main() -> ExitCode {
    let Err(error) = run(Options::parse()) else { return ExitCode::SUCCESS };
    eprintln!("gallery: {error:#}");
    ExitCode::FAILURE
}

fn run(options: Options) -> anyhow::Result<()> {
    let album = options.dir.as_deref().map_or_else(|| Ok(Album::samples()), Album::read)?;
    // The file is made first, so that a wrong path is not found out only after the run that was to be recorded.
    let trace_file =
        options.trace.map(|path| File::create(&path).with_context(|| format!("cannot write the trace to {path:?}")));
    let trace = trace_file.transpose()?.map(|file| (Trace::start(), file));
    let outcome = match options.screenshot {
        Some(file) => screenshot(album, &file),
        None => browse(album),
    };
    if let Some((trace, file)) = trace {
        trace.write_json(file).context("cannot write the trace")?;
    }
    outcome
}

fn browse(album: Album) -> anyhow::Result<()> {
    let app = App::new().map_err(|error| match error {
        Error::NoDisplay(_) => anyhow!("{error}; start it on a desktop, or pass --screenshot FILE.png"),
        other => other.into(),
    })?;
    let _gallery = Gallery::open(&app, album)?;
    Ok(app.run()?)
}

fn screenshot(album: Album, file: &Path) -> anyhow::Result<()> {
    let harness = Harness::with_system_fonts();
    let gallery = Gallery::open(harness.app(), album)?;
    harness.settle();
    let frame = harness.window(&gallery.window).screenshot();
    let (size, color) = (frame.size(), image::ColorType::Rgba8);
    image::save_buffer_with_format(file, &frame.to_rgba8(), size.width, size.height, color, image::ImageFormat::Png)
        .with_context(|| format!("cannot write the screenshot to {file:?}"))
}
