//! Keeps the zoom and the centre that the user chose while the picture, its turn or the viewport changes.

use std::cell::Cell;

use super::picture_geometry::{PictureGeometry, PictureZoom};
use super::placement::Placement;
use crate::geometry::{Point, Size};
use crate::views::scroll::{Animation, ScrollView};

#[derive(Default)]
pub(super) struct ZoomKeeper {
    geometry: Cell<Option<PictureGeometry>>,
    /// The zoom that was last asked for. It holds until something else changes the scale.
    asked: Cell<PictureZoom>,
    /// What is in the middle of the viewport, in fractions of the upright picture.
    middle: Cell<Option<Point>>,
}

impl ZoomKeeper {
    pub(super) fn geometry(&self) -> Option<PictureGeometry> {
        self.geometry.get()
    }

    pub(super) fn zoom(&self, scroll: &ScrollView) -> PictureZoom {
        let Some(geometry) = self.geometry() else { return self.asked.get() };
        let (scale, limits) = (scroll.target_zoom(), scroll.zoom_limits());
        let is_it = |&zoom: &PictureZoom| {
            (geometry.scale_of(zoom).clamp(*limits.start(), *limits.end()) / scale - 1.0).abs() < 1e-9
        };
        let named = [self.asked.get(), PictureZoom::Fit, PictureZoom::ActualSize].into_iter().find(is_it);
        named.unwrap_or(PictureZoom::Scale(scale))
    }

    pub(super) fn zoom_about(&self, scroll: &ScrollView, zoom: PictureZoom, pivot: Point, animation: Animation) {
        if matches!(zoom, PictureZoom::Scale(scale) if scale.is_nan()) {
            return;
        }
        self.asked.set(zoom);
        self.geometry().inspect(|geometry| scroll.zoom_about(geometry.scale_of(zoom), pivot, animation));
    }

    /// Forgets the zoom and the centre, so that the next picture is fitted.
    pub(super) fn reset(&self, scroll: &ScrollView) {
        (_, _, _) = (self.geometry.take(), self.asked.take(), self.middle.take());
        scroll.set_zoom_limits(1.0..=1.0);
        scroll.set_content_size(Size::ZERO);
    }

    pub(super) fn set_geometry(&self, scroll: &ScrollView, geometry: PictureGeometry) {
        if self.geometry() == Some(geometry) {
            return;
        }
        self.asked.set(self.zoom(scroll));
        self.geometry.set(Some(geometry));
        scroll.set_content_size(geometry.content_size());
        scroll.set_zoom_limits(geometry.limits());
        scroll.set_zoom(geometry.scale_of(self.asked.get()), Animation::Immediate);
        let middle = self.middle.get().unwrap_or(Point::new(0.5, 0.5));
        scroll.scroll_to(geometry.offset_for(middle, scroll.zoom()), Animation::Immediate);
    }

    pub(super) fn follow(&self, placement: Placement) {
        // A centre that is within a pixel of the old one is ignored, or rounding errors would add up in a live resize.
        let is_there = |&kept: &Point| {
            let way = placement.middle() - kept;
            (way.x * f64::from(placement.shown.width)).abs().max((way.y * f64::from(placement.shown.height)).abs())
                <= 1.0
        };
        self.middle.set(self.middle.get().filter(is_there).or(Some(placement.middle())));
    }
}
