//! Layers: what input reaches, where they go, and what closes them.

use std::cell::Cell;
use std::rc::Rc;

use rondo_loop::{Mode, Timer};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Alert, Anchor, AnchorAlignment, Behavior, Button, Color, Dialog, DropDown, Edge, FocusScope, Key, Label, Layer,
    LayerPolicy, ListView, Menu, Point, PointerButton, Popover, Rect, ScrollAxes, ScrollView, SelectionMode, Size,
    Stack, TextField, Theme, Toast, View, bind,
};

use crate::support::*;

struct Sized(Size);

impl Behavior for Sized {
    fn size_that_fits(&self, _: &View, _: Option<f64>) -> Size {
        self.0
    }
}

fn sized(width: f64, height: f64) -> View {
    View::with_behavior(Rc::new(Sized(Size::new(width, height))))
}

fn logging(title: &'static str, log: &Log<&'static str>) -> Button {
    let (button, record) = (Button::new(title), log.writer());
    button.on_click(move || record(title));
    button
}

fn click(harness: &Harness, window: &TestWindow, view: &View) {
    harness.settle();
    window.click(view.frame_in_window().center());
    harness.settle();
}

#[test]
fn an_overlay_keeps_tab_and_shortcuts_and_gives_the_focus_back() {
    let (harness, log, field) = (Harness::new(), Log::new(), TextField::new());
    let window = harness.show(Stack::column().with(&field).with(Button::new("Behind")), SIZE);
    let record = log.writer();
    window.on_shortcut(Key::Function(1), move || record("help"));
    window.type_text("\tab");
    harness.settle();
    let viewer = Stack::column().with(logging("One", &log)).with(logging("Two", &log));
    window.add_overlay(&viewer);
    window.key(Key::Function(1));
    window.type_text(" \t \t ");
    harness.settle();
    assert_eq!((log.take(), window.labels()), (vec!["One", "Two", "One"], vec!["One".into(), "Two".into()]));

    // Hidden or not interactive, it holds nothing up.
    let stand_aside: [fn(&View, bool); 2] =
        [|view, aside| view.set_hidden(aside), |view, aside| view.set_interactive(!aside)];
    for set in stand_aside {
        set(&viewer, true);
        window.key(Key::Function(1));
        harness.settle();
        set(&viewer, false);
        window.key(Key::Function(1));
        harness.settle();
        assert_eq!(log.take(), ["help"]);
        assert!(!field.has_focus());
    }
    viewer.remove_from_superview();
    window.type_text("c");
    harness.settle();
    assert_eq!((field.text(), window.layers().len()), ("abc".into(), 0));
}

#[test]
fn an_overlay_that_is_added_during_a_dialog_takes_the_clicks_that_it_covers() {
    let (harness, log) = (Harness::new(), Log::new());
    let window = harness.show(View::new(), SIZE);
    let inside = logging("Dialog", &log);
    let _answer = Dialog::<()>::new(&inside).show(&window);
    let overlay = logging("Overlay", &log);
    window.add_overlay(&overlay);
    click(&harness, &window, &inside);
    overlay.remove_from_superview();
    assert!(inside.has_focus());
    click(&harness, &window, &inside);
    assert_eq!(log.take(), ["Overlay", "Dialog"]);
}

#[test]
fn each_policy_decides_what_a_click_inside_and_outside_reaches() {
    use LayerPolicy::*;
    let cases: [(_, _, &[_], _); 5] = [
        (Inert, None, &["behind", "behind"], true),
        (PassThrough, None, &["inside", "behind"], true),
        (Transient, None, &["inside"], false),
        (Transient, Some(FocusScope::None), &["inside", "behind"], false),
        (Modal, None, &["inside"], true),
    ];
    for (policy, scope, clicks, stays) in cases {
        let (harness, log) = (Harness::new(), Log::new());
        let window = harness.show(logging("behind", &log), SIZE);
        let layer = Layer::new(logging("inside", &log), policy);
        scope.inspect(|&scope| layer.set_focus_scope(scope));
        layer.open(Anchor::window(&window));
        click(&harness, &window, layer.content());
        window.click((5.0, 5.0));
        harness.settle();
        assert_eq!((&log.take()[..], layer.is_open()), (clicks, stays), "{policy:?} {scope:?}");
        assert_equals_full_repaint(&window, "after the clicks");
    }
}

