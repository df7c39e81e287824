//! A window's place, its states and its saved geometry.

use std::cell::Cell;
use std::rc::Rc;

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Bitmap, Error, Label, PixelSize, Point, Rect, Screen, Size, View, WindowGeometry, bind};

use crate::support::*;

const FULL: Size = Size::new(1920.0, 1080.0);

fn open(harness: &Harness, geometry: &str) -> TestWindow {
    let window = harness.app().open_window_at("Test", geometry.parse().unwrap()).unwrap();
    harness.settle();
    harness.window(&window)
}

#[test]
fn the_text_of_a_geometry_is_fixed() {
    let mut geometry = WindowGeometry::new(Size::new(800.0, 600.5));
    let check = |geometry: WindowGeometry, text: &str| {
        assert_eq!((geometry.to_string().as_str(), text.parse().ok()), (text, Some(geometry)));
    };
    check(geometry, "800x600.5");
    geometry.is_full_screen = true;
    check(geometry, "800x600.5 full-screen");
    (geometry.position, geometry.is_maximized) = (Some(Point::new(-1200.0, 30.0)), true);
    check(geometry, "800x600.5 at -1200,30 maximized full-screen");
    assert_eq!(format!("{geometry}\n").parse().ok(), Some(geometry));
}

#[test]
fn bad_geometries_positions_ids_and_icons_are_refused() {
    let parse = |text: &str| text.parse::<WindowGeometry>().unwrap_err();
    for text in ["", "800", "800x", "800x600 at", "800x600 at 1", "800x600 tiny", "800x600 maximized maximized"] {
        assert!(matches!(parse(text), Error::MalformedGeometry), "{text}");
    }
    assert!(matches!([parse("0x600"), parse("NaNx1")], [Error::WindowSize(_), Error::WindowSize(_)]));
    assert!(matches!(parse("1x1 at inf,0"), Error::WindowPosition(_)));

    let harness = Harness::new();
    let (app, window) = (harness.app(), harness.show(View::new(), SIZE));
    assert!(matches!(window.set_position(Point::new(f64::NAN, 0.0)), Err(Error::WindowPosition(_))));
    app.set_id("org.example.My-Notes_2").unwrap();
    for id in ["", "a b", "a\0b", "é", &"a".repeat(256)] {
        assert!(matches!(app.set_id(id), Err(Error::AppId)), "{id}");
    }
    assert_eq!(app.id(), "org.example.My-Notes_2");
    let icon = |width| Bitmap::new(PixelSize::new(width, 1), vec![0; width as usize]);
    app.set_icon(&icon(1024)).unwrap();
    assert!(matches!(app.set_icon(&icon(1025)), Err(Error::IconSize(_))));
    assert_eq!(app.icon(), Some(icon(1024)));
}

#[test]
fn an_enlarged_window_keeps_its_normal_frame_and_each_change_is_told_once() {
    let (harness, sizes, geometries) = (Harness::new(), Log::new(), Log::new());
    let window = open(&harness, "400x300 at 10,20");
    let record = geometries.writer();
    window.on_resize(sizes.writer());
    window.on_geometry_change(move |geometry| record(geometry.to_string()));
    window.set_position(Point::new(50.0, 60.0)).unwrap();
    window.set_maximized(true);
    window.set_full_screen(true);
    window.set_full_screen(false);
    harness.settle();
    assert!(window.is_maximized() && !window.is_full_screen());
    assert_eq!((window.size(), window.position()), (FULL, Some(Point::ZERO)));
    window.set_maximized(false);
    harness.settle();
    assert_eq!(sizes.take(), [FULL, SIZE]);
    let states = ["", " maximized", " maximized full-screen", " maximized", ""];
    assert_eq!(geometries.take(), states.map(|state| format!("400x300 at 50,60{state}")));
}

#[test]
fn a_window_opens_maximised_with_no_frame_at_its_normal_size() {
    let harness = Harness::new();
    let window = open(&harness, "400x300 at 10,20 maximized");
    assert_eq!((window.frames(), window.size()), (1, FULL));
    assert_eq!(window.geometry().to_string(), "400x300 at 10,20 maximized");
    window.set_maximized(false);
    harness.settle();
    assert_eq!((window.size(), window.position()), (SIZE, Some(Point::new(10.0, 20.0))));
}

#[test]
fn a_window_that_opened_maximised_is_put_right_if_it_comes_back_a_frame_off() {
    for (put, ends) in [((95.0, 71.0), (100.0, 100.0)), ((300.0, 5.0), (300.0, 5.0))] {
        let harness = Harness::new();
        let window = open(&harness, "400x300 at 100,100 maximized");
        window.set_position(put.into()).unwrap();
        window.set_maximized(false);
        harness.settle();
        assert_eq!(window.position(), Some(ends.into()));
    }
}

#[test]
fn growing_that_is_reported_before_the_state_is_not_the_normal_size() {
    for (pause, normal) in [(ms(20), SIZE), (ms(2000), Size::new(1900.0, 1050.0))] {
        let harness = Harness::new();
        let window = open(&harness, "400x300 at 10,20");
        for size in [Size::new(900.0, 600.0), Size::new(1900.0, 1050.0)] {
            window.resize(size, 1.0);
            harness.advance(pause);
        }
        window.set_maximized(true);
        harness.settle();
        assert_eq!(window.geometry().size, normal);
    }
}

