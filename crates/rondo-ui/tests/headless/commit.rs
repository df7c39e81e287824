//! When layout, drawing and presenting happen.

use std::cell::{Cell, OnceCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use rondo_loop::{Activity, Observer, RunLoop, RunResult, Source, Timer};
use rondo_ui::testing::Harness;
use rondo_ui::{Color, Error, Label, Rect, View};

use crate::support::*;

#[test]
fn a_thousand_invalidations_give_one_layout_and_one_paint_in_the_commit_observer() {
    let (harness, log) = (Harness::new(), Log::new());
    let (layout, draw, first, last, timer) = (log.writer(), log.writer(), log.writer(), log.writer(), log.writer());
    let view = Scripted::default().layout(move |_| layout("layout")).draw(move |_| draw("draw")).view();
    let window = harness.show(&view, SIZE);
    harness.advance(ms(100));
    let frames = window.frames();

    let _first = Observer::new(Activity::BEFORE_WAITING).order(i32::MIN).start(move |_| first("first observer"));
    let _last = Observer::new(Activity::BEFORE_WAITING).order(i32::MAX).start(move |_| last("last observer"));
    let _timer = Timer::after(ms(10)).start(move |_| {
        for shade in 0..1000 {
            view.set_needs_layout();
            view.set_needs_display();
            view.set_background(Color::hex(shade));
        }
        timer("invalidated");
    });
    log.take();
    harness.advance(ms(100));

    let expected =
        ["first observer", "last observer", "invalidated", "first observer", "layout", "draw", "last observer"];
    assert_eq!(log.take(), expected);
    assert_eq!(window.frames(), frames + 1);
    assert_eq!(window.screenshot().pixel(5, 5), pixel(Color::hex(999)));
}

#[test]
fn an_idle_window_does_not_wake_the_loop() {
    let (harness, log) = (Harness::new(), Log::new());
    let (_list, window) = show_list(&harness, 1000);
    window.wheel(3.0);
    harness.settle();
    let _wakes = Observer::new(Activity::AFTER_WAITING).start(log.writer());
    harness.advance(ms(3_600_000));
    assert_eq!(log.take().len(), 1, "only the run's own deadline ends the sleep");
}

#[test]
fn the_first_change_shows_at_once_and_later_ones_once_per_refresh() {
    let (harness, label) = (Harness::new(), Label::default());
    let window = harness.show(&label, SIZE);
    harness.advance(ms(100));
    let (frames, start) = (window.frames(), harness.clock().now());
    label.set_text("now");
    harness.next_frame();
    assert_eq!((window.frames(), harness.clock().now()), (frames + 1, start));

    let mut ticks = 0;
    let _timer = Timer::every(ms(1)).start(move |_| {
        ticks += 1;
        label.set_text(ticks.to_string());
    });
    harness.advance(ms(1005));
    assert_eq!(window.frames(), frames + 1 + 60);
}

#[test]
fn a_changed_label_damages_only_its_ink() {
    let (harness, page, label) = (Harness::new(), View::new(), Label::new("1"));
    page.place(&label, |_| Rect::new(100.0, 100.0, 200.0, 40.0));
    let window = harness.show(&page, SIZE);
    label.set_text("2");
    harness.next_frame();
    let [damage] = window.damage()[..] else { panic!("{:?}", window.damage()) };
    assert!(damage.x >= 100.0 && damage.width < 12.0 && damage.y > 110.0 && damage.height < 14.0, "{damage:?}");
    assert_equals_full_repaint(&window, "after the change");
}

#[test]
fn scrolling_moves_pixels_and_reports_only_the_columns_with_content() {
    let (harness, log) = (Harness::new(), Log::new());
    let drawn = log.writer();
    let list = rondo_ui::ListView::new(move || {
        let drawn = drawn.clone();
        let stripe = move |canvas: &mut rondo_ui::Canvas<'_>| {
            drawn(());
            canvas.fill_rect(Rect::new(10.0, 2.0, 100.0, 26.0), Color::ACCENT);
        };
        Scripted::default().draw(stripe).view()
    });
    list.set_row_height(ROW_HEIGHT);
    list.set_rows(100_000, |cell, _| cell.set_needs_display());
    let window = harness.show(&list, SIZE);
    harness.settle();
    log.take();

    list.scroll_to((0.0, ROW_HEIGHT).into(), rondo_ui::Animation::Immediate);
    harness.next_frame();
    assert_eq!(log.take().len(), 1, "only the new row draws");
    assert!(window.damage().iter().all(|rect| rect.x >= 10.0 && rect.right() <= 110.0), "{:?}", window.damage());
    assert_equals_full_repaint(&window, "after the scroll");
}

#[test]
fn frames_go_on_while_a_source_keeps_the_loop_from_waiting() {
    let (harness, label) = (Harness::new(), Label::default());
    let window = harness.show(&label, SIZE);
    let (clock, this, frames) = (harness.clock().clone(), Rc::new(OnceCell::<Source>::new()), window.frames());
    let (weak, start) = (Rc::downgrade(&this), clock.now());
    let busy = Source::new().start(move || {
        clock.advance(ms(1));
        label.set_text(format!("{:?}", clock.now() - start));
        weak.upgrade().unwrap().get().unwrap().signal();
    });
    this.get_or_init(|| busy).signal();
    harness.advance(ms(1000));
    assert!((55..=61).contains(&(window.frames() - frames)), "{} frames", window.frames() - frames);
}

#[test]
fn a_layout_that_keeps_dirtying_itself_is_cut_off() {
    let (harness, log) = (Harness::new(), Log::new());
    let count = log.writer();
    let restless = Scripted::default().layout(move |view| {
        count(());
        view.set_needs_layout();
    });
    let window = harness.show(restless.view(), SIZE);
    harness.settle();
    assert_eq!(window.frames(), 1);
    assert!((2..=10).contains(&log.take().len()));
}

#[test]
fn a_run_cannot_start_inside_layout() {
    let (harness, log) = (Harness::new(), Log::new());
    let (app, report) = (harness.app().clone(), log.writer());
    let view = Scripted::default().layout(move |_| {
        report((RunLoop::current().run_until(|| false, ms(100)), matches!(app.run(), Err(Error::RunInsideCommit))));
    });
    let window = harness.show(view.view(), SIZE);
    assert_eq!(log.take(), [(RunResult::Stopped, true)]);
    assert!(window.is_open());
    window.close();
}

#[test]
fn a_panic_in_layout_or_drawing_leaves_the_window_usable() {
    for in_layout in [true, false] {
        let (harness, page, label, armed) = (Harness::new(), View::new(), Label::new("a"), Rc::new(Cell::new(false)));
        let trigger = armed.clone();
        let explode = move || assert!(!trigger.take(), "a bug in the app");
        let faulty = match in_layout {
            true => Scripted::default().layout(move |_| explode()).view(),
            false => Scripted::default().draw(move |_| explode()).view(),
        };
        page.place(&faulty, |bounds| bounds);
        page.place(&label, |bounds| bounds);
        let window = harness.show(&page, SIZE);

        armed.set(true);
        faulty.set_needs_layout();
        faulty.set_background(Color::SELECTION);
        label.set_text("b");
        assert!(catch_unwind(AssertUnwindSafe(|| harness.next_frame())).is_err());
        harness.settle();
        assert_equals_full_repaint(&window, format!("in layout: {in_layout}"));
    }
}
