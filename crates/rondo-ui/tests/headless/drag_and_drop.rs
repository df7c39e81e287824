//! Drags between plain views.

use rondo_loop::Mode;
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Alert, Anchor, Button, Color, Cursor, Drag, DragOperation, Key, Label, Layer, LayerPolicy, ListView, Menu,
    Modifiers, Point, Rect, Size, Slider, Theme, Transform, View, bind,
};

use crate::support::{Log, SIZE, assert_equals_full_repaint, mode, ms, pixel};

pub(crate) const COPY_KEY: Modifiers = if cfg!(target_os = "macos") { Modifiers::ALT } else { Modifiers::CONTROL };
const SOURCE: Point = Point::new(40.0, 30.0);
const TARGET: Point = Point::new(250.0, 150.0);
const NOWHERE: Point = Point::new(60.0, 250.0);
const RED: Color = Color::hex(0xFF0000);

struct Tag(u32);

struct Scene {
    harness: Harness,
    window: TestWindow,
    page: View,
    source: View,
    target: View,
    log: Log<String>,
}

fn child(parent: &View, frame: Rect) -> View {
    let view = View::new();
    view.set_frame(frame);
    parent.add_subview(&view);
    view
}

fn scene() -> Scene {
    let (harness, page, log) = (Harness::new(), View::new(), Log::new());
    let source = child(&page, Rect::new(10.0, 10.0, 100.0, 60.0));
    let target = child(&page, Rect::new(200.0, 100.0, 180.0, 180.0));
    source.set_background(RED);
    source.on_drag(|_| Some(Drag::new(Tag(7)).with_payload("seven")));
    let (ended, dropped) = (log.writer(), log.writer());
    source.on_drag_end(move |outcome| ended(format!("{outcome:?}")));
    target.on_drop(move |tag: &Tag, drop| {
        dropped(format!("{:?} {} at {} {}", drop.operation, tag.0, drop.position.x, drop.position.y));
    });
    let window = harness.show(&page, SIZE);
    harness.settle();
    Scene { harness, window, page, source, target, log }
}

#[test]
fn a_drag_runs_in_tracking_shows_its_image_and_target_and_leaves_nothing() {
    let Scene { harness, window, target, log, .. } = scene();
    let (before, hover) = (window.screenshot(), log.writer());
    target.on_drop_hover(move |is_over| hover(format!("over {is_over}")));
    harness.begin_drag(&window, SOURCE, NOWHERE);
    assert_eq!((mode(&harness), window.cursor()), (Mode::TRACKING, Cursor::NotAllowed));
    assert_eq!(window.screenshot().pixel(290, 100), before.pixel(290, 100));

    window.move_pointer(TARGET);
    harness.advance(ms(50));
    assert_eq!((window.cursor(), window.hovered_view()), (Cursor::Grabbing, None));
    assert_eq!(window.screenshot().pixel(290, 100), pixel(Color::ACCENT));
    let [_, red, green, _] = window.screenshot().pixel(300, 190).to_be_bytes();
    assert!(red > 240 && green < 70, "the likeness is beside the pointer: {red} {green}");
    assert_equals_full_repaint(&window, "over the target");
    let frames = window.frames();
    harness.advance(ms(2000));
    assert_eq!(window.frames(), frames, "a drag that rests draws nothing");

    window.release();
    harness.settle();
    assert_eq!(log.take(), ["over true", "over false", "Move 7 at 50 50", "Moved"]);
    assert_eq!((mode(&harness), window.cursor()), (Mode::DEFAULT, Cursor::Arrow));
    assert!(window.screenshot() == before && window.layers().is_empty() && harness.leaked_views().is_empty());
}

#[test]
fn the_key_the_source_and_the_target_decide_between_move_and_copy() {
    let Scene { harness, window, source, target, log, .. } = scene();
    harness.begin_drag(&window, SOURCE, TARGET);
    window.hold(COPY_KEY);
    harness.next_frame();
    assert_eq!(window.cursor(), Cursor::DragCopy);
    window.release();
    window.hold(Modifiers::NONE);
    harness.settle();
    assert_eq!(log.take(), ["Copy 7 at 50 50", "Copied"]);

    target.on_drop(|_: &Tag, _| ()).only(DragOperation::Copy);
    harness.drag_and_drop(&window, SOURCE, TARGET);
    source.on_drag(|_| Some(Drag::new(Tag(7)).only(DragOperation::Move)));
    harness.drag_and_drop(&window, SOURCE, TARGET);
    assert_eq!(log.take(), ["Copied", "Cancelled"]);
}

