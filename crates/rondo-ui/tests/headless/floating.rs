//! Popovers, tooltips and toasts.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::{Activity, Observer};
use rondo_ui::testing::Harness;
use rondo_ui::{
    Alert, Anchor, Animation, Button, DropDown, Key, Label, ListView, Popover, Rect, ScrollAxes, ScrollView, Slider,
    Stack, TextField, Toast, View, bind,
};

use crate::support::*;

#[test]
fn a_popover_takes_the_keys_scrolls_and_holds_a_menu() {
    let (harness, button, field, choice) =
        (Harness::new(), Button::new("Open"), TextField::new(), DropDown::new(["a", "b"]));
    let tall = (0..30).fold(Stack::column().with(&field), |column, row| column.with(Label::new(format!("Line {row}"))));
    let popover = Popover::new(tall.with(&choice));
    let shown = popover.clone();
    button.on_click(bind!(&button, |button| shown.show(button)));
    let window = harness.show(Stack::column().padding(20.0).with(&button), SIZE);
    for text in ["Ada", "Bob"] {
        window.click_on("Open");
        harness.settle();
        field.select_all();
        window.type_text(text);
        window.type_text("\t ");
        harness.settle();
        let card = popover.content().frame();
        assert!(
            card.bottom() <= SIZE.height
                && card.contains(choice.frame_in_window().center())
                && window.layers().len() == 2
        );
        assert_equals_full_repaint(&window, text);
        window.key(Key::Escape);
        harness.settle();
        assert!(popover.is_open());
        // The press that closes it does not open it again.
        window.click_on("Open");
        harness.settle();
        assert!(!popover.is_open() && button.has_focus() && field.text() == text);
    }
}

#[test]
fn an_idle_window_wakes_once_for_a_tooltip_and_then_rests() {
    let (harness, log, button) = (Harness::new(), Log::new(), Button::new("Go"));
    button.set_tooltip("Starts it");
    let window = harness.show(Stack::row().with(&button), SIZE);
    window.move_pointer(button.frame_in_window().center());
    harness.advance(ms(100));
    let (frames, record) = (window.frames(), log.writer());
    let _wakes = Observer::new(Activity::AFTER_WAITING).start(move |_| record(()));
    harness.advance(Duration::from_secs(600));
    // The second is the end of `advance`.
    assert_eq!(
        (log.take().len(), window.frames() - frames, window.labels()),
        (2, 1, vec!["Go".into(), "Starts it".into()])
    );
    assert_equals_full_repaint(&window, "the tooltip");
}

#[test]
fn the_innermost_tooltip_shows_until_the_user_acts() {
    let (harness, page, [left, right]) = (Harness::new(), View::new(), ["Left", "Right"].map(Button::new));
    page.place(&left, |_| Rect::new(0.0, 0.0, 100.0, 30.0));
    page.place(&right, |_| Rect::new(100.0, 0.0, 100.0, 30.0));
    [(&page, "page"), (&left, "left"), (&right, "right")].into_iter().for_each(|(view, text)| view.set_tooltip(text));
    right.set_enabled(false);
    let window = harness.show(&page, SIZE);
    let after = |time| {
        harness.advance(ms(time));
        window.labels().split_off(2).concat()
    };
    window.move_pointer((50.0, 15.0));
    assert_eq!([after(500), after(200)], ["", "left"]);
    window.move_pointer((150.0, 15.0));
    assert_eq!(after(20), "right");
    right.set_tooltip("changed");
    assert_eq!(after(20), "changed");
    window.key(Key::Tab);
    assert_eq!(after(5000), "");
    window.move_pointer(MIDDLE);
    assert_eq!([after(500), after(200)], ["", "page"]);
    window.move_pointer((-5.0, -5.0));
    assert_eq!(after(5000), "");
    drop((page, left, right));
    window.close();
    assert_eq!(harness.leaked_views(), []);
}

#[test]
fn a_toast_leaves_the_window_working_and_its_button_takes_clicks_and_tab() {
    let (harness, log, field) = (Harness::new(), Log::new(), TextField::new());
    let window = harness.show(Stack::column().with(&field), SIZE);
    field.focus();
    let undo: [&dyn Fn(); 2] = [&|| window.click_on("Undo"), &|| window.type_text("\t\n")];
    for undo in undo {
        let record = log.writer();
        let toast = Toast::new("Deleted").button("Undo", move || record(())).show(&window);
        window.type_text("a");
        harness.settle();
        undo();
        window.type_text("b");
        harness.settle();
        assert!(log.take().len() == 1 && !toast.is_open());
    }
    assert_eq!((field.text(), harness.leaked_views()), ("abab".into(), vec![]));
}

