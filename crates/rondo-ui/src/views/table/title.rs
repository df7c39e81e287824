//! One column's part of the header. It only shows things; the header takes the input.

use std::cell::Cell;
use std::rc::Rc;

use accesskit::{Action, Role};

use super::column_state::SortDirection;
use super::columns::Entry;
use super::state::{Table, hairline};
use crate::accessibility::Description;
use crate::color::Color;
use crate::geometry::{Rect, Size};
use crate::icon::Icon;
use crate::paint::Canvas;
use crate::text::{TextLayout, TextStyle};
use crate::tree::{Behavior, View};
use crate::views::controls::{ControlLook, PressState};

const STYLE: TextStyle = TextStyle::new().relative_size(13.0 / 14.0).semibold();
const ARROW_SIZE: f64 = 14.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct TitleLook {
    pub(super) press: PressState,
    pub(super) sort: Option<SortDirection>,
    /// Whether the header's keys act on it.
    pub(super) is_current: bool,
    /// Whether it is being dragged over the others.
    pub(super) is_lifted: bool,
    /// Whether it ends where the header does, and so needs no divider.
    pub(super) is_at_end: bool,
}

pub(super) struct Title {
    table: Rc<Table>,
    pub(super) entry: Rc<Entry>,
    /// In a quiet colour, and in a strong one for when the rows are sorted by it.
    texts: [TextLayout; 2],
    look: Cell<TitleLook>,
}

impl Title {
    pub(super) fn new(table: Rc<Table>, entry: Rc<Entry>) -> Self {
        let texts = [Color::SECONDARY_LABEL, Color::LABEL].map(|color| {
            let mut text = TextLayout::new(&entry.column.title, STYLE.color(color));
            text.set_alignment(entry.column.alignment);
            text
        });
        Self { table, entry, texts, look: Cell::default() }
    }

    pub(super) fn set_look(&self, view: &View, look: TitleLook) {
        if self.look.replace(look) != look {
            view.set_needs_display();
        }
    }

    /// The width in which the title of `entry` would show whole under the theme of `view`, also once it is sorted by.
    pub(super) fn natural_width(table: &Table, entry: &Entry, view: &View) -> f64 {
        let arrow = if entry.column.first_sort.is_some() { arrow_room(view) } else { 0.0 };
        view.measure_text(&TextLayout::new(&entry.column.title, STYLE), None).width + arrow + 2.0 * table.padding(view)
    }

    fn draw_content(&self, view: &View, canvas: &mut Canvas<'_>) {
        let room = canvas.bounds().inset(self.table.padding(view), 0.0);
        let Some(direction) = self.look.get().sort else { return canvas.draw_text(&self.texts[0], room) };
        let (text, arrow) = room.split_left((room.width - arrow_room(view)).max(0.0));
        canvas.draw_text(&self.texts[1], text);
        let side = ControlLook::of(view).scaled(ARROW_SIZE);
        let icon = if direction == SortDirection::Ascending { Icon::chevron_up() } else { Icon::chevron_down() };
        icon.draw(canvas, Rect { x: room.right() - side, ..arrow.centered(Size::new(side, side)) }, Color::LABEL);
    }
}

fn arrow_room(view: &View) -> f64 {
    ControlLook::of(view).scaled(ARROW_SIZE + 3.0)
}

impl Behavior for Title {
    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let (look, line) = (self.look.get(), hairline(view));
        let face = canvas.bounds().split_top(canvas.bounds().height - line).0;
        if look.is_lifted {
            canvas.fill_rect(face, Color::BACKGROUND);
        }
        canvas.fill_rect(face, look.press.tint());
        ControlLook::of(view).draw(canvas, |canvas| self.draw_content(view, canvas));
        if !look.is_lifted && !look.is_at_end {
            let divider = face.split_left(face.width - line).1;
            canvas.fill_rect(divider.inset(0.0, (face.height / 5.0).round()), Color::SEPARATOR);
        }
        if look.is_current && view.superview().is_some_and(|header| header.shows_focus()) {
            let radius = view.theme().corner_radius().min(face.height / 4.0);
            canvas.stroke_rounded_rect(face.inset(1.0, 1.0), radius, ControlLook::RING_WIDTH, Color::FOCUS_RING);
        }
    }

    fn describe(&self, _: &View) -> Option<Description> {
        let (mut description, look) = (Description::new(Role::ColumnHeader), self.look.get());
        description.set_label(self.entry.name());
        description.set_row_index(0);
        description.set_column_index(self.entry.place.get().index);
        description.add_action(Action::ShowContextMenu);
        if self.entry.column.first_sort.is_some() {
            description.add_action(Action::Click);
        }
        if let Some(direction) = look.sort {
            let (direction, words) = match direction {
                SortDirection::Ascending => (accesskit::SortDirection::Ascending, "sorted ascending"),
                SortDirection::Descending => (accesskit::SortDirection::Descending, "sorted descending"),
            };
            description.set_sort_direction(direction);
            // AccessKit does not pass the direction on to AT-SPI.
            description.set_description(words);
        }
        if look.is_current {
            description.set_current();
        }
        Some(description)
    }

    fn type_name(&self) -> &'static str {
        "ColumnTitle"
    }
}
