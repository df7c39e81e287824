//! What an app says about one column of a table.

use std::any::Any;
use std::cell::Cell;
use std::ops::RangeInclusive;
use std::rc::Rc;

use super::column_state::SortDirection;
use crate::text::{Text, TextAlignment, TextStyle};
use crate::tree::View;
use crate::views::controls::TextField;

const DEFAULT_WIDTH: f64 = 120.0;
const DEFAULT_MIN_WIDTH: f64 = 32.0;
const MAX_WIDTH: f64 = 32_768.0;
/// Sums of shares must stay finite, and quotients too.
const SHARES: RangeInclusive<f64> = 1e-6..=1e6;

/// A user's view, and what fills it for a row.
pub(super) struct CustomCell {
    pub(super) view: View,
    pub(super) fill: Box<dyn Fn(usize)>,
    cell: Rc<dyn Any>,
}

impl CustomCell {
    pub(super) fn cell<C: 'static>(&self) -> Option<Rc<C>> {
        self.cell.clone().downcast().ok()
    }
}

pub(super) enum Source {
    Text(Box<dyn Fn(usize) -> Text>),
    Views(Box<dyn Fn() -> CustomCell>),
}

/// Describes one column of a [`TableView`](crate::TableView): its title, what its cells show, and what the user may do
/// with it.
///
/// ```
/// # use rondo_ui::{Column, TableView, TextAlignment};
/// let size = Column::text("Size", |row| format!("{row} kB")).width(80.0).alignment(TextAlignment::End).sortable();
/// TableView::new().add_column(size);
/// ```
///
/// Widths are clamped to between 0 and 32,768, and NaN counts as 0.
#[must_use = "a column does nothing until it is added to a table"]
pub struct Column {
    pub(super) title: String,
    pub(super) id: Option<String>,
    pub(super) source: Source,
    pub(super) width: f64,
    pub(super) limits: RangeInclusive<f64>,
    pub(super) share: f64,
    pub(super) alignment: TextAlignment,
    pub(super) style: TextStyle,
    pub(super) first_sort: Option<SortDirection>,
    pub(super) hiding: Hiding,
    pub(super) sizes_rows: bool,
    pub(super) is_editable: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hiding {
    Allowed,
    AtFirst,
    Never,
}

impl Column {
    /// Creates a column that shows one line of text in each row. This is the cheapest kind of column. `text_of` is
    /// called whenever a cell is filled.
    pub fn text<T: Into<Text>>(title: impl Into<String>, text_of: impl Fn(usize) -> T + 'static) -> Self {
        Self::with_source(title.into(), Source::Text(Box::new(move |row| text_of(row).into())))
    }

    /// Creates a column that shows any kind of view, centred between the top and the bottom of its row.
    ///
    /// `make` is called when there is no view to reuse, and `fill` sets a view up for a row. They run at the same times
    /// as in [`set_rows`](crate::CollectionView::set_rows), and handlers that `fill` sets may capture the row.
    pub fn new<C: AsRef<View> + 'static>(
        title: impl Into<String>,
        make: impl Fn() -> C + 'static,
        fill: impl Fn(&C, usize) + 'static,
    ) -> Self {
        let fill = Rc::new(fill);
        let make = move || {
            let (cell, fill) = (Rc::new(make()), fill.clone());
            CustomCell {
                view: C::as_ref(&cell).clone(),
                cell: cell.clone(),
                fill: Box::new(move |row| fill(&cell, row)),
            }
        };
        Self::with_source(title.into(), Source::Views(Box::new(make)))
    }

    /// Creates a column of text that the user can edit in place.
    ///
    /// When the user ends an edit that has changed the text, `commit` is called with the row and the new text. The cell
    /// then shows what `text_of` returns, so `commit` can correct or refuse the text.
    pub fn editable<T: AsRef<str>>(
        title: impl Into<String>,
        text_of: impl Fn(usize) -> T + 'static,
        commit: impl Fn(usize, String) + 'static,
    ) -> Self {
        let (text_of, commit) = (Rc::new(text_of), Rc::new(commit));
        let make = move || editable_text(text_of.clone(), commit.clone());
        Self { is_editable: true, ..Self::with_source(title.into(), Source::Views(Box::new(make))) }
    }

    fn with_source(title: String, source: Source) -> Self {
        Self {
            title,
            id: None,
            source,
            width: DEFAULT_WIDTH,
            limits: DEFAULT_MIN_WIDTH..=MAX_WIDTH,
            share: 0.0,
            alignment: TextAlignment::Start,
            style: TextStyle::new(),
            first_sort: None,
            hiding: Hiding::Allowed,
            sizes_rows: false,
            is_editable: false,
        }
    }

