//! Asking about the focus, hearing of it, its ring, and when news reaches a view.

use std::rc::Rc;

use rondo_loop::RunLoop;
use rondo_ui::testing::Harness;
use rondo_ui::{
    Alert, Button, Color, Event, Key, Label, ListView, Rect, Response, Slider, Stack, TextField, Tween, View, bind,
};

use crate::support::*;

#[test]
fn ancestors_and_the_window_hear_the_focus_move() {
    let (harness, log) = (Harness::new(), Log::new());
    let [a, b, c] = ["a", "b", "c"].map(|title| View::clone(&Button::new(title)));
    let group = Stack::column().with(&a).with(&b);
    let window = harness.show(Stack::column().with(&group).with(&c), SIZE);
    let (in_group, in_window) = (log.writer(), log.writer());
    group.on_focus_change(move |view| in_group(("group", view)));
    window.on_focus_change(move |view| in_window(("window", view)));
    let heard = |group: Option<Option<&View>>, window: Option<&View>| {
        let group = group.map(|view| ("group", view.cloned()));
        assert_eq!(log.take(), group.into_iter().chain([("window", window.cloned())]).collect::<Vec<_>>());
    };
    a.focus();
    heard(Some(Some(&a)), Some(&a));
    b.focus();
    heard(Some(Some(&b)), Some(&b));
    assert_eq!(
        (window.focused_view(), group.focused_view(), c.focused_view()),
        (Some(b.clone()), Some(b.clone()), None)
    );
    b.remove_from_superview();
    heard(Some(None), None);
    c.focus();
    heard(None, Some(&c));
    group.resign_focus();
    assert!(c.has_focus() && c.window().as_ref() == Some(&*window) && b.window().is_none());
    window.resign_focus();
    heard(None, None);
}

#[test]
fn a_dialog_moves_the_focus_once_each_way() {
    let (harness, log, field) = (Harness::new(), Log::new(), TextField::new());
    let window = harness.show(&field, SIZE);
    field.focus();
    let record = log.writer();
    window.on_focus_change(record);
    let answer = Alert::new("Hello").show(&window);
    let ok = window.find("OK");
    drop(answer);
    assert_eq!(log.take(), [Some(ok), Some(View::clone(&field))]);
}

#[test]
fn an_event_closure_comes_before_the_view_but_keeps_no_news_from_it() {
    let (harness, log, field) = (Harness::new(), Log::new(), TextField::new());
    let window = harness.show(&field, SIZE);
    let record = log.writer();
    field.on_event(move |event| match event {
        Event::KeyDown(key) if key.key == Key::Character('x') => Response::Handled,
        Event::FocusGained => {
            record(());
            Response::Handled
        }
        _ => Response::Ignored,
    });
    field.set_text("old");
    // Tab selects the text, which the field does on hearing of the focus.
    window.type_text("\taxb");
    harness.settle();
    assert_eq!((field.text(), log.take().len()), ("ab".into(), 1));
}

#[test]
fn a_view_that_layout_hides_hears_of_it_where_a_dialog_can_run() {
    let (harness, log, slider) = (Harness::new(), Log::new(), Slider::new(0.0..=1.0));
    let hides = Rc::new(std::cell::Cell::new(false));
    let (is_due, victim) = (hides.clone(), slider.clone());
    let page = Scripted::default().layout(move |_| victim.set_hidden(is_due.get())).view();
    page.place(&slider, |bounds| bounds);
    let window = harness.show(&page, SIZE);
    window.press(MIDDLE);
    harness.advance(ms(50));
    let (user, record) = (window.clone(), log.writer());
    slider.on_event(move |event| {
        if let Event::Cancelled | Event::FocusLost = event {
            user.on_next_dialog(|user| user.key(Key::Enter));
            record((event.clone(), Alert::new("Gone").run_modal(&user)));
        }
        Response::Ignored
    });
    hides.set(true);
    page.set_needs_layout();
    harness.settle();
    let mut heard = log.take();
    heard.sort_by_key(|(event, _)| *event == Event::FocusLost);
    assert_eq!(heard, [(Event::Cancelled, Ok(())), (Event::FocusLost, Ok(()))]);
}

#[test]
fn a_cell_whose_item_leaves_in_layout_hears_of_it_outside_the_commit() {
    let (harness, log) = (Harness::new(), Log::new());
    let record = log.writer();
    let list = ListView::new(move || {
        let (field, record) = (TextField::new(), record.clone());
        field.on_event(bind!(&field, |_field, event| {
            if *event == Event::FocusLost {
                record(RunLoop::current().block_on(rondo_loop::sleep(ms(1))).is_ok());
            }
            Response::Ignored
        }));
        field
    });
    list.set_rows(20, |_, _| {});
    let _window = harness.show(&list, SIZE);
    list.with_cell(1, |field| field.focus());
    list.remove_rows(1..2).unwrap();
    harness.settle();
    assert!(log.take() == [true] && list.has_focus());
}

#[test]
fn a_ring_lies_behind_the_siblings_in_front_and_goes_out_with_its_window() {
    let (harness, page, cover) = (Harness::new(), View::new(), View::new());
    let list = ListView::new(Label::default);
    list.set_rows(100, |label, _| label.set_text("Row"));
    cover.set_background(Color::BLACK);
    page.place(&list, |bounds| bounds);
    page.place(&cover, |_| Rect::new(100.0, 0.0, 50.0, 50.0));
    let window = harness.show(&page, SIZE);
    let edge = || {
        harness.settle();
        assert_equals_full_repaint(&window, "the ring");
        [60, 120].map(|x| window.screenshot().pixel(x, 0))
    };
    window.key(Key::Tab);
    assert_eq!(edge(), [pixel(Color::ACCENT), pixel(Color::BLACK)]);
    assert!(!format!("{:?}", list.subviews()).contains("Ring"));
    window.lose_focus();
    assert_eq!(edge(), [pixel(Color::BACKGROUND), pixel(Color::BLACK)]);
    window.gain_focus();
    assert_eq!(edge()[0], pixel(Color::ACCENT));
}

#[test]
fn tweens_that_are_dropped_outside_a_window_do_not_pile_up() {
    let (_harness, view, held) = (Harness::new(), View::new(), Rc::new(()));
    for _ in 0..1000 {
        let share = held.clone();
        drop(Tween::new(0.0, 1.0, ms(100)).start(&view, move |_, _| drop(share.clone())));
    }
    assert!(Rc::strong_count(&held) <= 2);
}
