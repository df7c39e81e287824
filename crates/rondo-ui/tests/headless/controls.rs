//! Buttons, checkboxes, sliders and progress bars; focus and shortcuts.

use std::rc::Rc;

use rondo_loop::Mode;
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Alert, Behavior, Button, Checkbox, Event, Key, ListView, Modifiers, Point, PointerButton, ProgressBar, Response,
    ScrollAxes, ScrollView, Shortcut, Size, Slider, Stack, TextField, View,
};

use crate::support::*;

fn button(title: &'static str, log: &Log<&'static str>) -> Button {
    let (button, record) = (Button::new(title), log.writer());
    button.on_click(move || record(title));
    button
}

fn show_alone(harness: &Harness, control: impl AsRef<View>) -> TestWindow {
    harness.show(Stack::column().with(control), SIZE)
}

#[test]
fn a_button_fires_on_a_release_inside_it_and_on_its_keys() {
    let (harness, log) = (Harness::new(), Log::new());
    let window = show_alone(&harness, button("Go", &log));
    window.press((20.0, 10.0));
    window.move_pointer(MIDDLE);
    window.release();
    window.press((20.0, 10.0));
    window.lose_focus();
    window.release();
    harness.settle();
    assert!(log.take().is_empty());

    window.click_on("Go");
    window.type_text(" \nx");
    window.repeat_key(Key::Enter);
    harness.settle();
    assert_eq!(log.take(), ["Go"; 3]);
}

#[test]
fn every_state_of_a_control_looks_different() {
    let harness = Harness::new();
    let controls: [View; 3] =
        [(*Button::new("Go")).clone(), (*Checkbox::new("On")).clone(), (*Slider::new(0.0..=1.0)).clone()];
    for control in controls {
        let (window, mut looks) = (show_alone(&harness, &control), Vec::new());
        let steps: [&dyn Fn(); 5] = [
            &|| {},
            &|| window.move_pointer((12.0, 12.0)),
            &|| window.press((12.0, 12.0)),
            &|| {
                window.lose_focus();
                window.gain_focus();
                window.move_pointer(MIDDLE);
                window.key(Key::Tab);
            },
            &|| control.set_enabled(false),
        ];
        for step in steps {
            step();
            harness.advance(ms(50));
            assert_equals_full_repaint(&window, looks.len());
            assert!(!looks.contains(&window.screenshot()), "{control:?}, state {}", looks.len());
            looks.push(window.screenshot());
        }
    }
}

#[test]
fn disabling_a_container_takes_all_input_from_its_controls() {
    let (harness, log) = (Harness::new(), Log::new());
    let go = button("Go", &log);
    let group = Stack::column().with(&go);
    let window = harness.show(&group, SIZE);
    window.press((20.0, 10.0));
    harness.settle();
    group.set_enabled(false);
    window.release();
    window.click_on("Go");
    window.type_text("\t ");
    harness.settle();
    assert!(log.take().is_empty() && !go.has_focus() && !go.is_enabled());
}

#[test]
fn a_checkbox_reports_only_the_users_changes() {
    let (harness, log, checkbox) = (Harness::new(), Log::new(), Checkbox::new("Loop"));
    checkbox.on_change(log.writer());
    checkbox.set_checked(true);
    let window = show_alone(&harness, &checkbox);
    window.click_on("Loop");
    window.type_text(" \n");
    harness.settle();
    assert_eq!((log.take(), checkbox.is_checked()), (vec![false, true], true));
}

#[test]
fn a_slider_is_dragged_in_tracking_and_follows_the_pointer_out_of_the_window() {
    let (harness, log, slider) = (Harness::new(), Log::new(), Slider::new(0.0..=100.0));
    slider.set_step(5.0);
    slider.on_change(log.writer());
    let window = show_alone(&harness, &slider);
    window.press((200.0, 10.0));
    window.move_pointer((201.0, 200.0));
    window.move_pointer((900.0, -50.0));
    assert_eq!(mode(&harness), Mode::TRACKING);
    window.lose_focus();
    window.move_pointer((0.0, 10.0));
    assert_eq!((mode(&harness), log.take()), (Mode::DEFAULT, vec![50.0, 100.0]));

    [Key::Right, Key::Left, Key::PageDown, Key::Home, Key::Up].into_iter().for_each(|key| window.key(key));
    harness.settle();
    assert_eq!(log.take(), [95.0, 85.0, 0.0, 5.0]);
    for (given, kept) in [(12.4, 10.0), (f64::NAN, 10.0), (f64::INFINITY, 100.0), (f64::NEG_INFINITY, 0.0)] {
        slider.set_value(given);
        assert_eq!(slider.value(), kept);
    }
}

