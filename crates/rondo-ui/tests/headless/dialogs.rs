//! Alerts and dialogs, run and awaited.

use std::cell::RefCell;
use std::rc::Rc;

use rondo_loop::{Mode, RunLoop, Timer, yield_now};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Alert, App, Button, Choice, Dialog, Error, Event, Key, Label, Response, Size, Slider, Stack, TextField, Unanswered,
    View, Window,
};

use crate::support::*;

fn question() -> Alert<&'static str> {
    Alert::new("Save?").choices([
        Choice::destructive("Discard", "no"),
        Choice::cancel("Cancel", "stay"),
        Choice::primary("Save", "yes"),
    ])
}

#[test]
fn an_alert_gives_the_answer_of_its_button_or_key() {
    let harness = Harness::new();
    let window = harness.show(View::new(), SIZE);
    let answer = |user: fn(&TestWindow)| {
        window.on_next_dialog(user);
        question().run_modal(&window)
    };
    assert_eq!(answer(|user| user.click_on("Discard")), Ok("no"));
    assert_eq!(answer(|user| user.key(Key::Escape)), Ok("stay"));
    assert_eq!(answer(|user| user.key(Key::Enter)), Ok("yes"));
    assert_eq!(answer(|user| user.type_text("\t ")), Ok("no"));
    window.on_next_dialog(|user| user.key(Key::Escape));
    assert_eq!(Alert::new("Done").run_modal(&window), Err(Unanswered::Dismissed));
    harness.settle();
    assert!(window.labels().is_empty() && harness.leaked_views().is_empty());
    assert_equals_full_repaint(&window, "after the alerts");
}

#[test]
fn meanwhile_common_timers_fire_and_other_windows_paint_but_take_no_input() {
    let (harness, log, ticks) = (Harness::new(), Log::new(), Log::new());
    let (clock, behind, beside) = (Label::new("0"), Button::new("Behind"), Button::new("Beside"));
    let (window, other) = (harness.show(&behind, SIZE), harness.show(Stack::column().with(&beside).with(&clock), SIZE));
    for (button, window) in [(&behind, &window), (&beside, &other)] {
        let (click, shortcut, file) = (log.writer(), log.writer(), log.writer());
        button.on_click(move || click("click"));
        button.focus();
        window.on_shortcut(Key::Function(1), move || shortcut("shortcut"));
        window.on_file_dropped(move |_| file("file"));
    }
    let _timers = [Mode::COMMON, Mode::DEFAULT].map(|modes| {
        let (record, clock) = (ticks.writer(), clock.clone());
        Timer::every(ms(100)).in_modes(modes).start(move |_| {
            record(RunLoop::current().current_mode().unwrap());
            clock.set_text(format!("{}0", clock.text().as_str()));
        })
    });
    let (frames, other_user) = (other.frames(), other.clone());
    window.on_next_dialog(move |user| {
        for user in [user, &other_user] {
            user.click((5.0, 5.0));
            user.key(Key::Function(1));
            user.drop_file("a.png");
            user.request_close();
        }
        other_user.type_text(" \t ");
        let user = user.clone();
        Timer::after(ms(550)).start(move |_| user.click_on("OK")).detach();
    });
    assert_eq!(Alert::new("Wait").run_modal(&window), Ok(()));
    assert_eq!(ticks.take(), [Mode::MODAL; 5]);
    assert!(log.take().is_empty() && other.frames() >= frames + 5 && other.is_open() && behind.has_focus());

    other.click_on("Beside");
    assert_eq!((mode(&harness), log.take()), (Mode::DEFAULT, vec!["click"]));
}

#[test]
fn opening_cancels_gestures_everywhere_and_a_gesture_inside_returns_to_modal() {
    let (harness, log) = (Rc::new(Harness::new()), Rc::new(Log::new()));
    let (window, other) = (harness.show(View::new(), SIZE), harness.show(Slider::new(0.0..=1.0), SIZE));
    other.press(MIDDLE);
    assert_eq!(mode(&harness), Mode::TRACKING);
    let record = log.writer();
    let _default = Timer::every(ms(1)).in_modes(Mode::DEFAULT).start(move |_| record(()));
    let (dialog, inner) = (Dialog::new(Slider::new(0.0..=1.0)), harness.clone());
    let handle = dialog.handle();
    window.on_next_dialog(move |window| {
        inner.next_frame();
        assert_eq!(mode(&inner), Mode::MODAL);
        window.press(MIDDLE);
        assert_eq!(mode(&inner), Mode::TRACKING);
        window.release();
        assert_eq!((mode(&inner), log.take().len()), (Mode::MODAL, 0));
        window.press(MIDDLE);
        inner.advance(ms(1));
        handle.answer("checked");
    });
    assert_eq!((dialog.run_modal(&window), mode(&harness)), (Ok("checked"), Mode::DEFAULT));
}