#[test]
fn toasts_line_up_and_wait_for_the_pointer() {
    let harness = Harness::new();
    let window = harness.show(View::new(), SIZE);
    let toasts = ["1", "2", "3", "4", "5"].map(|text| Toast::new(text).show(&window));
    harness.next_frame();
    let frames: Vec<_> = window.layers().iter().map(|layer| layer.content().frame()).collect();
    assert!(!toasts[0].is_open() && frames.len() == 4 && frames[3].bottom() == SIZE.height - 12.0);
    assert!(frames.windows(2).all(|pair| pair[0].bottom() + 12.0 == pair[1].y), "{frames:?}");
    window.move_pointer(frames[3].center());
    harness.advance(Duration::from_secs(60));
    assert_eq!(toasts.each_ref().map(|toast| toast.is_open()), [false, false, false, false, true]);
    window.move_pointer((1.0, 1.0));
    harness.advance(Duration::from_secs(6));
    assert!(window.layers().is_empty());
    assert_equals_full_repaint(&window, "after the toasts");
}

#[test]
fn a_tooltip_is_as_near_the_pointer_in_a_zoomed_view() {
    let (harness, page) = (Harness::new(), View::new());
    page.set_tooltip("Hint");
    let scroll = ScrollView::new(&page, ScrollAxes::Both);
    scroll.set_zoom_limits(1.0..=8.0);
    let window = harness.show(&scroll, SIZE);
    let places = [1.0, 8.0].map(|zoom| {
        scroll.set_zoom(zoom, Animation::Immediate);
        window.move_pointer((-5.0, -5.0));
        harness.settle();
        window.move_pointer((100.0, 100.0));
        harness.advance(ms(700));
        window.layers()[0].content().frame()
    });
    assert_eq!(places[0], places[1]);
}

#[test]
fn a_tooltip_comes_for_whatever_takes_the_place_of_its_view_or_item() {
    let (harness, list, first) = (Harness::new(), ListView::new(View::new), Rc::new(Cell::new(0)));
    let (for_fill, for_keys) = (first.clone(), first.clone());
    list.set_row_height(SIZE.height);
    list.set_rows(1, move |cell, row| cell.set_tooltip(format!("Item {}", for_fill.get() + row)));
    list.set_row_keys(move |row| for_keys.get() + row);
    let page = View::new();
    page.set_tooltip("Page");
    page.place(&list, |bounds| bounds);
    let window = harness.show(&page, SIZE);
    let shown = || {
        harness.advance(ms(700));
        window.labels().concat()
    };
    window.move_pointer(MIDDLE);
    assert_eq!(shown(), "Item 0");
    first.set(1);
    list.reload_all(1);
    assert_eq!(shown(), "Item 1");
    list.remove_from_superview();
    assert_eq!(shown(), "Page");
}

#[test]
fn the_time_of_a_toast_runs_only_while_it_is_open() {
    let (harness, log) = (Harness::new(), Log::new());
    let (window, record) = (harness.show(View::new(), SIZE), log.writer());
    let toast = Toast::new("Saved").show(&window);
    toast.close();
    harness.settle();
    let _wakes = Observer::new(Activity::AFTER_WAITING).start(move |_| record(()));
    harness.advance(Duration::from_secs(60));
    assert_eq!(log.take().len(), 1, "only the end of `advance`");
    toast.open(Anchor::window(&window));
    harness.advance(Duration::from_secs(6));
    assert!(!toast.is_open());
}

#[test]
fn no_tooltip_comes_under_a_finger_that_drags() {
    let (harness, slider, button) = (Harness::new(), Slider::new(0.0..=1.0), Button::new("Go"));
    button.set_tooltip("Starts it");
    let window = harness.show(Stack::column().with(&slider).with(&button), SIZE);
    window.touch_down(1, slider.frame_in_window().center());
    window.touch_move(1, button.frame_in_window().center());
    harness.advance(ms(1000));
    assert!(window.layers().is_empty());
}

#[test]
fn a_toast_waits_behind_a_dialog_and_then_gets_its_whole_time() {
    let (harness, log) = (Harness::new(), Log::new());
    let (window, record) = (harness.show(View::new(), SIZE), log.writer());
    let toast = Toast::new("Deleted").button("Undo", || {}).show(&window);
    harness.advance(Duration::from_secs(9));
    let dialog = Alert::new("Really?").show(&window);
    harness.settle();
    let wakes = Observer::new(Activity::AFTER_WAITING).start(move |_| record(()));
    harness.advance(Duration::from_secs(60));
    assert!(toast.is_open());
    assert_eq!(log.take().len(), 1, "only the end of `advance`");
    drop((wakes, dialog));
    harness.advance(Duration::from_secs(9));
    assert!(toast.is_open());
    harness.advance(Duration::from_secs(2));
    assert!(!toast.is_open());
}

#[test]
fn a_toast_in_front_of_a_dialog_times_out() {
    let harness = Harness::new();
    let window = harness.show(View::new(), SIZE);
    let _dialog = Alert::new("Really?").show(&window);
    let toast = Toast::new("Saved").show(&window);
    harness.advance(Duration::from_secs(6));
    assert!(!toast.is_open());
}