#[test]
fn a_completion_list_leaves_the_focus_in_its_field() {
    let (harness, log, field) = (Harness::new(), Log::new(), TextField::new());
    let window = harness.show(Stack::column().padding(20.0).with(&field), SIZE);
    field.focus();
    let list = Layer::new(logging("Ada", &log), LayerPolicy::Transient);
    list.set_focus_scope(FocusScope::None);
    list.open(Anchor::view(&field).align(AnchorAlignment::Stretch));
    window.type_text("A\t");
    click(&harness, &window, list.content());
    click(&harness, &window, &field);
    assert!(field.has_focus() && list.is_open());
    assert_eq!((log.take(), field.text(), list.content().frame().width), (vec!["Ada"], "A".into(), 360.0));
    window.key(Key::Escape);
    harness.settle();
    assert!(field.has_focus() && !list.is_open());
}

#[test]
fn a_layer_flips_slides_shrinks_and_follows() {
    let (harness, page, target) = (Harness::new(), View::new(), View::new());
    page.add_subview(&target);
    let window = harness.show(&page, SIZE);
    let below = || Anchor::view(&target).gap(5.0);
    let cases = [
        ((50.0, 50.0), (100.0, 80.0), below(), Rect::new(50.0, 75.0, 100.0, 80.0)),
        ((50.0, 250.0), (100.0, 80.0), below(), Rect::new(50.0, 165.0, 100.0, 80.0)),
        ((370.0, 50.0), (100.0, 80.0), below(), Rect::new(296.0, 75.0, 100.0, 80.0)),
        ((50.0, 100.0), (100.0, 900.0), below(), Rect::new(50.0, 125.0, 100.0, 171.0)),
        ((50.0, 50.0), (900.0, 80.0), below(), Rect::new(4.0, 75.0, 392.0, 80.0)),
        (
            (100.0, 150.0),
            (100.0, 80.0),
            below().edge(Edge::Top).align(AnchorAlignment::Center),
            Rect::new(60.0, 65.0, 100.0, 80.0),
        ),
        ((330.0, 260.0), (100.0, 80.0), below().edge(Edge::Right), Rect::new(225.0, 216.0, 100.0, 80.0)),
        ((350.0, 280.0), (100.0, 80.0), Anchor::point(&target, Point::ZERO), Rect::new(250.0, 200.0, 100.0, 80.0)),
        ((50.0, 140.0), (100.0, 200.0), Anchor::point(&target, Point::ZERO), Rect::new(50.0, 96.0, 100.0, 200.0)),
        ((-500.0, 900.0), (100.0, 80.0), below(), Rect::new(4.0, 216.0, 100.0, 80.0)),
    ];
    for ((x, y), (width, height), anchor, expected) in cases {
        let layer = Layer::new(sized(width, height), LayerPolicy::PassThrough);
        layer.open(anchor);
        harness.settle();
        target.set_frame(Rect::new(x, y, 20.0, 20.0));
        harness.next_frame();
        assert_eq!(layer.content().frame(), expected);
        assert_equals_full_repaint(&window, format!("{expected:?}"));
        layer.close();
    }
}

#[test]
fn a_layer_closes_with_the_view_or_the_layer_that_opened_it() {
    let (harness, log, button) = (Harness::new(), Log::new(), Button::new("Open"));
    let window = harness.show(Stack::column().with(&button), SIZE);
    let endings: [fn(&View, &Layer); 3] =
        [|_, outer| outer.close(), |button, _| button.set_hidden(true), |button, _| button.remove_from_superview()];
    for end in endings {
        button.set_hidden(false);
        button.focus();
        let [outer, inner] = ["outer", "inner"].map(|name| {
            let (layer, record) = (Layer::new(Button::new(name), LayerPolicy::Transient), log.writer());
            layer.on_close(move || record(name));
            layer
        });
        outer.open(&button);
        inner.open(outer.content());
        assert!(inner.content().has_focus() && inner.content().layer().is_some_and(|layer| *layer == *inner));
        end(&button, &outer);
        assert_eq!((log.take(), window.layers().len()), (vec!["inner", "outer"], 0));
        assert_eq!(button.has_focus(), button.window().is_some() && !button.is_hidden());
    }
    harness.settle();
    drop(button);
    assert_eq!(harness.leaked_views(), []);
}

