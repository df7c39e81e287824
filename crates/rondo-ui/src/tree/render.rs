//! Painting a view tree into pixels.

use rondo_images::Bitmap;

use super::node::View;
use super::pose::Pose;
use crate::color::{Appearance, Color};
use crate::paint::{Damage, DisplayList, Surface, window_bitmap};
use crate::pixels::{Offset, PixelRect};

/// A band of this many pixels stays in the processor's cache while backgrounds and text are painted over each other.
const BAND_AREA: u32 = 1 << 19;

/// Applies `damage` to `surface`, from the drawing that was last composed and any that lies `above` it. It runs no user code.
pub(crate) fn render(
    root: &View,
    above: Option<&DisplayList>,
    surface: &mut Surface<'_>,
    damage: &Damage,
    appearance: Appearance,
) {
    damage.moves.iter().for_each(|&each| surface.move_pixels(each));
    let background = window_background(root, appearance);
    for rect in damage.repaint.rects().flat_map(bands) {
        surface.fill(rect, background);
        paint(root, surface, Offset::ZERO, rect);
        if let Some(list) = above {
            surface.replay(list, Offset::ZERO, rect);
        }
    }
}

/// Windows are opaque, so a theme's background is too. Painting would otherwise blend it with old pixels.
pub(crate) fn window_background(root: &View, appearance: Appearance) -> u32 {
    root.theme().pixel(Color::BACKGROUND.with_alpha(1.0), appearance)
}

fn bands(rect: PixelRect) -> impl Iterator<Item = PixelRect> {
    let height = BAND_AREA.div_ceil(rect.size().width);
    let tops = (rect.top..rect.bottom).step_by(height as usize);
    tops.map(move |top| PixelRect { top, bottom: rect.bottom.min(top + height as i32), ..rect })
}

/// Draws every visible view afresh, using and changing nothing that frames keep.
pub(crate) fn snapshot(root: &View, appearance: Appearance) -> Bitmap {
    let window = root.0.pixel_frame.get();
    let mut pixels = vec![window_background(root, appearance); window.size().area()];
    paint_afresh(root, &mut Surface::new(&mut pixels, window.size()), Offset::ZERO, None, window, appearance);
    window_bitmap(window.size(), pixels)
}

pub(super) fn paint(view: &View, surface: &mut Surface<'_>, superview_origin: Offset, clip: PixelRect) {
    let Some(frame) = view.0.shown.get().map(|shown| shown.frame + superview_origin) else { return };
    let clip = frame.intersection(clip);
    group(view, surface, clip, |surface| {
        surface.replay(&view.0.display_list.borrow(), frame.origin(), clip);
        view.shared_subviews().iter().for_each(|subview| paint(subview, surface, frame.origin(), clip));
    });
}

fn paint_afresh(
    view: &View,
    surface: &mut Surface<'_>,
    superview_origin: Offset,
    outer: Option<&Pose>,
    clip: PixelRect,
    appearance: Appearance,
) {
    let location = view.locate(outer, clip + -superview_origin);
    let frame = location.frame + superview_origin;
    let clip = frame.intersection(clip);
    group(view, surface, clip, |surface| {
        let mut list = DisplayList::default();
        view.record(&mut list, &location, appearance);
        surface.replay(&list, frame.origin(), clip);
        for subview in view.shared_subviews().iter() {
            paint_afresh(subview, surface, frame.origin(), location.pose.as_deref(), clip, appearance);
        }
    });
}

/// Gives what `paint` paints in `clip` the opacity of `view`, as one picture.
fn group(view: &View, surface: &mut Surface<'_>, clip: PixelRect, paint: impl FnOnce(&mut Surface<'_>)) {
    if clip.is_empty() {
        return;
    }
    let opacity = view.0.look.get().opacity;
    if opacity < u8::MAX {
        surface.save(clip);
    }
    paint(surface);
    if opacity < u8::MAX {
        surface.fade(clip, opacity);
    }
}
