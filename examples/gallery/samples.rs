//! Generated pictures, with made-up names and dates. Each is painted on the loader's workers when it is asked for.

use jiff::Span;
use jiff::civil::{Date, DateTime, date};
use rondo_ui::{ContentMode, ImageDelivery, ImageKey, ImageProvider, PixelSize};

use super::landscape::{LIGHTS, Landscape, Light, Terrain};

const COUNT: u64 = 360;
const NEWEST: Date = date(2025, 9, 15);
const PLACES: [(&str, Terrain); 9] = [
    ("Lake", Terrain::Lake),
    ("Summit", Terrain::Peaks),
    ("Forest", Terrain::Forest),
    ("Bay", Terrain::Sea),
    ("Dunes", Terrain::Dunes),
    ("Fjord", Terrain::Lake),
    ("Pinewood", Terrain::Forest),
    ("Ridge", Terrain::Peaks),
    ("Islands", Terrain::Sea),
];
/// Each side divides by this, so a picture has exactly its shape at each of so many smaller sizes.
const STEPS: u32 = 20;
const SIZES: [(u32, u32); 11] = [
    (1800, 1200),
    (1000, 1500),
    (1600, 1200),
    (1920, 1080),
    (1300, 1300),
    (1800, 1200),
    (1080, 1440),
    (2300, 1000),
    (1600, 1200),
    (1000, 1500),
    (1800, 1200),
];

#[derive(Clone, Copy)]
pub(crate) struct Sample(u64);

impl Sample {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..COUNT).map(Self)
    }

    pub(crate) fn number(self) -> u64 {
        self.0 + 1
    }

    pub(crate) fn name(self) -> String {
        format!("{} at {} {}", self.pick(&PLACES).0, self.light().name, self.number())
    }

    pub(crate) fn size(self) -> PixelSize {
        let &(width, height) = self.pick(&SIZES);
        PixelSize::new(width, height)
    }

    pub(crate) fn date(self) -> DateTime {
        let day = NEWEST - Span::new().days(self.0.cast_signed() * 2);
        day.at(self.light().hour, fastrand::Rng::with_seed(self.0).i8(0..60), 0, 0)
    }

    fn light(self) -> &'static Light {
        self.pick(&LIGHTS)
    }

    /// The lists' lengths have no common factor, so no two samples are alike in all three.
    fn pick<T>(self, list: &[T]) -> &T {
        &list[self.0 as usize % list.len()]
    }
}

impl ImageProvider for Sample {
    fn key(&self) -> ImageKey {
        ImageKey::new(self.name(), 0)
    }

    fn provide(&self, delivery: ImageDelivery) {
        let (full, wanted) = (self.size(), delivery.size());
        let steps_for = |wanted: u32, full: u32| (STEPS * wanted).div_ceil(full).clamp(1, STEPS);
        // A thumbnail fills its cell, and needs only enough pixels for that. The viewer fits the picture, and gets all.
        let steps = match delivery.mode() {
            ContentMode::Fill => steps_for(wanted.width, full.width).max(steps_for(wanted.height, full.height)),
            _ => STEPS,
        };
        let size = PixelSize::new(full.width / STEPS * steps, full.height / STEPS * steps);
        delivery.complete(Ok(Landscape::new(self.0, self.pick(&PLACES).1, self.light(), size).paint().into()));
    }
}
