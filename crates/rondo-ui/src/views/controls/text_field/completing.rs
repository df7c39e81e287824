//! When the list of suggestions opens and closes, and what the keys do while it is open.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::{Rc, Weak};

use accesskit::{AutoComplete, HasPopup};

use super::completions::{Completions, Entry};
use super::suggestion_list::SuggestionList;
use crate::accessibility::{Description, Politeness};
use crate::event::{Key, KeyEvent, Modifiers, Response};
use crate::input::{FocusScope, LayerPolicy};
use crate::layers::{Anchor, AnchorAlignment, Layer};
use crate::tree::View;

const GAP: f64 = 4.0;

type Replace = dyn Fn(Range<usize>, &str);

pub(super) struct Completer {
    completions: Completions,
    list: Rc<SuggestionList>,
    layer: Layer,
    /// What the suggestions in the list are for.
    entry: RefCell<Entry>,
    replace: Box<Replace>,
}

impl Completer {
    /// `replace` puts a chosen suggestion into the field.
    pub(super) fn new(completions: Completions, replace: impl Fn(Range<usize>, &str) + 'static) -> Rc<Self> {
        Rc::new_cyclic(|this: &Weak<Self>| {
            let list = SuggestionList::new(crate::bind(this, Self::accept));
            let layer = Layer::new(list.make_view(), LayerPolicy::Transient);
            layer.set_focus_scope(FocusScope::None);
            Self { completions, list, layer, entry: RefCell::default(), replace: Box::new(replace) }
        })
    }

    pub(super) fn show(&self, field: &View, text: &str, caret: usize) {
        let entry = self.completions.entry_at(text, caret);
        let suggestions = self.completions.suggestions_for(&text[entry.range.clone()]);
        if suggestions.is_empty() {
            return self.close();
        }
        let was_announced = self.layer.is_open().then(|| self.list.summary());
        self.entry.replace(entry);
        self.list.set_suggestions(suggestions, field);
        self.list.highlight(self.completions.first_highlight);
        self.layer.content().invalidate_size();
        self.layer.open(Anchor::view(field).align(AnchorAlignment::Stretch).gap(GAP));
        if was_announced != Some(self.list.summary()) {
            field.announce(&self.list.summary(), Politeness::Polite);
        }
    }

    pub(super) fn close(&self) {
        self.layer.close();
    }

    /// Closes the list if the caret has left the entry that the suggestions are for.
    pub(super) fn follow_caret(&self, text: &str, caret: usize) {
        if self.layer.is_open() && self.completions.entry_at(text, caret) != *self.entry.borrow() {
            self.close();
        }
    }

    pub(super) fn handle_key(&self, field: &View, key: &KeyEvent, open: impl FnOnce()) -> Response {
        if key.modifiers != Modifiers::NONE {
            return Response::Ignored;
        }
        if !self.layer.is_open() {
            if key.key == Key::Down {
                open();
            }
            return Response::handled_if(self.layer.is_open());
        }
        let (count, row) = (self.list.len(), self.list.highlighted());
        let go_to = |row| {
            self.list.highlight(Some(row));
            field.announce(&self.list.summary(), Politeness::Assertive);
        };
        match (key.key, row) {
            (Key::Down, _) => go_to(row.map_or(0, |row| (row + 1) % count)),
            (Key::Up, _) => go_to((row.unwrap_or(0) + count - 1) % count),
            (Key::Enter | Key::Tab, Some(row)) => self.accept(row),
            (Key::Escape, _) => self.close(),
            (Key::Enter, None) => {
                self.close();
                return Response::Ignored;
            }
            _ => return Response::Ignored,
        }
        Response::Handled
    }

    pub(super) fn describe(&self, field: &mut Description) {
        field.set_auto_complete(AutoComplete::List);
        field.set_has_popup(HasPopup::Listbox);
        field.set_expanded(self.layer.is_open());
    }

    fn accept(&self, row: usize) {
        let Entry { range, ending } = self.entry.borrow().clone();
        let text = self.list.text_of(row) + &ending;
        (self.replace)(range, &text);
        // The edit has asked for suggestions again.
        self.close();
    }
}
