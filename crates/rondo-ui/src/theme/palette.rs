//! Working out every named colour from the few that a theme sets.

use crate::color::{Appearance, Color, ColorName, coverage, mix};

const NAMES: usize = ColorName::ALL.len();
const OPAQUE: u32 = 0xFF00_0000;
const WHITE: u32 = u32::MAX;
/// The contrast that WCAG asks of ordinary text.
const READABLE: f64 = 4.5;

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
    pub(super) fn new(choices: &ColorChoices) -> Self {
        Self(
            [Appearance::Light, Appearance::Dark]
                .map(|appearance| ColorName::ALL.map(|name| Search { choices, appearance, open: 0 }.argb(name))),
        )
    }

    #[inline]
    pub(super) fn argb(&self, color: Color, appearance: Appearance) -> u32 {
        color.argb(appearance, |name| self.0[appearance as usize][name as usize])
    }
}

#[derive(Clone, Copy)]
struct Search<'a> {
    choices: &'a ColorChoices,
    appearance: Appearance,
    /// A bit for each name that is being looked up, so that a circle of names ends.
    open: u64,
}

impl Search<'_> {
    fn argb(self, name: ColorName) -> u32 {
        let bit = 1 << name as u32;
        if self.open & bit != 0 {
            return self.standard(name);
        }
        let inner = Self { open: self.open | bit, ..self };
        let follow = |color: Color| color.argb(self.appearance, |name| inner.argb(name));
        let chosen = self.choices.0[name as usize].map(follow);
        chosen.or_else(|| inner.matching(name)).unwrap_or_else(|| follow(name.standard()))
    }

    fn standard(self, name: ColorName) -> u32 {
        name.standard().standard_argb(self.appearance)
    }

    /// A colour for `name` that goes with those it is seen beside, if they are not the standard ones.
    fn matching(self, name: ColorName) -> Option<u32> {
        let is_light = self.appearance == Appearance::Light;
        match name {
            ColorName::Selection => self.wash(if is_light { 0.16 } else { 0.3 }),
            ColorName::TextSelection => self.wash(if is_light { 0.32 } else { 0.5 }),
            ColorName::InactiveSelection => self.shade(),
            ColorName::OnAccent => self.ink_on(ColorName::Accent),
            ColorName::OnDestructive => self.ink_on(ColorName::Destructive),
            _ => None,
        }
    }

    /// The background with `share` of the accent in it, or with less if text would be hard to read on that.
    fn wash(self, share: f64) -> Option<u32> {
        let names = [ColorName::Accent, ColorName::Background];
        let [accent, background] = names.map(|name| self.argb(name));
        if [accent, background] == names.map(|name| self.standard(name)) {
            return None;
        }
        let washes = [1.0, 0.85, 0.7, 0.55].map(|part| mix(background, accent, coverage(part * share).into()) | OPAQUE);
        let label = self.argb(ColorName::Label);
        washes.into_iter().find(|&wash| contrast(wash, label) >= READABLE).or(Some(washes[0]))
    }

    /// The background with a little of the text's colour in it.
    fn shade(self) -> Option<u32> {
        let background =
            Some(self.argb(ColorName::Background)).filter(|&it| it != self.standard(ColorName::Background))?;
        Some(mix(background, self.argb(ColorName::Label), coverage(0.14).into()) | OPAQUE)
    }

    /// White or black. Where white is not readable, black always is.
    fn ink_on(self, face: ColorName) -> Option<u32> {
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
    fn text_is_readable_on_any_accent_and_on_its_selections() {
        let levels = || (0..=255).step_by(51);
        for accent in levels().flat_map(|r| levels().flat_map(move |g| levels().map(move |b| Color::rgb(r, g, b)))) {
            let mut choices = ColorChoices::default();
            choices.set(ColorName::Accent, accent);
            let palette = Palette::new(&choices);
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
