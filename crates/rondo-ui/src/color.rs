//! Colours, which may differ between the light and the dark appearance.

/// Whether a window is light or dark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Appearance {
    /// Dark text on light backgrounds.
    #[default]
    Light,
    /// Light text on dark backgrounds.
    Dark,
}

/// An sRGB colour. Like `UIColor` it can be dynamic: it is resolved when drawn, by the window's [`Appearance`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Color {
    // Each is 0xAARRGGBB with straight alpha.
    light: u32,
    dark: u32,
}

impl Color {
    /// Fully transparent.
    pub const CLEAR: Self = Self { light: 0, dark: 0 };
    /// White in both appearances.
    pub const WHITE: Self = Self::hex(0xFFFFFF);
    /// Black in both appearances.
    pub const BLACK: Self = Self::hex(0x000000);
    /// The background of a window.
    pub const BACKGROUND: Self = Self::dynamic(Self::WHITE, Self::hex(0x1C1D21));
    /// The background of headers, toolbars and cards.
    pub const SECONDARY_BACKGROUND: Self = Self::dynamic(Self::hex(0xF4F5F7), Self::hex(0x27292E));
    /// Ordinary text.
    pub const LABEL: Self = Self::dynamic(Self::hex(0x1B1D21), Self::hex(0xECEDEF));
    /// Text that matters less.
    pub const SECONDARY_LABEL: Self = Self::dynamic(Self::hex(0x676D78), Self::hex(0x9CA1AB));
    /// Hairlines and borders.
    pub const SEPARATOR: Self = Self::dynamic(Self::hex(0xD9DCE1), Self::hex(0x3C3F46));
    /// Where a picture will be.
    pub const PLACEHOLDER: Self = Self::dynamic(Self::hex(0xE4E6EA), Self::hex(0x33363C));
    /// What is active or asks for attention.
    pub const ACCENT: Self = Self::dynamic(Self::hex(0x2563EB), Self::hex(0x4C8DFF));
    /// The background of what is selected.
    pub const SELECTION: Self = Self::dynamic(Self::hex(0xDCE8FD), Self::hex(0x283F66));
    /// The background of selected text.
    pub const TEXT_SELECTION: Self = Self::dynamic(Self::hex(0xB9D2FB), Self::hex(0x34568F));
    /// Text and marks on [`ACCENT`](Self::ACCENT) or [`DESTRUCTIVE`](Self::DESTRUCTIVE).
    pub const ON_ACCENT: Self = Self::dynamic(Self::WHITE, Self::hex(0x0A1222));
    /// What deletes something, or has gone wrong.
    pub const DESTRUCTIVE: Self = Self::dynamic(Self::hex(0xD32F2F), Self::hex(0xFF6B66));
    /// The face of a button or a field.
    pub const CONTROL: Self = Self::dynamic(Self::WHITE, Self::hex(0x31343A));
    /// The edge of a button or a field.
    pub const CONTROL_BORDER: Self = Self::dynamic(Self::hex(0xBFC4CC), Self::hex(0x51555E));

    /// An opaque colour written as `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let argb = rgb | 0xFF00_0000;
        Self { light: argb, dark: argb }
    }

    /// An opaque colour from its channels.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self::hex(u32::from_be_bytes([0, red, green, blue]))
    }

    /// A colour that is `light` in the light appearance and `dark` in the dark one.
    pub const fn dynamic(light: Self, dark: Self) -> Self {
        Self { light: light.light, dark: dark.dark }
    }

    /// This colour with its opacity replaced by `alpha`, from 0 to 1.
    pub const fn with_alpha(self, alpha: f64) -> Self {
        let alpha = (coverage(alpha) as u32) << 24;
        Self { light: self.light & 0xFF_FFFF | alpha, dark: self.dark & 0xFF_FFFF | alpha }
    }

    /// The colour as a [`Bitmap`](crate::Bitmap) holds it: `0xAARRGGBB` with premultiplied alpha.
    pub fn to_pixel(self, appearance: Appearance) -> u32 {
        premultiply(match appearance {
            Appearance::Light => self.light,
            Appearance::Dark => self.dark,
        })
    }
}

/// Window pixels are `0x00RRGGBB`.
pub(crate) const RGB: u32 = 0x00FF_FFFF;

/// A share from 0 to 1 as a byte. The cast clamps it, and takes NaN for 0.
pub(crate) const fn coverage(share: f64) -> u8 {
    (share * 255.0 + 0.5) as u8
}

pub(crate) fn premultiply(argb: u32) -> u32 {
    attenuate(argb | 0xFF00_0000, argb >> 24)
}

/// Each channel of `pixel` times `amount / 255`, rounded.
#[inline]
pub(crate) fn attenuate(pixel: u32, amount: u32) -> u32 {
    mix(0, pixel, amount)
}

/// Lays a premultiplied pixel over one of a window.
#[inline]
pub(crate) fn over(source: u32, backdrop: u32) -> u32 {
    source.wrapping_add(attenuate(backdrop, 255 - (source >> 24))) & RGB
}

/// Goes `amount / 255` of the way from one pixel to another, two channels per multiplication.
#[inline]
pub(crate) fn mix(from: u32, to: u32, amount: u32) -> u32 {
    const PAIR: u32 = 0x00FF_00FF;
    let pair = |from: u32, to: u32| {
        let sum = (from & PAIR) * (255 - amount) + (to & PAIR) * amount + 0x0080_0080;
        (sum + (sum >> 8 & PAIR)) >> 8 & PAIR
    };
    pair(from, to) | pair(from >> 8, to >> 8) << 8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mixing_rounds_every_channel_to_nearest() {
        for (from, to, amount) in (0..256).flat_map(|a| (0..256).map(move |b| (a, 255 - a / 2, b))) {
            let expected = (f64::from(from * (255 - amount) + to * amount) / 255.0).round() as u32;
            assert_eq!(mix(from * 0x0101_0101, to * 0x0101_0101, amount), expected * 0x0101_0101);
        }
    }

    #[test]
    fn a_dynamic_colour_follows_the_appearance() {
        let color = Color::dynamic(Color::WHITE, Color::hex(0x0000FF)).with_alpha(0.5);
        assert_eq!(color.to_pixel(Appearance::Light), 0x8080_8080);
        assert_eq!(color.to_pixel(Appearance::Dark), 0x8000_0080);
    }
}
