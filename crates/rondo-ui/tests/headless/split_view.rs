//! Panes and dividers.

use rondo_loop::Mode;
use rondo_ui::accesskit::{Action, ActionData, Role};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Axis, Button, Cursor, Key, Label, ListView, Modifiers, Size, SizeLimits, Sizing, SplitError, SplitPositions,
    SplitView, Stack, TextField, View,
};

use crate::reader::Reader;
use crate::support::{Log, assert_equals_full_repaint, mode, ms};

/// Two dividers take a pixel each, and leave 800.
const WINDOW: Size = Size::new(802.0, 300.0);

/// A sidebar of 200 that can collapse, a list of 250, and a page that takes the rest.
fn mail(harness: &Harness) -> (SplitView, TestWindow) {
    let split = SplitView::row()
        .with_limited(View::new(), Sizing::Fixed(200.0), SizeLimits::width(120.0..=300.0))
        .with_limited(View::new(), Sizing::Fixed(250.0), SizeLimits::width(150.0..))
        .with_limited(Stack::column().with(TextField::new()), Sizing::Grow(1.0), SizeLimits::width(200.0..));
    split.set_collapsible(&split.panes()[0], true);
    let window = harness.show(&split, WINDOW);
    (split, window)
}

fn widths(split: &SplitView) -> Vec<f64> {
    split.panes().iter().map(|pane| if pane.is_hidden() { 0.0 } else { pane.frame().width }).collect()
}

fn drag(harness: &Harness, window: &TestWindow, from: f64, to: f64) {
    harness.advance(ms(600));
    harness.drag(window, (from, 150.0), (to, 150.0), ms(100));
    harness.settle();
    assert_equals_full_repaint(window, format!("{from} to {to}"));
}

#[test]
fn growing_panes_take_a_resize_first_and_the_others_get_their_lengths_back() {
    let harness = Harness::new();
    let (split, window) = mail(&harness);
    for (width, expected) in [
        (1002.0, [200.0, 250.0, 550.0]),
        (602.0, [200.0, 200.0, 200.0]),
        (502.0, [150.0, 150.0, 200.0]),
        (100.0, [120.0, 150.0, 200.0]),
        (802.0, [200.0, 250.0, 350.0]),
    ] {
        window.resize(Size::new(width, 300.0), 1.0);
        harness.settle();
        assert_eq!(widths(&split), expected);
    }
}

#[test]
fn shares_keep_their_proportions_and_limits() {
    let harness = Harness::new();
    let split = SplitView::row().with(View::new()).with(View::new()).with_limited(
        View::new(),
        Sizing::Grow(2.0),
        SizeLimits::width(..=200.0),
    );
    let window = harness.show(&split, WINDOW);
    assert_eq!(widths(&split), [300.0, 300.0, 200.0]);
    drag(&harness, &window, 300.5, 200.5);
    assert_eq!(widths(&split), [200.0, 400.0, 200.0]);
    window.resize(Size::new(402.0, 300.0), 1.0);
    harness.settle();
    assert_eq!(widths(&split), [100.0, 200.0, 100.0]);
}

#[test]
fn a_drag_pushes_further_panes_stops_at_limits_and_is_reported_once() {
    let harness = Harness::new();
    let ((split, window), log) = (mail(&harness), Log::new());
    split.on_change(log.writer());
    window.move_pointer((197.0, 150.0));
    harness.settle();
    assert_eq!(window.cursor(), Cursor::ResizeHorizontal);
    drag(&harness, &window, 197.0, 700.0);
    assert_eq!(widths(&split), [300.0, 150.0, 350.0]);
    assert_eq!(log.take(), [split.positions()]);
    drag(&harness, &window, 451.5, 10.0);
    assert_eq!(widths(&split), [120.0, 150.0, 530.0]);
}

#[test]
fn a_drag_is_tracking_and_escape_or_a_lost_focus_undoes_it() {
    let harness = Harness::new();
    let ((split, window), log) = (mail(&harness), Log::new());
    split.on_change(log.writer());
    let field = split.panes()[2].subviews().remove(0);
    let cancels: [&dyn Fn(); 3] = [&|| window.key(Key::Escape), &|| window.key(Key::Escape), &|| window.lose_focus()];
    for (round, cancel) in cancels.into_iter().enumerate() {
        harness.advance(ms(600));
        window.press((200.5, 150.0));
        window.move_pointer((20.0, 150.0));
        assert_eq!(mode(&harness), Mode::TRACKING);
        harness.advance(ms(40));
        assert_eq!((widths(&split), field.has_focus()), (vec![0.0, 450.0, 350.0], round > 0));
        cancel();
        window.move_pointer((260.0, 150.0));
        assert_eq!(mode(&harness), Mode::DEFAULT);
        window.release();
        harness.settle();
        assert_eq!(widths(&split), [200.0, 250.0, 350.0]);
        field.focus();
    }
    assert_eq!(log.take(), []);
}

#[test]
fn a_pane_collapses_past_half_its_minimum_and_comes_back() {
    let harness = Harness::new();
    let (split, window) = mail(&harness);
    drag(&harness, &window, 200.0, 61.0);
    assert_eq!(widths(&split), [120.0, 330.0, 350.0]);
    drag(&harness, &window, 120.0, 59.0);
    assert_eq!(widths(&split), [0.0, 450.0, 350.0]);
    drag(&harness, &window, 7.0, 60.0);
    assert!(split.is_collapsed(&split.panes()[0]));
    drag(&harness, &window, 7.0, 70.0);
    assert_eq!(widths(&split), [120.0, 330.0, 350.0]);

    for (x, expected) in [(120.0, [0.0, 330.0, 470.0]), (2.0, [120.0, 330.0, 350.0])] {
        harness.advance(ms(600));
        window.double_tap((x, 150.0));
        harness.settle();
        assert_eq!(widths(&split), expected);
    }
}