#[test]
fn a_layer_on_a_cell_follows_its_item_and_closes_when_that_goes() {
    let harness = Harness::new();
    let list = ListView::new(Label::default);
    list.set_row_height(ROW_HEIGHT);
    list.set_rows(100, |label, row| label.set_text(format!("Row {row}")));
    let _window = harness.show(&list, SIZE);
    let layer = Layer::new(sized(50.0, 50.0), LayerPolicy::Transient);
    list.with_cell(2, |cell| layer.open(cell));
    list.insert_rows(1..2).unwrap();
    harness.settle();
    assert_eq!(layer.content().frame().y, 4.0 * ROW_HEIGHT);
    list.remove_rows(3..4).unwrap();
    harness.settle();
    assert!(!layer.is_open());
}

#[test]
fn a_layer_has_the_theme_of_its_anchor() {
    let (harness, button) = (Harness::new(), Button::new("Open"));
    let _window = harness.show(&button, SIZE);
    let layer = Layer::new(Label::new("Hello"), LayerPolicy::Inert);
    layer.open(&button);
    button.set_theme(Theme::default().with_text_size(30.0));
    harness.next_frame();
    assert!(layer.content().theme().text_size() == 30.0 && layer.content().frame().height > 30.0);
}

#[test]
fn a_shown_dialog_blocks_only_its_window() {
    let (harness, log) = (Harness::new(), Log::new());
    let (window, other) = (harness.show(logging("Behind", &log), SIZE), harness.show(logging("Beside", &log), SIZE));
    let (before, _answer) = (other.screenshot(), Alert::new("Wait").show(&window));
    assert_eq!(mode(&harness), Mode::DEFAULT);
    harness.settle();
    assert!(other.screenshot() == before);
    for window in [&window, &other] {
        window.click((5.0, 5.0));
        window.request_close();
    }
    harness.settle();
    assert_eq!((log.take(), window.is_open(), other.is_open()), (vec!["Beside"], true, false));
}

#[test]
fn a_modal_run_dims_the_other_windows_and_a_click_on_one_raises_its_own() {
    let (harness, log, page) = (Rc::new(Harness::new()), Log::new(), View::new());
    page.set_background(Color::WHITE);
    let (window, other) = (harness.show(View::new(), SIZE), harness.show(&page, SIZE));
    let (its_harness, beside, record) = (harness.clone(), other.clone(), log.writer());
    window.on_next_dialog(move |user| {
        // A window that opens now is dimmed too, and a sheet that opens now waits under the veil.
        let late = its_harness.show(View::new(), SIZE);
        let sheet = Alert::new("Later").show(&beside);
        its_harness.settle();
        beside.click_on("OK");
        late.request_close();
        its_harness.settle();
        record((user.times_raised(), beside.layers().len(), late.screenshot().pixel(5, 5) & 0xFF));
        drop(sheet);
        user.key(Key::Enter);
    });
    Alert::new("Now").run_modal(&window).unwrap();
    harness.settle();
    assert_eq!((log.take(), other.screenshot().pixel(5, 5) & 0xFF), (vec![(2, 1, 178)], 255));
}

#[test]
fn a_modal_run_in_another_window_moves_the_veil() {
    let (harness, log) = (Harness::new(), Log::new());
    let (first, second) = (harness.show(View::new(), SIZE), harness.show(View::new(), SIZE));
    let (beside, record) = (second.clone(), log.writer());
    first.on_next_dialog(move |user| {
        let early = user.clone();
        beside.on_next_dialog(move |user| {
            early.key(Key::Enter);
            user.key(Key::Enter);
        });
        record(Alert::new("Second").run_modal(&beside));
        Timer::after(ms(50))
            .start(bind!(user.find("OK").window().as_ref().unwrap(), |window, _| window.close()))
            .detach();
    });
    let answer = Alert::new("First").run_modal(&first);
    assert_eq!((log.take(), answer, second.layers().len()), (vec![Ok(())], Err(rondo_ui::Unanswered::WindowClosed), 0));
}

#[test]
fn a_layer_keeps_its_own_theme_over_that_of_its_parent() {
    let (harness, button) = (Harness::new(), Button::new("Open"));
    let window = harness.show(&button, SIZE);
    let layer = Layer::new(Label::new("Hello"), LayerPolicy::Inert);
    layer.set_theme(Theme::default().with_spacing(3.0));
    button.set_theme(Theme::default().with_text_size(30.0));
    for (anchor, text_size) in [(Anchor::view(&button), 30.0), (Anchor::window(&window), 14.0)] {
        layer.open(anchor);
        harness.next_frame();
        assert_eq!((layer.content().theme().spacing(), layer.content().theme().text_size()), (3.0, text_size));
    }
}

