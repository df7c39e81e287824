//! Renders the manual's picture of each ready-made view, light beside dark. It needs no display.
//!
//! `cargo run --example manual_pictures -- docs/pictures [NAME]...`

mod collections;
mod controls;
mod layers;
mod scene;
mod text;

use std::path::{Path, PathBuf};

use clap::Parser;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{RgbImage, imageops};
use rondo_ui::testing::Harness;
use rondo_ui::{Appearance, Size, View};
use scene::Scene;

const WIDTH: f64 = 360.0;
const SCALE: f64 = 2.0;

/// Renders the manual's picture of each ready-made view.
#[derive(Parser)]
struct Options {
    /// The folder to write NAME.png into
    folder: PathBuf,
    /// The pictures to render; all of them by default
    names: Vec<String>,
}

fn main() -> anyhow::Result<()> {
    let Options { folder, names } = Options::parse();
    let scenes = [controls::SCENES, text::SCENES, layers::SCENES, collections::SCENES].concat();
    if let Some(unknown) = names.iter().find(|name| scenes.iter().all(|scene| scene.name != *name)) {
        anyhow::bail!("there is no picture called {unknown}");
    }
    fs_err::create_dir_all(&folder)?;
    let harness = Harness::with_system_fonts();
    for scene in scenes.iter().filter(|scene| names.is_empty() || names.iter().any(|name| name == scene.name)) {
        let [light, dark] = [Appearance::Light, Appearance::Dark].map(|appearance| render(&harness, scene, appearance));
        let mut both = RgbImage::new(2 * light.width(), light.height());
        imageops::replace(&mut both, &light, 0, 0);
        imageops::replace(&mut both, &dark, light.width().into(), 0);
        save(&both, &folder.join(scene.name).with_extension("png"))?;
    }
    Ok(())
}

fn render(harness: &Harness, scene: &Scene, appearance: Appearance) -> RgbImage {
    let size = Size::new(WIDTH, scene.height);
    let window = harness.show(View::new(), size);
    window.resize(size, SCALE);
    window.set_appearance(Some(appearance));
    harness.settle();
    (scene.build)(harness, &window);
    harness.settle();
    let shot = window.screenshot();
    window.close();
    RgbImage::from_fn(shot.size().width, shot.size().height, |x, y| {
        let [_, red, green, blue] = shot.pixel(x, y).to_be_bytes();
        [red, green, blue].into()
    })
}

fn save(picture: &RgbImage, path: &Path) -> anyhow::Result<()> {
    // Flat colours and text compress best unfiltered.
    let encoder =
        PngEncoder::new_with_quality(fs_err::File::create(path)?, CompressionType::Best, FilterType::NoFilter);
    Ok(picture.write_with_encoder(encoder)?)
}
