//! A button that stays pressed.

use std::cell::Cell;
use std::rc::Rc;

use accesskit::Role;

use super::caption::{Caption, TitleUse};
use super::face::{ButtonStyle, Face};
use super::toggle::{Toggle, ToggleKind};
use crate::event::Key;
use crate::geometry::Size;
use crate::icon::Icon;
use crate::paint::Canvas;
use crate::text::Text;
use crate::tree::View;
use crate::view_handle::view_handle;

/// A button that is on or off, like Bold in a toolbar. A click, Space or Enter switches it.
///
/// In the [`Primary`](ButtonStyle::Primary) and [`Destructive`](ButtonStyle::Destructive) styles it has their colour only
/// while it is on.
#[derive(Clone)]
pub struct ToggleButton {
    view: View,
    state: Rc<Toggle<Latch>>,
}

view_handle!(ToggleButton, view: View, state);

impl ToggleButton {
    /// A plain button that is off.
    pub fn new(title: impl Into<Text>) -> Self {
        Self::showing(Caption::new(title.into(), TitleUse::Shown, None))
    }

    /// A square button that shows `icon`. Its title is for screen readers and tests.
    pub fn icon_only(icon: Icon, title: impl Into<Text>) -> Self {
        Self::showing(Caption::new(title.into(), TitleUse::Spoken, Some(icon)))
    }

    fn showing(caption: Caption) -> Self {
        let state = Rc::new(Toggle::new(Latch(Cell::default()), caption));
        Self { view: View::with_behavior(state.clone()), state }
    }

    /// Returns the button, with `icon` before its title.
    #[must_use]
    pub fn with_icon(self, icon: Icon) -> Self {
        self.set_icon(Some(icon));
        self
    }

    /// Returns the button, in `style`.
    #[must_use]
    pub fn with_style(self, style: ButtonStyle) -> Self {
        self.set_style(style);
        self
    }

    /// The title.
    pub fn title(&self) -> Text {
        self.state.caption.title()
    }

    /// Replaces the title.
    pub fn set_title(&self, title: impl Into<Text>) {
        self.state.caption.set_title(self, title.into());
    }

    /// The icon.
    pub fn icon(&self) -> Option<Icon> {
        self.state.caption.icon()
    }

    /// Replaces the icon. Without one, the title always shows.
    pub fn set_icon(&self, icon: Option<Icon>) {
        self.state.caption.set_icon(self, icon);
    }

    /// The style.
    pub fn style(&self) -> ButtonStyle {
        self.state.kind.0.get()
    }

    /// Changes the style.
    pub fn set_style(&self, style: ButtonStyle) {
        if self.state.kind.0.replace(style) != style {
            self.set_needs_display();
        }
    }

    /// Whether it is on.
    pub fn is_on(&self) -> bool {
        self.state.value.get()
    }

    /// Switches it, without calling the handler.
    pub fn set_on(&self, on: bool) {
        self.state.set(self, on);
    }

    /// Calls `handler` with the new state when the user switches it, as [`Button::on_click`](crate::Button::on_click)
    /// calls its own.
    pub fn on_change(&self, handler: impl Fn(bool) + 'static) {
        self.state.value.on_change(handler);
    }
}

struct Latch(Cell<ButtonStyle>);

impl ToggleKind for Latch {
    const NAME: &'static str = "ToggleButton";
    const ROLE: Role = Role::Button;
    const KEYS: &'static [Key] = &[Key::Character(' '), Key::Enter];

    fn size(toggle: &Toggle<Self>, view: &View, max_width: Option<f64>) -> Size {
        toggle.caption.face_size(view, max_width)
    }

    fn draw(toggle: &Toggle<Self>, view: &View, canvas: &mut Canvas<'_>) {
        let face = Face::of_toggle(toggle.kind.0.get(), toggle.value.get());
        face.draw(view, canvas, toggle.press.state(view), &toggle.caption);
    }
}
