//! A clipboard that is slow or fails, and what the user does meanwhile.

use std::time::Duration;

use rondo_ui::rondo_loop::RunLoop;
use rondo_ui::testing::ClipboardOwner::{self, Dying, Prompt, Slow, Stopped, Trickling};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Alert, Button, CloseResponse, ImeEvent, Key, ListView, Modifiers, Shortcut, Stack, TextField};

use crate::support::*;

const SECOND: Duration = Duration::from_secs(1);

fn harness_with(owner: ClipboardOwner) -> Harness {
    let harness = Harness::new();
    harness.app().clipboard().set_text("PASTE").unwrap();
    harness.set_clipboard_owner(owner);
    harness
}

fn command(window: &TestWindow, letter: char) {
    window.key_with(Key::Character(letter), Modifiers::COMMAND);
}

struct Form {
    window: TestWindow,
    first: TextField,
    second: TextField,
    /// The first field's text at each submit, Ctrl+S and click on Save.
    saved: Log<String>,
    harness: Harness,
}

impl Form {
    /// The user has just pressed Ctrl+V in the first field.
    fn pasting_from(owner: ClipboardOwner) -> Self {
        let (harness, saved, button) = (harness_with(owner), Log::new(), Button::new("Save"));
        let (first, second) = (TextField::new(), TextField::new());
        second.set_placeholder("Second");
        let window = harness.show(Stack::column().with(&first).with(&second).with(&button), SIZE);
        let (field, write) = (first.clone(), saved.writer());
        let save = move || write(field.text());
        first.on_submit(saved.writer());
        window.on_shortcut(Shortcut::command('s'), save.clone());
        button.on_click(save);
        first.focus();
        command(&window, 'v');
        Self { window, first, second, saved, harness }
    }

    fn texts(&self) -> [String; 2] {
        [self.first.text(), self.second.text()]
    }
}

