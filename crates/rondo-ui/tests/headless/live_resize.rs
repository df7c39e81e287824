//! The loop during a border drag that keeps the thread, as on Windows and macOS.

use std::cell::OnceCell;
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::{AfterSource, Mode, Port, RunLoop, Source, Timer, sleep, unblock};
use rondo_ui::testing::Harness;
use rondo_ui::{Alert, Choice, Color, Dialog, Key, Label, Size, Unanswered, View};

use crate::support::*;

const WIDER: Size = Size::new(500.0, 300.0);

fn question() -> Alert<bool> {
    Alert::new("Save?").choices([Choice::primary("Save", true)])
}

/// Writes a word with the milliseconds since now, and the loop's mode.
fn stamper(log: &Log<String>) -> impl Fn(&str) + Clone + use<> {
    let write: Rc<dyn Fn(String)> = Rc::new(log.writer());
    let (run_loop, start) = (RunLoop::current(), RunLoop::current().now());
    move |word| write(format!("{word}@{} {}", (run_loop.now() - start).as_millis(), run_loop.current_mode().unwrap()))
}

#[test]
fn timers_posts_and_tasks_go_on_in_tracking_and_those_of_the_default_mode_wait() {
    let (harness, log) = (Harness::new(), Log::new());
    let window = harness.show(View::new(), SIZE);
    let [tick, paused, posted, task] = [(); 4].map(|()| stamper(&log));
    let _tick = Timer::every(ms(45)).start(move |_| tick("tick"));
    let _paused = Timer::after(ms(10)).in_modes(Mode::DEFAULT).start_once(move || paused("paused"));
    let handle = RunLoop::current().handle();
    harness.clock().schedule(harness.clock().now() + ms(30), move || {
        RunLoop::current().post(move || posted("post"));
        handle.wake_up();
    });
    let _task = RunLoop::current().spawn(async move {
        sleep(ms(50)).await;
        task(unblock(|| "worker").await.unwrap());
    });
    window.live_resize(WIDER, ms(100));
    harness.advance(ms(140));
    let held = ["post@30 tracking", "tick@45 tracking", "worker@50 tracking", "tick@90 tracking"];
    assert_eq!(log.take(), [&held[..], &["paused@100 default", "tick@135 default"]].concat());
    assert_eq!(window.size(), WIDER);
}

#[test]
fn what_a_timer_changes_is_presented_while_the_border_moves_or_rests() {
    for (to, width) in [(WIDER, 450), (SIZE, 400)] {
        let (harness, log, label) = (Harness::new(), Log::new(), Label::new("Before"));
        let window = harness.show(&label, SIZE);
        let (before, user, write) = (window.screenshot().pixels()[..400].to_vec(), window.clone(), log.writer());
        let _change = Timer::after(ms(45)).start_once(move || label.set_background(Color::hex(0x3366CC)));
        let _look = Timer::after(ms(110)).start_once(move || {
            assert_equals_full_repaint(&user, "in the drag");
            write((user.screenshot().size().width, user.screenshot().pixels()[..400] == before));
        });
        window.live_resize(to, ms(200));
        harness.settle();
        assert_eq!(log.take(), [(width, false)]);
    }
}

