//! Overlays: decorations whose drawing depends on how much the views behind them have painted over.

use super::node::{Cover, Part, View};
use crate::paint::Paint;
use crate::pixels::Offset;

impl View {
    /// Makes this a decoration that is drawn again whenever its [cover](Self::cover) changes.
    pub(crate) fn mark_as_overlay(&self) {
        self.mark_as_decoration();
        self.0.part.set(Part::Overlay(Cover::default()));
    }

    /// What an overlay's siblings hide of their superview.
    pub(crate) fn cover(&self) -> Cover {
        if let Part::Overlay(cover) = self.0.part.get() { cover } else { Cover::default() }
    }

    pub(super) fn is_overlay(&self) -> bool {
        matches!(self.0.part.get(), Part::Overlay(_))
    }

    /// Call it once the siblings have drawn. Returns whether this is an overlay whose cover has changed.
    pub(super) fn review_cover(&self) -> bool {
        let Some(superview) = self.is_overlay().then(|| self.superview()).flatten() else { return false };
        let (hidden, all) = (superview.area_under_subviews(), superview.0.pixel_frame.get().area().max(1));
        let cover = Cover { percent: (100 * hidden.min(all) / all) as u8, corner_radius: superview.radius_at_corner() };
        self.0.part.replace(Part::Overlay(cover)) != Part::Overlay(cover)
    }

    fn area_under_subviews(&self) -> i64 {
        let area = |view: &View| view.painted_area().max(view.area_under_subviews());
        self.unhidden_subviews().iter().map(|view| area(view).min(view.0.pixel_frame.get().area())).sum()
    }

    /// Text and tints hide nothing.
    fn painted_area(&self) -> i64 {
        let hides = |paint: &Paint| match paint {
            Paint::Fill(color) => color >> 24 >= 0x80,
            Paint::Image { .. } | Paint::Shade(_) | Paint::Shape { .. } => true,
            _ => false,
        };
        self.0.display_list.borrow().items().iter().filter(|item| hides(&item.paint)).map(|it| it.bounds.area()).sum()
    }

    fn radius_at_corner(&self) -> Option<u8> {
        let subviews = self.unhidden_subviews();
        let at_corner = subviews.iter().find(|view| view.0.pixel_frame.get().origin() == Offset::ZERO)?;
        let paints_it =
            at_corner.painted_area() > 0 && at_corner.0.display_list.borrow().ink().origin() == Offset::ZERO;
        if paints_it { Some(at_corner.corner_radius() as u8) } else { at_corner.radius_at_corner() }
    }
}
