//! The page of gestures and zooming.

use rondo_ui::{
    Align, Animation, Animator, Color, GestureState, Label, ScrollAxes, ScrollView, Size, SizeLimits, Sizing, Spring,
    Stack, TextAlignment, TextStyle, Transform, View, bind,
};

use super::parts::{QUIET, Status, page, section};

pub(crate) fn touching(status: &Status) -> ScrollView {
    let hint = Label::styled("Pinch, turn the wheel with Control held, or press Control with plus or minus.", QUIET);
    page([
        section("Recognisers").with_sized(pad(status), Sizing::Fixed(90.0)),
        section("Zooming").with(hint.wrapping()).with_limited(
            map(status),
            Sizing::Fit,
            SizeLimits::height(200.0..=200.0),
        ),
    ])
}

fn pad(status: &Status) -> View {
    let (pad, card) = (View::new(), Label::styled("Tap, hold or drag me", TextStyle::new().color(Color::ON_ACCENT)));
    card.set_alignment(TextAlignment::Center);
    card.set_background(Color::ACCENT);
    card.set_corner_radius(10.0);
    pad.place(&card, |bounds| bounds.centered(Size::new(200.0, 50.0)));
    card.on_tap(status.tell(|_| "Tapped".into()));
    let held = status.say("Held");
    card.on_long_press(move |press| (press.state == GestureState::Began).then(&held).unwrap_or_default());
    card.on_pan(bind!(&card, |card, pan| match pan.state {
        GestureState::Began | GestureState::Changed => {
            card.set_transform(Transform::translation(pan.translation.x, pan.translation.y));
        }
        GestureState::Ended | GestureState::Cancelled => {
            Animator::spring(Spring::default()).transform(Transform::IDENTITY).start(card);
        }
    }));
    pad
}

/// Squares with names, as on a map.
fn map(status: &Status) -> ScrollView {
    let square = |(column, row): (char, u8)| {
        let square = Label::new(format!("{column}{row}"));
        square.set_alignment(TextAlignment::Center);
        square.set_background(if (column as u8 + row).is_multiple_of(2) {
            Color::SELECTION
        } else {
            Color::BACKGROUND
        });
        square
    };
    let line = |row| {
        let squares = ('A'..='J').map(|column| square((column, row)));
        squares.fold(Stack::row().align(Align::Stretch), |line, square| line.with_sized(square, Sizing::Fixed(64.0)))
    };
    let squares = (1..=8).fold(Stack::column(), |squares, row| squares.with_sized(line(row), Sizing::Fixed(48.0)));
    let map = ScrollView::new(squares, ScrollAxes::Both);
    map.set_accessibility_label("Map");
    map.set_zoom_limits(0.5..=6.0);
    map.set_pans_with_mouse(true);
    map.on_zoom(bind!(&status.label, |label, scale| label.set_text(format!("Zoom {:.0}%", 100.0 * scale))));
    map.on_double_tap(bind!(&map, |map, tap| {
        map.zoom_about(if map.zoom() > 1.0 { 1.0 } else { 3.0 }, tap.location, Animation::Animated);
    }));
    map
}
