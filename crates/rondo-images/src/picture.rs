//! A decoded picture in the cache, and which other requests it can serve.

use std::cmp::Reverse;
use std::sync::Arc;

use crate::bitmap::Bitmap;
use crate::pixel_size::PixelSize;
use crate::target::{Cut, Fidelity, Target};

/// What a picture's pixels were made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// Data that is the same whatever size is asked for.
    Source,
    /// Data that a provider chose for the requested size. The provider may have better data for a larger size.
    SizedSource,
    /// A larger picture in the cache.
    Reduction,
}

#[derive(Clone)]
pub(crate) struct Picture {
    pub(crate) bitmap: Arc<Bitmap>,
    /// The provider's stamp just before the decode.
    pub(crate) stamp: Option<u64>,
    pub(crate) target: Target,
    pub(crate) source_size: PixelSize,
    pub(crate) origin: Origin,
}

impl Picture {
    /// Whether anything but the cache holds its pixels, so that evicting it would free nothing.
    pub(crate) fn is_in_use(&self) -> bool {
        Arc::strong_count(&self.bitmap) > 1
    }

    pub(crate) fn is_region(&self) -> bool {
        self.target.region.is_some()
    }

    /// Whether it answers `target` without any scaling.
    pub(crate) fn serves(&self, target: Target) -> bool {
        let same_frame = (self.target.size, self.target.mode) == (target.size, target.mode);
        let same_cut = || self.cut(self.target) == self.cut(target);
        match self.origin {
            _ if self.is_region() || target.region.is_some() => self.target == target,
            _ if same_frame && target.fidelity == Fidelity::ForDisplay => true,
            Origin::Source => same_cut(),
            Origin::SizedSource => same_frame && same_cut(),
            Origin::Reduction => false,
        }
    }

    /// Whether an answer to `target` can be reduced from it. Reducing a reduction would blur it.
    pub(crate) fn can_be_reduced_for(&self, target: Target) -> bool {
        let is_enough = match self.origin {
            Origin::Source => true,
            Origin::SizedSource => holds(self.target.size, target.size),
            Origin::Reduction => false,
        };
        is_enough && target.fidelity == Fidelity::ForDisplay && self.shows_all_of(target) && self.is_as_sharp_as(target)
    }

    /// Ranks how much it looks like `target` when it is stretched. More is better.
    pub(crate) fn likeness(&self, target: Target) -> impl Ord + use<> {
        let distance = self.cut(self.target).scaled.area().abs_diff(self.cut(target).scaled.area());
        (self.shows_all_of(target), self.is_as_sharp_as(target), Reverse(distance))
    }

    pub(crate) fn cut(&self, target: Target) -> Cut {
        target.cut(self.source_size)
    }

    fn is_as_sharp_as(&self, target: Target) -> bool {
        holds(self.cut(self.target).scaled, self.cut(target).scaled)
    }

    /// Whether its crop includes that of `target`, to within a pixel of rounding.
    fn shows_all_of(&self, target: Target) -> bool {
        let (own, wanted) = (self.cut(self.target), self.cut(target));
        let covers = |side: fn(PixelSize) -> u32| {
            let [own_kept, own_whole, kept, whole] =
                [own.output, own.scaled, wanted.output, wanted.scaled].map(|size| u64::from(side(size)));
            (own_kept + 1) * whole >= (kept - 1) * own_whole
        };
        covers(|size| size.width) && covers(|size| size.height)
    }
}

fn holds(outer: PixelSize, inner: PixelSize) -> bool {
    outer.width >= inner.width && outer.height >= inner.height
}