#[test]
fn a_progress_bar_fills_and_animates_only_while_it_is_unknown_and_seen() {
    let (harness, bar) = (Harness::new(), ProgressBar::new());
    let window = show_alone(&harness, &bar);
    let frames_in_a_second = || {
        harness.advance(ms(100));
        let before = window.frames();
        harness.advance(ms(1000));
        window.frames() - before
    };
    bar.set_progress(0.25);
    assert_eq!(frames_in_a_second(), 0);
    let filled = |x| window.screenshot().pixel(x, 3) == pixel(rondo_ui::Color::ACCENT);
    assert!(filled(95) && !filled(105));
    bar.set_indeterminate();
    assert!(frames_in_a_second() > 50);
    bar.set_hidden(true);
    harness.settle();
    bar.set_hidden(false);
    assert!(frames_in_a_second() > 50);
    bar.set_progress(7.0);
    assert_eq!((frames_in_a_second(), bar.progress()), (0, Some(1.0)));
}

#[test]
fn tab_visits_everything_that_takes_keys_in_order() {
    let harness = Harness::new();
    let (list, _) = show_list(&harness, 3);
    list.set_selection_mode(rondo_ui::SelectionMode::Single);
    let (hidden, disabled) = (Button::new("Hidden"), Button::new("Disabled"));
    hidden.set_hidden(true);
    disabled.set_enabled(false);
    let stops: [View; 4] = [
        (*TextField::new()).clone(),
        (*Checkbox::new("On")).clone(),
        list.as_ref().clone(),
        (*Slider::new(0.0..=1.0)).clone(),
    ];
    let row = Stack::row().with(&stops[1]).with(hidden).with(disabled);
    let window = harness.show(Stack::column().with(&stops[0]).with(row).with(&stops[2]).with(&stops[3]), SIZE);
    let visit = |modifiers| {
        window.key_with(Key::Tab, modifiers);
        harness.settle();
        stops.iter().position(View::shows_focus).unwrap()
    };
    assert_eq!([Modifiers::NONE; 5].map(visit), [0, 1, 2, 3, 0]);
    assert_eq!([Modifiers::SHIFT; 2].map(visit), [3, 2]);
}

#[test]
fn typing_in_a_field_outranks_shortcuts() {
    let (harness, log, field) = (Harness::new(), Log::new(), TextField::new());
    let window = show_alone(&harness, &field);
    let shortcuts = [
        (Shortcut::command('Q'), "quit"),
        (Shortcut::command('a'), "all"),
        (Key::Character('?').into(), "help"),
        (Key::Escape.into(), "escape"),
    ];
    for (shortcut, name) in shortcuts {
        let record = log.writer();
        window.on_shortcut(shortcut, move || record(name));
    }
    let press_all = || {
        window.key_with(Key::Character('q'), Modifiers::COMMAND);
        window.key_with(Key::Character('q'), Modifiers::COMMAND | Modifiers::SHIFT);
        window.key_with(Key::Character('a'), Modifiers::COMMAND);
        window.key_with(Key::Character('?'), Modifiers::SHIFT);
        window.key(Key::Escape);
        window.repeat_key(Key::Escape);
        harness.settle();
        log.take()
    };
    assert_eq!(press_all(), ["quit", "all", "help", "escape"]);
    field.focus();
    window.remove_shortcut(Shortcut::command('q'));
    assert_eq!((press_all(), field.text()), (vec!["escape"], "?".into()));
}

#[test]
fn any_controls_handler_may_remove_its_view_close_its_window_or_run_the_loop() {
    type Act = fn(&View, &TestWindow);
    let acts: [Act; 3] = [
        |view, _| view.remove_from_superview(),
        |_, window| window.close(),
        |_, window| {
            window.resize(Size::new(300.0, 200.0), 2.0);
            window.type_text("\t");
            rondo_loop::RunLoop::current().run_until(|| false, ms(600));
        },
    ];
    for (act, which) in acts.into_iter().flat_map(|act| (0..5).map(move |which| (act, which))) {
        let (harness, log, page) = (Harness::new(), Log::new(), Stack::column());
        let window = harness.show(&page, SIZE);
        let (record, user, weak) = (log.writer(), window.clone(), page.downgrade());
        let handler = move || {
            act(&weak.upgrade().unwrap().subviews()[0], &user);
            record(());
        };
        let (button, checkbox, slider, field) =
            (Button::new("A"), Checkbox::new("A"), Slider::new(0.0..=1.0), TextField::new());
        match which {
            0 => button.on_click(handler),
            1 => checkbox.on_change(move |_| handler()),
            2 => slider.on_change(move |_| handler()),
            3 => field.on_change(move |_| handler()),
            _ => field.on_submit(move |_| handler()),
        }
        page.add_subview([&*button, &*checkbox, &*slider, &*field, &*field][which]);
        harness.settle();
        window.click(Point::new(100.0, 10.0));
        window.type_text(if which >= 3 { "a\n" } else { "" });
        harness.settle();
        assert_eq!((log.take().len(), mode(&harness)), (1, Mode::DEFAULT), "control {which}");
    }
}

