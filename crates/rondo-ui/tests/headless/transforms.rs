//! Views that are scaled, rotated and moved by a transform.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use rondo_ui::accesskit::Role;
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::*;

use crate::pictures::Pictures;
use crate::support::*;

const RED: Color = Color::hex(0xFF0000);
/// In the middle of the window.
const FRAME: Rect = Rect::new(150.0, 100.0, 100.0, 100.0);

fn show(harness: &Harness, view: &View, frame: Rect, transform: Transform) -> TestWindow {
    let page = View::new();
    page.add_subview(view);
    view.set_frame(frame);
    view.set_transform(transform);
    let window = harness.show(&page, SIZE);
    harness.settle();
    window
}

fn patch(frame: Rect, color: Color) -> View {
    let view = View::new();
    view.set_frame(frame);
    view.set_background(color);
    view
}

fn pixel_at(window: &TestWindow, x: usize, y: usize) -> u32 {
    window.screenshot().row(y)[x]
}

fn numbered_list() -> ListView<Label> {
    let list = ListView::new(Label::default);
    list.set_row_height(20.0);
    list.set_rows(1000, |label, row| label.set_text(format!("Row {row}")));
    list.set_selection_mode(SelectionMode::Single);
    list
}

#[test]
fn points_convert_through_nested_transforms() {
    let (harness, outer, inner) = (Harness::new(), View::new(), patch(Rect::new(10.0, 10.0, 20.0, 10.0), RED));
    outer.add_subview(&inner);
    inner.set_transform(Transform::scale(2.0, 2.0));
    let _window = show(&harness, &outer, FRAME, Transform::rotation(FRAC_PI_2));
    assert_eq!(inner.convert_point(Point::ZERO, &outer), Some(Point::new(0.0, 5.0)));
    assert_eq!(outer.convert_rect(Rect::new(0.0, 5.0, 40.0, 20.0), &inner), Some(inner.bounds()));
    assert_eq!(inner.frame_in_window(), Rect::new(225.0, 100.0, 20.0, 40.0));
    assert_eq!(inner.convert_point_from_window(Point::new(245.0, 110.0)), Some(Point::new(5.0, 0.0)));
    assert_eq!(inner.convert_point(Point::ZERO, View::new()), None);
    outer.set_transform(Transform::scale(0.0, 1.0));
    assert_eq!(inner.convert_point_from_window(MIDDLE), None);
}

#[test]
fn what_is_painted_is_what_is_hit_and_both_keep_to_a_rotated_ancestor() {
    let (harness, outer, inner) = (Harness::new(), View::new(), patch(Rect::new(30.0, -20.0, 200.0, 70.0), RED));
    outer.add_subview(&inner);
    inner.set_transform(Transform::rotation(-0.3));
    let window = show(&harness, &outer, FRAME, Transform::rotation(FRAC_PI_4).then(Transform::scale(1.5, -1.2)));
    let (page, shot, mut hits) = (outer.superview().unwrap(), window.screenshot(), 0);
    for (x, y) in (0..400).flat_map(|x| (0..300).map(move |y| (x, y))) {
        let is_hit = page.hit_test(Point::new(x as f64 + 0.5, y as f64 + 0.5)).as_ref() == Some(&inner);
        let wrong = pixel(if is_hit { Color::WHITE } else { RED });
        assert_ne!(shot.row(y)[x], wrong, "at {x}, {y}");
        hits += usize::from(is_hit);
    }
    assert!(hits > 5000, "{hits}");
}

#[test]
fn a_rotated_view_fades_as_one_picture() {
    let (harness, outer) = (Harness::new(), patch(FRAME, Color::BLACK));
    outer.add_subview(patch(Rect::new(20.0, 20.0, 60.0, 60.0), RED));
    outer.set_opacity(0.5);
    let window = show(&harness, &outer, FRAME, Transform::rotation(FRAC_PI_4));
    let pixels = [(200, 150), (200, 90), (152, 102)].map(|(x, y)| pixel_at(&window, x, y));
    assert_eq!(pixels, [0xFFFF_7F7F, 0xFF7F_7F7F, 0xFFFF_FFFF]);
}

#[test]
fn magnified_text_is_as_sharp_as_text_of_that_size() {
    let (harness, label) = (Harness::new(), Label::new("Sharp"));
    let window = show(&harness, &label, Rect::new(150.0, 140.0, 100.0, 20.0), Transform::scale(3.0, 3.0));
    let solid =
        |window: &TestWindow| window.screenshot().pixels().iter().filter(|&&it| it == pixel(Color::LABEL)).count();
    let magnified = solid(&window);
    label.set_transform(Transform::IDENTITY);
    window.resize(SIZE, 3.0);
    harness.settle();
    assert!(magnified > 300 && magnified * 10 >= solid(&window) * 9, "{magnified} and {}", solid(&window));
}

