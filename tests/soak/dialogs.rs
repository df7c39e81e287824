//! Dialogs that open at random, by a nested run or awaited. The random input may close one before its time is up.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::{RunLoop, Timer};
use rondo_ui::{Dialog, DropDown, Label, ListView, Sizing, Stack, TextField, Window};

use crate::tally::{Action, Tally};

const MAX_DIALOGS: u32 = 2;

pub(crate) fn open_at_random(window: Window, tally: Rc<Tally>) -> Timer {
    let (mut random, open) = (fastrand::Rng::with_seed(7), Rc::new(Cell::new(0)));
    Timer::every(Duration::from_millis(400)).start(move |_| {
        let odds = if open.get() > 0 { 2 } else { 6 };
        if open.get() == MAX_DIALOGS || random.u8(..odds) > 0 {
            return;
        }
        let dialog = Dialog::<()>::new(content()).width(400.0).height(300.0);
        let handle = dialog.handle();
        Timer::after(Duration::from_millis(random.u64(..900))).start_once(move || handle.answer(())).detach();
        tally.count(Action::Dialogs);
        open.update(|count| count + 1);
        let (window, open, nests) = (window.clone(), open.clone(), random.bool());
        let show = async move {
            _ = if nests { dialog.run_modal(&window) } else { dialog.show(&window).await };
            open.update(|count| count - 1);
        };
        RunLoop::current().spawn(show).detach();
    })
}

fn content() -> Stack {
    let rows = ListView::new(Label::default);
    rows.set_rows(500, |label, row| label.set_text(row.to_string()));
    let choice = DropDown::new(["One", "Two", "Three"]);
    Stack::column().padding(12.0).with(TextField::new()).with(choice).with_sized(rows, Sizing::Grow(1.0))
}