#[test]
fn what_a_target_refuses_goes_to_its_next_type_and_then_outwards() {
    let Scene { harness, window, page, target, log, .. } = scene();
    let (inner, outer) = (log.writer(), log.writer());
    page.on_drop(move |_: &Tag, _| outer("page".into()));
    target.on_drop(|_: &Tag, _| unreachable!()).only_if(|tag, _| tag.0 != 7);
    target.on_drop(|_: &u8, _| unreachable!());
    harness.drag_and_drop(&window, SOURCE, TARGET);
    target.on_drop(move |text: &&str, _| inner(text.to_string()));
    harness.drag_and_drop(&window, SOURCE, TARGET);
    assert_eq!(log.take(), ["page", "Moved", "seven", "Moved"]);
}

#[test]
fn every_interruption_cancels_once_and_drops_nothing() {
    let interruptions: [fn(&Scene); 8] = [
        |it| it.window.key(Key::Escape),
        |it| it.window.lose_focus(),
        |it| it.window.close(),
        |it| it.source.remove_from_superview(),
        |it| it.source.set_hidden(true),
        |it| it.source.set_enabled(false),
        |it| drop(Alert::new("Disk full").show(&it.window)),
        |it| Layer::new(Label::new("Busy"), LayerPolicy::Modal).open(Anchor::window(&it.window)),
    ];
    for (index, interrupt) in interruptions.into_iter().enumerate() {
        let scene = scene();
        let Scene { harness, window, target, log, .. } = &scene;
        let hover = log.writer();
        target.on_drop_hover(move |is_over| hover(format!("over {is_over}")));
        harness.begin_drag(window, SOURCE, TARGET);
        interrupt(&scene);
        harness.advance(ms(50));
        assert_eq!(log.take(), ["over true", "over false", "Cancelled"], "{index}");
        assert_eq!(mode(harness), Mode::DEFAULT, "{index}");
        window.release();
        harness.settle();
        assert!(log.take().is_empty() && window.layers().len() <= usize::from(index >= 6), "{index}");
    }
}

#[test]
fn a_drop_handler_may_run_a_dialog_and_the_source_hears_afterwards() {
    let Scene { harness, window, target, log, .. } = scene();
    let write = log.writer();
    target.on_drop(bind!(&target, |target, _: &Tag, _| {
        write(format!("{:?}", Alert::new("Move it?").run_modal(&target.window().unwrap())));
    }));
    window.on_next_dialog(|user| user.key(Key::Enter));
    harness.drag_and_drop(&window, SOURCE, TARGET);
    harness.settle();
    assert_eq!(log.take(), ["Ok(())", "Moved"]);
}

#[test]
fn a_target_under_a_modal_layer_takes_nothing() {
    let Scene { harness, window, source, log, .. } = scene();
    let overlay = View::new();
    overlay.add_subview(&source);
    window.add_overlay(&overlay);
    harness.settle();
    harness.drag_and_drop(&window, SOURCE, TARGET);
    assert_eq!(log.take(), ["Cancelled"]);
}

#[test]
fn a_target_that_comes_under_a_still_pointer_is_found_also_under_a_transform() {
    let Scene { harness, window, target, log, .. } = scene();
    let rested = log.writer();
    target.on_drag_rest(move |drag| rested(format!("rest {:?}", drag.payload::<&str>())));
    harness.begin_drag(&window, SOURCE, (140.0, 190.0));
    assert_eq!(window.cursor(), Cursor::NotAllowed);
    target.set_transform(Transform::scale(2.0, 2.0));
    harness.advance(ms(50));
    assert_eq!(window.cursor(), Cursor::Grabbing);
    assert_equals_full_repaint(&window, "scaled");
    harness.advance(ms(3000));
    window.release();
    harness.settle();
    assert_eq!(log.take(), ["rest Some(\"seven\")", "Move 7 at 15 90", "Moved"]);
}

