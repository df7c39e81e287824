//! The list of suggestions under a field.

use std::cell::RefCell;
use std::rc::Rc;

use super::completions::Suggestion;
use crate::color::Color;
use crate::geometry::Size;
use crate::text::{TextAlignment, TextStyle};
use crate::tree::{Behavior, View};
use crate::views::collection::{ListView, RowAlignment, Selection};
use crate::views::label::Label;
use crate::views::scroll::Animation;
use crate::views::stack::{Sizing, Stack};

/// The half row shows that there is more to scroll to.
const MAX_VISIBLE_ROWS: f64 = 7.5;
const PADDING: f64 = 4.0;

type Row = (Stack, Label, Label);

pub(super) struct SuggestionList {
    suggestions: RefCell<Vec<Suggestion>>,
    rows: ListView<Row>,
}

impl SuggestionList {
    pub(super) fn new(on_click: impl Fn(usize) + 'static) -> Rc<Self> {
        let this = Rc::new(Self { suggestions: RefCell::default(), rows: ListView::new(make_row) });
        this.rows.set_accessibility_label("Suggestions");
        this.rows.set_rows(0, crate::bind(&this, Self::fill));
        // A press can commit a composition and so change the list. With keys, the click stays with its suggestion.
        this.rows.set_row_keys(crate::bind!(&this, |this, row| this.suggestions.borrow().get(row).cloned()));
        this.rows.on_activate(on_click);
        this
    }

    pub(super) fn make_view(self: &Rc<Self>) -> View {
        let view = View::with_behavior(self.clone());
        view.place(&self.rows, |bounds| bounds.inset(PADDING, PADDING));
        view
    }

    pub(super) fn set_suggestions(&self, suggestions: Vec<Suggestion>, field: &View) {
        self.rows.set_row_height(field.theme().control_height());
        self.rows.set_row_corner_radius(field.theme().corner_radius());
        self.rows.reload_all(suggestions.len());
        self.suggestions.replace(suggestions);
    }

    pub(super) fn len(&self) -> usize {
        self.suggestions.borrow().len()
    }

    pub(super) fn text_of(&self, row: usize) -> String {
        self.suggestions.borrow()[row].text.clone()
    }

    pub(super) fn highlighted(&self) -> Option<usize> {
        self.rows.selection().first()
    }

    pub(super) fn highlight(&self, row: Option<usize>) {
        let selected = self.rows.set_selection(Selection::from_iter(row));
        let shown = self.rows.scroll_to_row(row.unwrap_or(0), RowAlignment::Nearest, Animation::Immediate);
        selected.and(shown).expect("the row is one of the suggestions");
    }

    /// What a screen reader says about the list. Its focus stays in the field, so that typing is still read out.
    pub(super) fn summary(&self) -> String {
        match (self.highlighted(), &self.suggestions.borrow()[..]) {
            (Some(row), all) => {
                let Suggestion { text, detail } = &all[row];
                format!("{}, {} of {}", format!("{text} {detail}").trim_end(), row + 1, all.len())
            }
            (None, [_]) => "1 suggestion".into(),
            (None, all) => format!("{} suggestions", all.len()),
        }
    }

    fn fill(&self, (stack, text, detail): &Row, row: usize) {
        let (suggestion, spacing) = (&self.suggestions.borrow()[row], self.rows.theme().spacing());
        stack.set_padding((spacing, 0.0));
        stack.set_gap(2.0 * spacing);
        text.set_text(&suggestion.text);
        detail.set_text(&suggestion.detail);
        detail.set_hidden(suggestion.detail.is_empty());
    }
}

fn make_row() -> Row {
    let (text, detail) = (Label::default(), Label::styled("", TextStyle::new().color(Color::SECONDARY_LABEL)));
    detail.set_alignment(TextAlignment::Right);
    (Stack::row().with(&text).with_sized(&detail, Sizing::Grow(1.0)), text, detail)
}

impl Behavior for SuggestionList {
    fn size_that_fits(&self, view: &View, _: Option<f64>) -> Size {
        let rows = (self.len() as f64).min(MAX_VISIBLE_ROWS);
        Size::new(0.0, rows * view.theme().control_height() + 2.0 * PADDING)
    }

    fn type_name(&self) -> &'static str {
        "SuggestionList"
    }
}