#[test]
fn a_callback_can_open_a_window_show_a_dialog_and_block_but_not_run_a_dialog() {
    let (harness, log, answers) = (Harness::new(), Log::new(), Log::new());
    let window = harness.show(View::new(), SIZE);
    let (app, parent, stamp, answer) = (harness.app().clone(), (*window).clone(), stamper(&log), answers.writer());
    let _timer = Timer::after(ms(10)).start_once(move || {
        app.open_window("Second", SIZE).unwrap().set_content(Label::new("Hello"));
        answer(question().run_modal(&parent));
        let shown = question().show(&parent);
        RunLoop::current().spawn(async move { answer(shown.await) }).detach();
        let work = async { (sleep(ms(25)).await, unblock(|| "blocked").await.unwrap()).1 };
        stamp(RunLoop::current().block_on(work).unwrap());
    });
    window.live_resize(WIDER, ms(100));
    harness.settle();
    assert_eq!(log.take(), ["blocked@35 tracking"]);
    assert_eq!(answers.take(), [Err(Unanswered::LiveResize)]);
    assert_eq!(harness.window(&harness.app().windows()[1]).labels(), ["Hello"]);

    window.click_on("Save");
    harness.settle();
    assert_eq!(answers.take(), [Ok(true)]);
    window.on_next_dialog(|user| user.key(Key::Enter));
    assert_eq!(question().run_modal(&window), Ok(true));
}

#[test]
fn blocking_on_a_dialogs_answer_fails_instead_of_hanging() {
    let (harness, log) = (Harness::new(), Log::new());
    let window = harness.show(View::new(), SIZE);
    let (parent, stamp) = ((*window).clone(), stamper(&log));
    let _timer = Timer::after(ms(10)).start_once(move || {
        let error = RunLoop::current().block_on(question().show(&parent)).unwrap_err().to_string();
        assert!(error.ends_with("await it in a task"), "{error}");
        stamp("failed");
    });
    window.live_resize(WIDER, ms(100));
    harness.settle();
    assert_eq!((log.take(), window.labels()), (vec!["failed@5010 tracking".into()], vec![]));
}

#[test]
fn a_quit_or_an_answer_during_the_drag_ends_the_run_when_the_drag_does() {
    let harness = Harness::new();
    let window = harness.show(View::new(), SIZE);
    let (start, dialog) = (harness.clock().now(), Dialog::new(View::new()));
    let handle = dialog.handle();
    let _answer = Timer::after(ms(10)).start_once(move || handle.answer(7));
    window.live_resize(WIDER, ms(100));
    assert_eq!((dialog.run_modal(&window), harness.clock().now() - start), (Ok(7), ms(100)));

    let app = harness.app().clone();
    let _quit = Timer::after(ms(10)).start_once(move || app.quit());
    window.live_resize(SIZE, ms(100));
    harness.app().run().unwrap();
    assert_eq!(harness.clock().now() - start, ms(200));
}

#[test]
fn an_idle_app_takes_no_turns_for_the_passing_of_time_and_a_busy_one_lets_the_drag_end() {
    let (harness, run_loop) = (Harness::new(), RunLoop::current());
    let window = harness.show(View::new(), SIZE);
    harness.settle();
    let before = run_loop.turn_count();
    window.live_resize(WIDER, ms(1000));
    harness.settle();
    let turns = run_loop.turn_count() - before;
    assert!(turns <= 3 * 50, "{turns} turns for 50 sizes");

    let source = Rc::new(OnceCell::<Source>::new());
    let own = Rc::downgrade(&source);
    source.get_or_init(|| Source::new().start(move || own.upgrade().unwrap().get().unwrap().signal())).signal();
    window.live_resize(SIZE, ms(20));
    harness.advance(Duration::ZERO);
    assert_eq!(window.screenshot().size().width, 400);
}

#[test]
fn a_run_in_a_mode_of_its_own_keeps_common_items_out_even_in_a_drag() {
    let (harness, log, private) = (Harness::new(), Log::new(), Mode::named("private"));
    let window = harness.show(View::new(), SIZE);
    let (_port, stamp) = (Port::new().in_modes(private).start(|| ()), stamper(&log));
    let _timer = Timer::after(ms(10)).start_once(move || stamp("timer"));
    window.live_resize(WIDER, ms(100));
    RunLoop::current().run_in_mode(private, ms(50), AfterSource::Continue);
    assert_eq!((log.take(), window.screenshot().size().width), (vec![], 500));
    harness.settle();
    assert_eq!(log.take(), ["timer@100 default"]);
}
