//! The picture that follows the pointer.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use crate::color::Color;
use crate::event::{PointerEvent, PointerKind};
use crate::geometry::{Point, Rect, Size};
use crate::paint::Canvas;
use crate::text::{TextAlignment, TextLayout, TextStyle};
use crate::tree::{Animator, Behavior, View};

/// Room around the picture for its shadow and its count.
const MARGIN: f64 = 20.0;
/// A snapshot that is higher shrinks, and one that is still broader is cut, so that it does not hide the target.
const LARGEST: Size = Size::new(280.0, 160.0);
/// Where the picture lies from a mouse's pointer: clear of its shape, and of the mark.
const BESIDE_POINTER: Point = Point::new(12.0, 12.0);
const OPACITY: f64 = 0.9;
const RETURN: Duration = Duration::from_millis(200);
const CARD: Color = Color::dynamic(Color::BACKGROUND, Color::SECONDARY_BACKGROUND);
const EDGE: Color = Color::dynamic(Color::BLACK.with_alpha(0.18), Color::WHITE.with_alpha(0.28));
const SHADOW: Color = Color::dynamic(Color::BLACK.with_alpha(0.25), Color::BLACK.with_alpha(0.55));

pub(super) struct DragImage {
    view: View,
    badge: View,
    count: Rc<Count>,
    /// From the pointer to the picture's corner.
    offset: Point,
    /// Where that corner goes if nothing takes the drag.
    home: Point,
}

impl DragImage {
    /// Adds to `overlay`, which covers the window, an image of `model` that was picked up by `press`.
    pub(super) fn new(overlay: &View, model: &View, press: &PointerEvent) -> Self {
        let (view, count, at) = (View::new(), Rc::<Count>::default(), press.window_position);
        let badge = View::with_behavior(count.clone());
        overlay.add_subview(&view);
        let (size, home) = match model.superview().is_some() || model.window().is_some() {
            true => (add_snapshot(&view, model), model.clipped_frame_in_window().origin()),
            false => (add_own_image(&view, model), at),
        };
        view.place(&badge, |bounds| bounds);
        view.set_frame(Rect::at(home, size).inset(-MARGIN, -MARGIN));
        // A finger would hide what lay below it.
        let above = Point::new(-size.width / 2.0, -size.height - BESIDE_POINTER.y);
        let offset = if press.kind == PointerKind::Mouse { BESIDE_POINTER } else { above };
        Self { view, badge, count, offset, home }
    }

    pub(super) fn set_count(&self, count: usize) {
        if self.count.0.replace(count) != count {
            self.badge.set_needs_display();
        }
    }

    pub(super) fn follow(&self, pointer: Point) {
        let (corner, window) =
            (pointer + self.offset, self.view.window().map(|window| window.size()).unwrap_or_default());
        let room = window.width - self.view.frame().width + MARGIN;
        self.view.set_frame(self.frame_at(Point::new(corner.x.min(room).max(0.0), corner.y)));
    }

    /// Shows that nothing took the drag, and then calls `done`.
    pub(super) fn slide_back(&self, done: impl FnOnce() + 'static) {
        if self.view.window().is_none() || self.view.theme().reduces_motion() {
            return done();
        }
        Animator::new(RETURN).frame(self.frame_at(self.home)).opacity(0.0).on_completion(|_| done()).start(&self.view);
    }

    /// On whole pixels, so that a move redraws nothing.
    fn frame_at(&self, picture: Point) -> Rect {
        let (corner, scale) = (picture - Point::new(MARGIN, MARGIN), self.view.scale());
        Rect::at(Point::new(scale.align(corner.x), scale.align(corner.y)), self.view.frame().size())
    }
}

/// Returns the size of the picture.
fn add_own_image(view: &View, image: &View) -> Size {
    view.place(image, |bounds| bounds.inset(MARGIN, MARGIN));
    let wanted = image.size_that_fits(Some(LARGEST.width));
    if wanted.width * wanted.height > 0.0 { wanted } else { image.frame().size() }
}

/// Returns the size of the picture.
fn add_snapshot(view: &View, model: &View) -> Size {
    let (whole, seen) = (model.frame_in_window(), model.clipped_frame_in_window());
    let scale = (LARGEST.height / seen.height).min(1.0);
    let size = Size::new((seen.width * scale).min(LARGEST.width).round(), (seen.height * scale).round());
    let (card, clip, snapshot) = (View::with_behavior(Rc::new(Card)), View::new(), model.snapshot_view());
    let stretched = Size::new(whole.width * scale, whole.height * scale);
    snapshot.set_frame(Rect::at((whole.origin() - seen.origin()) * scale, stretched));
    clip.add_subview(&snapshot);
    card.place(&clip, |bounds| bounds.inset(MARGIN, MARGIN));
    card.set_opacity(OPACITY);
    view.place(&card, |bounds| bounds);
    size
}

/// What lies under a snapshot, which may be little more than text.
struct Card;

impl Behavior for Card {
    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let (card, hairline) = (canvas.bounds().inset(MARGIN, MARGIN), 1.0 / view.scale_factor());
        // The snapshot has square corners, which a small rim takes in.
        let radius = view.theme().corner_radius();
        let card = card.inset(-(0.3 * radius).ceil(), -(0.3 * radius).ceil());
        canvas.draw_shadow(Rect { y: card.y + 2.0, ..card }, radius, 10.0, SHADOW);
        canvas.fill_rounded_rect(card.inset(-hairline, -hairline), radius + hairline, EDGE);
        canvas.fill_rounded_rect(card, radius, CARD);
    }

    fn type_name(&self) -> &'static str {
        "DragImage"
    }
}

/// The number of things that are dragged, on the picture's top right corner.
#[derive(Default)]
struct Count(Cell<usize>);

impl Behavior for Count {
    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        if self.0.get() < 2 {
            return;
        }
        let style = TextStyle::new().relative_size(0.85).color(Color::ON_ACCENT).bold();
        let mut text = TextLayout::new(self.0.get().to_string(), style);
        text.set_alignment(TextAlignment::Center);
        let size = view.measure_text(&text, None);
        let height = size.height.ceil() + 4.0;
        let (width, picture) = ((size.width.ceil() + 12.0).max(height), canvas.bounds().inset(MARGIN, MARGIN));
        let overhang = (height / 2.0).round().min(MARGIN);
        let pill = Rect::new(picture.right() + overhang - width, picture.y - overhang, width, height);
        canvas.fill_rounded_rect(pill, height / 2.0, Color::ACCENT);
        canvas.draw_text(&text, pill.inset(0.0, 2.0));
    }

    fn type_name(&self) -> &'static str {
        "DragCount"
    }
}