#[test]
fn tab_reaches_the_dividers_in_order_and_keys_move_them() {
    let harness = Harness::new();
    let (split, window) = mail(&harness);
    for (key, modifiers, expected) in [
        (Key::Tab, Modifiers::NONE, [200.0, 250.0, 350.0]),
        (Key::Right, Modifiers::NONE, [210.0, 240.0, 350.0]),
        (Key::Left, Modifiers::SHIFT, [209.0, 241.0, 350.0]),
        (Key::Home, Modifiers::NONE, [120.0, 330.0, 350.0]),
        (Key::Enter, Modifiers::NONE, [0.0, 330.0, 470.0]),
        (Key::Right, Modifiers::NONE, [120.0, 210.0, 470.0]),
        (Key::Tab, Modifiers::NONE, [120.0, 210.0, 470.0]),
        (Key::End, Modifiers::NONE, [120.0, 480.0, 200.0]),
        (Key::Enter, Modifiers::NONE, [120.0, 480.0, 200.0]),
    ] {
        window.key_with(key, modifiers);
        harness.settle();
        assert_eq!(widths(&split), expected, "{key:?}");
        assert_equals_full_repaint(&window, format!("{key:?}"));
    }
}

#[test]
fn a_screen_reader_reads_and_moves_a_divider() {
    let harness = Harness::new();
    let (split, window) = mail(&harness);
    let mut reader = Reader::connect(&harness, &window);
    let divider = reader.first(Role::Splitter);
    let values = [divider.min_numeric_value(), divider.numeric_value(), divider.max_numeric_value()];
    assert_eq!((reader.all(Role::Splitter).len(), values), (2, [120.0, 200.0, 300.0].map(Some)));
    for (action, number, sidebar) in [
        (Action::SetValue, Some(250.0), 250.0),
        (Action::SetValue, Some(f64::NAN), 250.0),
        (Action::Decrement, None, 240.0),
        (Action::Collapse, None, 0.0),
        (Action::Collapse, None, 0.0),
        (Action::Expand, None, 240.0),
    ] {
        reader.request(Role::Splitter, action, number.map(ActionData::NumericValue));
        assert_eq!((widths(&split)[0], reader.first(Role::Splitter).numeric_value()), (sidebar, Some(sidebar)));
    }
}

#[test]
fn positions_come_back_from_text_and_bad_ones_change_nothing() {
    let harness = Harness::new();
    let (first, window) = mail(&harness);
    drag(&harness, &window, 451.0, 501.0);
    first.set_collapsed(&first.panes()[0], true);
    let saved = first.positions().to_string();
    assert_eq!(saved, "!200 300 1*");

    let (second, _window) = mail(&harness);
    second.set_positions(&saved.parse().unwrap()).unwrap();
    assert_eq!(second.set_positions(&"1 2".parse().unwrap()), Err(SplitError::PaneCount { given: 2, count: 3 }));
    for word in ["NaN", "-1", "inf*", "!", "wide"] {
        assert_eq!(word.parse::<SplitPositions>(), Err(SplitError::Malformed(word.into())));
    }
    harness.settle();
    assert_eq!(widths(&second), [0.0, 300.0, 500.0]);
    second.set_positions(&"1e300 !0 0*".parse().unwrap()).unwrap();
    harness.settle();
    assert_eq!(widths(&second), [300.0, 150.0, 350.0]);
}

#[test]
fn it_nests_sits_in_a_stack_and_follows_its_panes() {
    let harness = Harness::new();
    let (top, bottom, side) = (Button::new("Top"), View::new(), View::new());
    let inner = SplitView::column().with_sized(&top, Sizing::Fit).with_sized(&bottom, Sizing::Fixed(67.0));
    let outer = SplitView::row().with_sized(&side, Sizing::Fixed(f64::NAN)).with(&inner);
    let window = harness.show(Stack::column().with(&outer), WINDOW);
    assert_eq!((outer.frame().height, top.frame().height, inner.frame().width), (100.0, 32.0, 801.0));
    harness.drag(&window, (400.0, 33.0), (400.0, 53.0), ms(100));
    harness.settle();
    assert_eq!((top.frame().height, bottom.frame().height, window.cursor()), (52.0, 47.0, Cursor::ResizeVertical));

    side.remove_from_superview();
    top.set_hidden(true);
    inner.set_axis(Axis::Horizontal);
    harness.settle();
    assert_eq!((outer.subviews().len(), bottom.frame().width), (2, 802.0));
    window.close();
    drop((top, bottom, side, inner, outer, window));
    harness.settle();
    assert_eq!(harness.leaked_views(), []);
}

#[test]
fn in_a_cell_it_forgets_what_the_user_did_to_another_item() {
    let harness = Harness::new();
    let list = ListView::new(|| SplitView::row().with_sized(Label::default(), Sizing::Fixed(100.0)).with(View::new()));
    list.set_row_height(300.0);
    list.set_rows(1, |_, _| {});
    let window = harness.show(&list, WINDOW);
    drag(&harness, &window, 100.0, 200.0);
    assert_eq!(list.with_cell(0, widths).unwrap()[0], 200.0);
    list.set_rows(1, |_, _| {});
    harness.settle();
    assert_eq!(list.with_cell(0, widths).unwrap()[0], 100.0);
}
