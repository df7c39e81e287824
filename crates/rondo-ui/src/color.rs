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

/// An sRGB colour, which can have one value in the light [`Appearance`] and another in the dark one.
///
/// ```
/// use rondo_ui::Color;
///
/// let orange = Color::hex(0xFF8800);
/// let paper = Color::dynamic(Color::WHITE, Color::hex(0x202020)); // Light, then dark.
/// let faint_accent = Color::ACCENT.with_alpha(0.2);
/// ```
///
/// Prefer the named colours, such as [`BACKGROUND`](Self::BACKGROUND) and [`LABEL`](Self::LABEL). They are looked up in
/// the view's [`Theme`](crate::Theme) each time the view draws, so they follow the theme and dark mode. That still
/// holds after you pass them through [`dynamic`](Self::dynamic) or [`with_alpha`](Self::with_alpha).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color {
    light: Shade,
    dark: Shade,
}

/// A colour in one appearance. It is made of bytes, so that it needs no padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Shade {
    /// Alpha, red, green and blue, with straight alpha.
    Fixed([u8; 4]),
    Named(ColorName),
    /// A named colour with another alpha.
    Faded(ColorName, u8),
}

macro_rules! named_colors {
    ($($(#[$doc:meta])* $constant:ident, $name:ident = $standard:expr;)*) => {
        /// A colour that a theme can replace.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum ColorName {
            $($name),*
        }

        impl ColorName {
            pub(crate) const ALL: [Self; [$(Self::$name),*].len()] = [$(Self::$name),*];

            /// What the name stands for unless a theme says otherwise.
            pub(crate) const fn standard(self) -> Color {
                match self {
                    $(Self::$name => const { $standard }),*
                }
            }
        }

        impl Color {
            $($(#[$doc])* pub const $constant: Self = Self::both(Shade::Named(ColorName::$name));)*
        }
    };
}

named_colors! {
    /// The background of a window.
    BACKGROUND, Background = pair(0xFFFFFF, 0x1C1D21);
    /// The background of headers, toolbars and cards.
    SECONDARY_BACKGROUND, SecondaryBackground = pair(0xF4F5F7, 0x27292E);
    /// Ordinary text.
    LABEL, Label = pair(0x1B1D21, 0xECEDEF);
    /// Less important text, such as captions.
    SECONDARY_LABEL, SecondaryLabel = pair(0x676D78, 0x9CA1AB);
    /// Hairlines and borders.
    SEPARATOR, Separator = pair(0xD9DCE1, 0x3C3F46);
    /// The fill that is shown until a picture has loaded.
    PLACEHOLDER, Placeholder = pair(0xE4E6EA, 0x33363C);
    /// The highlight colour of active controls and primary buttons.
    ACCENT, Accent = pair(0x2563EB, 0x4C8DFF);
    /// The background of selected rows and items.
    SELECTION, Selection = pair(0xDCE8FD, 0x283F66);
    /// The background of selected rows in a list that does not have the keyboard focus.
    INACTIVE_SELECTION, InactiveSelection = pair(0xDFE2E7, 0x3A3D45);
    /// The background of selected text.
    TEXT_SELECTION, TextSelection = pair(0xB9D2FB, 0x34568F);
    /// Text and marks on [`ACCENT`](Self::ACCENT).
    ON_ACCENT, OnAccent = pair(0xFFFFFF, 0x0A1222);
    /// The colour of errors, and of buttons that delete something.
    DESTRUCTIVE, Destructive = pair(0xD32F2F, 0xFF6B66);
    /// Text and marks on [`DESTRUCTIVE`](Self::DESTRUCTIVE).
    ON_DESTRUCTIVE, OnDestructive = pair(0xFFFFFF, 0x0A1222);
    /// The face of a button.
    CONTROL, Control = pair(0xFFFFFF, 0x31343A);
    /// The edge of a button or a field.
    CONTROL_BORDER, ControlBorder = pair(0xBFC4CC, 0x51555E);
    /// The inside of a text field.
    FIELD_BACKGROUND, FieldBackground = Color::dynamic(Color::CONTROL, Color::hex(0x16171A));
    /// The groove of a slider or a progress bar.
    TRACK, Track = Color::dynamic(Color::SEPARATOR, Color::hex(0x454951));
    /// The knob of a switch.
    KNOB, Knob = Color::WHITE;
    /// A translucent colour to draw over the control under the pointer.
    HOVER_TINT, HoverTint = Color::LABEL.with_alpha(0.07);
    /// A translucent colour to draw over a control while it is pressed.
    PRESSED_TINT, PressedTint = Color::LABEL.with_alpha(0.16);
    /// The ring around the view that has the keyboard focus.
    FOCUS_RING, FocusRing = Color::ACCENT;
}

pub(crate) const fn pair(light: u32, dark: u32) -> Color {
    Color::dynamic(Color::hex(light), Color::hex(dark))
}

impl Color {
    /// Fully transparent.
    pub const CLEAR: Self = Self::from_argb(0);
    /// White in both appearances.
    pub const WHITE: Self = Self::hex(0xFFFFFF);
    /// Black in both appearances.
    pub const BLACK: Self = Self::hex(0x000000);

    /// An opaque colour written as `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        Self::from_argb(rgb | 0xFF00_0000)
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
        Self { light: self.light.with_alpha(coverage(alpha)), dark: self.dark.with_alpha(coverage(alpha)) }
    }

    /// Converts the colour to the pixel format of a [`Bitmap`](crate::Bitmap): `0xAARRGGBB` with premultiplied alpha.
    ///
    /// A named colour gives its value in the default theme. To use another theme, pass the colour through
    /// [`Theme::color`](crate::Theme::color) first.
    pub fn to_pixel(self, appearance: Appearance) -> u32 {
        premultiply(self.standard_argb(appearance))
    }

    pub(crate) const fn from_argb(argb: u32) -> Self {
        Self::both(Shade::Fixed(argb.to_be_bytes()))
    }

    /// The colour's name, if this is exactly one of the named constants.
    pub(crate) fn name(self) -> Option<ColorName> {
        match self.light {
            Shade::Named(name) if self.dark == self.light => Some(name),
            _ => None,
        }
    }

    /// The colour as `0xAARRGGBB` with straight alpha. `look_up` resolves a named colour to the same format.
    #[inline]
    pub(crate) fn argb(self, appearance: Appearance, look_up: impl FnOnce(ColorName) -> u32) -> u32 {
        match if appearance == Appearance::Light { self.light } else { self.dark } {
            Shade::Fixed(bytes) => u32::from_be_bytes(bytes),
            Shade::Named(name) => look_up(name),
            Shade::Faded(name, alpha) => look_up(name) & RGB | u32::from(alpha) << 24,
        }
    }

    pub(crate) fn standard_argb(self, appearance: Appearance) -> u32 {
        self.argb(appearance, |name| name.standard().standard_argb(appearance))
    }

    const fn both(shade: Shade) -> Self {
        Self { light: shade, dark: shade }
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::CLEAR
    }
}

impl Shade {
    const fn with_alpha(self, alpha: u8) -> Self {
        match self {
            Self::Fixed([_, red, green, blue]) => Self::Fixed([alpha, red, green, blue]),
            Self::Named(name) | Self::Faded(name, _) => Self::Faded(name, alpha),
        }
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
    fn a_colour_stays_small() {
        assert_eq!((size_of::<Color>(), size_of::<Option<Color>>()), (10, 10));
    }

    #[test]
    fn a_dynamic_colour_follows_the_appearance() {
        let color = Color::dynamic(Color::WHITE, Color::hex(0x0000FF)).with_alpha(0.5);
        assert_eq!(color.to_pixel(Appearance::Light), 0x8080_8080);
        assert_eq!(color.to_pixel(Appearance::Dark), 0x8000_0080);
    }
}
