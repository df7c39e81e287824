//! What an icon is, and how it is drawn.

use std::rc::Rc;

use crate::color::Color;
use crate::geometry::{Rect, Size};
use crate::paint::{Canvas, Stroke};
use crate::path::{Path, SvgPathError};
use crate::transform::Transform;

/// A small vector picture for a button, a menu item or an [`IconView`](crate::IconView).
///
/// Use a built-in icon such as [`Icon::trash`], or make one from SVG path data. An icon has no colour or size of its
/// own, so it takes those of the view that draws it. It is cheap to clone.
///
/// ```
/// # use rondo_ui::{Icon, Rect};
/// let bolt = Icon::from_svg("M14 2 5 14h6l-1 8 9-12h-6z", Rect::new(0.0, 0.0, 24.0, 24.0))?;
/// let outlined = bolt.stroked(2.0);
/// # Ok::<(), rondo_ui::SvgPathError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Icon(Rc<Figure>);

#[derive(Clone, Debug, PartialEq)]
struct Figure {
    path: Path,
    view_box: Rect,
    /// `None` fills the path.
    stroke: Option<Stroke>,
}

impl Icon {
    /// Makes an icon that fills `path`. `view_box` is the rectangle, in the path's coordinates, that is scaled to the
    /// icon's size. An icon with an empty view box draws nothing.
    pub fn new(path: Path, view_box: Rect) -> Self {
        Self(Rc::new(Figure { path, view_box: view_box.clamped(), stroke: None }))
    }

    /// Makes an icon from the `d` attribute of an SVG path and the `viewBox` of its file.
    ///
    /// # Errors
    /// If `data` is not valid path data. See [`Path::from_svg`].
    pub fn from_svg(data: &str, view_box: Rect) -> Result<Self, SvgPathError> {
        Ok(Self::new(Path::from_svg(data)?, view_box))
    }

    /// Returns this icon drawn as a line along its path instead of filled. The line's width is in the units of the view
    /// box.
    #[must_use]
    pub fn stroked(self, stroke: impl Into<Stroke>) -> Self {
        Self(Rc::new(Figure { stroke: Some(stroke.into()), ..Rc::unwrap_or_clone(self.0) }))
    }

    /// The rectangle, in the path's coordinates, that is scaled to the icon's size.
    pub fn view_box(&self) -> Rect {
        self.0.view_box
    }

    /// Draws the icon in the middle of `rect`, as large as fits without changing its proportions.
    pub fn draw(&self, canvas: &mut Canvas<'_>, rect: Rect, color: Color) {
        let (Figure { path, view_box, stroke }, rect) = (&*self.0, rect.clamped());
        let zoom = (rect.width / view_box.width).min(rect.height / view_box.height);
        if !zoom.is_normal() || view_box.width == 0.0 || view_box.height == 0.0 {
            return;
        }
        // On a whole pixel, so that an icon is as sharp in one place as in another.
        let snap = |length: f64| (length * canvas.scale_factor()).round() / canvas.scale_factor();
        let frame = rect.centered(Size::new(view_box.width * zoom, view_box.height * zoom));
        let (x, y) = (snap(frame.x) - view_box.x * zoom, snap(frame.y) - view_box.y * zoom);
        canvas.with_transform(Transform::new(zoom, 0.0, 0.0, zoom, x, y), |canvas| match stroke {
            Some(stroke) => canvas.stroke_path(path, stroke, color),
            None => canvas.fill_path(path, color),
        });
    }
}
