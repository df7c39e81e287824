//! Landscapes that are painted and encoded as JPEG on the loader's workers, only once they are asked for.

use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;
use rondo_ui::{ImageData, ImageDelivery, ImageErrorKind, ImageKey, ImageProvider};

const COUNT: u64 = 360;
const RIDGES: usize = 5;
const PLACES: [&str; 12] = [
    "Ridge",
    "Valley",
    "Highlands",
    "Pass",
    "Foothills",
    "Summit",
    "Plateau",
    "Range",
    "Basin",
    "Moor",
    "Gorge",
    "Fells",
];

struct Light {
    name: &'static str,
    sky: u32,
    horizon: u32,
    sun: u32,
    land: u32,
}

const LIGHTS: [Light; 7] = [
    Light { name: "dawn", sky: 0x5B7DB1, horizon: 0xFFD3B0, sun: 0xFFF4DC, land: 0x2A2F4F },
    Light { name: "noon", sky: 0x2F80D8, horizon: 0xCFEBFA, sun: 0xFFFFF2, land: 0x14503C },
    Light { name: "sunset", sky: 0x53307A, horizon: 0xFF9A52, sun: 0xFFE9B0, land: 0x2B1233 },
    Light { name: "midnight", sky: 0x070D24, horizon: 0x3A5A8C, sun: 0xE8EEFA, land: 0x050914 },
    Light { name: "sunrise", sky: 0xE9A35C, horizon: 0xFFEFC4, sun: 0xFFFFFF, land: 0x6B2F1A },
    Light { name: "daybreak", sky: 0x7FB5B0, horizon: 0xF1F5E4, sun: 0xFFFFFF, land: 0x1D3F42 },
    Light { name: "dusk", sky: 0x2C3470, horizon: 0xF08FA8, sun: 0xFFE3E0, land: 0x191A3C },
];

#[derive(Clone, Copy)]
pub(crate) struct Sample(u64);

pub(crate) fn all() -> impl Iterator<Item = Sample> {
    (0..COUNT).map(Sample)
}

impl Sample {
    pub(crate) fn name(self) -> String {
        format!("{} at {}", PLACES[self.0 as usize % PLACES.len()], self.light().name)
    }

    pub(crate) fn description(self) -> String {
        format!("Sample {} · JPEG", self.0 + 1)
    }

    fn light(self) -> &'static Light {
        &LIGHTS[self.0 as usize % LIGHTS.len()]
    }

    /// RGB bytes. Lengths below are in heights of the picture.
    fn paint(self, width: u32, height: u32) -> Vec<u8> {
        let (mut random, light, pixel) = (fastrand::Rng::with_seed(self.0), self.light(), 1.0 / height as f32);
        let [sky, horizon, sunlight, land] = [light.sky, light.horizon, light.sun, light.land].map(channels);
        let sun = (0.3 + 0.9 * random.f32(), 0.18 + 0.2 * random.f32());
        let ridges: [_; RIDGES] = std::array::from_fn(|ridge| skyline(&mut random, ridge, width, pixel));
        let mut bytes = Vec::with_capacity(3 * (width * height) as usize);
        for (x, y) in (0..height).flat_map(|y| (0..width as usize).map(move |x| (x, y as f32 * pixel))) {
            let from_sun = ((x as f32 * pixel - sun.0).powi(2) + (y - sun.1).powi(2)).sqrt();
            let glow = ((0.06 - from_sun) / pixel).clamp(0.0, 1.0).max(0.006 / (0.01 + from_sun * from_sun));
            let mut color = mix(mix(sky, horizon, y / 0.6), sunlight, glow);
            for (ridge, skyline) in ridges.iter().enumerate().filter(|(_, skyline)| y > skyline[x]) {
                let (nearness, depth) = ((ridge + 1) as f32 / RIDGES as f32, y - skyline[x]);
                let haze = (1.0 - nearness) * (0.8 + depth);
                color = mix(color, mix(land, mix(horizon, sky, 0.35), haze), depth / pixel);
            }
            bytes.extend(color.map(|channel| channel as u8));
        }
        bytes
    }
}

impl ImageProvider for Sample {
    fn key(&self) -> ImageKey {
        ImageKey::new(self.description(), 0)
    }

    fn provide(&self, delivery: ImageDelivery) {
        let height = delivery.size().height.max(delivery.size().width.div_ceil(3) * 2).clamp(256, 2048);
        let (width, mut jpeg) = (height * 3 / 2, Vec::new());
        let pixels = self.paint(width, height);
        let encoded =
            JpegEncoder::new_with_quality(&mut jpeg, 92).encode(&pixels, width, height, ExtendedColorType::Rgb8);
        delivery.complete(encoded.map(|()| ImageData::from_bytes(jpeg)).map_err(ImageErrorKind::provider));
    }
}

/// The height of a ridge in each column: waves of falling size, folded so that they have peaks.
fn skyline(random: &mut fastrand::Rng, ridge: usize, width: u32, pixel: f32) -> Vec<f32> {
    let roughness = 0.1 + 0.1 * random.f32();
    let waves: Vec<_> =
        (0..6).map(|octave| (2.1_f32.powi(octave), 1.6 + 1.4 * random.f32(), 7.0 * random.f32())).collect();
    let dip = |x: f32| {
        waves.iter().map(|(fineness, rate, phase)| (x * rate * fineness + phase).sin().abs() / fineness).sum::<f32>()
    };
    (0..width).map(|x| 0.3 + 0.105 * ridge as f32 + roughness * dip(x as f32 * pixel)).collect()
}

fn channels(rgb: u32) -> [f32; 3] {
    let [_, red, green, blue] = rgb.to_be_bytes();
    [red.into(), green.into(), blue.into()]
}

fn mix(from: [f32; 3], to: [f32; 3], share: f32) -> [f32; 3] {
    let share = share.clamp(0.0, 1.0);
    [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share, from[2] + (to[2] - from[2]) * share]
}