    /// Sets the id that names the column in the table's methods, in a [`Sort`](crate::Sort) and in the saved state.
    ///
    /// The default is the title, so set an id if titles are translated or empty. A column with neither a title nor an
    /// id is left out of the header's menu.
    pub fn id(self, id: impl Into<String>) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    /// Sets the width that the column has until the user resizes it. The default is 120.
    pub fn width(self, width: f64) -> Self {
        Self { width: clamp_width(width), ..self }
    }

    /// Keeps the column's width within `limits`, whether the user or your code sets it. By default the width is at
    /// least 32. If the end of the range is below its start, the start is used for both.
    pub fn width_limits(self, limits: RangeInclusive<f64>) -> Self {
        let least = clamp_width(*limits.start());
        Self { limits: least..=clamp_width(*limits.end()).max(least), ..self }
    }

    /// Gives the column a width that cannot be changed.
    pub fn fixed_width(self, width: f64) -> Self {
        self.width_limits(width..=width)
    }

    /// Lets the column grow into the table's spare width. Flexible columns divide that width in proportion to their
    /// `share`.
    ///
    /// The column never shrinks below its [`width`](Self::width) by itself. Once the user has resized it, it keeps that
    /// width.
    pub fn flexible(self, share: f64) -> Self {
        Self { share: if share > 0.0 { share.clamp(*SHARES.start(), *SHARES.end()) } else { 0.0 }, ..self }
    }

    /// Aligns the title and the cells. With the default, `Start`, a view in a cell gets the column's whole width. With
    /// any other alignment, it gets the width that it asks for.
    pub fn alignment(self, alignment: TextAlignment) -> Self {
        Self { alignment, ..self }
    }

    /// Sets the style of the cells of a [text](Self::text) or [editable](Self::editable) column.
    pub fn text_style(self, style: TextStyle) -> Self {
        Self { style, ..self }
    }

    /// Lets the user [ask for sorting](crate::TableView::on_sort) by this column. The first click sorts ascending, and
    /// each further click reverses the direction.
    pub fn sortable(self) -> Self {
        self.sortable_from(SortDirection::Ascending)
    }

    /// Like [`sortable`](Self::sortable), but the first click sorts in `direction`. Dates and sizes often start
    /// descending.
    pub fn sortable_from(self, direction: SortDirection) -> Self {
        Self { first_sort: Some(direction), ..self }
    }

    /// Hides the column at first. The user can show it from the header's menu.
    pub fn hidden(self) -> Self {
        Self { hiding: Hiding::AtFirst, ..self }
    }

    /// Keeps the user, and a saved state, from hiding the column.
    pub fn always_shown(self) -> Self {
        Self { hiding: Hiding::Never, ..self }
    }

    /// Makes each row at least as high as its view in this column asks to be, as a wrapping label needs. The column
    /// keeps its cells while it is scrolled out of sight, so that no row changes its height.
    pub fn sizes_rows(self) -> Self {
        Self { sizes_rows: true, ..self }
    }

    pub(super) fn limit(&self, width: f64) -> f64 {
        clamp_width(width).clamp(*self.limits.start(), *self.limits.end())
    }

    pub(super) fn is_resizable(&self) -> bool {
        self.limits.start() < self.limits.end()
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self.source, Source::Text(_))
    }
}

impl std::fmt::Debug for Column {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Column").field(&self.title).finish_non_exhaustive()
    }
}

fn editable_text<T: AsRef<str>>(
    text_of: Rc<impl Fn(usize) -> T + 'static>,
    commit: Rc<impl Fn(usize, String) + 'static>,
) -> CustomCell {
    let (field, row) = (TextField::inline(), Rc::new(Cell::new(0)));
    let stored = {
        let row = row.clone();
        Rc::new(move || text_of(row.get()))
    };
    let (edited_row, stored_now) = (row.clone(), stored.clone());
    field.on_end_editing(crate::bind!(&field, |field, text| {
        if text != stored_now().as_ref() {
            let (field_again, stored) = (field.clone(), stored_now.clone());
            commit(edited_row.get(), text);
            // The commit may have moved the row, or taken it away.
            field.post_for_item(move |_| {
                if !field_again.has_focus() {
                    field_again.set_text(stored().as_ref());
                }
            });
        }
    }));
    let (view, cell) = (View::clone(&field), Rc::new(field.clone()));
    let fill = move |index| {
        row.set(index);
        field.set_text(stored().as_ref());
    };
    CustomCell { view, cell, fill: Box::new(fill) }
}

fn clamp_width(width: f64) -> f64 {
    if width.is_nan() { 0.0 } else { width.clamp(0.0, MAX_WIDTH) }
}
