//! A text view that the user and a timer both edit. A plain string follows each change, and must stay equal to its text.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::Timer;
use rondo_ui::{TextChange, TextView, bind};

use crate::tally::{Action, Tally};

const PHRASES: [&str; 5] = ["Plain words. ", "Ελληνικά, ", "שלום עולם ", "e\u{301}👩‍👩‍👧 ", "\r\n"];
/// Pasting everything doubles the text, which would pass for a leak.
const MAX_BYTES: usize = 8000;

pub(crate) struct Editor {
    pub(crate) view: TextView,
    expected: RefCell<String>,
    tally: Rc<Tally>,
}

impl Editor {
    /// The text grows for as long as the timer is kept.
    pub(crate) fn new(tally: Rc<Tally>) -> (Rc<Self>, Timer) {
        let this = Rc::new(Self { view: TextView::new(), expected: RefCell::default(), tally });
        this.view.on_change(bind(&this, Self::follow));
        let mut phrases = PHRASES.into_iter().cycle();
        let timer = Timer::every(Duration::from_millis(250));
        let timer = timer.start(bind!(&this, |this, _| this.append(phrases.next().unwrap())));
        (this, timer)
    }

    fn follow(&self, change: TextChange) {
        let text = self.view.text();
        self.expected.borrow_mut().replace_range(change.replaced, &text[change.inserted]);
        assert_eq!(text, *self.expected.borrow(), "a change was misreported");
        self.tally.count(Action::TextEdits);
    }

    fn append(&self, phrase: &str) {
        assert_eq!(self.view.text(), *self.expected.borrow(), "the text changed unreported");
        if self.expected.borrow().len() > MAX_BYTES {
            self.expected.take();
            self.view.set_text("");
        }
        self.expected.borrow_mut().push_str(phrase);
        self.view.append(phrase);
    }
}