#[test]
fn a_window_that_would_be_out_of_reach_comes_back_on_screen() {
    let main = Screen::new(Rect::new(0.0, 0.0, 1920.0, 1080.0), 1.0);
    let left = Screen::new(Rect::new(-2000.0, 0.0, 2000.0, 1200.0), 2.0);
    for (screens, saved, opened) in [
        (vec![main, left], "400x300 at -1500,100", "400x300 at -1500,100"),
        (vec![main, left], "400x300 at -200,100", "400x300 at -200,100"),
        (vec![main], "400x300 at 1600,800", "400x300 at 1600,800"),
        (vec![main], "400x300 at -7,-7", "400x300 at -7,-7"),
        (vec![main], "400x300 at -1500,100", "400x300 at 760,370"),
        (vec![main, left], "400x300 at 5000,100 maximized", "400x300 at 760,370 maximized"),
        (vec![main], "400x300 at 100,-100", "400x300 at 100,0"),
        (vec![main], "400x300 at 1900,500", "400x300 at 1520,500"),
        (vec![main], "2200x1200 at 10,10", "1920x1040 at 0,0"),
        (vec![left], "1500x300 at 100,100", "1000x300 at -2000,260"),
        (vec![], "400x300 at 5000,100", "400x300 at 5000,100"),
    ] {
        let harness = Harness::new();
        harness.set_screens(screens);
        assert_eq!(open(&harness, saved).geometry().to_string(), opened, "{saved}");
    }
}

type Step = fn(&TestWindow);

#[test]
fn a_window_that_nobody_sees_draws_nothing_and_keeps_its_layout() {
    let ways: [(Step, Step); 3] = [
        (|window| window.minimize(), |window| window.raise()),
        (|window| window.hide(), |window| window.reveal()),
        (|window| window.resize(Size::ZERO, 1.0), |window| window.resize(SIZE, 1.0)),
    ];
    for (hide, show) in ways {
        let (harness, label, seen, sizes) = (Harness::new(), Label::new("a"), Log::new(), Log::new());
        let window = harness.show(&label, SIZE);
        window.on_visibility_change(seen.writer());
        window.on_resize(sizes.writer());
        hide(&window);
        label.set_text("b");
        harness.settle();
        assert_eq!((window.frames(), label.frame().size(), window.geometry().size), (1, SIZE, SIZE));
        show(&window);
        harness.settle();
        assert_eq!((window.frames(), seen.take(), sizes.take()), (2, vec![false, true], vec![]));
        assert_equals_full_repaint(&window, "shown again");
    }
}

#[test]
fn a_minimised_window_stays_hidden_when_it_is_uncovered() {
    let harness = Harness::new();
    let window = harness.show(View::new(), SIZE);
    window.hide();
    window.minimize();
    window.reveal();
    harness.settle();
    assert!(window.is_minimized() && !window.is_visible());
}

#[test]
fn a_dragged_border_is_told_of_outside_the_commit() {
    let (harness, log) = (Harness::new(), Log::new());
    let (window, record) = (harness.show(View::new(), SIZE), log.writer());
    window.on_resize(bind!(&*window, |window, size: Size| record((size.width, window.is_committing()))));
    window.drag_border(Size::new(410.0, 300.0));
    harness.settle();
    assert_eq!(log.take(), [(410.0, false)]);
}

#[test]
fn closing_is_told_once_however_it_comes_about_and_outside_the_commit() {
    let ways: [fn(&Harness, &TestWindow); 4] = [
        |_, window| window.request_close(),
        |_, window| window.close(),
        |harness, _| {
            harness.app().quit();
            harness.app().run().unwrap();
        },
        |_, window| {
            let (page, window) = (View::new(), window.clone());
            window.set_content(&page);
            page.place(View::new(), move |bounds| {
                window.close();
                bounds
            });
        },
    ];
    for close in ways {
        let (harness, log) = (Harness::new(), Log::new());
        let (window, record) = (open(&harness, "400x300 at 10,20"), log.writer());
        window.on_close(bind!(&*window, |window| {
            record((window.geometry().to_string(), window.is_committing()));
            window.close();
        }));
        close(&harness, &window);
        harness.settle();
        assert_eq!((log.take(), window.is_open()), (vec![("400x300 at 10,20".to_owned(), false)], false));
    }
}

#[test]
fn a_handler_for_closing_may_be_bound_to_the_content() {
    let (harness, label, saved) = (Harness::new(), Label::new("Draft"), Rc::new(Cell::new(false)));
    let (window, save) = (harness.show(&label, SIZE), saved.clone());
    window.on_close(bind(&label, move |label: &Label| save.set(label.window().is_some())));
    drop(label);
    window.close();
    assert!(saved.get());
    assert_eq!(harness.leaked_views(), []);
}

#[test]
fn a_window_tells_when_the_user_leaves_it_and_comes_back() {
    let (harness, seen) = (Harness::new(), Log::new());
    let window = harness.show(View::new(), SIZE);
    window.on_active_change(seen.writer());
    window.lose_focus();
    window.lose_focus();
    harness.settle();
    assert_eq!((window.is_active(), seen.take()), (false, vec![false]));
    window.gain_focus();
    harness.settle();
    assert_eq!((window.is_active(), seen.take()), (true, vec![true]));
    window.close();
    assert_eq!((window.is_active(), seen.take()), (false, vec![]));
}