#[test]
fn controls_inside_keep_their_clicks_and_a_slider_its_drags() {
    let Scene { harness, window, source, log, .. } = scene();
    let (button, slider, clicked) = (Button::new("Go"), Slider::new(0.0..=1.0), log.writer());
    button.on_click(move || clicked("click".into()));
    source.place(&button, |bounds| bounds.split_top(30.0).0);
    source.place(&slider, |bounds| bounds.split_top(30.0).1);
    harness.settle();
    harness.drag_and_drop(&window, (40.0, 25.0), (44.0, 25.0));
    assert_eq!(log.take(), ["click"]);
    harness.drag_and_drop(&window, (40.0, 55.0), TARGET);
    assert_eq!((slider.value(), log.take().len()), (1.0, 0));
    harness.drag_and_drop(&window, (40.0, 25.0), TARGET);
    assert_eq!(log.take(), ["Move 7 at 50 50", "Moved"]);
}

#[test]
fn the_innermost_source_that_agrees_has_the_drag() {
    let Scene { harness, window, source, log, .. } = scene();
    let inner = child(&source, source.bounds());
    inner.on_drag(|point| (point.x < 50.0).then(|| Drag::new(Tag(1))));
    harness.drag_and_drop(&window, SOURCE, TARGET);
    harness.drag_and_drop_by_touch(&window, SOURCE, TARGET);
    harness.drag_and_drop_by_touch(&window, (90.0, 30.0), TARGET);
    assert_eq!(log.take(), ["Move 1 at 50 50", "Move 1 at 50 50", "Move 7 at 50 50", "Moved"]);
}

#[test]
fn a_long_press_that_goes_nowhere_opens_the_context_menu() {
    let Scene { harness, window, source, log, .. } = scene();
    source.set_context_menu(Menu::new().action("Rename", || ()));
    harness.long_press(&window, SOURCE);
    assert_eq!((log.take(), window.find_all("Rename").len()), (vec!["Cancelled".to_string()], 1));
}

#[test]
fn the_apps_image_follows_the_pointer_and_glides_back_unless_motion_is_reduced() {
    let Scene { harness, window, page, source, .. } = scene();
    source.on_drag(|_| Some(Drag::new(Tag(7)).with_image(Label::new("Seven"))));
    for reduced in [false, true] {
        page.set_theme(Theme::default().with_reduced_motion(reduced));
        harness.begin_drag(&window, SOURCE, NOWHERE);
        assert_eq!(window.find("Seven").frame_in_window().origin(), NOWHERE + Point::new(12.0, 12.0));
        window.release();
        harness.advance(ms(50));
        assert_eq!(window.find_all("Seven").len(), usize::from(!reduced));
        harness.settle();
        assert!(window.layers().is_empty() && harness.leaked_views().is_empty());
    }
}

#[test]
fn a_source_in_a_cell_stays_alive_and_its_payload_follows_its_item() {
    let Scene { harness, window, page, log, .. } = scene();
    let (list, write) = (ListView::new(Label::default), log.writer());
    list.set_row_height(30.0);
    list.set_rows(1000, move |label, row| {
        let write = write.clone();
        label.on_drag(move |_| Some(Drag::new(Tag(row as u32))));
        label.on_drag_end(move |outcome| write(format!("{outcome:?} {row}")));
    });
    page.place(&list, |bounds| Rect::at(Point::ZERO, Size::new(150.0, bounds.height)));
    harness.settle();
    harness.begin_drag(&window, (40.0, 75.0), (40.0, 150.0));
    window.wheel(100.0);
    harness.advance(ms(500));
    assert_eq!(list.visible_rows(), 200..210);
    window.move_pointer(TARGET);
    harness.next_frame();
    window.release();
    list.insert_rows(0..3).unwrap();
    harness.settle();
    assert_eq!(log.take(), ["Move 5 at 50 50", "Moved 5"]);

    harness.begin_drag(&window, (40.0, 75.0), TARGET);
    list.remove_rows(205..206).unwrap();
    window.release();
    harness.settle();
    assert_eq!(log.take(), ["Cancelled 205"]);
}
