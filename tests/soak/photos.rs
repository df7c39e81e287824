//! A list of the pictures in a folder that keeps changing.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::Timer;
use rondo_ui::{ImageView, Label, ListView, Rect, SelectionMode, View};

use crate::tally::{Action, Tally};

/// The folder is read again for as long as the timer is kept.
pub(crate) fn folder_list(folder: PathBuf, tally: Rc<Tally>) -> (View, Timer) {
    let list = ListView::new(|| {
        let (row, image, name) = (View::new(), ImageView::new(), Label::default());
        row.place(&image, |row| Rect::new(4.0, 4.0, row.width / 4.0, 52.0));
        row.place(&name, |row| row.split_left(row.width / 3.0).1);
        (row, image, name)
    });
    let files = Rc::new(RefCell::new(Vec::<PathBuf>::new()));
    let (shown, keys, view) = (files.clone(), files.clone(), View::clone(&list));
    list.set_row_height(60.0);
    list.set_rows(0, move |(_, image, name), row| {
        image.load(&shown.borrow()[row]);
        name.set_text(shown.borrow()[row].to_string_lossy());
    });
    list.set_row_keys(move |row| keys.borrow()[row].clone());
    list.set_selection_mode(SelectionMode::Multiple);
    list.on_scroll_begin(move || tally.count(Action::Scrolls));
    let rescan = Timer::every(Duration::from_millis(300)).start(move |_| {
        files.replace(folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect());
        files.borrow_mut().sort();
        list.reload_all(files.borrow().len());
    });
    (view, rescan)
}
