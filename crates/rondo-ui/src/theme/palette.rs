//! Working out every named colour from the few that a theme sets.

use crate::color::{Appearance, Color, ColorName, coverage, mix, pair};

const NAMES: usize = ColorName::ALL.len();
const OPAQUE: u32 = 0xFF00_0000;
const WHITE: u32 = u32::MAX;
/// The contrast that WCAG asks of ordinary text.
const READABLE: f64 = 4.5;
/// The contrast that WCAG asks for readers with poor sight.
const VERY_READABLE: f64 = 7.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Contrast {
    Normal,
    High,
}

impl Contrast {
    /// What `name` stands for in place of its standard colour.
    fn replacement(self, name: ColorName) -> Option<Color> {
        Some(match name {
            _ if self == Self::Normal => return None,
            ColorName::Background | ColorName::Control | ColorName::FieldBackground => pair(0xFFFFFF, 0x000000),
            ColorName::SecondaryBackground => pair(0xF0F0F0, 0x171717),
            ColorName::Label => pair(0x000000, 0xFFFFFF),
            // In the dark it also lies behind a switch's knob and a chosen segment's title.
            ColorName::ControlBorder => pair(0x000000, 0x707070),
            ColorName::SecondaryLabel => pair(0x333333, 0xDADADA),
            ColorName::Separator | ColorName::Track => pair(0x858585, 0x757575),
            ColorName::InactiveSelection => pair(0xC4C4C4, 0x474747),
            ColorName::Accent => pair(0x0039B8, 0x8FBAFF),
            ColorName::Destructive => pair(0x9E0000, 0xFF9C98),
            ColorName::HoverTint => Color::LABEL.with_alpha(0.14),
            ColorName::PressedTint => Color::LABEL.with_alpha(0.28),
            _ => return None,
        })
    }

    fn least_for_text(self) -> f64 {
        if self == Self::High { VERY_READABLE } else { READABLE }
    }
}

/// The nearest shades of `accent` in which a link can be read, on the light background and on the dark one. A desktop
/// has one accent for both.
pub(super) fn legible(accent: Color, level: Contrast) -> Color {
    let palette = Palette::new(&ColorChoices::default(), level);
    let shade = |appearance, limit| {
        let [accent, background] = [accent, Color::BACKGROUND].map(|color| palette.argb(color, appearance) | OPAQUE);
        let mut shades = (0..255).map(|amount| mix(accent, limit, amount));
        Color::from_argb(shades.find(|&shade| contrast(shade, background) >= level.least_for_text()).unwrap_or(limit))
    };
    Color::dynamic(shade(Appearance::Light, OPAQUE), shade(Appearance::Dark, WHITE))
}

/// The named colours that a theme sets.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct ColorChoices([Option<Color>; NAMES]);

impl ColorChoices {
    pub(super) fn set(&mut self, name: ColorName, color: Color) {
        self.0[name as usize] = Some(color);
    }

    pub(super) fn over(&self, outer: &Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index].or(outer.0[index])))
    }
}

/// Every named colour in each appearance, as `0xAARRGGBB` with straight alpha.
pub(super) struct Palette([[u32; NAMES]; 2]);

impl Palette {
    pub(super) fn new(choices: &ColorChoices, level: Contrast) -> Self {
        Self([Appearance::Light, Appearance::Dark].map(|appearance| {
            ColorName::ALL.map(|name| ColorResolver { choices, level, appearance, resolving: 0 }.argb(name))
        }))
    }

    #[inline]
    pub(super) fn argb(&self, color: Color, appearance: Appearance) -> u32 {
        color.argb(appearance, |name| self.0[appearance as usize][name as usize])
    }
}

#[derive(Clone, Copy)]
struct ColorResolver<'a> {
    choices: &'a ColorChoices,
    level: Contrast,
    appearance: Appearance,
    /// A bit for each name that is being looked up, so that a circle of names ends.
    resolving: u64,
}