#[test]
fn a_translation_draws_nothing_again_and_a_change_under_a_rotation_draws_only_itself() {
    let (harness, outer, log) = (Harness::new(), View::new(), Log::new());
    let inner = [0, 1].map(|index| {
        let record = log.writer();
        let view = Scripted::default().draw(move |canvas| record((index, canvas.bounds().size()))).view();
        view.set_frame(Rect::new(40.0 * f64::from(index), 0.0, 30.0, 20.0));
        view.set_background(RED);
        outer.add_subview(&view);
        view
    });
    let window = show(&harness, &outer, FRAME, Transform::IDENTITY);
    log.take();
    outer.set_transform(Transform::translation(-100.0, 7.2));
    harness.settle();
    assert_eq!((log.take(), pixel_at(&window, 50, 107), outer.frame()), (vec![], pixel(RED), FRAME));
    outer.set_transform(Transform::rotation(0.5));
    harness.settle();
    log.take();
    inner[1].set_needs_display();
    outer.set_frame(Rect { x: 20.0, ..FRAME });
    harness.settle();
    assert_eq!(log.take(), [(1, Size::new(30.0, 20.0))]);
    assert_equals_full_repaint(&window, "moved");
}

#[test]
fn a_rotated_field_is_typed_in_and_tells_input_methods_and_screen_readers_where_it_is() {
    let (harness, field) = (Harness::new(), TextField::new());
    field.set_accessibility_label("Name");
    let window = show(&harness, &field, Rect::new(100.0, 135.0, 200.0, 30.0), Transform::rotation(FRAC_PI_2));
    window.connect_screen_reader();
    window.click_on("Name");
    harness.settle();
    let start = window.text_input_area().unwrap();
    window.type_text("world");
    harness.settle();
    let end = window.text_input_area().unwrap();
    assert!(end.x == start.x && end.y > start.y + 20.0 && end.width > end.height, "{start:?}, then {end:?}");
    window.click((200.0, 52.0));
    window.type_text("hello ");
    harness.next_frame();
    assert_eq!(field.text().as_str(), "hello world");
    assert_equals_full_repaint(&window, "typed");
    let nodes = window.take_accessibility_updates().into_iter().flat_map(|update| update.nodes);
    let bounds = nodes.filter(|(_, node)| node.role() == Role::TextInput).find_map(|(_, node)| node.bounds());
    assert_eq!(bounds, Some(accesskit::Rect::new(185.0, 50.0, 215.0, 250.0)));
}

#[test]
fn a_list_follows_the_pointer_under_any_transform() {
    let (turn, zoom) = (Transform::rotation(2.0), Transform::scale(2.0, 2.0));
    for transform in [zoom, turn, Transform::scale(0.7, -1.3).then(turn)] {
        let (harness, list) = (Harness::new(), numbered_list());
        let window = show(&harness, &list, FRAME, transform);
        let at = |y| list.convert_point_to_window(Point::new(40.0, y));
        list.set_pans_with_mouse(true);
        window.press(at(90.0));
        window.move_pointer(at(50.0));
        harness.advance(ms(500));
        window.release();
        harness.settle();
        assert!((list.scroll_offset().y - 40.0).abs() < 1e-6, "{transform:?}: {:?}", list.scroll_offset());
        window.scroll(ScrollDelta::Pixels(at(20.0) - at(0.0)), ScrollPhase::Moved);
        harness.settle();
        window.click(at(30.0));
        harness.settle();
        assert_eq!(list.selection().first(), Some(4), "{transform:?}");
        assert_equals_full_repaint(&window, "clicked");
    }
}

#[test]
fn a_list_at_a_whole_scale_scrolls_by_moving_its_pixels() {
    let (harness, list) = (Harness::new(), numbered_list());
    let window = show(&harness, &list, FRAME, Transform::scale(2.0, 2.0));
    window.let_display_scroll();
    harness.settle();
    let before = window.pixels_sent();
    list.scroll_to(Point::new(0.0, 3.0), Animation::Immediate);
    harness.next_frame();
    assert_equals_full_repaint(&window, "scrolled");
    assert!(window.pixels_sent() - before < 200 * 200 / 6, "{} pixels", window.pixels_sent() - before);
}

