//! Recording bitmaps.

use std::sync::Arc;

use rondo_images::Bitmap;

use super::Canvas;
use crate::geometry::Rect;
use crate::paint::display_list::{Ink, Paint};
use crate::paint::placement::{exact, is_upright, pixels_around};
use crate::paint::shader::{Pattern, Sampler, Shader};
use crate::path::{Path, clamp_rect};
use crate::pixels::PixelRect;
use crate::transform::Transform;

impl Canvas<'_> {
    /// Draws `bitmap`, stretched to fill `rect`.
    ///
    /// If the sizes differ, the bitmap is filtered bilinearly, which looks good down to half its size. For pictures
    /// from files, use an [`ImageView`](crate::ImageView), which decodes at the size that it shows.
    pub fn draw_image(&mut self, bitmap: &Arc<Bitmap>, rect: Rect) {
        self.draw_image_part(bitmap, exact(PixelRect::of(bitmap.size())), rect);
    }

    /// Draws the `part` of `bitmap`, stretched to fill `rect`. The part is measured in the bitmap's own pixels.
    ///
    /// Neighbouring pixels outside `part` never bleed in. If `part` extends beyond the bitmap, the bitmap's edge is
    /// repeated.
    pub fn draw_image_part(&mut self, bitmap: &Arc<Bitmap>, part: Rect, rect: Rect) {
        let (part, whole) = (clamp_rect(part), PixelRect::of(bitmap.size()));
        let read = pixels_around(part).intersection(whole);
        if read.is_empty() {
            return;
        }
        let (snapped, to_device) = (self.placement.snap(rect), self.placement.to_device);
        let to_device = match snapped.filter(|_| is_upright(to_device)) {
            Some(frame) if part == exact(whole) => return self.image(bitmap, frame),
            Some(frame) if part == exact(read) && frame.size() == read.size() => {
                let all = PixelRect::at(frame.origin() - read.origin(), bitmap.size());
                return self.push(frame, Paint::Image { bitmap: bitmap.clone(), frame: all });
            }
            Some(frame) => onto(part, exact(frame)),
            None => onto(part, clamp_rect(rect)).then(to_device),
        };
        match (snapped, sampler(bitmap, read, to_device)) {
            (_, None) => {}
            (Some(frame), Some(shader)) => self.push(frame, Paint::Shade(shader)),
            (None, shader) => self.shape(Path::rect(part).transformed(to_device), None, |_| shader.map(Ink::Shader)),
        }
    }

    pub(super) fn image(&mut self, bitmap: &Arc<Bitmap>, frame: PixelRect) {
        self.push(frame, Paint::Image { bitmap: bitmap.clone(), frame });
    }
}

fn sampler(bitmap: &Arc<Bitmap>, part: PixelRect, to_device: Transform) -> Option<Box<Shader>> {
    let pattern = Pattern::Picture(Sampler { bitmap: bitmap.clone(), part });
    Some(Box::new(Shader { from_device: to_device.inverse()?, pattern }))
}

fn onto(from: Rect, to: Rect) -> Transform {
    let (across, down) = (to.width / from.width, to.height / from.height);
    Transform::new(across, 0.0, 0.0, down, to.x - from.x * across, to.y - from.y * down)
}
