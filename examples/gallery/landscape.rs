//! Painting a landscape from a seed. Lengths are in heights of the picture, so it looks the same at any size.

use rondo_ui::{Bitmap, PixelSize};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Terrain {
    Peaks,
    Forest,
    Lake,
    Sea,
    Dunes,
}

pub(crate) struct Light {
    pub(crate) name: &'static str,
    pub(crate) hour: i8,
    /// From the top down to the horizon.
    sky: [u32; 3],
    sun: u32,
    land: u32,
}

pub(crate) const LIGHTS: [Light; 8] = [
    Light { name: "sunset", hour: 19, sky: [0x3B2A6E, 0xD9587A, 0xFFB55E], sun: 0xFFF0BE, land: 0x24102E },
    Light { name: "noon", hour: 12, sky: [0x1769C9, 0x62B2F0, 0xDDF2FB], sun: 0xFFFFF4, land: 0x0D4032 },
    Light { name: "dawn", hour: 5, sky: [0x5A7FBA, 0xD7AFC4, 0xFFDDB5], sun: 0xFFF8E6, land: 0x252B4D },
    Light { name: "midnight", hour: 0, sky: [0x050A20, 0x14305E, 0x3F7C9C], sun: 0xE8F0FC, land: 0x030712 },
    Light { name: "sunrise", hour: 6, sky: [0xE0703C, 0xF7B45E, 0xFFF0C2], sun: 0xFFFFFF, land: 0x54200F },
    Light { name: "daybreak", hour: 5, sky: [0x2F8C99, 0x9AD3C6, 0xF7F5DC], sun: 0xFFFFFF, land: 0x0F3336 },
    Light { name: "dusk", hour: 20, sky: [0x171F5C, 0x6A4FA6, 0xF79AAE], sun: 0xFFE6E2, land: 0x120F33 },
    Light { name: "midday", hour: 13, sky: [0x3D8FD1, 0xA5D4EE, 0xFFF3D6], sun: 0xFFFFFF, land: 0x2C4A14 },
];

type Rgb = [f32; 3];

pub(crate) struct Landscape {
    size: PixelSize,
    /// The side of one pixel.
    pixel: f32,
    seed: u32,
    sky: [Rgb; 3],
    sunlight: Rgb,
    sun: (f32, f32),
    /// From the farthest to the nearest.
    ridges: Vec<Ridge>,
    /// The row from which water mirrors what is above.
    shore: usize,
}

struct Ridge {
    /// Where its top is, in each column of pixels.
    skyline: Vec<f32>,
    color: Rgb,
    mist: Rgb,
    /// The level at which its mist begins.
    mist_top: f32,
}

impl Landscape {
    pub(crate) fn new(seed: u64, terrain: Terrain, light: &Light, size: PixelSize) -> Self {
        let (mut random, pixel) = (fastrand::Rng::with_seed(seed), 1.0 / size.height as f32);
        // The number of ridges, the level of the first and of the last, their height, and where water starts.
        let (count, first, last, height, shore) = match terrain {
            Terrain::Peaks => (5, 0.58, 1.02, 0.42, 1.0),
            Terrain::Forest => (6, 0.52, 1.0, 0.2, 1.0),
            Terrain::Lake => (4, 0.5, 0.64, 0.36, 0.63),
            Terrain::Sea => (2, 0.66, 0.7, 0.2, 0.6),
            Terrain::Dunes => (5, 0.6, 1.0, 0.24, 1.0),
        };
        let sky = light.sky.map(rgb);
        let land = if terrain == Terrain::Dunes {
            mix(rgb(light.land), rgb(0xC4601F), sky[1][1] / 255.0)
        } else {
            rgb(light.land)
        };
        let ridge = |index: u8| {
            let (nearness, seed) = (f32::from(index) / f32::from(count - 1), random.u32(..));
            let has_pines = terrain == Terrain::Forest && index > 1 || terrain == Terrain::Lake && index == count - 1;
            let height = height * if terrain == Terrain::Lake { 1.0 - 0.75 * nearness } else { 1.0 - 0.3 * nearness };
            let level = first + (last - first) * nearness;
            let top = |x: f32| {
                let hills = if terrain == Terrain::Dunes { noise(seed, 1.7 * x, 0.0) } else { crags(seed, x) };
                let trees = if has_pines { pines(seed, x, 0.012 + 0.03 * nearness * (shore - 0.4)) } else { 0.0 };
                level - height * hills - trees
            };
            let haze = if terrain == Terrain::Dunes { sky[2] } else { mix(sky[1], sky[2], 0.3) };
            let color = mix(land, haze, 0.72 * (1.0 - nearness));
            let skyline = (0..size.width).map(|x| top(x as f32 * pixel)).collect();
            Ridge { skyline, mist_top: level - 0.5 * height, color, mist: mix(color, sky[2], 0.5 - 0.42 * nearness) }
        };
        let ridges = (0..count).map(ridge).collect();
        let sun = ((0.2 + 0.6 * random.f32()) * size.width as f32 * pixel, first - 0.24 - 0.16 * random.f32());
        let shore = (shore / pixel).round() as usize;
        Self { size, pixel, seed: random.u32(..), sky, sunlight: rgb(light.sun), sun, ridges, shore }
    }