#[test]
fn tab_scrolls_to_the_control_that_it_reaches_also_in_recycled_cells() {
    let harness = Harness::new();
    let column = (0..40).fold(Stack::column(), |column, row| column.with(Button::new(row.to_string())));
    let list = ListView::new(|| Button::new(""));
    list.set_rows(40, |button, row| button.set_title(row.to_string()));
    for page in [ScrollView::new(column, ScrollAxes::Vertical).as_ref(), list.as_ref()] {
        let window = harness.show(page, SIZE);
        window.key(Key::Tab);
        for row in 0..40 {
            window.key(Key::Tab);
            harness.settle();
            let button = window.find(&row.to_string());
            let frame = button.frame_in_window();
            assert!(button.has_focus() && frame.y >= 0.0 && frame.bottom() <= SIZE.height, "{page:?}, row {row}");
        }
    }
}

#[test]
fn a_stepped_slider_takes_round_numbers_and_the_nearest_of_its_stops() {
    let (harness, log, slider) = (Harness::new(), Log::new(), Slider::new(-0.3..=0.32));
    slider.set_step(0.1);
    slider.on_change(log.writer());
    let window = harness.show(&slider, SIZE);
    slider.focus();
    [[Key::Right; 8], [Key::Left; 8]].as_flattened().iter().for_each(|key| window.key(*key));
    harness.settle();
    let values: Vec<_> = log.take().iter().map(f64::to_string).collect();
    assert_eq!(values.join(" "), "-0.2 -0.1 0 0.1 0.2 0.3 0.32 0.3 0.2 0.1 0 -0.1 -0.2 -0.3");
    for (given, kept) in [(0.315, 0.32), (0.305, 0.3)] {
        slider.set_value(given);
        assert_eq!(slider.value(), kept);
    }
}

#[test]
fn a_press_that_ends_while_the_focus_moves_starts_no_drag() {
    let (harness, slider, page) = (Harness::new(), Slider::new(0.0..=1.0), Stack::column());
    let window = harness.show(page.clone().with(&slider), SIZE);
    let host = window.clone();
    let validate = Scripted::default().event(move |_, event| {
        if *event == Event::FocusLost {
            Alert::new("That is no date").run_modal(&host).unwrap();
        }
        Response::Ignored
    });
    page.add_subview(validate.view());
    page.subviews()[1].focus();
    window.on_next_dialog(|user| user.key(Key::Enter));
    window.click((200.0, 10.0));
    harness.advance(ms(100));
    assert_eq!((mode(&harness), slider.value()), (Mode::DEFAULT, 0.0));
}

#[test]
fn a_press_whose_release_is_captured_is_cancelled() {
    struct KeepsReleases;
    impl Behavior for KeepsReleases {
        fn capture_event(&self, _: &View, event: &Event) -> Response {
            Response::handled_if(matches!(event, Event::PointerUp(_)))
        }
    }
    let (harness, page) = (Harness::new(), View::with_behavior(Rc::new(KeepsReleases)));
    page.place(Slider::new(0.0..=1.0), |bounds| bounds);
    harness.show(&page, SIZE).click(MIDDLE);
    assert_eq!(mode(&harness), Mode::DEFAULT);
}

#[test]
fn a_view_whose_drag_is_taken_over_stops_tracking() {
    let tracker = Scripted::default().event(|view, event| {
        if let Event::PointerDown(_) = event {
            view.begin_tracking();
        }
        Response::handled_if(matches!(event, Event::PointerDown(_)))
    });
    let page = Scripted::default().event(|_, event| Response::handled_if(matches!(event, Event::PointerDragged(_))));
    let (harness, page) = (Harness::new(), page.view());
    page.place(tracker.view(), |bounds| bounds);
    let window = harness.show(&page, SIZE);
    window.press(MIDDLE);
    window.move_pointer((10.0, 10.0));
    window.release();
    assert_eq!(mode(&harness), Mode::DEFAULT);
}

#[test]
fn a_new_range_keeps_the_value_inside_it_and_tells_no_handler() {
    let (harness, slider, changes) = (Harness::new(), Slider::new(0.0..=10.0), Log::new());
    let window = harness.show(&slider, SIZE);
    slider.on_change(changes.writer());
    slider.set_value(8.0);
    for (range, value) in [(0.0..=100.0, 8.0), (0.0..=5.0, 5.0), (6.0..=7.0, 6.0)] {
        slider.set_range(range.clone());
        harness.settle();
        assert_eq!((slider.range(), slider.value(), changes.take()), (range, value, vec![]));
        assert_equals_full_repaint(&window, value);
    }
}

#[test]
fn only_the_primary_button_clicks() {
    let (harness, button, clicks) = (Harness::new(), Button::new("Go"), Log::new());
    let (window, note) = (harness.show(&button, SIZE), clicks.writer());
    button.on_click(move || note(()));
    let counts = [PointerButton::Secondary, PointerButton::Middle, PointerButton::Primary].map(|pressed| {
        window.click_with(MIDDLE, pressed);
        harness.settle();
        clicks.take().len()
    });
    assert_eq!(counts, [0, 0, 1]);
}
