//! Typing the start of a row's text to go to that row.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rondo_loop::RunLoop;

use crate::callback::Slot;
use crate::event::{Event, Key, Modifiers, Response};
use crate::tree::{Interaction, View};
use crate::views::collection::handles::AnyCollectionView;
use crate::views::collection::input::is_typing_in_cell;
use crate::views::collection::rows::Cursor;
use crate::views::collection::state::Collection;

/// After a longer pause, a letter starts a new search.
const PAUSE: Duration = Duration::from_secs(1);
const ROWS_PER_FRAME: usize = 32_768;
/// A key such as Enter is meant for the row that was typed, so it waits for the search of this many rows.
const ROWS_BEFORE_A_KEY: usize = 2_000_000;

/// Whether the text of a row starts with a prefix, which is folded.
type Matcher = dyn Fn(usize, &str) -> bool;

#[derive(Default)]
struct TypeAhead {
    matches: Slot<Matcher>,
    search: RefCell<Search>,
}

#[derive(Default)]
struct Search {
    typed: String,
    last_key: Option<Instant>,
    /// The row to try next, and how many are still to be tried.
    next: usize,
    left: usize,
    /// It stands in for the cursor in a list that does not select.
    found: Option<usize>,
    awaits_frame: bool,
}

impl AnyCollectionView {
    /// Lets the user jump to a row by typing the start of its text, which `text_of` returns. Case is ignored.
    ///
    /// A pause of a second starts a new search. Typing the same letter repeatedly steps through the rows that start
    /// with it.
    ///
    /// The rows need not be sorted, so `text_of` may be called for every row. The search tries 32,768 rows in each
    /// frame, which keeps the window responsive.
    pub fn set_row_text<T: AsRef<str>>(&self, text_of: impl Fn(usize) -> T + 'static) {
        self.interaction_or_default::<TypeAhead>().matches.set(Rc::new(move |row, prefix| {
            let text = text_of(row);
            let mut letters = folded(text.as_ref().trim_start());
            prefix.chars().all(|letter| letters.next() == Some(letter))
        }));
    }
}

fn folded(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_lowercase)
}

impl Search {
    /// What is looked for: a letter that is only repeated counts once.
    fn prefix(&self) -> &str {
        let first = self.typed.chars().next().unwrap_or_default();
        if self.typed.chars().all(|letter| letter == first) {
            self.typed.get(..first.len_utf8()).unwrap_or("")
        } else {
            &self.typed
        }
    }
}

impl TypeAhead {
    /// Returns whether `text` was taken. A space only goes on with a search, and otherwise pages.
    fn type_text(&self, list: &Collection, text: &str) -> bool {
        let (now, mut search) = (RunLoop::current().now(), self.search.borrow_mut());
        if search.last_key.is_none_or(|last| now > last + PAUSE) {
            search.typed.clear();
        }
        if search.typed.is_empty() && text.trim().is_empty() || text.chars().any(char::is_control) {
            return false;
        }
        search.typed.extend(folded(text));
        search.last_key = Some(now);
        let is_one_letter = search.prefix().chars().count() == 1;
        // The rows that a search under way has passed do not start with the longer text either.
        if search.left == 0 || search.typed.chars().count() == 1 {
            search.left = list.count();
            search.next = match list.selected.borrow().cursor {
                Some(Cursor::On(row)) => row + usize::from(is_one_letter),
                Some(Cursor::Before(row)) => row,
                None => search.found.map_or(0, |row| row + usize::from(is_one_letter)),
            };
        }
        true
    }

    fn search(&self, view: &View, list: &Collection, budget: usize) {
        let Some(matches) = self.matches.get().filter(|_| list.follow_keys().is_ok()) else { return };
        let (count, check) = (list.count(), list.change_guard());
        let (prefix, next, left) = {
            let search = self.search.borrow();
            (search.prefix().to_owned(), search.next, search.left.min(count))
        };
        let tried = left.min(budget);
        let found = (next..next + tried).map(|row| row % count).find(|&row| matches(row, &prefix) || check().is_err());
        let mut search = self.search.borrow_mut();
        (search.next, search.left) = (next + tried, if found.is_some() { 0 } else { left - tried });
        if search.left > 0 && !std::mem::replace(&mut search.awaits_frame, true) {
            view.on_next_frame(|view, _| {
                if let Some((this, list)) = view.interaction::<Self>().zip(view.behavior::<Collection>()) {
                    this.search.borrow_mut().awaits_frame = false;
                    this.search(view, &list, ROWS_PER_FRAME);
                }
            });
        }
        drop(search);
        if let Some(row) = found.filter(|_| check().is_ok()) {
            self.search.borrow_mut().found = Some(row);
            list.go_to(view, row, Modifiers::NONE);
        }
    }

    fn forget(&self) {
        let mut search = self.search.borrow_mut();
        *search = Search { awaits_frame: search.awaits_frame, ..Search::default() };
    }
}

impl Interaction for TypeAhead {
    fn handle_event(&self, view: &View, event: &Event) -> Response {
        let Some(list) = view.behavior::<Collection>() else { return Response::Ignored };
        match event {
            Event::KeyDown(key) if key.key != Key::Other || key.text.is_some() => {
                if !is_typing_in_cell(view) && key.typed_text().is_some_and(|text| self.type_text(&list, text)) {
                    self.search(view, &list, ROWS_PER_FRAME);
                    return Response::Handled;
                }
                self.search(view, &list, ROWS_BEFORE_A_KEY);
                self.forget();
            }
            Event::PointerDown(_) | Event::Scroll(_) | Event::FocusLost => self.forget(),
            _ => {}
        }
        Response::Ignored
    }

    fn prepare_for_reuse(&self, _: &View) {
        self.forget();
    }
}
