//! Asking windows to close: by Cmd+Q, as macOS has it, and from code.

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{CloseResponse, Key, Modifiers, Shortcut, TextField, Window, bind};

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

#[test]
fn a_request_from_code_asks_the_handler_and_never_inside_a_commit() {
    let (harness, asked, field) = (Harness::new(), Log::new(), TextField::new());
    let (window, ask) = (harness.show(&field, SIZE), asked.writer());
    window.on_close_request(bind!(&field, |field| {
        ask(field.window().unwrap().is_committing());
        if field.text().is_empty() { CloseResponse::Close } else { CloseResponse::KeepOpen }
    }));
    field.set_text("Draft");
    Window::request_close(&window);
    assert_eq!((asked.take(), window.is_open()), (vec![false], true));

    field.set_text("");
    field.on_next_frame(|view, _| view.window().unwrap().request_close());
    harness.settle();
    assert_eq!((asked.take(), window.is_open()), (vec![false], false));
    Window::request_close(&window);
    assert!(asked.take().is_empty());
}

#[test]
fn a_handler_can_be_bound_to_the_app() {
    let harness = Harness::new();
    let window = harness.show(TextField::new(), SIZE);
    window.on_shortcut(Key::Function(1), bind!(harness.app(), |app| app.windows()[0].request_close()));
    window.key(Key::Function(1));
    harness.settle();
    assert!(!window.is_open());
}

#[test]
fn handlers_that_ask_all_windows_to_close_do_not_ask_their_own_again() {
    let (harness, asked) = (Harness::new(), Log::new());
    let [main, other] = [(); 2].map(|()| harness.show(TextField::new(), SIZE));
    let (note, quit) =
        (asked.writer(), bind!(harness.app(), |app| app.windows().iter().for_each(Window::request_close)));
    main.on_close(bind!(harness.app(), |app| app.windows().iter().for_each(Window::request_close)));
    main.on_close_request(move || {
        note(());
        quit();
        CloseResponse::Close
    });
    main.request_close();
    harness.settle();
    assert_eq!((asked.take().len(), main.is_open(), other.is_open()), (1, false, false));
}
