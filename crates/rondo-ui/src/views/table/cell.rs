//! Where a row and a column meet. A cell of text is one view, which also draws its grid line.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use accesskit::Role;

use super::column::{CustomCell, Source};
use super::columns::Entry;
use super::state::{GridLines, Table, hairline};
use crate::accessibility::Description;
use crate::color::Color;
use crate::geometry::{Rect, Size};
use crate::paint::Canvas;
use crate::text::{TextAlignment, TextLayout};
use crate::tree::{Behavior, View};
use crate::views::controls::{ControlLook, TextField};

/// The room above and below a view, so that those of neighbouring rows do not touch.
const MARGIN: f64 = 2.0;
/// What an inline field keeps clear by itself. Its text must line up with the title.
const FIELD_INSET: f64 = 4.0;

#[expect(clippy::large_enum_variant, reason = "most cells are text, and a box would cost each an allocation")]
enum Content {
    Text(RefCell<TextLayout>),
    View(CustomCell),
}

pub(super) struct TableCell {
    table: Rc<Table>,
    column: RefCell<Rc<Entry>>,
    content: Content,
    /// The row that it was last filled for, unless it is due for a fill.
    pub(super) row: Cell<Option<usize>>,
}

impl TableCell {
    pub(super) fn new(table: Rc<Table>, entry: Rc<Entry>) -> (View, Rc<Self>) {
        let content = match &entry.column.source {
            Source::Text(_) => Content::Text(RefCell::new(TextLayout::new("", entry.column.style))),
            Source::Views(make) => Content::View(make()),
        };
        let cell = Rc::new(Self { table, column: RefCell::new(entry.clone()), content, row: Cell::default() });
        let view = View::with_behavior(cell.clone());
        cell.custom().inspect(|custom| view.add_subview(&custom.view));
        cell.field().inspect(|field| field.set_style(entry.column.style));
        cell.assign(&view, entry);
        (view, cell)
    }

    pub(super) fn column(&self) -> Rc<Entry> {
        self.column.borrow().clone()
    }

    pub(super) fn is_in(&self, entry: &Rc<Entry>) -> bool {
        Rc::ptr_eq(&self.column.borrow(), entry)
    }

    pub(super) fn custom(&self) -> Option<&CustomCell> {
        if let Content::View(custom) = &self.content { Some(custom) } else { None }
    }

    /// That of an [editable](crate::Column::editable) column.
    fn field(&self) -> Option<Rc<TextField>> {
        self.custom().filter(|_| self.column.borrow().column.is_editable)?.cell()
    }

    /// Any cell of text can serve any column of text.
    pub(super) fn suits(&self, entry: &Rc<Entry>) -> bool {
        self.is_in(entry) || self.custom().is_none() && entry.column.is_text()
    }

    pub(super) fn assign(&self, view: &View, entry: Rc<Entry>) {
        if let Content::Text(layout) = &self.content {
            let mut layout = layout.borrow_mut();
            layout.set_style(entry.column.style);
            layout.set_alignment(entry.column.alignment);
            view.set_needs_display();
        }
        self.column.replace(entry);
    }

    pub(super) fn fill(&self, view: &View, row: usize) {
        self.row.set(Some(row));
        view.set_outdated(false);
        match (&self.content, &self.column().column.source) {
            (Content::View(custom), _) => (custom.fill)(row),
            (Content::Text(layout), Source::Text(text_of)) => {
                let text = text_of(row);
                if *layout.borrow().text() != text {
                    layout.borrow_mut().set_text(text);
                    view.set_needs_display();
                }
            }
            (Content::Text(_), Source::Views(_)) => {}
        }
    }

    fn padding(&self, view: &View) -> f64 {
        let own = if self.column.borrow().column.is_editable { FIELD_INSET } else { 0.0 };
        (self.table.padding(view) - own).max(0.0)
    }

    /// The width in which all of its content would show.
    pub(super) fn natural_width(&self, view: &View) -> f64 {
        let content = match (&self.content, self.field()) {
            (Content::Text(layout), _) => view.measure_text(&layout.borrow(), None),
            // A field asks for the same width whatever its text.
            (_, Some(field)) => view.measure_text(&TextLayout::new(field.text(), field.style()), None),
            (Content::View(custom), None) => custom.view.size_that_fits(None),
        };
        content.width + 2.0 * self.table.padding(view)
    }

    pub(super) fn description(&self) -> Description {
        let mut description = Description::new(Role::GridCell);
        if let Content::Text(layout) = &self.content
            && !layout.borrow().text().as_str().is_empty()
        {
            description.set_label(layout.borrow().text().as_str());
        }
        description
    }
}

impl Behavior for TableCell {
    fn layout(&self, view: &View) {
        let Some(CustomCell { view: content, .. }) = self.custom() else { return };
        let (room, alignment) = (view.bounds().inset(self.padding(view), MARGIN), self.column().column.alignment);
        // A view that has no size of its own gets all there is.
        let within = |wanted: f64, room: f64| if wanted > 0.0 { wanted.min(room) } else { room };
        let width = match alignment {
            TextAlignment::Start => room.width,
            _ if self.field().is_some() => room.width,
            _ => within(content.size_that_fits(Some(room.width)).width, room.width),
        };
        let centered = room.centered(Size::new(width, within(content.height_that_fits(width), room.height)));
        content.set_frame(match alignment {
            TextAlignment::Center => centered,
            TextAlignment::End | TextAlignment::Right => Rect { x: room.right() - width, ..centered },
            TextAlignment::Start | TextAlignment::Left => Rect { x: room.x, ..centered },
        });
    }

    fn height_that_fits(&self, view: &View, width: f64) -> f64 {
        let width = (width - 2.0 * self.padding(view)).max(0.0);
        self.custom().map_or(0.0, |custom| custom.view.height_that_fits(width) + 2.0 * MARGIN)
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let bounds = canvas.bounds();
        if let Content::Text(layout) = &self.content {
            let room = bounds.inset(self.padding(view), 0.0);
            ControlLook::of(view).draw(canvas, |canvas| canvas.draw_text(&layout.borrow(), room));
        }
        if matches!(self.table.look.get().grid_lines, GridLines::Vertical | GridLines::Both) {
            canvas.fill_rect(bounds.split_left(bounds.width - hairline(view)).1, Color::SEPARATOR);
        }
    }

    fn prepare_for_reuse(&self, _: &View) {
        self.row.take();
    }

    fn type_name(&self) -> &'static str {
        "TableCell"
    }
}