#[test]
fn the_focus_ring_goes_round_a_rotated_list() {
    let (harness, list) = (Harness::new(), numbered_list());
    let window = show(&harness, &list, FRAME, Transform::rotation(FRAC_PI_4));
    window.key(Key::Tab);
    harness.settle();
    let edge = list.convert_point_to_window(Point::new(70.0, 1.0));
    let is_blue = |pixel: u32| pixel >> 16 & 0xFF < 0x60 && pixel & 0xFF > 0xE0;
    assert!(is_blue(pixel_at(&window, edge.x as usize, edge.y as usize)) && !is_blue(pixel_at(&window, 130, 100)));
    assert_equals_full_repaint(&window, "ring");
}

#[test]
fn a_button_that_turns_from_under_a_still_pointer_is_clicked_all_the_same() {
    let (harness, button, log) = (Harness::new(), Button::new("Go"), Log::new());
    let record = log.writer();
    button.on_click(move || record(()));
    let window = show(&harness, &button, Rect::new(100.0, 135.0, 200.0, 30.0), Transform::scale(1.5, 1.5));
    window.press((60.0, 150.0));
    harness.next_frame();
    button.set_transform(Transform::rotation(1.0));
    window.release();
    harness.settle();
    assert_eq!(log.take().len(), 1);
}

#[test]
fn sight_is_judged_and_reached_where_a_transform_puts_a_view() {
    let (harness, holder, target) = (Harness::new(), View::new(), patch(Rect::new(0.0, 0.0, 10.0, 10.0), RED));
    let scroller = ScrollView::new(View::new(), ScrollAxes::Vertical);
    scroller.set_content_size(Size::new(100.0, 1000.0));
    scroller.content().add_subview(&holder);
    holder.add_subview(&target);
    holder.set_frame(Rect::new(0.0, 0.0, 100.0, 600.0));
    holder.set_transform(Transform::scale(1.0, -1.0));
    let _window = show(&harness, &scroller, FRAME, Transform::IDENTITY);
    assert_eq!((target.distance_from_sight(), target.is_near_sight()), (Some(490.0), false));
    target.scroll_into_view();
    harness.settle();
    assert_eq!((scroller.scroll_offset().y, target.visibility()), (500.0, Visibility::OnScreen));
}

#[test]
fn a_magnified_picture_is_loaded_again_once_and_takes_no_more_room() {
    for (item, limit) in [(0, None), (1, Some(Size::new(40.0, 40.0)))] {
        let (harness, pictures, image) = (Harness::new(), Pictures::default(), ImageView::new());
        limit.into_iter().for_each(|limit| image.set_size_limit(limit));
        image.load(pictures.source(item));
        let holder = View::new();
        holder.place(&image, |bounds| bounds);
        let _window = show(&harness, &holder, Rect::new(100.0, 100.0, 40.0, 40.0), Transform::rotation(0.4));
        assert_eq!(pictures.take_orders(), [(item, PixelSize::new(40, 40))]);
        let room = image.size_that_fits(None);
        Animator::new(ms(500)).transform(Transform::scale(3.0, 3.0)).start(&holder);
        harness.settle();
        assert_eq!(
            (pictures.take_orders(), image.size_that_fits(None)),
            (vec![(item, PixelSize::new(120, 120))], room)
        );
    }
}

#[test]
fn a_huge_zoom_fills_the_window() {
    for transform in [Transform::scale(1e6, 1e6), Transform::scale(1e6, 1e6).then(Transform::rotation(1.0))] {
        let (harness, view) = (Harness::new(), patch(FRAME, RED));
        view.place(Label::new("Far outside"), |bounds| bounds.split_top(20.0).0);
        let window = show(&harness, &view, FRAME, transform);
        assert!(window.screenshot().pixels().iter().all(|&each| each == pixel(RED)));
    }
}

#[test]
fn the_wheel_passes_from_the_end_of_a_rotated_list_to_the_page() {
    let (harness, list, page) = (Harness::new(), numbered_list(), ScrollView::new(View::new(), ScrollAxes::Vertical));
    page.set_content_size(Size::new(400.0, 1000.0));
    page.content().place(&list, |_| FRAME);
    list.set_transform(Transform::rotation(FRAC_PI_2));
    let window = harness.show(&page, SIZE);
    window.move_pointer(MIDDLE);
    window.wheel(1.0);
    harness.settle();
    assert!(list.scroll_offset().y > 0.0 && page.scroll_offset().y == 0.0);
    list.scroll_to(Point::new(0.0, 1e6), Animation::Immediate);
    harness.advance(ms(1000));
    window.wheel(1.0);
    harness.settle();
    assert!(page.scroll_offset().y > 0.0);
}
