//! One row of an open menu.

use std::cell::Cell;

use accesskit::{Action, HasPopup, Role, Toggled};

use super::command::Mark;
use super::entries::Entry;
use crate::accessibility::Description;
use crate::color::Color;
use crate::geometry::{Rect, Size};
use crate::icon::Icon;
use crate::paint::Canvas;
use crate::text::{TextLayout, TextStyle};
use crate::theme::Theme;
use crate::tree::{Behavior, View};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Emphasis {
    #[default]
    None,
    Highlighted,
    /// Its submenu is open.
    Expanded,
}

/// Shows its entry as it was when the menu opened.
pub(super) struct Item {
    pub(super) entry: Entry,
    pub(super) title: String,
    shortcut: Option<String>,
    icon: Option<Icon>,
    mark: Option<(Mark, bool)>,
    /// Whether any item of its menu has a mark or an icon, for which all then leave room.
    pub(super) is_indented: Cell<bool>,
    pub(super) emphasis: Cell<Emphasis>,
}

impl Item {
    pub(super) fn new(entry: Entry) -> Self {
        let (shortcut, icon, mark) = match &entry {
            Entry::Command(command) => {
                (command.shown_shortcut().map(|key| key.to_string()), command.shown_icon(), command.mark())
            }
            _ => (None, None, None),
        };
        Self {
            title: entry.title(),
            entry,
            shortcut,
            icon,
            mark,
            is_indented: Cell::default(),
            emphasis: Cell::default(),
        }
    }

    pub(super) fn needs_indent(&self) -> bool {
        self.icon.is_some() || self.mark.is_some()
    }

    /// A measure for comparing the widths of items without shaping their text.
    pub(super) fn estimated_width(&self) -> usize {
        self.title.len() + self.shortcut.as_ref().map_or(0, |shortcut| shortcut.len() + 4)
    }

    pub(super) fn height(&self, theme: &Theme) -> f64 {
        match self.entry {
            Entry::Separator => theme.spacing().round() + 1.0,
            _ => (theme.control_height() - theme.spacing() / 2.0).max(1.4 * theme.text_size()).round(),
        }
    }

    fn indent(&self, theme: &Theme) -> f64 {
        if self.is_indented.get() { theme.icon_size() + theme.spacing() } else { 0.0 }
    }

    /// The width of what comes after the title, with the room before that.
    fn trailing_width(&self, view: &View) -> f64 {
        let theme = view.theme();
        match (&self.entry, &self.shortcut) {
            (Entry::Submenu(..), _) => theme.icon_size() + 2.0 * theme.spacing(),
            (_, Some(shortcut)) => width_of(shortcut, view) + 3.0 * theme.spacing(),
            _ => 0.0,
        }
    }
}

fn width_of(text: &str, view: &View) -> f64 {
    view.measure_text(&TextLayout::new(text, TextStyle::new()), None).width.ceil()
}

fn padding(theme: &Theme) -> f64 {
    1.25 * theme.spacing()
}

impl Behavior for Item {
    fn size_that_fits(&self, view: &View, _: Option<f64>) -> Size {
        let theme = view.theme();
        let width =
            2.0 * padding(&theme) + self.indent(&theme) + width_of(&self.title, view) + self.trailing_width(view);
        Size::new(width, self.height(&theme))
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let (theme, bounds) = (view.theme(), canvas.bounds());
        let inside = bounds.inset(padding(&theme), 0.0);
        if let Entry::Separator = self.entry {
            let line = Rect { y: (bounds.height / 2.0).floor(), height: 1.0, ..inside };
            return canvas.fill_rect(line, Color::SEPARATOR);
        }
        let (ink, faint) = match self.emphasis.get() {
            Emphasis::None if view.is_enabled() => (Color::LABEL, Color::SECONDARY_LABEL),
            Emphasis::None => (Color::LABEL.with_alpha(0.38), Color::LABEL.with_alpha(0.38)),
            Emphasis::Highlighted | Emphasis::Expanded => {
                canvas.fill_rounded_rect(bounds, theme.corner_radius(), Color::ACCENT);
                (Color::ON_ACCENT, Color::ON_ACCENT)
            }
        };
        let side = theme.icon_size();
        let square_at = |x: f64| Rect { x, width: side, ..inside }.centered(Size::new(side, side));
        match (self.mark, &self.icon) {
            (Some((Mark::Check, true)), _) => Icon::check().draw(canvas, square_at(inside.x), ink),
            (Some((Mark::Radio, true)), _) => {
                let dot = (0.4 * side).round();
                canvas.fill_rounded_rect(square_at(inside.x).centered(Size::new(dot, dot)), dot, ink);
            }
            (None, Some(icon)) => icon.draw(canvas, square_at(inside.x), ink),
            _ => {}
        }
        let indent = self.indent(&theme);
        let title = Rect { x: inside.x + indent, width: inside.width - indent - self.trailing_width(view), ..inside };
        canvas.draw_text(&TextLayout::new(&self.title, TextStyle::new().color(ink)), title);
        if let Entry::Submenu(..) = self.entry {
            Icon::chevron_right().draw(canvas, square_at(inside.right() - 0.75 * side), faint);
        } else if let Some(shortcut) = &self.shortcut {
            let x = inside.right() - width_of(shortcut, view);
            canvas.draw_text(&TextLayout::new(shortcut, TextStyle::new().color(faint)), Rect { x, ..inside });
        }
    }

    fn describe(&self, _: &View) -> Option<Description> {
        let mut description = Description::new(match (&self.entry, self.mark) {
            (Entry::Separator, _) => return Some(Description::new(Role::Splitter)),
            (_, Some((Mark::Check, _))) => Role::MenuItemCheckBox,
            (_, Some((Mark::Radio, _))) => Role::MenuItemRadio,
            (_, None) => Role::MenuItem,
        });
        description.set_label(self.title.as_str());
        description.add_action(Action::Click);
        if let Some((_, is_on)) = self.mark {
            description.set_toggled(Toggled::from(is_on));
        }
        if let Some(shortcut) = &self.shortcut {
            description.set_keyboard_shortcut(shortcut.as_str());
        }
        if let Entry::Submenu(..) = self.entry {
            description.set_has_popup(HasPopup::Menu);
            description.set_expanded(self.emphasis.get() == Emphasis::Expanded);
        }
        if self.emphasis.get() != Emphasis::None {
            description.set_current();
        }
        Some(description)
    }

    fn type_name(&self) -> &'static str {
        "MenuItem"
    }
}
