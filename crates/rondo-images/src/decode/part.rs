//! Making the planned output from less than the whole picture: from some of its tiles, or from a preview.

use std::ops::Range;

use super::plan::Plan;
use crate::error::ImageErrorKind;
use crate::pixel_rect::PixelRect;
use crate::pixel_size::PixelSize;

/// In pixels of the output, or of the picture when that is enlarged.
const FILTER_RADIUS: f64 = 3.0;

impl Plan {
    /// The pixels of the picture that have a bearing on the output.
    pub(super) fn needed(&self) -> PixelRect {
        let pixels = |span: &Range<f64>, picture: u32, scaled: u32| {
            let radius = FILTER_RADIUS / f64::from(scaled.min(picture));
            let at = |fraction: f64| fraction.clamp(0.0, 1.0) * f64::from(picture);
            at(span.start - radius) as u32..at(span.end + radius).ceil() as u32
        };
        let across = pixels(&self.across, self.picture.width, self.scaled.width);
        let down = pixels(&self.down, self.picture.height, self.scaled.height);
        PixelRect::new(across.start, down.start, across.end - across.start, down.end - down.start)
    }

    /// The plan that has the same output for a picture of `resolution`, which shows `part` of this one.
    pub(super) fn for_part(&self, part: PixelRect, resolution: PixelSize) -> Result<Self, ImageErrorKind> {
        let within = |span: &Range<f64>, picture: u32, start: u32, length: u32| {
            let at = |edge: f64| ((edge * f64::from(picture) - f64::from(start)) / f64::from(length)).clamp(0.0, 1.0);
            at(span.start)..at(span.end)
        };
        let across = within(&self.across, self.picture.width, part.x, part.width);
        let down = within(&self.down, self.picture.height, part.y, part.height);
        if across.is_empty() || down.is_empty() || resolution.area() == 0 {
            return Err(ImageErrorKind::damaged("it has no pixels"));
        }
        let whole = |kept: u32, span: &Range<f64>| (f64::from(kept) / (span.end - span.start)).round() as u32;
        let scaled = PixelSize::new(whole(self.output.width, &across), whole(self.output.height, &down));
        Ok(Self { picture: resolution, scaled, across, down, ..*self })
    }
}