#[test]
fn any_view_can_be_awaited() {
    let (harness, field) = (Harness::new(), TextField::new());
    let window = harness.show(View::new(), SIZE);
    let dialog = Dialog::new(Stack::column().with(Label::new("Name")).with(&field));
    let handle = dialog.handle();
    field.on_submit(move |text| handle.answer(text));
    let (host, log) = (window.clone(), Log::new());
    let record = log.writer();
    let _task = RunLoop::current().spawn(async move { record(dialog.show(&host).await) });
    harness.settle();
    assert_eq!((mode(&harness), log.take()), (Mode::DEFAULT, vec![]));
    window.type_text("Ada\n");
    harness.settle();
    assert_eq!((mode(&harness), log.take()), (Mode::DEFAULT, vec![Ok("Ada".into())]));
}

/// Opens a dialog from a button, and from a button in that another. `innermost` is what the user then does.
fn nest(innermost: impl FnOnce(&TestWindow, &Harness) + 'static) -> (Vec<String>, Result<(), Error>) {
    let (harness, log, open) = (std::rc::Rc::new(Harness::new()), Log::new(), Button::new("Open"));
    let window = harness.show(&open, SIZE);
    let (host, record) = (window.clone(), log.writer());
    open.on_click(move || {
        let (more, inner_host, inner_record) = (Button::new("More"), host.clone(), record.clone());
        more.on_click(move || inner_record(format!("inner {:?}", question().run_modal(&inner_host))));
        record(format!("outer {:?}", Dialog::<()>::new(more).run_modal(&host)));
        host.close();
    });
    let inner_harness = harness.clone();
    window.on_next_dialog(move |user| {
        user.on_next_dialog(move |user| innermost(user, &inner_harness));
        user.click_on("More");
    });
    window.click_on("Open");
    let outcome = harness.app().run();
    drop(open);
    assert_eq!(harness.leaked_views(), []);
    (log.take(), outcome)
}