impl ColorResolver<'_> {
    fn argb(self, name: ColorName) -> u32 {
        let bit = 1 << name as u32;
        if self.resolving & bit != 0 {
            return self.standard(name);
        }
        let inner = Self { resolving: self.resolving | bit, ..self };
        let follow = |color: Color| color.argb(self.appearance, |name| inner.argb(name));
        let chosen = self.choices.0[name as usize].or(self.level.replacement(name)).map(follow);
        chosen.or_else(|| inner.matching(name)).unwrap_or_else(|| follow(name.standard()))
    }

    fn standard(self, name: ColorName) -> u32 {
        name.standard().standard_argb(self.appearance)
    }

    /// A colour for `name` that goes with those it is seen beside, if they are not the standard ones.
    fn matching(self, name: ColorName) -> Option<u32> {
        let is_light = self.appearance == Appearance::Light;
        let more = if self.level == Contrast::High { 0.16 } else { 0.0 };
        match name {
            ColorName::Selection => self.accent_tint(more + if is_light { 0.16 } else { 0.3 }),
            ColorName::TextSelection => self.accent_tint(more + if is_light { 0.32 } else { 0.5 }),
            ColorName::InactiveSelection => self.label_tint(),
            ColorName::OnAccent => self.text_color_on(ColorName::Accent),
            ColorName::OnDestructive => self.text_color_on(ColorName::Destructive),
            _ => None,
        }
    }

    /// The background with `share` of the accent in it, or with less if text would be hard to read on that.
    fn accent_tint(self, share: f64) -> Option<u32> {
        let names = [ColorName::Accent, ColorName::Background];
        let [accent, background] = names.map(|name| self.argb(name));
        if [accent, background] == names.map(|name| self.standard(name)) {
            return None;
        }
        let tints =
            [1.0, 0.85, 0.7, 0.55, 0.45].map(|part| mix(background, accent, coverage(part * share).into()) | OPAQUE);
        let label = self.argb(ColorName::Label);
        tints.into_iter().find(|&tint| contrast(tint, label) >= self.level.least_for_text()).or(Some(tints[0]))
    }

    /// The background with a little of the text's colour in it.
    fn label_tint(self) -> Option<u32> {
        let background =
            Some(self.argb(ColorName::Background)).filter(|&it| it != self.standard(ColorName::Background))?;
        Some(mix(background, self.argb(ColorName::Label), coverage(0.14).into()) | OPAQUE)
    }

    /// White if that is readable on `face`, and otherwise black, which then always is.
    fn text_color_on(self, face: ColorName) -> Option<u32> {
        let face = Some(self.argb(face)).filter(|&argb| argb != self.standard(face))?;
        let seen = mix(self.argb(ColorName::Background), face, face >> 24);
        Some(if contrast(seen, WHITE) >= READABLE { WHITE } else { OPAQUE })
    }
}

/// WCAG's contrast ratio, from 1 to 21.
fn contrast(one: u32, other: u32) -> f64 {
    let (one, other) = (luminance(one) + 0.05, luminance(other) + 0.05);
    one.max(other) / one.min(other)
}

fn luminance(argb: u32) -> f64 {
    let [_, red, green, blue] = argb.to_be_bytes().map(|byte| match f64::from(byte) / 255.0 {
        dim if dim <= 0.04045 => dim / 12.92,
        bright => ((bright + 0.055) / 1.055).powf(2.4),
    });
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn high_contrast_holds_with_any_accent_of_the_desktop() {
        let accents = [0xFFFF00, 0x000000, 0xFFFFFF, 0x3584E4, 0xE62D42].map(|rgb| Some(Color::hex(rgb)));
        for accent in accents.into_iter().chain([None]) {
            let mut choices = ColorChoices::default();
            accent.inspect(|&accent| choices.set(ColorName::Accent, legible(accent, Contrast::High)));
            let palette = Palette::new(&choices, Contrast::High);
            for appearance in [Appearance::Light, Appearance::Dark] {
                for (ink, face, least) in [
                    (Color::SECONDARY_LABEL, Color::SECONDARY_BACKGROUND, VERY_READABLE),
                    (Color::ACCENT, Color::BACKGROUND, VERY_READABLE),
                    (Color::ON_ACCENT, Color::ACCENT, VERY_READABLE),
                    (Color::ON_DESTRUCTIVE, Color::DESTRUCTIVE, VERY_READABLE),
                    (Color::LABEL, Color::SELECTION, VERY_READABLE),
                    (Color::LABEL, Color::TEXT_SELECTION, VERY_READABLE),
                    (Color::LABEL, Color::INACTIVE_SELECTION, VERY_READABLE),
                    (Color::SEPARATOR, Color::SECONDARY_BACKGROUND, 3.0),
                ] {
                    let ratio = contrast(palette.argb(ink, appearance), palette.argb(face, appearance));
                    assert!(ratio >= least, "{ink:?} on {face:?} of {accent:?} has {ratio} in {appearance:?}");
                }
            }
        }
    }

    #[test]
    fn text_is_readable_on_any_accent_and_on_its_selections() {
        let levels = || (0..=255).step_by(51);
        for accent in levels().flat_map(|r| levels().flat_map(move |g| levels().map(move |b| Color::rgb(r, g, b)))) {
            let mut choices = ColorChoices::default();
            choices.set(ColorName::Accent, accent);
            let palette = Palette::new(&choices, Contrast::Normal);
            for appearance in [Appearance::Light, Appearance::Dark] {
                for (ink, face) in [
                    (Color::ON_ACCENT, Color::ACCENT),
                    (Color::LABEL, Color::SELECTION),
                    (Color::LABEL, Color::TEXT_SELECTION),
                ] {
                    let ratio = contrast(palette.argb(ink, appearance), palette.argb(face, appearance));
                    assert!(ratio >= READABLE, "{ink:?} on {face:?} of {accent:?} has {ratio} in {appearance:?}");
                }
            }
        }
    }
}
