//! How a view looks, and recording its drawing.

use super::animation::Property;
use super::location::Location;
use super::node::{Look, Needs, View, Visibility};
use crate::color::{Appearance, Color, coverage};
use crate::geometry::clamp_length;
use crate::paint::{Canvas, DisplayList};
use crate::pixels::{Offset, PixelRect};

impl View {
    /// Asks Rondo to call [`Behavior::draw`](crate::Behavior::draw) again, before the next frame in which this view is
    /// visible.
    pub fn set_needs_display(&self) {
        self.mark_for_compose(Needs::DISPLAY);
        self.discard_unseen_drawing();
        // A screen reader also reads what is out of sight.
        if let Some(context) = self.0.context.borrow().as_ref().filter(|context| context.described.get()) {
            context.clock.request_commit();
        }
    }

    /// The background colour.
    pub fn background(&self) -> Color {
        self.0.look.get().background
    }

    /// Sets the colour that fills this view, behind whatever it draws. The default is [`Color::CLEAR`].
    pub fn set_background(&self, color: Color) {
        self.interrupt(Property::Background);
        self.store_background(color);
    }

    pub(super) fn store_background(&self, color: Color) {
        if self.restyle(|look| look.background = color) {
            self.set_needs_display();
        }
    }

    /// The radius of this view's corners.
    pub fn corner_radius(&self) -> f64 {
        self.0.look.get().corner_radius
    }

    /// Rounds the corners of this view's background and its own drawing. Subviews are not clipped to them.
    pub fn set_corner_radius(&self, radius: f64) {
        if self.restyle(|look| look.corner_radius = clamp_length(radius)) {
            self.set_needs_display();
        }
    }

    /// This view's opacity, rounded to the nearest 255th. It does not include the opacity of its ancestors.
    pub fn opacity(&self) -> f64 {
        f64::from(self.0.look.get().opacity) / 255.0
    }

    /// Sets the opacity, from 0 to 1. The view and its subviews fade together, as one picture.
    pub fn set_opacity(&self, opacity: f64) {
        self.interrupt(Property::Opacity);
        self.store_opacity(opacity);
    }

    pub(super) fn store_opacity(&self, opacity: f64) {
        if self.restyle(|look| look.opacity = coverage(opacity)) {
            self.mark_for_compose(Needs::REPAINT);
        }
    }

    /// Whether this view is hidden. This ignores hidden ancestors; for those, see [`visibility`](Self::visibility).
    pub fn is_hidden(&self) -> bool {
        self.0.look.get().hidden
    }

    /// Hides or shows this view and its subviews.
    ///
    /// Hiding a view cancels any press or gesture inside it, and takes the keyboard focus away from it.
    pub fn set_hidden(&self, hidden: bool) {
        if self.is_hidden() != hidden {
            self.invalidate_superview();
            self.set_hidden_in_place(hidden);
        }
    }

    /// Hides or shows this view, as [`set_hidden`](Self::set_hidden) does, without laying out the superview again.
    ///
    /// Call it from the superview's own layout. A list hides its spare cells in this way.
    pub fn set_hidden_in_place(&self, hidden: bool) {
        if !self.restyle(|look| look.hidden = hidden) {
            return;
        }
        self.mark_for_commit();
        self.update_presence();
        if let Some(input) = self.input_owner().filter(|_| hidden) {
            input.release(self);
        }
    }

    /// Whether any part of this view was on screen in the last frame.
    pub fn visibility(&self) -> Visibility {
        self.0.visibility.get()
    }

    /// Whether this view's window is known to be minimised or completely covered. This does not affect the view's
    /// [visibility](Self::visibility).
    pub fn is_window_hidden(&self) -> bool {
        self.context().is_some_and(|context| context.clock.is_hidden())
    }

    pub(crate) fn announce_window_visibility(&self) {
        self.0.behavior.window_visibility_changed(self);
        self.shared_subviews().iter().for_each(View::announce_window_visibility);
    }

    pub(super) fn set_visibility(&self, visibility: Visibility) {
        if self.0.visibility.replace(visibility) != visibility {
            self.0.behavior.visibility_changed(self, visibility);
        }
    }

    /// Tells this subtree that it has become [`Visibility::Absent`], or has stopped being so.
    pub(super) fn update_presence(&self) {
        let surroundings = self.superview().is_none_or(|superview| superview.visibility() != Visibility::Absent);
        let present = surroundings && !self.is_hidden() && self.context().is_some();
        if present == (self.visibility() == Visibility::Absent) {
            self.set_visibility(if present { Visibility::OffScreen } else { Visibility::Absent });
            self.shared_subviews().iter().for_each(View::update_presence);
        }
    }

    pub(crate) fn needs_compose(&self) -> bool {
        self.has(Needs::COMPOSE)
    }

    pub(crate) fn set_needs_display_throughout(&self) {
        self.set_needs_display();
        self.shared_subviews().iter().for_each(View::set_needs_display_throughout);
    }

    /// Returns whether anything changed.
    pub(super) fn restyle(&self, change: impl FnOnce(&mut Look)) -> bool {
        let mut look = self.0.look.get();
        change(&mut look);
        self.0.look.replace(look) != look
    }

    /// Replaces `list` with what this view draws now.
    pub(super) fn record(&self, list: &mut DisplayList, location: &Location, appearance: Appearance) {
        list.clear();
        let Look { background, corner_radius, .. } = self.0.look.get();
        let (scale, bounds) = (self.scale(), self.bounds());
        let mut canvas = Canvas::new(list, self.0.pixel_frame.get().size(), scale, appearance).with_theme(self.theme());
        let draw = |canvas: &mut Canvas<'_>| {
            canvas.with_clip(bounds, corner_radius, |canvas| {
                canvas.fill_rect(bounds, background);
                self.0.behavior.draw(self, canvas);
            });
        };
        let Some(pose) = &location.pose else { return draw(&mut canvas) };
        let (room, transform) = (location.frame.size(), pose.transform(scale));
        let mut canvas = canvas.with_room(room);
        let Some(shape) = pose.shape(scale) else { return canvas.with_transform(transform, draw) };
        canvas.with_clip_path(&shape, |canvas| {
            if corner_radius > 0.0 {
                return canvas.with_transform(transform, draw);
            }
            // The shape has the view's edges already, and smoothing them twice would thin them.
            canvas.fill_rect(scale.logical_rect(PixelRect::of(room)), background);
            canvas.with_transform(transform, |canvas| self.0.behavior.draw(self, canvas));
        });
    }

    /// An outdated drawing that is off screen may not be replaced for a long time, and would keep its pictures in
    /// memory.
    fn discard_unseen_drawing(&self) {
        if self.0.shown.get().is_none() && self.has(Needs::DISPLAY) {
            self.0.display_list.borrow_mut().clear();
        }
    }

    /// Takes this subtree off the screen, reporting the pixels that it leaves behind. Its superview was at `origin`.
    pub(super) fn withdraw(&self, origin: Offset, leave: &mut dyn FnMut(PixelRect)) {
        if let Some(shown) = self.0.shown.take() {
            let origin = origin + shown.frame.origin();
            leave(shown.ink + origin);
            self.discard_unseen_drawing();
            self.shared_subviews().iter().for_each(|subview| subview.withdraw(origin, leave));
            if self.visibility() == Visibility::OnScreen {
                self.set_visibility(Visibility::OffScreen);
            }
        }
    }
}
