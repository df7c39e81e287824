//! Drawing an image view: its picture, or what stands in for that.

use std::sync::Arc;

use rondo_images::{Bitmap, ContentMode, ImageAnimation, ImageProgress};

use super::content::{Fade, ImageState};
use super::loading::State;
use crate::color::Color;
use crate::geometry::{Rect, Size};
use crate::paint::Canvas;

const PROGRESS_BAR_HEIGHT: f64 = 3.0;

impl State {
    pub(super) fn paint(&self, canvas: &mut Canvas<'_>) {
        let frame = self.playback.with_animation(ImageAnimation::frame);
        match (&*self.content.shown.borrow(), &*self.content.fade.borrow()) {
            (ImageState::Ready(still), None) => self.draw_bitmap(canvas, frame.as_ref().unwrap_or(still)),
            (ImageState::Ready(still), Some(Fade { opacity, .. })) => {
                let bitmap = frame.as_ref().unwrap_or(still);
                // Where the stand-in shows through the picture, it fades out, or it would vanish abruptly at the end.
                let covers = bitmap.is_opaque() && self.fills();
                canvas.with_opacity(if covers { 1.0 } else { 1.0 - opacity }, |canvas| self.draw_stand_in(canvas));
                canvas.with_opacity(*opacity, |canvas| self.draw_bitmap(canvas, bitmap));
            }
            (ImageState::Failed(_), _) => {
                draw_broken_mark(canvas, self.placeholder.get().unwrap_or(Color::SECONDARY_BACKGROUND))
            }
            (ImageState::Empty | ImageState::Loading, _) => self.draw_stand_in(canvas),
        }
    }

    fn fills(&self) -> bool {
        self.mode.get() == ContentMode::Fill && self.size_limit.get().is_none()
    }

    fn draw_stand_in(&self, canvas: &mut Canvas<'_>) {
        match self.content.stand_in() {
            Some(stand_in) => self.draw_bitmap(canvas, &stand_in),
            None => canvas.fill_rect(canvas.bounds(), self.placeholder.get().unwrap_or(Color::PLACEHOLDER)),
        }
        draw_progress(canvas, self.progress.get());
    }

    fn draw_bitmap(&self, canvas: &mut Canvas<'_>, bitmap: &Arc<Bitmap>) {
        let (bounds, pixel) = (canvas.bounds(), 1.0 / canvas.scale_factor());
        let own = Size::new(f64::from(bitmap.size().width) * pixel, f64::from(bitmap.size().height) * pixel);
        let (across, down) = (bounds.width / own.width, bounds.height / own.height);
        let zoom = if self.fills() { across.max(down) } else { across.min(down) };
        canvas.draw_image(bitmap, bounds.centered(Size::new(own.width * zoom, own.height * zoom)));
    }
}

/// A thin bar along the bottom, if it is known how far a load is.
pub(in crate::views) fn draw_progress(canvas: &mut Canvas<'_>, progress: Option<ImageProgress>) {
    if let Some(fraction) = progress.and_then(ImageProgress::fraction) {
        let Rect { width, height, .. } = canvas.bounds();
        let bar = Rect::new(0.0, height - PROGRESS_BAR_HEIGHT, width * fraction, PROGRESS_BAR_HEIGHT);
        canvas.fill_rect(bar, Color::ACCENT);
    }
}

/// An exclamation mark in a picture frame.
pub(in crate::views) fn draw_broken_mark(canvas: &mut Canvas<'_>, background: Color) {
    let (bounds, color) = (canvas.bounds(), Color::SECONDARY_LABEL);
    canvas.fill_rect(bounds, background);
    let unit = (bounds.width.min(bounds.height) / 20.0).min(2.0);
    let frame = bounds.centered(Size::new(18.0 * unit, 15.0 * unit));
    canvas.stroke_rounded_rect(frame, 2.5 * unit, unit, color);
    let left = frame.center().x - unit;
    canvas.fill_rounded_rect(Rect::new(left, frame.y + 3.5 * unit, 2.0 * unit, 5.0 * unit), unit, color);
    canvas.fill_rounded_rect(Rect::new(left, frame.y + 9.5 * unit, 2.0 * unit, 2.0 * unit), unit, color);
}
