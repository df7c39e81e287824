//! A mail reader over 100,000 generated messages. Start reading at `window.rs`, and then `mail.rs`.

mod cell;
mod compose;
mod list;
mod mail;
mod message;
mod preferences;
mod reader;
mod samples;
mod search;
mod sidebar;
mod store;
#[cfg(test)]
mod tests;
mod window;

use anyhow::Context;
use clap::Parser;
use rondo_ui::App;
use rondo_ui::testing::Harness;

const MESSAGE_COUNT: usize = 100_000;

/// Read, search and answer generated mail. Nothing is sent anywhere, and nothing is saved.
#[derive(Parser)]
struct Options {
    /// Write the window to a PNG file, and exit; needs no display
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<std::path::PathBuf>,
}

fn main() -> anyhow::Result<()> {
    let Some(file) = Options::parse().screenshot else {
        let app = App::new()?;
        let _mail = window::open(&app, samples::store(MESSAGE_COUNT), samples::keep_arriving(MESSAGE_COUNT))?;
        return Ok(app.run()?);
    };
    let harness = Harness::with_system_fonts();
    let mail = window::open(harness.app(), samples::store(MESSAGE_COUNT), rondo_loop::channel().1)?;
    harness.settle();
    let frame = mail.window.snapshot();
    let (size, color) = (frame.size(), image::ColorType::Rgba8);
    image::save_buffer_with_format(&file, &frame.to_rgba8(), size.width, size.height, color, image::ImageFormat::Png)
        .with_context(|| format!("cannot write the screenshot to {file:?}"))
}
