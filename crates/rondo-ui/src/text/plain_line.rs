//! The commonest text: one line of printable ASCII in one style. It looks as it would from parley, at less cost.

use std::sync::Arc;

use parley::{Alignment, Glyph};

use super::ascii_face::AsciiFace;
use super::block::Wrapping;
use super::fonts::{Setting, shape_ascii};
use super::glyphs::{self, Mark};
use super::style::DEFAULT_COLOR;
use super::styled::Text;
use crate::geometry::PixelSize;
use crate::pixels::{Offset, PixelRect};

const MAX_BYTES: usize = 512;
/// In ems. Text that is too wide even at this much a character is not shaped in vain.
const NARROW_ADVANCE: f64 = 0.45;

#[derive(Default)]
pub(super) struct PlainLine {
    shaped: Option<Setting>,
    /// `None` if the text is not plain.
    face: Option<Arc<AsciiFace>>,
    glyphs: Vec<Glyph>,
    advance: f32,
}

impl PlainLine {
    pub(super) fn forget_text(&mut self) {
        self.shaped = None;
    }

    /// The size of `text`, if it is plain and fits in one line of `width`.
    pub(super) fn measure(&mut self, text: &Text, setting: Setting, width: Option<u32>) -> Option<PixelSize> {
        let (string, width) = (text.as_str(), width.map_or(f64::INFINITY, f64::from));
        let em = f64::from(setting.style.font_size()) * setting.scale.factor();
        if string.len() > MAX_BYTES || string.len() as f64 * NARROW_ADVANCE * em > width {
            return None;
        }
        if self.shaped.replace(setting) != Some(setting) {
            // parley lets spaces hang over the end of a line.
            let is_plain = string.bytes().all(|byte| matches!(byte, b' '..=b'~'))
                && !string.is_empty()
                && !string.ends_with(' ')
                && text.spans_in(0..string.len()).next().is_none()
                && setting.style.underline.is_none();
            self.face = if is_plain { shape_ascii(string, setting, &mut self.glyphs) } else { None };
            self.advance = self.glyphs.iter().map(|glyph| glyph.advance).sum();
        }
        let face = self.face.as_ref().filter(|_| f64::from(self.advance) <= width)?;
        Some(PixelSize::new(self.advance.ceil() as u32, face.line_height().ceil() as u32))
    }

    pub(super) fn for_each_mark(
        &self,
        wrapping: Wrapping,
        origin: Offset,
        clip: PixelRect,
        draw: &mut dyn FnMut(Mark<'_>),
    ) {
        let (Some(face), Some(setting)) = (&self.face, self.shaped) else { return };
        let spare = wrapping.width.map_or(0.0, |width| width as f32 - self.advance);
        let start = match wrapping.alignment {
            Alignment::Center => spare / 2.0,
            Alignment::End => spare,
            _ => 0.0,
        };
        let place = |pen: &mut f32, glyph: &Glyph| {
            Some(Glyph { x: glyph.x + std::mem::replace(pen, *pen + glyph.advance), ..*glyph })
        };
        let color = setting.style.color.unwrap_or(DEFAULT_COLOR);
        glyphs::for_each_glyph(&face.run(), self.glyphs.iter().scan(start, place), color, origin, clip, draw);
    }
}
