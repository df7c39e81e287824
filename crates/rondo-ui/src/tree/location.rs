//! Where a view lies among the window's pixels.
//!
//! Each view has an upright box of whole pixels within its superview's box. Mostly that is its frame. A view that is
//! scaled or turned, by itself or by an ancestor, also has a pose within its box, under which it is recorded. So damage
//! and painting deal only in boxes.

use std::rc::Rc;

use super::node::View;
use super::outline::{Outline, round_finely};
use super::pose::Pose;
use crate::geometry::{Point, Rect};
use crate::pixels::{PixelRect, Scale};
use crate::transform::Transform;

/// An upright view that is magnified no more than this is recorded whole, like a plain one, and scrolls as cheaply.
const MODEST_MAGNIFICATION: f64 = 4.0;
/// So is any view whose box has at most this many pixels. Of the others, only what shows is recorded.
const MODEST_AREA: i64 = 1 << 19;

pub(super) struct Location {
    /// The view's box, within its superview's.
    pub(super) frame: PixelRect,
    pub(super) pose: Option<Rc<Pose>>,
}

impl View {
    /// `outer` is the superview's pose, and `clip` the part of its box that shows. The box is empty if nothing can.
    #[inline]
    pub(super) fn locate(&self, outer: Option<&Pose>, clip: PixelRect) -> Location {
        if self.is_hidden() {
            Location::NOWHERE
        } else if outer.is_none() && !self.is_warped() {
            Location { frame: self.0.pixel_frame.get(), pose: None }
        } else {
            self.locate_posed(outer, clip).unwrap_or(Location::NOWHERE)
        }
    }

    /// Notes the pose that this view is about to be shown in, and returns whether it was recorded in the same one.
    #[inline]
    pub(super) fn adopt_pose(&self, location: &Location) -> bool {
        let is_same = *self.0.pose.borrow() == location.pose;
        if !is_same {
            self.0.pose.replace(location.pose.clone());
        }
        is_same
    }

    #[inline(never)]
    fn locate_posed(&self, outer: Option<&Pose>, clip: PixelRect) -> Option<Location> {
        let transform = self.mapping().to_transform().then(outer.map(|outer| outer.transform).unwrap_or_default());
        let bounds = Scale::ONE.logical_rect(PixelRect::of(self.0.pixel_frame.get().size()));
        if transform.inverse().is_none() || bounds.width * bounds.height == 0.0 {
            return None;
        }
        let inherited = outer.and_then(|outer| outer.outline.as_ref());
        let mut outline = (inherited.is_some() || !transform.is_rectilinear()).then(|| {
            let own = Outline::of(bounds).transformed(transform);
            inherited.into_iter().fold(own, Outline::intersection)
        });
        let mut frame = match &outline {
            Some(outline) => pixels_touched_by(outline.bounds()),
            None => Scale::ONE.snap_rect(transform.apply_to_rect(bounds)),
        };
        let is_modest = outline.is_none() && transform.magnification() <= MODEST_MAGNIFICATION;
        if !is_modest && frame.area() > MODEST_AREA {
            frame = frame.intersection(clip);
            // The cut lies outside the box, where it softens no pixel.
            let room = Outline::of(Scale::ONE.logical_rect(frame).inset(-2.0, -2.0));
            outline = outline.map(|outline| outline.intersection(&room));
        }
        let into_box = Transform::translation((-frame.left).into(), (-frame.top).into());
        let [a, b, c, d, tx, ty] = transform.then(into_box).coefficients();
        let corner = round_finely(Point::new(tx, ty));
        let pose = Pose {
            transform: Transform::new(a, b, c, d, corner.x, corner.y),
            size: frame.size(),
            outline: outline.map(|outline| outline.transformed(into_box).rounded()),
        };
        Some(Location { frame, pose: Some(Rc::new(pose)) })
    }
}

impl Location {
    const NOWHERE: Self = Self { frame: PixelRect::EMPTY, pose: None };
}

fn pixels_touched_by(rect: Rect) -> PixelRect {
    let (least, most) = (round_finely(rect.origin()), round_finely(Point::new(rect.right(), rect.bottom())));
    let [left, top, right, bottom] =
        [least.x.floor(), least.y.floor(), most.x.ceil(), most.y.ceil()].map(|edge| Scale::ONE.snap(edge));
    PixelRect::new(left, top, right, bottom)
}
