//! Combining two layers, by the formulas of the W3C's Compositing and Blending.

use std::array::from_fn;

use skrifa::color::CompositeMode as Mode;

/// Premultiplied, unless said otherwise, and from 0 to 1.
pub(super) type Rgba = [f32; 4];
type Rgb = [f32; 3];

pub(super) fn to_pixel(color: Rgba) -> u32 {
    let [red, green, blue, alpha] = color.map(|part| (part * 255.0 + 0.5) as u8);
    u32::from_be_bytes([alpha, red.min(alpha), green.min(alpha), blue.min(alpha)])
}

pub(super) fn over(source: Rgba, backdrop: Rgba) -> Rgba {
    from_fn(|part| source[part] + backdrop[part] * (1.0 - source[3]))
}

pub(super) fn composite(mode: Mode, source: Rgba, backdrop: Rgba) -> Rgba {
    let (above, below) = (source[3], backdrop[3]);
    let (of_source, of_backdrop) = match mode {
        Mode::Clear | Mode::Unknown => (0.0, 0.0),
        Mode::Src => (1.0, 0.0),
        Mode::Dest => (0.0, 1.0),
        Mode::SrcOver => (1.0, 1.0 - above),
        Mode::DestOver => (1.0 - below, 1.0),
        Mode::SrcIn => (below, 0.0),
        Mode::DestIn => (0.0, above),
        Mode::SrcOut => (1.0 - below, 0.0),
        Mode::DestOut => (0.0, 1.0 - above),
        Mode::SrcAtop => (below, 1.0 - above),
        Mode::DestAtop => (1.0 - below, above),
        Mode::Xor => (1.0 - below, 1.0 - above),
        Mode::Plus => (1.0, 1.0),
        _ if above == 0.0 || below == 0.0 => (1.0, 1.0),
        _ => {
            let mixed = blend(mode, from_fn(|part| source[part] / above), from_fn(|part| backdrop[part] / below));
            let both = |part: usize| above * below * mixed.get(part).unwrap_or(&1.0);
            return from_fn(|part| source[part] * (1.0 - below) + backdrop[part] * (1.0 - above) + both(part));
        }
    };
    from_fn(|part| (source[part] * of_source + backdrop[part] * of_backdrop).min(1.0))
}

fn blend(mode: Mode, source: Rgb, backdrop: Rgb) -> Rgb {
    match mode {
        Mode::HslHue => with_luminosity(with_saturation(source, backdrop), backdrop),
        Mode::HslSaturation => with_luminosity(with_saturation(backdrop, source), backdrop),
        Mode::HslColor => with_luminosity(source, backdrop),
        Mode::HslLuminosity => with_luminosity(backdrop, source),
        _ => from_fn(|part| blend_part(mode, source[part], backdrop[part])),
    }
}

fn blend_part(mode: Mode, source: f32, backdrop: f32) -> f32 {
    match mode {
        Mode::Screen => source + backdrop - source * backdrop,
        Mode::Overlay => blend_part(Mode::HardLight, backdrop, source),
        Mode::Darken => source.min(backdrop),
        Mode::Lighten => source.max(backdrop),
        Mode::ColorDodge => (backdrop / (1.0 - source).max(f32::MIN_POSITIVE)).min(1.0),
        Mode::ColorBurn => 1.0 - blend_part(Mode::ColorDodge, 1.0 - source, 1.0 - backdrop),
        Mode::HardLight if source <= 0.5 => 2.0 * source * backdrop,
        Mode::HardLight => blend_part(Mode::Screen, 2.0 * source - 1.0, backdrop),
        Mode::SoftLight if source <= 0.5 => backdrop - (1.0 - 2.0 * source) * backdrop * (1.0 - backdrop),
        Mode::SoftLight => {
            let dark = ((16.0 * backdrop - 12.0) * backdrop + 4.0) * backdrop;
            backdrop + (2.0 * source - 1.0) * (if backdrop <= 0.25 { dark } else { backdrop.sqrt() } - backdrop)
        }
        Mode::Difference => (source - backdrop).abs(),
        Mode::Exclusion => source + backdrop - 2.0 * source * backdrop,
        _ => source * backdrop,
    }
}

fn extremes([red, green, blue]: Rgb) -> (f32, f32) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

fn with_saturation(color: Rgb, model: Rgb) -> Rgb {
    let ((least, most), (model_least, model_most)) = (extremes(color), extremes(model));
    color.map(|part| if most > least { (part - least) * (model_most - model_least) / (most - least) } else { 0.0 })
}

fn with_luminosity(color: Rgb, model: Rgb) -> Rgb {
    let luminosity = |[red, green, blue]: Rgb| 0.3 * red + 0.59 * green + 0.11 * blue;
    let wanted = luminosity(model);
    let moved = color.map(|part| part + wanted - luminosity(color));
    let keep = match extremes(moved) {
        (least, _) if least < 0.0 => wanted / (wanted - least),
        (_, most) if most > 1.0 => (1.0 - wanted) / (most - wanted),
        _ => 1.0,
    };
    moved.map(|part| wanted + (part - wanted) * keep)
}