#[test]
fn both_ways_of_reading_give_up_at_their_stated_times() {
    const TEXT: &str = r#"Ok("PASTE")"#;
    const LATE: &str = "Err(ClipboardTimedOut)";
    const GONE: &str = "Err(ClipboardInterrupted)";
    for (owner, text, blocking, awaited) in [
        (Prompt, "", (r#"Ok("")"#, 0), (r#"Ok("")"#, 0)),
        (Slow(3 * SECOND), "PASTE", (LATE, 2000), (TEXT, 3000)),
        (Stopped, "PASTE", (LATE, 2000), (LATE, 4000)),
        (Dying(SECOND), "PASTE", (GONE, 1000), (GONE, 1000)),
        (Trickling(ms(900)), "PASTE", (TEXT, 4500), (TEXT, 4500)),
        (Trickling(ms(900)), &"x".repeat(100), (LATE, 5000), (LATE, 30_000)),
    ] {
        let harness = harness_with(owner);
        let (clipboard, clock) = (harness.app().clipboard(), harness.clock());
        clipboard.set_text(text).unwrap();
        let start = clock.now();
        assert_eq!((&*format!("{:?}", clipboard.text()), (clock.now() - start).as_millis()), blocking, "{owner:?}");
        let start = clock.now();
        let outcome = RunLoop::current().block_on(clipboard.text_async()).unwrap();
        assert_eq!((&*format!("{outcome:?}"), (clock.now() - start).as_millis()), awaited, "{owner:?}");
    }
}

#[test]
fn keys_apply_after_the_paste_however_long_it_takes() {
    for owner in [Prompt, Slow(ms(5)), Slow(3 * SECOND), Trickling(SECOND)] {
        let (form, changes) = (Form::pasting_from(owner), Log::new());
        form.first.on_change(changes.writer());
        form.window.type_text("a");
        form.window.ime(ImeEvent::Commit("語".into()));
        command(&form.window, 's');
        command(&form.window, 'v');
        form.window.type_text("\n\tb");
        command(&form.window, 'v');
        form.harness.settle();
        assert_eq!(changes.take(), ["PASTE", "PASTEa", "PASTEa語", "PASTEa語PASTE"], "{owner:?}");
        assert_eq!(form.saved.take(), ["PASTEa語", "PASTEa語PASTE"], "{owner:?}");
        assert_eq!(form.second.text(), "bPASTE", "{owner:?}");
    }
}

#[test]
fn a_failed_paste_is_an_error_that_leaves_the_text_and_the_selection_alone() {
    for (owner, expected) in [(Stopped, "ClipboardTimedOut"), (Dying(SECOND), "ClipboardInterrupted")] {
        let (form, errors) = (Form::pasting_from(owner), Log::new());
        form.first.on_paste_error(errors.writer());
        form.first.set_text("mine");
        form.first.select_all();
        form.window.type_text("\n");
        form.harness.settle();
        assert_eq!(format!("{:?}", errors.take()), format!("[{expected}]"));
        assert_eq!((form.saved.take(), form.first.selected_text()), (vec!["mine".into()], Some("mine".into())));
    }
}

#[test]
fn a_click_straight_after_a_paste_sees_it_and_a_slow_paste_delays_it_only_briefly() {
    for (delay, seen) in [(ms(200), "PASTEa"), (3 * SECOND, "")] {
        let form = Form::pasting_from(Slow(delay));
        form.window.type_text("a");
        form.window.click_on("Save");
        form.harness.advance(ms(260));
        assert_eq!(form.saved.take(), [seen]);
        form.harness.settle();
        assert_eq!(form.first.text(), "PASTEa");
    }
}

#[test]
fn after_a_click_elsewhere_each_field_gets_what_was_typed_at_it() {
    let form = Form::pasting_from(Slow(3 * SECOND));
    form.window.type_text("a");
    command(&form.window, 's');
    form.window.click_on("Second");
    form.window.type_text("b");
    form.harness.advance(SECOND);
    assert_eq!(form.texts(), ["", "b"]);
    form.harness.settle();
    form.window.type_text("c");
    form.harness.settle();
    assert_eq!((form.texts(), form.saved.take()), (["PASTEa".into(), "bc".into()], vec!["PASTEa".into()]));
}

#[test]
fn keys_that_waited_do_not_answer_a_dialog_that_opened_meanwhile() {
    let form = Form::pasting_from(Slow(SECOND));
    form.window.type_text("a\n");
    form.harness.advance(ms(10));
    let window = form.window.clone();
    let alert = RunLoop::current().spawn(async move { Alert::new("Delete?").show(&window).await });
    form.harness.settle();
    assert_eq!((alert.is_finished(), form.saved.take()), (false, vec!["PASTEa".into()]));
}

#[test]
fn a_request_to_close_waits_for_the_paste() {
    let form = Form::pasting_from(Slow(SECOND));
    let (field, write) = (form.first.clone(), form.saved.writer());
    form.window.on_close_request(move || {
        write(field.text());
        CloseResponse::Close
    });
    form.window.type_text("a");
    form.window.request_close();
    form.harness.settle();
    assert_eq!((form.saved.take(), form.window.is_open()), (vec!["PASTEa".into()], false));
}

#[test]
fn a_paste_ends_with_its_field_and_holds_no_later_key() {
    let endings: [fn(&TextField); 5] = [
        |field| field.remove_from_superview(),
        |field| field.set_hidden(true),
        |field| field.set_enabled(false),
        |field| field.prepare_for_reuse(),
        |field| field.set_text("other"),
    ];
    for end in endings {
        let form = Form::pasting_from(Slow(SECOND));
        form.window.type_text("a");
        form.harness.advance(ms(10));
        end(&form.first);
        let left = form.first.text();
        form.second.focus();
        form.window.type_text("b");
        form.harness.advance(ms(10));
        assert_eq!(form.second.text(), "b");
        form.harness.advance(2 * SECOND);
        assert_eq!(form.texts(), [left, "b".into()]);
    }
}

#[test]
fn a_list_scrolls_during_a_paste_which_lands_only_on_its_own_item() {
    for (removes_item, expected) in [(false, vec![(0, "PASTEa".to_owned())]), (true, vec![])] {
        let (harness, list, edits) = (harness_with(Slow(3 * SECOND)), ListView::new(TextField::new), Log::new());
        let write = edits.writer();
        list.set_row_height(30.0);
        list.set_rows(1000, move |field, row| {
            let write = write.clone();
            field.set_text("");
            field.on_submit(move |text| write((row, text)));
        });
        let window = harness.show(&list, SIZE);
        window.click((50.0, 15.0));
        command(&window, 'v');
        window.type_text("a\n");
        let frames = window.frames();
        window.wheel(20.0);
        harness.advance(SECOND);
        assert!(list.visible_rows().start > 20 && window.frames() > frames + 1);
        if removes_item {
            list.remove_rows(0..1).unwrap();
        }
        harness.advance(5 * SECOND);
        assert_eq!(edits.take(), expected);
    }
}
