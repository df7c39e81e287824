//! Handlers that hold their targets weakly.

use std::cell::RefCell;
use std::rc::Rc;

use rondo_loop::{Timer, sleep};
use rondo_ui::testing::Harness;
use rondo_ui::{
    Button, Checkbox, CloseResponse, GridView, ImageView, Label, ListView, ProgressBar, ScrollAxes, ScrollView,
    Selection, SelectionMode, Slider, Stack, TextField, View, bind,
};

use crate::pictures::{Pictures, item_color};
use crate::support::*;

#[test]
fn every_view_has_a_weak_form_of_its_own_type() {
    macro_rules! check {
        ($($view:expr),*) => {$(
            let mut view = $view;
            let weak = view.weak();
            view = weak.upgrade().unwrap();
            drop(view);
            assert!(weak.upgrade().is_none(), stringify!($view));
        )*};
    }
    let _harness = Harness::new();
    check!(View::new(), Label::default(), Button::new(""), Checkbox::new(""), Slider::new(0.0..=1.0), Stack::row());
    check!(ProgressBar::new(), TextField::new(), ImageView::new(), ListView::new(View::new), GridView::new(View::new));
    check!(ScrollView::new(View::new(), ScrollAxes::Vertical));
}

#[test]
fn handlers_that_are_bound_to_their_own_view_leak_nothing() {
    let (harness, log) = (Harness::new(), Log::new());
    let (list, window) = show_list(&harness, 5);
    let note = log.writer();
    list.set_selection_mode(SelectionMode::Single);
    list.on_selection_change(bind!(&list, |list, rows| note((rows, list.row_count()))));
    list.on_near_end(bind(&list, |list: &ListView<Label>| list.reload_all(8)));
    let _timer = Timer::every(ms(10)).start(bind!(&list, |list, _| list.set_row_height(20.0)));
    harness.advance(ms(50));
    window.click((50.0, 50.0));
    harness.settle();
    assert_eq!(log.take(), [(Selection::from(2..3), 8)]);
    window.close();
    drop((list, window));
    harness.advance(ms(50));
    assert_eq!(harness.leaked_views(), []);
}

#[derive(Default)]
struct Diary(RefCell<Vec<String>>);

impl Diary {
    fn note(&self, entry: String) -> usize {
        self.0.borrow_mut().push(entry);
        self.0.borrow().len()
    }

    fn refuse(self: &Rc<Self>) -> CloseResponse {
        CloseResponse::KeepOpen
    }

    async fn note_twice(&self, entry: String) {
        self.note(entry.clone());
        sleep(ms(10)).await;
        self.note(entry);
    }

    async fn clear(self: Rc<Self>) {
        self.0.take();
    }
}

#[test]
fn a_bound_method_returns_its_value_and_then_the_default() {
    let diary = Rc::<Diary>::default();
    let (note, refuse) = (bind(&diary, Diary::note), bind(&diary, Diary::refuse));
    assert_eq!((note("a".into()), refuse()), (1, CloseResponse::KeepOpen));
    drop(diary);
    assert_eq!((note("b".into()), refuse()), (0, CloseResponse::Close));
}

#[test]
fn an_async_method_starts_at_once_and_goes_on_as_a_task() {
    let (harness, diary) = (Harness::new(), Rc::<Diary>::default());
    let _window = harness.show(View::new(), SIZE);
    let (note, clear, weak) = (bind(&diary, Diary::note_twice), bind(&diary, Diary::clear), Rc::downgrade(&diary));
    note("a".into());
    assert_eq!(*diary.0.borrow(), ["a"]);
    harness.advance(ms(20));
    assert_eq!(*diary.0.borrow(), ["a", "a"]);
    clear();
    assert!(diary.0.borrow().is_empty());
    bind(&diary, async |diary: &Diary| diary.note_twice("b".into()).await)();
    drop(diary);
    assert!(weak.upgrade().is_some());
    harness.advance(ms(20));
    note("c".into());
    assert!(weak.upgrade().is_none());
}

#[test]
fn a_load_is_reported_with_its_result_and_the_row_that_it_has_then() {
    let (harness, pictures, log) = (Harness::new(), Pictures::default(), Log::new());
    let (list, note, items) = (ListView::new(ImageView::new), log.writer(), Rc::new(RefCell::new(vec![0, 1, 2])));
    let shown = items.clone();
    list.set_row_height(ROW_HEIGHT);
    list.set_rows(
        3,
        bind!(&list, |list, image: &ImageView, row| {
            let (note, items) = (note.clone(), shown.clone());
            image.load(pictures.source(items.borrow()[row]));
            image.on_load(bind!(list, |list, result| {
                note(result.unwrap().pixel(0, 0) == item_color(items.borrow_mut().remove(row)));
                list.remove_rows(row..row + 1).unwrap();
            }));
        }),
    );
    let _window = harness.show(&list, SIZE);
    harness.settle();
    assert_eq!(log.take(), [true; 3]);
    // From the cache, all three are ready in the same commit.
    items.replace(vec![0, 1, 2]);
    list.reload_all(3);
    harness.settle();
    assert_eq!(log.take(), [true; 3]);
}
