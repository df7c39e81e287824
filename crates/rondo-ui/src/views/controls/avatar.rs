//! A person's initials in a coloured disc.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::look::ControlLook;
use crate::color::Color;
use crate::geometry::Size;
use crate::paint::Canvas;
use crate::text::{TextAlignment, TextLayout, TextStyle};
use crate::tree::{Behavior, View};
use crate::view_handle::view_handle;

/// White has a contrast of at least 4.5 to 1 on each.
const DISCS: [u32; 8] = [0x2F6FD0, 0x0F7F8C, 0x2A8245, 0x8F6C0A, 0xBF5317, 0xC63F62, 0x9350C4, 0x5F63D3];
const DIAMETER: f64 = 36.0;

/// A disc with the initials of a name. The same name always gets the same colour.
///
/// ```
/// # use rondo_ui::Avatar;
/// assert_eq!(Avatar::new("Friday Book Club").initials(), "FC");
/// ```
///
/// Screen readers pass over it as decoration, so show the name beside it or give it an
/// [accessibility label](View::set_accessibility_label).
#[derive(Clone)]
pub struct Avatar {
    view: View,
    state: Rc<State>,
}

view_handle!(Avatar, view: View, state);

struct State {
    initials: RefCell<TextLayout>,
    disc: Cell<Color>,
    diameter: Cell<Option<f64>>,
}

impl Avatar {
    /// An avatar for `name`.
    pub fn new(name: &str) -> Self {
        let mut initials = TextLayout::new("", TextStyle::new());
        initials.set_alignment(TextAlignment::Center);
        let state = Rc::new(State { initials: initials.into(), disc: Cell::default(), diameter: Cell::default() });
        let avatar = Self { view: View::with_behavior(state.clone()), state };
        avatar.set_name(name);
        avatar
    }

    /// Shows the initials and the colour of another name.
    pub fn set_name(&self, name: &str) {
        let (initials, disc) = (initials_of(name), color_of(name));
        if self.state.disc.replace(disc) != disc || self.initials() != initials {
            self.state.initials.borrow_mut().set_text(initials);
            self.set_needs_display();
        }
    }

    /// The first letters of the name's first and last words. A script without capitals, such as Arabic or Chinese, gives
    /// only the first letter of the name.
    pub fn initials(&self) -> String {
        self.state.initials.borrow().text().as_str().into()
    }

    /// Sets the diameter. With `None`, the default, it is 36 and grows with the theme's text.
    pub fn set_diameter(&self, diameter: Option<f64>) {
        self.state.diameter.set(diameter.map(|diameter| diameter.max(0.0)));
        self.invalidate_size();
        self.set_needs_display();
    }
}

impl Default for Avatar {
    /// An empty disc.
    fn default() -> Self {
        Self::new("")
    }
}

fn initials_of(name: &str) -> String {
    let has_capitals = |letter: &char| letter.is_lowercase() || letter.is_uppercase();
    let mut letters = name.split_whitespace().filter_map(|word| word.chars().find(|each| each.is_alphanumeric()));
    let first = letters.next();
    let last = letters.next_back().filter(|last| first.iter().chain([last]).all(has_capitals));
    first.into_iter().chain(last).filter_map(|letter| letter.to_uppercase().next()).collect()
}

/// The hash is written out so that a name keeps its colour under every version of Rust.
fn color_of(name: &str) -> Color {
    let hash = name.bytes().fold(0x811C_9DC5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    Color::hex(DISCS[(hash >> 16) as usize % DISCS.len()])
}

impl Behavior for State {
    fn size_that_fits(&self, view: &View, _: Option<f64>) -> Size {
        let diameter = self.diameter.get().unwrap_or_else(|| ControlLook::of(view).scaled(DIAMETER));
        Size::new(diameter, diameter)
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let bounds = canvas.bounds();
        let diameter = view.size_that_fits(None).width.min(bounds.width).min(bounds.height);
        let disc = bounds.centered(Size::new(diameter, diameter));
        self.initials.borrow_mut().set_style(TextStyle::new().size(0.38 * diameter).semibold().color(Color::WHITE));
        ControlLook::of(view).draw(canvas, |canvas| {
            canvas.fill_rounded_rect(disc, diameter / 2.0, self.disc.get());
            canvas.draw_text(&self.initials.borrow(), disc);
        });
    }

    fn type_name(&self) -> &'static str {
        "Avatar"
    }
}
