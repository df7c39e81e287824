//! Cmd+Q, as macOS has it.

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{CloseResponse, Key, Modifiers, Shortcut, TextField};

use crate::support::*;

fn quit(harness: &Harness, window: &TestWindow) {
    window.key_with(Key::Character('q'), Modifiers::COMMAND);
    harness.settle();
}

#[test]
fn it_asks_each_window_and_stops_at_one_that_stays_open() {
    let (harness, asked) = (Harness::new(), Log::new());
    let windows = [CloseResponse::Close, CloseResponse::KeepOpen, CloseResponse::Close].map(|response| {
        let (field, ask) = (TextField::new(), asked.writer());
        let window = harness.show(&field, SIZE);
        field.focus();
        window.on_close_request(move || {
            ask(response);
            response
        });
        window
    });
    quit(&harness, &windows[2]);
    assert_eq!(asked.take(), []);

    windows[2].enable_quit_key();
    quit(&harness, &windows[2]);
    assert_eq!(asked.take(), [CloseResponse::Close, CloseResponse::KeepOpen]);
    assert_eq!(windows.each_ref().map(|window| window.is_open()), [false, true, true]);

    windows[1].on_close_request(|| CloseResponse::Close);
    quit(&harness, &windows[2]);
    assert_eq!(harness.app().windows(), []);
}

#[test]
fn the_apps_own_shortcut_outranks_it() {
    let (harness, log) = (Harness::new(), Log::new());
    let (window, write) = (harness.show(TextField::new(), SIZE), log.writer());
    window.enable_quit_key();
    window.on_shortcut(Shortcut::command('q'), move || write("own"));
    quit(&harness, &window);
    assert_eq!((log.take(), window.is_open()), (vec!["own"], true));
}
