//! Fonts as desktops write them down.

use crate::text::FontFamily;

const PIXELS_PER_POINT: f64 = 96.0 / 72.0;
/// What may follow the family in Pango's notation. `Roman` is left out, since families end in it.
const STYLES: &str = "normal regular book italic oblique thin ultralight extralight light semilight demilight medium \
    semibold demibold bold ultrabold extrabold heavy black condensed semicondensed expanded semiexpanded";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Font {
    pub(super) family: Option<FontFamily>,
    /// In logical pixels.
    pub(super) size: Option<f64>,
}

impl Font {
    /// Such as `Noto Sans Bold 11`, or `Inter, 14px @opsz=14`.
    pub(super) fn from_pango(text: &str) -> Self {
        let text = text.split(['@', '#']).next().unwrap_or_default().trim();
        let (before, last) = text.rsplit_once([' ', ',']).unwrap_or(("", text));
        let size = last.strip_suffix("px").map_or_else(|| length(last, PIXELS_PER_POINT), |pixels| length(pixels, 1.0));
        let mut name = if size.is_some() { before.trim_end() } else { text };
        let is_style = |word: &str| STYLES.split(' ').any(|style| style.eq_ignore_ascii_case(&word.replace('-', "")));
        while let Some((rest, _)) = name.rsplit_once(' ').filter(|(_, word)| is_style(word)) {
            name = rest;
        }
        Self { family: family(name.split(',').next().unwrap_or_default()), size }
    }

    /// Such as `Noto Sans,10,-1,5,50,0,0,0,0,0`: the family, the size in points, and else the size in pixels.
    pub(super) fn from_qt(text: &str) -> Self {
        let mut fields = text.split(',');
        let mut next = || fields.next().unwrap_or_default();
        // A foundry may follow the family in brackets.
        let family = next().split('[').next().and_then(family);
        Self { family, size: length(next(), PIXELS_PER_POINT).or_else(|| length(next(), 1.0)) }
    }
}

fn family(name: &str) -> Option<FontFamily> {
    match name.trim().to_lowercase().as_str() {
        "" | "sans" | "sans serif" | "sans-serif" | "system-ui" => None,
        "monospace" => Some(FontFamily::Monospace),
        _ => Some(FontFamily::from_name(name.trim())),
    }
}

fn length(number: &str, unit: f64) -> Option<f64> {
    number.trim().parse::<f64>().ok().filter(|number| number.is_finite() && *number > 0.0).map(|number| number * unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_family_and_a_size_are_found_in_each_notation() {
        for (font, family, size) in [
            (Font::from_pango("Cantarell 12"), Some("Cantarell"), Some(16.0)),
            (Font::from_pango("Noto Sans Semi-Bold Italic 10.5"), Some("Noto Sans"), Some(14.0)),
            (Font::from_pango("Arial Black, Bold 9"), Some("Arial Black"), Some(12.0)),
            (Font::from_pango("Noto Sans,  9"), Some("Noto Sans"), Some(12.0)),
            (Font::from_pango("Source Sans 3 15px @wght=450"), Some("Source Sans 3"), Some(15.0)),
            (Font::from_pango("Times New Roman"), Some("Times New Roman"), None),
            (Font::from_pango("Sans 9"), None, Some(12.0)),
            (Font::from_pango(""), None, None),
            (Font::from_qt("Noto Sans,12,-1,5,50,0,0,0,0,0"), Some("Noto Sans"), Some(16.0)),
            (Font::from_qt("Fixed [Misc],-1,13,5"), Some("Fixed"), Some(13.0)),
            (Font::from_qt(",NaN"), None, None),
        ] {
            assert_eq!(font, Font { family: family.map(FontFamily::from_name), size });
        }
    }
}
