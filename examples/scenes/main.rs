//! A feed, a photo grid and a table under a ticking clock: the scenes that the scroll benchmark measures besides the list.

mod feed;
mod grid;
mod lines;
mod table;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::{Parser, ValueEnum};
use rondo_loop::Timer;
use rondo_ui::{App, DiskCache, ImageLoader, Label, Rect, Size, TextStyle, View};

use crate::lines::Lines;

const HEADER_HEIGHT: f64 = 40.0;

#[derive(Clone, Copy, ValueEnum)]
enum Scene {
    /// A name over a paragraph for each line of a text file
    Feed,
    /// A tile for each photo in a folder
    Grid,
    /// Ten columns for each line of a text file
    Table,
}

#[derive(Parser)]
struct Options {
    #[arg(long)]
    scene: Scene,
    /// The window's inner size
    #[arg(long, value_name = "WxH", default_value = "1280x800", value_parser = parse_size)]
    size: Size,
    /// Keep thumbnails in this folder from one launch to the next
    #[arg(long, value_name = "FOLDER")]
    disk_cache: Option<PathBuf>,
    /// The folder of photos, or the text file with tabs between its fields
    path: PathBuf,
}

fn parse_size(text: &str) -> Result<Size, &'static str> {
    let sides = text.split_once('x').and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    sides.map(|(width, height)| Size::new(width, height)).ok_or("expected WIDTHxHEIGHT")
}

fn run(Options { scene, size, disk_cache, path }: Options) -> anyhow::Result<()> {
    let app = App::new()?;
    if let Some(folder) = disk_cache {
        ImageLoader::current().set_disk_cache(DiskCache::new(folder));
    }
    let content = match scene {
        Scene::Feed => feed::new(Lines::read(&path)?),
        Scene::Grid => grid::new(&path)?,
        Scene::Table => table::new(Lines::read(&path)?),
    };
    let (page, clock, start) = (View::new(), Label::styled("0.0 s", TextStyle::new().size(15.0)), Instant::now());
    page.place(&clock, |_| Rect::new(12.0, 0.0, 188.0, HEADER_HEIGHT));
    page.place(content, |bounds| bounds.split_top(HEADER_HEIGHT).1);
    let tick = move |_: &Timer| clock.set_text(format!("{:.1} s", start.elapsed().as_secs_f64()));
    let _clock = Timer::every(Duration::from_millis(100)).start(tick);
    app.open_window("Scenes", size)?.set_content(&page);
    Ok(app.run()?)
}

fn main() -> ExitCode {
    let Err(error) = run(Options::parse()) else { return ExitCode::SUCCESS };
    eprintln!("scenes: {error}");
    ExitCode::FAILURE
}