    pub(crate) fn paint(&self) -> Bitmap {
        let (width, mut colors) = (self.size.width as usize, Vec::with_capacity(self.size.area()));
        for row in 0..self.size.height as usize {
            for column in 0..width {
                let color = if row < self.shore { self.scenery(column, row) } else { self.water(&colors, column, row) };
                colors.push(color);
            }
        }
        let pack = |[red, green, blue]: Rgb| u32::from_be_bytes([0xFF, red as u8, green as u8, blue as u8]);
        Bitmap::new(self.size, colors.into_iter().map(pack).collect())
    }

    fn scenery(&self, column: usize, row: usize) -> Rgb {
        let (x, y) = (column as f32 * self.pixel, row as f32 * self.pixel);
        // Whatever is behind a ridge that covers the whole pixel need not be painted.
        let cover = self.ridges.iter().rposition(|ridge| y - ridge.skyline[column] >= self.pixel);
        let mut color = if cover.is_some() { Rgb::default() } else { self.sky(x, y) };
        for ridge in &self.ridges[cover.unwrap_or(0)..] {
            let depth = y - ridge.skyline[column];
            if depth > 0.0 {
                color = mix(color, mix(ridge.color, ridge.mist, 3.5 * (y - ridge.mist_top)), depth / self.pixel);
            }
        }
        color
    }

    fn sky(&self, x: f32, y: f32) -> Rgb {
        let [top, middle, horizon] = self.sky;
        let clear = mix(mix(top, middle, y / 0.3), horizon, (y - 0.24) / 0.3);
        let cloud = 0.65 * noise(self.seed, 2.0 * x, 13.0 * y) + 0.35 * noise(self.seed, 7.0 * x, 38.0 * y);
        let from_sun = (x - self.sun.0).hypot(y - self.sun.1);
        let glow = ((0.045 - from_sun) / self.pixel).max(0.007 / (0.011 + from_sun * from_sun));
        mix(mix(clear, horizon, 1.3 * (cloud - 0.55)), self.sunlight, glow)
    }

    fn water(&self, above: &[Rgb], column: usize, row: usize) -> Rgb {
        let (x, depth) = (column as f32 * self.pixel, (row - self.shore) as f32 * self.pixel);
        let ripple = noise(self.seed, 9.0 * x, 150.0 * (depth + 0.01).sqrt()) - 0.5;
        let source_column = (column as f32 + ripple * (0.01 + 0.2 * depth) / self.pixel) as usize;
        let (width, source_row) = (self.size.width as usize, (2 * self.shore - 1).saturating_sub(row));
        let mirrored = above[source_row * width + source_column.min(width - 1)];
        mix(mirrored, self.sky[0].map(|channel| 0.55 * channel), 0.16 + 0.9 * depth + 0.12 * ripple)
    }
}

/// The height of mountains, from 0 to 1: waves of falling size, folded so that they have peaks.
fn crags(seed: u32, x: f32) -> f32 {
    let wave = |octave: i32| {
        let fineness = 2.2_f32.powi(octave);
        (1.0 - (2.0 * noise(seed, 1.5 * x * fineness, 3.0 * octave as f32) - 1.0).abs()) / fineness
    };
    ((0..6).map(wave).sum::<f32>() / 1.8).powi(2)
}

/// The height of a row of pines that stand `spacing` apart.
fn pines(seed: u32, x: f32, spacing: f32) -> f32 {
    let tree = |index: f32| {
        let trunk = (index + random_at(seed, index, 1.0)) * spacing;
        spacing * (1.2 + 2.2 * random_at(seed, index, 2.0)) - 3.6 * (x - trunk).abs()
    };
    [-1.0, 0.0, 1.0].map(|offset| tree((x / spacing).floor() + offset)).into_iter().fold(0.0, f32::max)
}

/// A number from 0 to 1 that changes smoothly, about once in each unit of `x` and `y`.
fn noise(seed: u32, x: f32, y: f32) -> f32 {
    let blend = |from: f32, to: f32, share: f32| from + (to - from) * share * share * (3.0 - 2.0 * share);
    let (left, top) = (x.floor(), y.floor());
    let along = |y: f32| blend(random_at(seed, left, y), random_at(seed, left + 1.0, y), x - left);
    blend(along(top), along(top + 1.0), y - top)
}

fn random_at(seed: u32, x: f32, y: f32) -> f32 {
    let mixed =
        (seed ^ (x as u32).wrapping_mul(0x9E37_79B1) ^ (y as u32).wrapping_mul(0x85EB_CA6B)).wrapping_mul(0xC2B2_AE35);
    ((mixed ^ mixed >> 15).wrapping_mul(0x27D4_EB2F) >> 8) as f32 / (1 << 24) as f32
}

fn rgb(hex: u32) -> Rgb {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red.into(), green.into(), blue.into()]
}

fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    let share = share.clamp(0.0, 1.0);
    [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share, from[2] + (to[2] - from[2]) * share]
}
