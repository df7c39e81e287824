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

/// A button that stays on or off, like Bold in a toolbar. The user toggles it with a click, Space or Enter.
///
/// ```
/// # use rondo_ui::{Icon, ToggleButton};
/// let details = ToggleButton::icon_only(Icon::info(), "Details");
/// details.on_change(|on| println!("Details: {on}"));
/// ```
///
/// In the [`Primary`](ButtonStyle::Primary) and [`Destructive`](ButtonStyle::Destructive) styles, the button is
/// coloured only while it is on.
#[derive(Clone)]
pub struct ToggleButton {
    view: View,
    state: Rc<Toggle<ButtonKind>>,
}

view_handle!(ToggleButton, view: View, state);

impl ToggleButton {
    /// Makes a button in the [plain](ButtonStyle::Plain) style that is off.
    pub fn new(title: impl Into<Text>) -> Self {
        Self::with_caption(Caption::new(title.into(), TitleUse::Shown, None))
    }

    /// Makes a square button that shows only `icon`. Screen readers and tests find the button by `title`.
    pub fn icon_only(icon: Icon, title: impl Into<Text>) -> Self {
        Self::with_caption(Caption::new(title.into(), TitleUse::AccessibilityOnly, Some(icon)))
    }

    fn with_caption(caption: Caption) -> Self {
        let state = Rc::new(Toggle::new(ButtonKind(Cell::default()), caption));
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

    /// Replaces or removes the icon. A button with no icon shows its title, even if it was made by
    /// [`icon_only`](Self::icon_only).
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

    /// Whether the button is on.
    pub fn is_on(&self) -> bool {
        self.state.value.get()
    }

    /// Turns the button on or off, without calling the handler.
    pub fn set_on(&self, on: bool) {
        self.state.set(self, on);
    }

    /// Calls `handler` with the new state when the user toggles the button. It runs as a [button's
    /// handler](crate::Button::on_click) does.
    pub fn on_change(&self, handler: impl Fn(bool) + 'static) {
        self.state.value.on_change(handler);
    }
}

struct ButtonKind(Cell<ButtonStyle>);

impl ToggleKind for ButtonKind {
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
