//! Still pictures of views.

use std::rc::Rc;
use std::sync::Arc;

use rondo_images::Bitmap;

use super::node::{Behavior, View};
use super::render::paint;
use crate::color::RGB;
use crate::geometry::{Rect, Size};
use crate::paint::{Canvas, Surface};

struct Snapshot {
    size: Size,
    /// The part that was painted, with its position as fractions of the whole view.
    picture: Option<(Arc<Bitmap>, Rect)>,
}

impl Behavior for Snapshot {
    fn size_that_fits(&self, _: &View, _: Option<f64>) -> Size {
        self.size
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        if let Some((bitmap, part)) = &self.picture {
            let Rect { width, height, .. } = view.bounds();
            canvas.draw_image(
                bitmap,
                Rect::new(part.x * width, part.y * height, part.width * width, part.height * height),
            );
        }
    }
}

impl View {
    /// Creates a view that shows a still picture of this view and its subviews, as they looked in the last frame.
    ///
    /// The new view has this view's frame, ignores the pointer, and stretches the picture if you resize it. Parts that
    /// were scrolled out of sight are transparent.
    ///
    /// Taking the picture runs none of your drawing code, so it works for a view whose data has already been deleted.
    pub fn snapshot_view(&self) -> View {
        let view = View::with_behavior(Rc::new(Snapshot { size: self.bounds().size(), picture: self.last_picture() }));
        view.set_frame(self.frame());
        view.set_interactive(false);
        view
    }

    fn last_picture(&self) -> Option<(Arc<Bitmap>, Rect)> {
        let shown = self.0.shown.get()?;
        let ink = Some(shown.all_ink.intersection(shown.clip)).filter(|ink| !ink.is_empty())?;
        // A surface has no alpha. Painting on black and on white reveals it, by how much of the backdrop shows through.
        let [mut pixels, on_white] = [0, RGB].map(|ground| {
            let mut pixels = vec![ground; ink.size().area()];
            let origin = -ink.origin() - shown.frame.origin();
            paint(self, &mut Surface::new(&mut pixels, ink.size()), origin, ink + -ink.origin());
            pixels
        });
        for (pixel, white) in pixels.iter_mut().zip(on_white) {
            let ([_, red, green, blue], [_, _, lighter, _]) = (pixel.to_be_bytes(), white.to_be_bytes());
            let alpha = (u8::MAX - lighter.saturating_sub(green)).max(red).max(green).max(blue);
            *pixel = u32::from_be_bytes([alpha, red, green, blue]);
        }
        let [width, height] = [shown.frame.size().width, shown.frame.size().height].map(f64::from);
        let [left, top, right, bottom] = [ink.left, ink.top, ink.right, ink.bottom].map(f64::from);
        let part = Rect::new(left / width, top / height, (right - left) / width, (bottom - top) / height);
        Some((Arc::new(Bitmap::new(ink.size(), pixels)), part))
    }
}
