//! Choosing among the sizes at which a file holds one picture.

use crate::pixel_size::PixelSize;

/// The smallest of `candidates` that has the shape of the `largest` and the pixels of `wanted`. Another shape means
/// black bars or a crop.
pub(super) fn smallest_sufficient<T>(
    candidates: impl IntoIterator<Item = T>,
    size: impl Fn(&T) -> PixelSize,
    largest: PixelSize,
    wanted: PixelSize,
) -> Option<T> {
    /// Cameras round a preview's sides to whole blocks.
    const TOLERANCE: f64 = 0.01;
    let aspect = |size: PixelSize| f64::from(size.width) / f64::from(size.height);
    let suffices = |size: PixelSize| {
        size.width >= wanted.width
            && size.height >= wanted.height
            && (aspect(size) / aspect(largest) - 1.0).abs() <= TOLERANCE
    };
    candidates.into_iter().filter(|each| suffices(size(each))).min_by_key(|each| size(each).area())
}
