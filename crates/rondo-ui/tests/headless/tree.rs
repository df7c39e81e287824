//! The view tree and the routing of input through it.

use rondo_ui::testing::Harness;
use rondo_ui::{Color, Error, Event, HierarchyError, MAX_DEPTH, Point, Rect, Response, Size, Slider, View};

use crate::support::*;

#[test]
fn a_view_cannot_be_added_to_its_own_descendant() {
    let (outer, inner) = (View::new(), View::new());
    outer.add_subview(&inner);
    assert_eq!(inner.insert_subview(&outer, 0), Err(HierarchyError::Cycle));
    assert_eq!(outer.insert_subview(&outer, 0), Err(HierarchyError::Cycle));
    assert_eq!((inner.superview(), outer.superview()), (Some(outer), None));
}

#[test]
fn nesting_works_up_to_the_limit_and_is_refused_past_it() {
    let (harness, top) = (Harness::new(), View::new());
    let window = harness.show(&top, SIZE);
    // The window's own root is the first view of the path.
    let deepest = (2..MAX_DEPTH).fold(top, |outer, _| {
        let inner = View::new();
        outer.place(&inner, |bounds| bounds);
        inner
    });
    deepest.set_background(Color::ACCENT);
    assert_eq!(deepest.insert_subview(View::new(), 0), Err(HierarchyError::TooDeep));
    window.click(MIDDLE);
    harness.settle();
    assert_eq!(window.screenshot().pixel(0, 0), pixel(Color::ACCENT));
}

#[test]
fn events_bubble_with_positions_in_each_view() {
    let (harness, log) = (Harness::new(), Log::new());
    let [outer, inner] = [("outer", Response::Handled), ("inner", Response::Ignored)].map(|(name, response)| {
        let record = log.writer();
        let handle = move |_: &View, event: &Event| {
            if let Event::PointerDown(pointer) = event {
                record((name, pointer.position));
            }
            response
        };
        Scripted::default().event(handle).view()
    });
    outer.place(&inner, |_| Rect::new(100.0, 50.0, 50.0, 50.0));
    let window = harness.show(&outer, SIZE);
    window.click((110.0, 70.0));
    harness.settle();
    assert_eq!(log.take(), [("inner", Point::new(10.0, 20.0)), ("outer", Point::new(110.0, 70.0))]);
}

#[test]
fn a_handler_may_remove_its_own_view_or_close_its_own_window() {
    let (harness, page) = (Harness::new(), View::new());
    let window = harness.show(&page, SIZE);
    let own_window = (*window).clone();
    page.place(Scripted::default().click(move |_| own_window.close()).view(), |bounds| bounds);
    let cover = Scripted::default().click(View::remove_from_superview).view();
    cover.set_background(Color::BLACK);
    page.place(&cover, |bounds| bounds);
    let (cover, page) = ({ cover }.downgrade(), { page }.downgrade());
    harness.settle();

    window.click(MIDDLE);
    harness.settle();
    assert_eq!((cover.upgrade(), window.screenshot().pixel(0, 0)), (None, pixel(Color::WHITE)));
    window.click(MIDDLE);
    window.wheel(1.0);
    harness.settle();
    assert!(!window.is_open() && page.upgrade().is_none());
}

#[test]
fn impossible_sizes_are_clamped_or_refused() {
    let (harness, page, view) = (Harness::new(), View::new(), View::new());
    view.set_background(Color::BLACK);
    page.add_subview(&view);
    let window = harness.show(&page, SIZE);
    for (length, color) in [(f64::INFINITY, Color::BLACK), (f64::NAN, Color::WHITE), (-5.0, Color::WHITE)] {
        view.set_frame(Rect::new(f64::NAN, 0.0, length, length));
        view.set_corner_radius(length.min(0.0));
        harness.settle();
        assert_eq!(window.screenshot().pixel(399, 299), pixel(color));
        assert!(matches!(harness.app().open_window("", Size::new(length, 100.0)), Err(Error::WindowSize(_))));
    }
}

#[test]
fn a_view_that_is_brought_to_the_front_keeps_its_press_its_focus_and_its_place() {
    let (harness, page, slider, cover) = (Harness::new(), View::new(), Slider::new(0.0..=1.0), View::new());
    cover.set_background(Color::BLACK);
    page.place(&slider, |bounds| bounds);
    page.place(&cover, |bounds| bounds.split_left(100.0).0);
    let window = harness.show(&page, SIZE);
    window.press(MIDDLE);
    harness.advance(ms(50));
    page.add_subview(&slider);
    harness.advance(ms(50));
    assert_eq!(page.subviews(), [cover, (*slider).clone()]);
    assert!(slider.has_focus() && slider.is_tracking());
    assert_equals_full_repaint(&window, "in front");
    window.release();
    window.resize(Size::new(500.0, 300.0), 1.0);
    harness.settle();
    assert_eq!(slider.frame().width, 500.0);
}

#[test]
fn a_placement_rule_ends_with_its_superview() {
    let (harness, page, view, frame) = (Harness::new(), View::new(), View::new(), Rect::new(1.0, 2.0, 3.0, 4.0));
    View::new().place(&view, |bounds| bounds);
    page.add_subview(&view);
    view.set_frame(frame);
    harness.show(&page, SIZE);
    assert_eq!(view.frame(), frame);
}

#[test]
fn a_refused_insertion_leaves_the_placement_rule() {
    let (harness, page, panel, inner) = (Harness::new(), View::new(), View::new(), View::new());
    page.place(&panel, |bounds| bounds.inset(10.0, 10.0));
    panel.add_subview(&inner);
    let window = harness.show(&page, SIZE);
    assert_eq!(inner.insert_subview(&panel, 0), Err(HierarchyError::Cycle));
    window.resize(Size::new(100.0, 80.0), 1.0);
    harness.settle();
    assert_eq!(panel.frame(), Rect::new(10.0, 10.0, 80.0, 60.0));
}
