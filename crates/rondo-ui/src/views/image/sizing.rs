//! The size at which an image view asks for its picture, and the wait for a changing size to settle.

use std::ops::ControlFlow;
use std::time::Duration;

use rondo_images::{ContentMode, ImageRequest, ImageSource};
use rondo_loop::RunLoop;

use crate::geometry::{PixelSize, Size};
use crate::tree::{DisplayLink, View};

/// A size has settled once it has stayed the same for this long.
const SETTLING_TIME: Duration = Duration::from_millis(150);
/// Under a transform that magnifies more, the picture is stretched.
const MAX_MAGNIFICATION: f64 = 16.0;

/// A new size that the view has not loaded its picture for yet.
pub(super) struct Resize {
    pub(super) size: PixelSize,
    settling: DisplayLink,
}

impl Resize {
    /// `view` is laid out again once the size has settled.
    pub(super) fn begin(view: &View, size: PixelSize) -> Self {
        Self { size, settling: lay_out_after(view, SETTLING_TIME) }
    }

    pub(super) fn has_settled(&self) -> bool {
        !self.settling.is_running()
    }
}

/// The request that is sharp when drawn at `size` in the coordinates of `view`, unless that covers no pixel.
pub(super) fn request(view: &View, source: ImageSource, size: Size, mode: ContentMode) -> Option<ImageRequest> {
    let zoom = magnification(view);
    let size = view.scale().snap_size(Size::new(size.width * zoom, size.height * zoom));
    (size.area() > 0).then(|| ImageRequest::new(source, size, mode).for_display())
}

/// Asks for a layout of `view` in the first frame after `delay`. The returned link runs until then.
pub(in crate::views) fn lay_out_after(view: &View, delay: Duration) -> DisplayLink {
    let (due, weak) = (RunLoop::current().now() + delay, view.downgrade());
    DisplayLink::start(view, move |time| {
        if time < due {
            return ControlFlow::Continue(());
        }
        weak.upgrade().inspect(View::set_needs_layout);
        ControlFlow::Break(())
    })
}

/// It is never below 1, so that a view which grows into sight is sharp when it arrives.
fn magnification(view: &View) -> f64 {
    // Rounded, because a plain rotation magnifies by a rounding error.
    ((view.transform_to_window().magnification() * 1024.0).round() / 1024.0).clamp(1.0, MAX_MAGNIFICATION)
}
