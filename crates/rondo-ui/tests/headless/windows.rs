//! What a window has to do with its window system.

use std::path::PathBuf;

use rondo_ui::raw_window_handle::{HandleError, HasWindowHandle};
use rondo_ui::testing::Harness;
use rondo_ui::{
    Alert, Appearance, Button, Choice, CloseResponse, Color, Cursor, Error, Event, Rect, Response, Size, Stack, View,
};

use crate::support::*;

#[test]
fn a_close_request_can_be_refused_after_asking() {
    let harness = Harness::new();
    let window = harness.show(View::new(), SIZE);
    let host = window.clone();
    window.on_close_request(move || {
        let choices = [Choice::cancel("Stay", CloseResponse::KeepOpen), Choice::new("Leave", CloseResponse::Close)];
        Alert::new("Leave?").choices(choices).run_modal(&host).unwrap()
    });
    for (button, stays_open) in [("Stay", true), ("Leave", false)] {
        window.on_next_dialog(move |user| user.click_on(button));
        window.request_close();
        harness.settle();
        assert_eq!(window.is_open(), stays_open);
    }
    assert!(matches!(window.window_handle(), Err(HandleError::Unavailable)));
}

#[test]
fn the_size_keeps_to_its_limits_and_bad_sizes_are_refused() {
    let harness = Harness::new();
    let window = harness.show(View::new(), SIZE);
    let (small, large) = (Size::new(200.0, 100.0), Size::new(350.0, 500.0));
    window.set_size_limits(Some(small), Some(large)).unwrap();
    window.set_size(Size::new(10.0, 900.0)).unwrap();
    harness.settle();
    assert_eq!(window.size(), Size::new(200.0, 500.0));
    assert!(matches!(window.set_size_limits(Some(large), Some(small)), Err(Error::SizeLimits)));
    assert!(matches!(window.set_size(Size::new(f64::NAN, 1.0)), Err(Error::WindowSize(_))));
}

#[test]
fn a_dragged_border_is_followed_without_a_turn_of_the_loop_and_input_waits() {
    let (harness, log, button) = (Harness::new(), Log::new(), Button::new("Go"));
    let (window, record) = (harness.show(&button, SIZE), log.writer());
    button.on_click(move || record(()));
    window.click((5.0, 5.0));
    for width in [410, 420, 390] {
        window.drag_border(Size::new(width.into(), 300.0));
        assert_eq!(window.screenshot().size().width, width);
        assert_equals_full_repaint(&window, width);
    }
    assert!(log.take().is_empty());
    harness.settle();
    assert_eq!(log.take().len(), 1);
}

#[test]
fn the_appearance_follows_the_system_unless_one_is_chosen() {
    let harness = Harness::new();
    let window = harness.show(View::new(), SIZE);
    window.set_system_appearance(Appearance::Dark);
    for (chosen, shown) in [(None, Appearance::Dark), (Some(Appearance::Light), Appearance::Light)] {
        window.set_appearance(chosen);
        harness.settle();
        assert_eq!(window.screenshot().pixel(0, 0), Color::BACKGROUND.to_pixel(shown));
    }
}

#[test]
fn the_cursor_is_that_of_the_view_under_the_pointer_or_pressed() {
    let (harness, page, divider) = (Harness::new(), View::new(), View::new());
    divider.set_cursor(Some(Cursor::ResizeHorizontal));
    page.place(&divider, |_| Rect::new(0.0, 0.0, 10.0, 300.0));
    let window = harness.show(&page, SIZE);
    let cursor = || {
        harness.settle();
        window.cursor()
    };
    window.press((5.0, 5.0));
    window.move_pointer(MIDDLE);
    assert_eq!(cursor(), Cursor::ResizeHorizontal);
    window.release();
    assert_eq!(cursor(), Cursor::Arrow);
    page.set_cursor(Some(Cursor::Wait));
    assert_eq!(cursor(), Cursor::Wait);
}

#[test]
fn dropped_files_reach_the_handler() {
    let (harness, log) = (Harness::new(), Log::new());
    let window = harness.show(View::new(), SIZE);
    window.on_file_dropped(log.writer());
    window.drop_file("a b.png");
    harness.settle();
    assert_eq!(log.take(), [PathBuf::from("a b.png")]);
}

#[test]
fn the_harness_names_the_views_that_a_cycle_keeps() {
    let harness = Harness::new();
    let (sound, leaky) = (Button::new("Sound"), Button::new("Leaky"));
    let own = leaky.clone();
    leaky.set_accessibility_label("Leaky");
    leaky.on_click(move || own.set_title("Clicked"));
    let window = harness.show(Stack::row().with(sound).with(leaky), SIZE);
    assert_eq!(harness.leaked_views(), []);
    window.close();
    let leaked = harness.leaked_views();
    assert!(leaked.len() == 1 && format!("{leaked:?}").starts_with(r#"[Button("Leaky""#), "{leaked:?}");
}

#[test]
#[should_panic(expected = r#"0 views are called "Stop", among ["Go"]"#)]
fn a_label_that_is_not_there_lists_those_that_are() {
    Harness::new().show(Button::new("Go"), SIZE).find("Stop");
}

#[test]
fn a_view_that_slides_under_a_still_pointer_is_hovered() {
    let (harness, page, events) = (Harness::new(), View::new(), Log::new());
    let note = events.writer();
    let slides = Scripted::default().event(move |_, event| {
        note(event.clone());
        Response::Ignored
    });
    let slides = slides.view();
    slides.set_frame(Rect::new(0.0, 0.0, 100.0, 300.0));
    page.add_subview(&slides);
    harness.show(&page, SIZE).move_pointer(MIDDLE);
    harness.settle();
    for (x, event) in [(150.0, Event::PointerEntered), (300.0, Event::PointerExited)] {
        slides.set_frame(Rect { x, ..slides.frame() });
        harness.settle();
        assert_eq!(events.take(), [event]);
    }
}

#[test]
fn setting_the_same_content_again_keeps_the_focus() {
    let (harness, button) = (Harness::new(), Button::new("Go"));
    let window = harness.show(&button, SIZE);
    button.focus();
    window.set_content(&button);
    harness.settle();
    assert!(button.has_focus());
}
