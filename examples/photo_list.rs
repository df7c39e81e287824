//! A list of photos under a ticking clock: the program that the scroll benchmark measures.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use rondo_loop::Timer;
use rondo_ui::{App, Color, ImageView, Label, ListView, Rect, Size, TextStyle, View};

const TEXT: TextStyle = TextStyle::new().size(15.0);

#[derive(Parser)]
struct Options {
    /// The window's inner size
    #[arg(long, value_name = "WxH", default_value = "1280x800", value_parser = parse_size)]
    size: Size,
    /// Show this many rows of text instead of photos
    #[arg(long, required_unless_present = "dir", conflicts_with = "dir")]
    rows: Option<usize>,
    /// The folder of photos
    dir: Option<PathBuf>,
}

fn parse_size(text: &str) -> Result<Size, &'static str> {
    let sides = text.split_once('x').and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    sides.map(|(width, height)| Size::new(width, height)).ok_or("expected WIDTHxHEIGHT")
}

rondo_ui::cell! {
    struct Row(View, ImageView, [Label; 2]);
}

fn make_row() -> Row {
    let lines = [TEXT, TEXT.color(Color::SECONDARY_LABEL)].map(|style| Label::styled("", style));
    let (row, image) = (View::new(), ImageView::new());
    row.place(&image, |_| Rect::new(12.0, 4.0, 128.0, 88.0));
    row.place(&lines[0], |row| Rect::new(152.0, 24.0, row.width - 172.0, 24.0));
    row.place(&lines[1], |row| Rect::new(152.0, 48.0, row.width - 172.0, 24.0));
    Row(row, image, lines)
}

fn run(Options { size, rows, dir }: Options) -> anyhow::Result<()> {
    let app = App::new()?;
    let mut files = Vec::new();
    for entry in dir.iter().map(fs_err::read_dir).collect::<Result<Vec<_>, _>>()?.into_iter().flatten() {
        files.push(entry?.path());
    }
    files.sort();

    let list = ListView::new(make_row);
    // Nothing can be selected here, which leaves the mouse free to pan.
    list.set_pans_with_mouse(true);
    list.set_row_height(96.0);
    list.set_rows(rows.unwrap_or(files.len()), move |Row(_, image, [name, detail]), index| {
        let file = files.get(index).inspect(|path| image.load(*path));
        image.set_hidden(file.is_none());
        let title = file.and_then(|path| path.file_name()).map(|name| name.display().to_string());
        name.set_text(title.unwrap_or_else(|| format!("Row {}", index + 1)));
        let kilobytes = file.map_or(index as u64 + 1, |path| path.metadata().map_or(0, |file| file.len() / 1024));
        detail.set_text(format!("{kilobytes} KB"));
    });

    let (page, clock, start) = (View::new(), Label::styled("0.0 s", TEXT), Instant::now());
    page.place(&clock, |_| Rect::new(12.0, 0.0, 188.0, 40.0));
    page.place(&list, |bounds| bounds.split_top(40.0).1);
    let tick = move |_: &Timer| clock.set_text(format!("{:.1} s", start.elapsed().as_secs_f64()));
    let _clock = Timer::every(Duration::from_millis(100)).start(tick);
    app.open_window("Photos", size)?.set_content(&page);
    Ok(app.run()?)
}

fn main() -> ExitCode {
    run(Options::parse()).inspect_err(|error| eprintln!("photo_list: {error}")).map_or(ExitCode::FAILURE, |()| 0.into())
}
