//! Rounded rectangles as plain rectangles and four small cached masks.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::color::coverage;
use crate::geometry::PixelSize;
use crate::mask::Mask;
use crate::pixels::{Offset, PixelRect};

const CACHE_BYTES: usize = 4 << 20;
const MAX_RADIUS: i32 = 4096;

type CornerMasks = [Rc<Mask>; 4];

thread_local! {
    static CACHE: RefCell<FxHashMap<(i32, i32), CornerMasks>> = RefCell::default();
}

/// A rectangle with round corners, or a band of some thickness just inside its edge.
pub(super) struct RoundedRect {
    rect: PixelRect,
    radius: i32,
    thickness: Option<i32>,
}

impl RoundedRect {
    pub(super) fn filled(rect: PixelRect, radius: i32) -> Self {
        Self { rect, radius: radius.clamp(0, half_side(rect).min(MAX_RADIUS)), thickness: None }
    }

    pub(super) fn outlined(rect: PixelRect, radius: i32, thickness: i32) -> Self {
        Self {
            thickness: Some(thickness).filter(|&thickness| thickness < half_side(rect)),
            ..Self::filled(rect, radius)
        }
    }

    /// The parts that are covered in full. The first is the full height, so scrolling can move pixels over it.
    pub(super) fn solids(&self) -> impl Iterator<Item = PixelRect> {
        let Self { rect, radius, thickness } = *self;
        let middle = PixelRect { left: rect.left + radius, right: rect.right - radius, ..rect };
        let sides = PixelRect { top: rect.top + radius, bottom: rect.bottom - radius, ..rect };
        let hole = thickness.map_or(PixelRect::EMPTY, |by| {
            PixelRect::new(rect.left + by, rect.top + by, rect.right - by, rect.bottom - by)
        });
        [middle].into_iter().chain(sides.without(middle)).flat_map(move |part| part.without(hole))
    }

    /// The square at each corner, with its coverage.
    pub(super) fn corners(&self) -> impl Iterator<Item = (PixelRect, Rc<Mask>)> + use<> {
        let Self { rect, radius, thickness } = *self;
        let masks = (radius > 0).then(|| cached_corners(radius, thickness.map_or(0, |by| (radius - by).max(0))));
        let (left, top, right, bottom) = (rect.left, rect.top, rect.right - radius, rect.bottom - radius);
        let origins = [(left, top), (right, top), (left, bottom), (right, bottom)];
        let square = move |((x, y), mask): (_, Rc<Mask>)| (PixelRect::at(Offset::new(x, y), mask.size), mask);
        origins.into_iter().zip(masks.into_iter().flatten()).map(square)
    }
}

fn half_side(rect: PixelRect) -> i32 {
    (rect.size().width.min(rect.size().height) / 2) as i32
}

fn cached_corners(radius: i32, inner_radius: i32) -> CornerMasks {
    CACHE.with_borrow_mut(|cache| {
        if let Some(masks) = cache.get(&(radius, inner_radius)) {
            return masks.clone();
        }
        if cache.values().flatten().map(|mask| mask.coverage.len()).sum::<usize>() > CACHE_BYTES {
            cache.clear();
        }
        let centres = [(radius, radius), (0, radius), (radius, 0), (0, 0)];
        let masks = centres.map(|(x, y)| Rc::new(quarter_ring(Offset::new(x, y), radius, inner_radius)));
        cache.insert((radius, inner_radius), masks.clone());
        masks
    })
}

fn quarter_ring(centre: Offset, radius: i32, inner_radius: i32) -> Mask {
    let cover = |x: i32, y: i32| {
        let distance = (f64::from(x - centre.x) + 0.5).hypot(f64::from(y - centre.y) + 0.5);
        let disc = |radius: i32| (f64::from(radius) - distance + 0.5).clamp(0.0, 1.0);
        coverage(disc(radius) - disc(inner_radius))
    };
    let coverage = (0..radius).flat_map(|y| (0..radius).map(move |x| cover(x, y))).collect();
    Mask::new(PixelSize::new(radius as u32, radius as u32), coverage)
}
