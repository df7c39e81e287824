//! From high dynamic range to sRGB.
//!
//! Diffuse white, which ITU-R BT.2408 puts at 203 cd/m², is the unit of light. Up to the knee, light is shown as it is.
//! All that is brighter is squeezed into the rest of the range, each channel by itself, so highlights turn white.

use std::sync::LazyLock;

use moxcms::ColorProfile;

use super::cicp::Cicp;

const WHITE_NITS: f32 = 203.0;
const KNEE: f32 = 0.8;
const STEPS: usize = 4096;

type Table<T> = LazyLock<Box<[T]>>;

static PQ_LIGHT: Table<f32> = LazyLock::new(|| table(|signal| pq_nits(signal) / WHITE_NITS));
static HLG_SCENE_LIGHT: Table<f32> = LazyLock::new(|| table(hlg_scene_light));
/// What a display of 1,000 cd/m² multiplies scene light by. It goes by the root of the luminance, to be fine in the dark.
static HLG_GAIN: Table<f32> = LazyLock::new(|| table(|root| root.powf(0.4) * 1000.0 / WHITE_NITS));
static SRGB_LEVEL: Table<u8> = LazyLock::new(|| table(|light| (srgb_signal(light) * 255.0).round() as u8));

#[derive(Clone, Copy)]
enum Curve {
    Pq,
    Hlg,
}

#[derive(Clone)]
pub(super) struct ToneMap {
    curve: Curve,
    to_srgb_primaries: [[f32; 3]; 3],
}

impl ToneMap {
    /// Returns `None` for a colour space of standard range.
    pub(super) fn new(space: Cicp) -> Option<Self> {
        let curve = match space.curve() {
            Cicp::PQ => Curve::Pq,
            Cicp::HLG => Curve::Hlg,
            _ => return None,
        };
        let primaries = Cicp { transfer: Cicp::SRGB_CURVE, ..space }.profile();
        Some(Self { curve, to_srgb_primaries: primaries.transform_matrix(&ColorProfile::new_srgb()).to_f32().v })
    }

    /// For an ICC profile that names its colour space in a `cicp` tag.
    pub(super) fn for_profile(profile: &ColorProfile) -> Option<Self> {
        let tag = profile.cicp?;
        Self::new(Cicp { primaries: tag.color_primaries as u8, transfer: tag.transfer_characteristics as u8 })
    }

    /// From red, green and blue signals between 0 and 1.
    #[inline]
    pub(super) fn apply(&self, signals: [f32; 3]) -> [u8; 3] {
        const HLG_LUMINANCE: [f32; 3] = [0.2627, 0.6780, 0.0593];
        let light = match self.curve {
            Curve::Pq => look_up(&PQ_LIGHT, signals),
            Curve::Hlg => {
                let scene = look_up(&HLG_SCENE_LIGHT, signals);
                let [gain] = look_up(&HLG_GAIN, [dot(HLG_LUMINANCE, scene).sqrt()]);
                scene.map(|light| light * gain)
            }
        };
        look_up(&SRGB_LEVEL, self.to_srgb_primaries.map(|row| squeezed(dot(row, light))))
    }
}

/// It leaves the knee with the same slope, and never quite reaches 1.
#[inline]
fn squeezed(light: f32) -> f32 {
    if light > KNEE { 1.0 - (1.0 - KNEE).powi(2) / (light + 1.0 - 2.0 * KNEE) } else { light }
}

fn table<T>(function: impl Fn(f32) -> T) -> Box<[T]> {
    (0..STEPS).map(|step| function(step as f32 / (STEPS - 1) as f32)).collect()
}

#[inline]
fn look_up<T: Copy, const N: usize>(table: &[T], fractions: [f32; N]) -> [T; N] {
    fractions.map(|fraction| table[((fraction * (STEPS - 1) as f32 + 0.5) as u16 as usize).min(STEPS - 1)])
}

#[inline]
fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// SMPTE ST 2084.
fn pq_nits(signal: f32) -> f32 {
    let power = signal.powf(32.0 / 2523.0);
    let ratio = (power - 107.0 / 128.0).max(0.0) / (2413.0 / 128.0 - 2392.0 / 128.0 * power);
    10_000.0 * ratio.powf(8192.0 / 1305.0)
}

/// ITU-R BT.2100.
fn hlg_scene_light(signal: f32) -> f32 {
    if signal <= 0.5 {
        signal * signal / 3.0
    } else {
        (((signal - 0.559_910_7) / 0.178_832_77).exp() + 0.284_668_92) / 12.0
    }
}

fn srgb_signal(light: f32) -> f32 {
    if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}
