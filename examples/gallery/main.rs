//! Rondo's showcase: a photo browser. It only ever reads the user's pictures.
//!
//! | To see how it | Read |
//! |---|---|
//! | Puts the window together, and remembers it | `launch`, `gallery`, `settings` |
//! | Loads a huge folder without holding up the window | `album`, with `folder`, `photo` and `rows` |
//! | Shows photos in lists | `grid`, `table`, `browser` |
//! | Shows folders in a lazy outline | `sidebar` |
//! | Zooms into one photo | `viewer` |
//! | Defines menus and shortcuts | `commands`, `menus` |
//! | Watches the run loop | `status_bar` |
//! | Provides pictures that are not files | `samples`, `landscape` |

mod album;
mod browser;
mod commands;
mod folder;
mod gallery;
mod grid;
mod info_panel;
mod landscape;
mod launch;
mod menus;
mod notice;
mod photo;
mod rows;
mod samples;
mod settings;
mod sidebar;
mod status_bar;
mod style;
mod table;
mod toolbar;
mod viewer;
mod wording;

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use clap::Parser;
use rondo_loop::{RunLoop, Trace, sleep};
use rondo_ui::testing::Harness;
use rondo_ui::{App, Error, ImageLoader};

use crate::album::{AlbumDelegate, Progress};
use crate::folder::Place;
use crate::launch::Profile;

/// Browse a folder of pictures.
///
/// A double click or Enter opens a picture, and the menus name the other keys. No picture is ever changed.
///
/// Scroll, and watch the status bar: the loop switches to its tracking mode, the timer in the common modes keeps
/// counting, and the one in the default mode pauses.
///
/// A folder of more than 2,000 files first shows 128 of them, in order among themselves. The rest join them once the
/// folder has been read.
#[derive(Parser)]
struct Options {
    /// The folder to show [default: the last one shown, or else generated sample pictures]
    dir: Option<PathBuf>,
    /// Write the first full screen of pictures to a PNG file, and exit; needs no display, and implies --forget
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// On quitting, write the loop's turns and callbacks to a Chrome trace, for ui.perfetto.dev
    #[arg(long, value_name = "FILE.json")]
    trace: Option<PathBuf>,
    /// Neither read nor write the settings and the cache of thumbnails
    #[arg(long)]
    forget: bool,
    /// Print the times to the first full screen, the whole listing and the final order, and quit; implies --forget
    #[arg(long, conflicts_with = "screenshot")]
    time_loading: bool,
}

fn main() -> ExitCode {
    let Err(error) = run(&Options::parse()) else { return ExitCode::SUCCESS };
    eprintln!("gallery: {error:#}");
    ExitCode::FAILURE
}

fn run(options: &Options) -> anyhow::Result<()> {
    let place = options.dir.as_deref().map(readable_folder).transpose()?;
    // The file is made first, so that a wrong path is not found out only after the run that was to be recorded.
    let trace_file = options
        .trace
        .as_ref()
        .map(|path| File::create(path).with_context(|| format!("cannot write the trace to {path:?}")));
    let trace = trace_file.transpose()?.map(|file| (Trace::start(), file));
    let outcome = match &options.screenshot {
        Some(file) => screenshot(place, file),
        None if options.time_loading => time_loading(place),
        None => browse(place, if options.forget { Profile::forgetful() } else { Profile::of_user() }),
    };
    if let Some((trace, file)) = trace {
        trace.write_json(file).context("cannot write the trace")?;
    }
    outcome
}

fn readable_folder(dir: &Path) -> anyhow::Result<Place> {
    dir.read_dir().and_then(|_| dir.canonicalize()).map(Place::Folder).map_err(|error| {
        let cure = match error.kind() {
            ErrorKind::PermissionDenied => "get permission to read it",
            _ => "pass a folder that exists",
        };
        anyhow!("cannot read the folder {dir:?}: {error}; {cure}, or pass none")
    })
}

fn connect_to_display() -> anyhow::Result<App> {
    App::new().map_err(|error| match error {
        Error::NoDisplay(_) => anyhow!("{error}; start it on a desktop, or pass --screenshot FILE.png"),
        other => other.into(),
    })
}

fn browse(place: Option<Place>, profile: Profile) -> anyhow::Result<()> {
    let app = connect_to_display()?;
    let _gallery = launch::open(&app, place, profile)?;
    let outcome = app.run();
    ImageLoader::current().disk_cache().map(|cache| cache.flush(Duration::from_secs(2)));
    Ok(outcome?)
}

fn time_loading(place: Option<Place>) -> anyhow::Result<()> {
    let (start, app) = (Instant::now(), connect_to_display()?);
    let (gallery, quitter) = (launch::open(&app, place, Profile::forgetful())?, app.clone());
    let _watch = RunLoop::current().spawn(async move {
        let report = async |step: &str, is_reached: &dyn Fn() -> bool| {
            while !is_reached() {
                sleep(Duration::from_millis(1)).await;
            }
            println!("{step}: {:.1} ms", start.elapsed().as_secs_f64() * 1e3);
        };
        report("first full screen", &|| gallery.has_full_screen()).await;
        report("all listed", &|| !matches!(gallery.album.progress(), Progress::Listing { .. })).await;
        report("final order", &|| matches!(gallery.album.progress(), Progress::Done | Progress::Failed(_))).await;
        quitter.quit();
    });
    Ok(app.run()?)
}

fn screenshot(place: Option<Place>, file: &Path) -> anyhow::Result<()> {
    let harness = Harness::with_system_fonts();
    let gallery = launch::open(harness.app(), place, Profile::forgetful())?;
    anyhow::ensure!(harness.run_until(|| gallery.has_full_screen(), Duration::from_secs(60)), "no pictures came");
    harness.next_frame();
    let frame = harness.window(&gallery.window).screenshot();
    let (size, color) = (frame.size(), image::ColorType::Rgba8);
    image::save_buffer_with_format(file, &frame.to_rgba8(), size.width, size.height, color, image::ImageFormat::Png)
        .with_context(|| format!("cannot write the screenshot to {file:?}"))
}