#[test]
fn nothing_opens_or_closes_for_a_view_that_is_hidden_or_gone() {
    let (harness, log, page, hidden) = (Harness::new(), Log::new(), View::new(), View::new());
    page.add_subview(&hidden);
    hidden.set_hidden(true);
    let _window = harness.show(&page, SIZE);
    for (anchor, parent) in [(&hidden, None), (&hidden, Some(page.clone())), (&page, Some(View::new()))] {
        let (layer, record) = (Layer::new(View::new(), LayerPolicy::Transient), log.writer());
        layer.on_close(move || record(()));
        parent.into_iter().for_each(|parent| layer.set_parent(parent));
        layer.open(anchor);
        harness.settle();
        assert_eq!((layer.is_open(), log.take()), (false, vec![]));
    }
}

#[test]
fn a_layer_that_outlives_its_anchor_stays_where_it_was() {
    let (harness, page, anchor) = (Harness::new(), Stack::column().padding(50.0), Button::new("Open"));
    let _window = harness.show(page.clone().with(Stack::row().with(&anchor)), SIZE);
    let layer = Layer::new(sized(50.0, 50.0), LayerPolicy::Transient);
    layer.set_parent(&page);
    layer.open(&anchor);
    harness.settle();
    let before = layer.content().frame();
    anchor.remove_from_superview();
    harness.settle();
    assert_eq!((layer.is_open(), layer.content().frame()), (true, before));
}

#[test]
fn closing_all_the_layers_of_a_dimmed_window_does_not_free_it() {
    let (harness, log) = (Harness::new(), Log::new());
    let (window, other) = (harness.show(View::new(), SIZE), harness.show(logging("Beside", &log), SIZE));
    window.on_next_dialog(move |user| {
        other.layers().iter().for_each(Layer::close);
        other.click(MIDDLE);
        user.key(Key::Enter);
    });
    Alert::new("Now").run_modal(&window).unwrap();
    assert_eq!(log.take(), [""; 0]);
}

#[test]
fn a_menu_in_a_popover_in_a_dialog_outlasts_any_size_scale_and_theme() {
    let (harness, field, opener, choice) =
        (Harness::new(), TextField::new(), Button::new("Open"), DropDown::new(["a", "b"]));
    let (window, popover) = (harness.show(Stack::column().with(&field), SIZE), Popover::new(&choice));
    field.focus();
    Dialog::<()>::new(&opener).show(&window).detach();
    popover.show(&opener);
    Toast::new("Saved").show(&window);
    window.key(Key::Enter);
    for (width, height, scale) in
        [(600.0, 500.0, 2.0), (1.0, 1.0, 1.0), (9.0, 300.0, 1.5), (300.0, 20.0, 1.25), (400.0, 300.0, 1.0)]
    {
        window.resize(Size::new(width, height), scale);
        for theme in [Theme::new().with_text_size(22.0), Theme::new().with_accent(Color::BLACK), Theme::new()] {
            harness.app().set_theme(theme);
            harness.next_frame();
            assert_equals_full_repaint(&window, format!("{width} by {height}"));
            assert!(window.layers().iter().map(|layer| layer.theme()).eq(vec![window.theme(); 4]));
        }
    }
    [Key::Down, Key::Enter, Key::Escape, Key::Escape].into_iter().for_each(|key| window.key(key));
    assert_eq!((mode(&harness), choice.selected_index(), field.has_focus()), (Mode::DEFAULT, Some(1), true));
    drop((field, opener, choice, popover));
    window.close();
    assert_eq!(harness.leaked_views(), []);
}