#[test]
fn dialogs_nest_and_unwind_however_they_end() {
    let (log, outcome) = nest(|user, _| [Key::Enter, Key::Escape].into_iter().for_each(|key| user.key(key)));
    assert_eq!((log, outcome.is_ok()), (vec![r#"inner Ok("yes")"#.into(), "outer Err(Dismissed)".into()], true));
    let (log, outcome) = nest(|_, harness| harness.app().quit());
    assert_eq!((log, outcome.is_ok()), (vec!["inner Err(Quitting)".into(), "outer Err(Quitting)".into()], true));
    let (log, outcome) = nest(|user, _| user.close());
    assert_eq!(
        (log, outcome.is_ok()),
        (vec!["inner Err(WindowClosed)".into(), "outer Err(WindowClosed)".into()], true)
    );
    let (log, outcome) = nest(|_, harness| harness.lose_display());
    assert!(log == ["inner Err(Quitting)", "outer Err(Quitting)"] && matches!(outcome, Err(Error::DisplayLost)));
}

#[test]
fn the_focus_comes_back_even_when_the_lower_dialog_ends_first() {
    let (harness, field) = (Harness::new(), TextField::new());
    let window = harness.show(&field, SIZE);
    field.focus();
    let (lower, upper) = (question().show(&window), Alert::new("Upper").show(&window));
    drop(lower);
    assert!(window.find("OK").has_focus());
    drop(upper);
    assert!(field.has_focus());
}

#[test]
fn the_buttons_stay_in_reach_of_a_small_window_and_a_long_message() {
    let harness = Harness::new();
    let window = harness.show(View::new(), Size::new(240.0, 160.0));
    window.on_next_dialog(|user| user.click_on("OK"));
    assert_eq!(Alert::new("Failed").message("because ".repeat(100_000)).run_modal(&window), Ok(()));
}

#[test]
fn a_dialog_cannot_run_from_layout_or_in_a_closed_window() {
    let (harness, log) = (Harness::new(), Log::new());
    let window = harness.show(View::new(), SIZE);
    let (host, record) = (window.clone(), log.writer());
    window.set_content(Scripted::default().layout(move |_| record(question().run_modal(&host))).view());
    harness.settle();
    window.close();
    assert_eq!(
        (log.take(), question().run_modal(&window)),
        (vec![Err(Unanswered::InsideCommit)], Err(Unanswered::WindowClosed))
    );
}

#[test]
fn typing_goes_on_where_a_dialog_interrupted_it() {
    let (harness, field) = (Harness::new(), TextField::new());
    let window = harness.show(&field, SIZE);
    window.type_text("\tDear ");
    harness.settle();
    window.on_next_dialog(|user| user.key(Key::Enter));
    Alert::new("Saved").run_modal(&window).unwrap();
    window.type_text("Ada");
    harness.settle();
    assert_eq!(field.text(), "Dear Ada");
}

#[test]
fn enter_does_not_press_a_destructive_button_just_because_it_is_first() {
    let harness = Harness::new();
    let window = harness.show(View::new(), SIZE);
    window.on_next_dialog(|user| user.key(Key::Enter));
    let alert = Alert::new("Delete?").choices([Choice::destructive("Delete", true), Choice::new("Keep", false)]);
    assert_eq!(alert.run_modal(&window), Ok(false));
}

#[test]
#[should_panic(expected = "on_next_dialog")]
fn a_dialog_that_nobody_answers_fails_the_test_instead_of_hanging_it() {
    let (harness, open) = (Harness::new(), Button::new("Open"));
    let window = harness.show(&open, SIZE);
    let host = window.clone();
    open.on_click(move || _ = question().run_modal(&host));
    window.click_on("Open");
    harness.settle();
}

#[test]
fn a_view_behind_dialogs_that_asks_for_the_focus_gets_it_when_the_last_ends() {
    let (harness, behind) = (Harness::new(), TextField::new());
    let window = harness.show(&behind, SIZE);
    let [(lower, lower_answer), (upper, upper_answer)] = [(); 2].map(|()| {
        let field = TextField::new();
        (field.clone(), Dialog::<()>::new(field).show(&window))
    });
    behind.focus();
    let focus = || [&behind, &lower, &upper].map(|field| field.has_focus());
    assert_eq!(focus(), [false, false, true]);
    drop(upper_answer);
    assert_eq!(focus(), [false, true, false]);
    drop(lower_answer);
    assert_eq!(focus(), [true, false, false]);
}

#[test]
fn a_view_that_layout_moves_under_the_pointer_may_run_a_dialog() {
    let (harness, page, answers) = (Harness::new(), View::new(), Log::new());
    let window = harness.show(&page, SIZE);
    window.move_pointer(MIDDLE);
    harness.settle();
    let (note, parent) = (answers.writer(), (*window).clone());
    let asks = Scripted::default().event(move |view, event| {
        if *event == Event::PointerEntered {
            view.set_interactive(false);
            note(Alert::new("Hello").run_modal(&parent));
        }
        Response::Ignored
    });
    window.on_next_dialog(|window| window.key(Key::Enter));
    page.place(asks.view(), |bounds| bounds);
    harness.settle();
    assert_eq!(answers.take(), [Ok(())]);
}

#[test]
fn waiting_for_a_dialog_that_never_opens_ends_with_the_harness() {
    let (harness, content, held) = (Harness::new(), View::new(), Rc::new(()));
    let (weak, share) = (content.downgrade(), held.clone());
    harness.show(content, SIZE).on_next_dialog(move |_| drop(share));
    drop(harness);
    assert_eq!((weak.upgrade(), Rc::strong_count(&held)), (None, 1));
}

#[test]
fn a_dialog_from_a_hover_leaves_no_view_hovered() {
    let (harness, page, events) = (Harness::new(), View::new(), Log::new());
    let window = harness.show(&page, SIZE);
    let (note, parent) = (events.writer(), (*window).clone());
    let outer = Scripted::default().event(move |_, event| {
        if *event == Event::PointerEntered {
            Alert::new("Hello").run_modal(&parent).unwrap();
        }
        Response::Ignored
    });
    let inner = Scripted::default().event(move |_, event| {
        if let Event::PointerEntered | Event::PointerExited = event {
            note(event.clone());
        }
        Response::Ignored
    });
    let outer = outer.view();
    outer.place(inner.view(), |bounds| bounds);
    page.place(outer, |bounds| bounds.inset(50.0, 50.0));
    harness.settle();
    window.on_next_dialog(|window| {
        window.move_pointer((5.0, 5.0));
        window.key(Key::Enter);
    });
    window.move_pointer(MIDDLE);
    harness.settle();
    assert_eq!(events.take(), []);
}

type Ending = fn(&Harness, &TestWindow);

/// Each way in which a run ends under an open dialog, and what the dialog then says.
const ENDINGS: [(Ending, Unanswered); 4] = [
    (|harness, _| harness.app().quit(), Unanswered::Quitting),
    (|_, window| window.close(), Unanswered::WindowClosed),
    (|harness, _| harness.lose_display(), Unanswered::Quitting),
    (|harness, _| RunLoop::current().block_on(async { harness.app().quit() }).unwrap(), Unanswered::Quitting),
];

/// Runs an app to each of its endings. `start` spawns tasks, and `check` is given what they logged and the reason.
fn at_each_ending<T: 'static>(start: impl Fn(&App, &Window, Rc<dyn Fn(T)>), check: impl Fn(Vec<T>, Unanswered)) {
    for (end, reason) in ENDINGS {
        let (harness, log) = (Rc::new(Harness::new()), Rc::new(RefCell::new(Vec::new())));
        let (window, writer) = (harness.show(View::new(), SIZE), log.clone());
        let its_harness = harness.clone();
        window.on_next_dialog(move |user| end(&its_harness, user));
        start(harness.app(), &window, Rc::new(move |entry| writer.borrow_mut().push(entry)));
        let outcome = harness.app().run();
        assert!(matches!(outcome, Ok(()) | Err(Error::DisplayLost)) && harness.app().windows().is_empty());
        check(log.take(), reason);
    }
}

#[test]
fn tasks_that_await_dialogs_get_their_errors_before_run_returns() {
    let start = |_: &App, window: &Window, record: Rc<dyn Fn(_)>| {
        for mode in [Mode::COMMON, Mode::DEFAULT, Mode::MODAL, Mode::TRACKING] {
            let task = || RunLoop::current().task().in_modes(mode);
            let (alert, dialog) = (question().show(window), Dialog::<()>::new(View::new()).show(window));
            let (inner, record) = (task().spawn(alert), record.clone());
            task().spawn(async move { record((inner.await.unwrap().err(), dialog.await.err())) }).detach();
        }
    };
    at_each_ending(start, |log, reason| assert_eq!(log, [(Some(reason), Some(reason)); 4]));
}

#[test]
fn a_clean_up_can_open_no_dialog_and_leaves_no_window() {
    let start = |app: &App, window: &Window, record: Rc<dyn Fn(_)>| {
        let (app, window) = (app.clone(), window.clone());
        let task = async move {
            record(question().show(&window).await.is_err());
            record(question().show(&window).await.is_err());
            // Past the run's last turn, in which a new window would keep the app going.
            for _ in 0..5 {
                yield_now().await;
            }
            let late = app.open_window("Late", SIZE).unwrap();
            record(question().show(&late).await == Err(Unanswered::Quitting));
            record(question().run_modal(&late) == Err(Unanswered::Quitting));
        };
        RunLoop::current().spawn(task).detach();
    };
    at_each_ending(start, |log, _| assert_eq!(log, [true; 4]));
}

#[test]
fn a_task_that_asks_for_ever_does_not_keep_run_from_returning() {
    let tasks = RefCell::new(Vec::new());
    let start = |_: &App, window: &Window, record: Rc<dyn Fn(_)>| {
        let window = window.clone();
        tasks.borrow_mut().push(RunLoop::current().spawn(async move {
            for _ in 0..100_000 {
                record(question().show(&window).await);
            }
        }));
    };
    at_each_ending(start, |log, reason| assert!(log[0] == Err(reason) && !tasks.take()[0].is_finished()));
}
