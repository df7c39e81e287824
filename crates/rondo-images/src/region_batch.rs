//! Groups regions so that one decode makes the rectangle around them, and then cuts that rectangle apart.

use std::sync::Arc;

use crate::bitmap::Bitmap;
use crate::cache::Cache;
use crate::error::ImageErrorKind;
use crate::job::Outcome;
use crate::picture::Picture;
use crate::source::ImageRequest;
use crate::target::Target;

/// The rectangle is in memory twice for a moment. This is room for the tiles that cover 2560 by 1440 pixels.
const MOST_PIXELS: usize = 5_300_000;

/// The requests that one job answers.
pub(crate) struct RegionBatch {
    /// What the job decodes.
    pub(crate) whole: ImageRequest,
    pub(crate) requests: Vec<ImageRequest>,
}

impl RegionBatch {
    pub(crate) fn single(request: ImageRequest) -> Self {
        Self { whole: request.clone(), requests: vec![request] }
    }

    /// Puts each of the `requests` into the first batch that has room for it. A cached region, or a whole picture, goes
    /// alone.
    pub(crate) fn gather(requests: impl IntoIterator<Item = ImageRequest>, cache: &Cache) -> Vec<Self> {
        let (mut open, mut alone) = (Vec::<Self>::new(), Vec::new());
        for request in requests {
            if request.target.region.is_none() || cache.get(&request.id()).is_some() {
                alone.push(Self::single(request));
            } else if !open.iter_mut().any(|batch| batch.admit(&request)) {
                open.push(Self::single(request));
            }
        }
        alone.append(&mut open);
        alone
    }

    fn admit(&mut self, request: &ImageRequest) -> bool {
        let (whole, target) = (&mut self.whole.target, request.target);
        let regions = whole.region.zip(target.region).filter(|(a, b)| a.size().area() > 0 && b.size().area() > 0);
        let hull = regions.map(|(a, b)| a.hull(b)).filter(|hull| hull.size().area() <= MOST_PIXELS);
        let fits = hull.is_some() && whole.size == target.size && self.whole.source == request.source;
        if fits {
            whole.region = hull;
            self.requests.push(request.clone());
        }
        fits
    }
}

/// The outcome for each of a batch's `targets`, given that of its job.
pub(crate) fn divide(outcome: Outcome, targets: &[Target], cache: &Arc<Cache>) -> Vec<Outcome> {
    if targets.len() == 1 {
        return vec![outcome];
    }
    let whole: Result<Picture, ImageErrorKind> = outcome.map(|(picture, _)| picture);
    let part = |&target: &Target| {
        let picture = cut_out(whole.as_ref().map_err(Clone::clone)?, target);
        let waiting = cache.hold(&picture);
        Ok((picture, waiting))
    };
    targets.iter().map(part).collect()
}

fn cut_out(whole: &Picture, target: Target) -> Picture {
    let (outer, inner) = (whole.cut(whole.target).kept(), whole.cut(target).kept());
    let mut pixels = Vec::with_capacity(inner.size().area());
    for y in inner.y..inner.bottom() {
        let row = whole.bitmap.row((y - outer.y) as usize);
        pixels.extend_from_slice(&row[(inner.x - outer.x) as usize..][..inner.width as usize]);
    }
    Picture { bitmap: Arc::new(Bitmap::new(inner.size(), pixels)), target, ..*whole }
}