#[test]
fn any_handler_of_a_layer_or_a_gesture_may_close_its_window_or_run_a_dialog() {
    type Use = fn(&Harness, &TestWindow, &View, Box<dyn Fn()>);
    let uses: [Use; 8] = [
        |_, window, page, handler| {
            Menu::new().submenu("More", Menu::new().action("Go", handler)).open(page);
            [Key::Down, Key::Right, Key::Enter].into_iter().for_each(|key| window.key(key));
        },
        |_, window, page, handler| {
            page.on_context_menu(move |_| {
                handler();
                Menu::new()
            });
            window.click_with(MIDDLE, PointerButton::Secondary);
        },
        |_, window, page, handler| {
            let popover = Popover::new(Button::new("Inside"));
            popover.on_close(handler);
            popover.show(page);
            window.click((1.0, 1.0));
        },
        |_, window, page, handler| {
            let popover = Popover::new(Button::new("Inside"));
            popover.show(page);
            popover.on_focus_change(move |_| handler());
            window.key(Key::Escape);
        },
        |_, window, _, handler| {
            Toast::new("Deleted").button("Undo", handler).show(window);
            window.click_on("Undo");
        },
        |harness, window, page, handler| {
            page.on_pan(move |_| handler());
            harness.drag(window, MIDDLE, (300.0, 250.0), ms(100));
        },
        |harness, window, page, handler| {
            page.on_long_press(move |_| handler());
            harness.long_press(window, MIDDLE);
        },
        |_, window, page, handler| {
            page.on_pinch(move |_| handler());
            window.zoom_wheel(MIDDLE, 1.0);
        },
    ];
    for ((index, start), closes) in uses.into_iter().enumerate().flat_map(|each| [(each, true), (each, false)]) {
        let (harness, page, has_run) = (Harness::new(), View::new(), Rc::new(Cell::new(false)));
        let window = harness.show(&page, SIZE);
        let (user, flag) = (window.clone(), has_run.clone());
        let handler = move || match (flag.replace(true), closes) {
            (true, _) => {}
            (false, true) => user.close(),
            (false, false) => {
                user.on_next_dialog(|user| user.key(Key::Enter));
                assert_eq!(Alert::new("Sure?").run_modal(&user), Ok(()));
            }
        };
        start(&harness, &window, &page, Box::new(handler));
        harness.advance(ms(1000));
        assert_eq!((has_run.get(), mode(&harness), window.layers().len()), (true, Mode::DEFAULT, 0), "{index}");
        drop(page);
        window.close();
        harness.settle();
        assert_eq!(harness.leaked_views(), [], "{index}");
    }
}

#[test]
fn a_layer_takes_no_input_once_its_item_has_gone_even_before_the_next_frame() {
    for (is_menu, by_key) in [(true, true), (true, false), (false, true), (false, false)] {
        let (harness, log) = (Harness::new(), Log::new());
        let ((list, window), record) = (show_list(&harness, 100), log.writer());
        list.set_selection_mode(SelectionMode::Single);
        list.set_selection(0..1).unwrap();
        list.focus();
        list.on_activate(move |_| record("activated"));
        let (cell, record) = (window.find("Row 2"), log.writer());
        if is_menu {
            Menu::new().action("Delete", move || record("Delete")).open(&cell).highlight(0);
        } else {
            Popover::new(logging("Delete", &log)).show(&cell);
        }
        harness.settle();
        let place = window.find("Delete").frame_in_window().center();
        list.remove_rows(2..3).unwrap();
        if by_key {
            window.key(Key::Enter)
        } else {
            window.click(place)
        }
        harness.settle();
        assert_eq!((log.take(), window.layers().len(), list.selection().contains(0)), (vec![], 0, true));
    }
}

#[test]
fn a_card_goes_and_comes_with_its_content() {
    let harness = Harness::new();
    let window = harness.show(View::new(), SIZE);
    let layer = Layer::new(sized(50.0, 50.0), LayerPolicy::PassThrough);
    layer.open(Anchor::window(&window));
    for hidden in [false, true, false] {
        layer.content().set_hidden(hidden);
        harness.settle();
        assert_equals_full_repaint(&window, hidden);
    }
}

#[test]
fn a_layer_hangs_on_the_part_of_its_anchor_that_shows() {
    let (harness, page, tall) = (Harness::new(), View::new(), sized(50.0, 2000.0));
    page.place(ScrollView::new(&tall, ScrollAxes::Vertical), |bounds| bounds.split_top(100.0).0);
    let _window = harness.show(&page, SIZE);
    let layer = Layer::new(sized(50.0, 50.0), LayerPolicy::Transient);
    layer.open(&tall);
    harness.settle();
    assert_eq!(layer.content().frame().y, 100.0);
}

#[test]
fn a_tap_that_waits_for_a_second_is_not_reported_behind_a_dialog() {
    let (harness, log, page) = (Harness::new(), Log::new(), View::new());
    page.on_double_tap(|_| {});
    page.on_tap(log.writer());
    let window = harness.show(&page, SIZE);
    window.click(MIDDLE);
    harness.advance(ms(50));
    let _answer = Alert::new("News").show(&window);
    harness.advance(ms(1000));
    assert!(log.take().is_empty());
}
