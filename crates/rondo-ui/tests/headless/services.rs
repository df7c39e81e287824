//! File dialogs, and opening URLs.

use std::path::PathBuf;

use rondo_loop::{RunLoop, Timer};
use rondo_ui::testing::{Harness, TestFileDialog};
use rondo_ui::{Button, FileDialog, FileDialogError, FilePurpose, OpenUrlError, View};

use crate::support::*;

fn outcome<T: 'static>(future: impl Future<Output = T> + 'static) -> Log<T> {
    let log = Log::new();
    let record = log.writer();
    RunLoop::current().spawn(async move { record(future.await) }).detach();
    log
}

#[test]
fn timers_tick_and_the_window_waits_while_a_file_is_chosen() {
    let (harness, button, clicks, ticks) = (Harness::new(), Button::new("Go"), Log::new(), Log::new());
    let (window, click, tick) = (harness.show(&button, SIZE), clicks.writer(), ticks.writer());
    button.on_click(move || click(()));
    button.focus();
    let _timer = Timer::every(ms(100)).start(move |_| tick(()));
    let chosen = outcome(FileDialog::new().open_file(&window));
    window.click(MIDDLE);
    window.type_text(" ");
    window.request_close();
    harness.advance(ms(350));
    assert_eq!((ticks.take().len(), clicks.take().len(), chosen.take().len(), window.is_open()), (3, 0, 0, true));

    window.file_dialog().unwrap().choose("/a b.png");
    harness.settle();
    assert_eq!(chosen.take(), [Ok(Some(PathBuf::from("/a b.png")))]);
    assert!(window.file_dialog().is_none());
    window.type_text(" ");
    harness.settle();
    assert_eq!(clicks.take().len(), 1);
    assert_equals_full_repaint(&window, "after the dialog");
}

#[test]
fn each_kind_of_dialog_asks_for_what_applies_to_it() {
    let harness = Harness::new();
    let window = harness.show(View::new(), SIZE);
    let dialog = FileDialog::new().title("A\0B").folder("/in").file_name("a/b.txt");
    let dialog = dialog.filter("Text", ["*.txt", ".md", ""]).filter("Nothing", [""]).filter("", ["*"]);
    let asked = || window.file_dialog().unwrap().request().clone();

    let _saving = dialog.clone().save_file(&window);
    assert_eq!((asked().purpose, asked().title.unwrap()), (FilePurpose::SaveFile, "A B".into()));
    assert_eq!((asked().folder.unwrap(), asked().file_name.unwrap()), ("/in".into(), "a-b.txt".into()));
    assert_eq!(format!("{:?}", asked().filters), r#"[("Text", ["txt", "md"]), ("*", ["*"])]"#);
    let _picking = dialog.clone().pick_folder(&window);
    assert_eq!((asked().purpose, asked().filters, asked().file_name), (FilePurpose::PickFolder, vec![], None));
    let chosen = outcome(dialog.open_files(&window));
    window.file_dialog().unwrap().choose_all(["/a", "/b"]);
    harness.settle();
    assert_eq!(chosen.take(), [Ok(vec![PathBuf::from("/a"), PathBuf::from("/b")])]);
}

#[test]
fn cancelling_differs_from_failing() {
    let harness = Harness::new();
    let window = harness.show(View::new(), SIZE);
    let end = |user: fn(TestFileDialog)| {
        let chosen = outcome(FileDialog::new().save_file(&window));
        user(window.file_dialog().unwrap());
        harness.settle();
        chosen.take()
    };
    assert_eq!(end(TestFileDialog::cancel), [Ok(None)]);
    assert_eq!(end(|dialog| dialog.fail(FileDialogError::Unavailable)), [Err(FileDialogError::Unavailable)]);
}

#[test]
fn a_file_dialog_ends_with_its_future_its_window_or_the_app() {
    let harness = Harness::new();
    let (first, second) = (harness.show(View::new(), SIZE), harness.show(View::new(), SIZE));
    let (undimmed, dialog) = (first.screenshot(), FileDialog::new().open_file(&first));
    harness.settle();
    assert_ne!(first.screenshot(), undimmed);
    drop(dialog);
    harness.settle();
    assert!(first.file_dialog().is_none() && first.screenshot() == undimmed);

    let before = outcome(FileDialog::new().open_file(&first));
    first.close();
    let after = outcome(FileDialog::new().open_file(&first));
    harness.settle();
    assert_eq!([before.take(), after.take()].concat(), vec![Err(FileDialogError::WindowClosed); 2]);
    assert!(first.file_dialog().is_none());

    let chosen = outcome(FileDialog::new().open_file(&second));
    harness.app().quit();
    harness.app().run().unwrap();
    assert_eq!(chosen.take(), [Err(FileDialogError::Quitting)]);
    assert_eq!(harness.leaked_views(), []);
}

#[test]
fn a_url_opens_unawaited_and_stays_one_word() {
    let harness = Harness::new();
    harness.app().open_url("notes:a b\"$(c)`d`;%41&é");
    harness.show(View::new(), SIZE).open_url("git+notes://x");
    assert_eq!(harness.take_opened_urls(), ["notes:a%20b%22$(c)%60d%60;%41&é", "git+notes://x"]);
}

#[test]
fn what_is_no_url_is_not_passed_on_and_a_failure_is_told() {
    let harness = Harness::new();
    let open = |url: &str| {
        let opened = outcome(harness.app().open_url(url));
        harness.settle();
        opened.take()
    };
    let long = format!("notes:{}", "a".repeat(32_000));
    for text in ["", "notes", "--help:", "/bin/a:b", "C:\\a.exe", " notes:a", "notes:a\nb", "notes:\0", &long] {
        assert_eq!(open(text), [Err(OpenUrlError::Malformed)], "{text}");
    }
    harness.fail_next_url(OpenUrlError::NoOpener);
    assert_eq!([open("notes:a"), open("notes:b")].concat(), [Err(OpenUrlError::NoOpener), Ok(())]);
    assert_eq!(harness.take_opened_urls(), ["notes:b"]);
}
