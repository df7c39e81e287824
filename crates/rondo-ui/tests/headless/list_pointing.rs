//! What the mouse and a finger do to rows, and how that shows.

use rondo_loop::Mode;
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Bitmap, Button, CellState, Color, GridView, ImageView, Key, Label, ListView, Menu, Modifiers, PixelSize, Point,
    PointerButton, ScrollAxes, ScrollDelta, ScrollPhase, ScrollView, Selection, SelectionMode, Size, Sizing, Stack,
    View, cell,
};

use crate::support::*;

fn row(row: u32) -> Point {
    Point::new(300.0, (f64::from(row) + 0.5) * ROW_HEIGHT)
}

fn rows(selection: Selection) -> Vec<usize> {
    selection.rows().collect()
}

fn color_at(window: &TestWindow, point: Point) -> u32 {
    assert_equals_full_repaint(window, "the marks");
    window.screenshot().pixel(point.x as u32, point.y as u32)
}

fn show_selecting(harness: &Harness, count: usize) -> (ListView<Label>, TestWindow) {
    let (list, window) = show_list(harness, count);
    list.set_selection_mode(SelectionMode::Multiple);
    (list, window)
}

#[test]
fn the_mouse_selects_as_it_goes_down_and_a_slip_loses_no_click() {
    let (harness, opened) = (Harness::new(), Log::new());
    let (list, window) = show_selecting(&harness, 100);
    list.on_activate(opened.writer());
    for expected in [vec![], vec![4]] {
        window.press(row(4));
        harness.next_frame();
        assert_eq!(rows(list.selection()), [4]);
        window.move_pointer(row(4) + Point::new(0.0, 8.0));
        window.release();
        harness.next_frame();
        assert_eq!((rows(list.selection()), list.scroll_offset().y, opened.take()), (vec![4], 0.0, expected));
    }
}

#[test]
fn a_press_on_a_selected_row_narrows_the_selection_only_at_release() {
    for (modifiers, expected) in [(Modifiers::NONE, vec![3]), (Modifiers::COMMAND, vec![2, 4])] {
        let harness = Harness::new();
        let (list, window) = show_selecting(&harness, 100);
        list.set_selection(2..5).unwrap();
        window.hold(modifiers);
        window.press(row(3));
        harness.next_frame();
        assert_eq!(rows(list.selection()), [2, 3, 4]);
        window.release();
        harness.settle();
        assert_eq!(rows(list.selection()), expected);
    }
}

#[test]
fn a_finger_pans_and_selects_at_release_and_so_does_a_mouse_that_is_told_to() {
    for with_mouse in [false, true] {
        let harness = Harness::new();
        let (list, window) = show_selecting(&harness, 100);
        list.set_pans_with_mouse(with_mouse);
        if with_mouse {
            window.press(row(2))
        } else {
            window.touch_down(1, row(2))
        }
        harness.next_frame();
        assert!(list.selection().is_empty());
        if with_mouse {
            window.release()
        } else {
            window.touch_up(1)
        }
        harness.settle();
        match with_mouse {
            true => harness.drag(&window, row(8), row(3), ms(100)),
            false => harness.pan(&window, row(8), row(3), ms(100)),
        }
        harness.settle();
        assert_eq!(rows(list.selection()), [2]);
        assert!(list.scroll_offset().y > 300.0, "it coasts, to {}", list.scroll_offset().y);
    }
}

#[test]
fn the_mouse_does_not_pan_a_scroll_view_and_its_press_stops_coasting_and_still_clicks() {
    let (harness, clicks, button) = (Harness::new(), Log::new(), Button::new("Everywhere"));
    let (page, note) = (ScrollView::new(&button, ScrollAxes::Vertical), clicks.writer());
    page.set_content_size(Size::new(0.0, 9000.0));
    let window = harness.show(&page, SIZE);
    harness.drag(&window, row(8), row(3), ms(100));
    harness.settle();
    assert_eq!(page.scroll_offset().y, 0.0);

    button.on_click(move || note(()));
    harness.pan(&window, row(8), row(3), ms(100));
    window.click(MIDDLE);
    harness.next_frame();
    let stopped_at = page.scroll_offset().y;
    harness.advance(ms(500));
    assert_eq!((clicks.take().len(), page.scroll_offset().y, mode(&harness)), (1, stopped_at, Mode::DEFAULT));
}

#[test]
fn a_secondary_click_selects_its_row_before_any_menu_and_empty_space_clears() {
    let (harness, seen) = (Harness::new(), Log::new());
    let (list, window) = show_selecting(&harness, 6);
    let (note, weak) = (seen.writer(), list.weak());
    list.set_context_menu(Menu::new().deferred(move || {
        note(rows(weak.upgrade().unwrap().selection()));
        Menu::new().action("Delete", || {})
    }));
    list.set_selection(0..2).unwrap();
    for at in [1, 4] {
        window.click_with(row(at), PointerButton::Secondary);
        harness.settle();
        window.key(Key::Escape);
        harness.settle();
    }
    assert_eq!(seen.take(), [vec![0, 1], vec![4]]);
    for (modifiers, expected) in [(Modifiers::COMMAND, vec![4]), (Modifiers::NONE, vec![])] {
        window.hold(modifiers);
        window.click(row(8));
        harness.settle();
        assert_eq!(rows(list.selection()), expected);
    }
}

#[test]
fn a_rubber_band_replaces_adds_or_toggles_and_escape_undoes_it() {
    for (modifiers, expected) in [
        (Modifiers::NONE, vec![1, 2, 5, 6]),
        (Modifiers::SHIFT, vec![0, 1, 2, 5, 6]),
        (Modifiers::COMMAND, vec![0, 2, 5, 6]),
    ] {
        let (harness, grid) = (Harness::new(), GridView::new(View::new));
        grid.set_cell_size(100.0, 0.0, |_| 100.0);
        grid.set_rows(8, |_, _| {});
        grid.set_selection_mode(SelectionMode::Multiple);
        grid.set_selection(0..2).unwrap();
        let window = harness.show(&grid, SIZE);
        window.hold(modifiers);
        window.press((150.0, 250.0));
        for corner in [(390.0, 30.0), (250.0, 50.0)] {
            window.move_pointer(corner);
            harness.next_frame();
        }
        assert_eq!((rows(grid.selection()), mode(&harness)), (expected, Mode::TRACKING));
        assert_ne!(color_at(&window, Point::new(200.0, 230.0)), pixel(Color::BACKGROUND));
        window.key(Key::Escape);
        window.release();
        harness.settle();
        assert_eq!((rows(grid.selection()), mode(&harness)), (vec![0, 1], Mode::DEFAULT));
        assert_eq!(color_at(&window, Point::new(200.0, 230.0)), pixel(Color::BACKGROUND));
    }
}

#[test]
fn a_rubber_band_scrolls_at_the_edge_follows_edits_and_rests_at_the_end() {
    let harness = Harness::new();
    let (list, window) = show_selecting(&harness, 100);
    window.press(row(5));
    window.move_pointer((300.0, 326.0));
    harness.advance(ms(1000));
    let offset = list.scroll_offset().y;
    assert!((670.0..=710.0).contains(&offset), "50 px past the margin is 700 px a second, not {offset}");
    assert_eq!(list.selection(), (5..((offset + 326.0) / ROW_HEIGHT).ceil() as usize).into());
    assert_equals_full_repaint(&window, "the band");

    list.insert_rows(0..10).unwrap();
    harness.advance(ms(5000));
    let frames = window.frames();
    harness.advance(ms(1000));
    assert_eq!((list.selection(), window.frames()), ((15..110).into(), frames));
    window.lose_focus();
    harness.settle();
    assert_eq!((list.selection(), mode(&harness)), ((15..110).into(), Mode::DEFAULT));
}

#[test]
fn a_selection_shows_over_a_picture_or_an_opaque_row() {
    let harness = Harness::new();
    let picture = std::sync::Arc::new(Bitmap::new(PixelSize::new(1, 1), vec![0xFF00_8000]));
    let grid = GridView::new(ImageView::new);
    grid.set_cell_size(100.0, 0.0, |_| 100.0);
    grid.set_rows(8, move |image, _| image.set_image(picture.clone()));
    grid.set_selection(1..2).unwrap();
    let window = harness.show(&grid, SIZE);
    harness.settle();
    assert_eq!([150.0, 250.0].map(|x| color_at(&window, Point::new(x, 1.0))), [pixel(Color::ACCENT), 0xFF00_8000]);

    let (list, window) = show_selecting(&harness, 10);
    window.click(row(1));
    for (background, edge) in [(Color::CLEAR, Color::SELECTION), (Color::BLACK, Color::ACCENT)] {
        list.with_cell(1, |label| label.set_background(background));
        harness.settle();
        assert_eq!(color_at(&window, Point::new(300.0, 31.0)), pixel(edge));
    }
}

#[test]
fn a_selection_has_the_accent_only_while_its_list_gets_the_keys() {
    let (harness, next) = (Harness::new(), Button::new("Next"));
    let list = ListView::new(Label::default);
    list.set_row_height(ROW_HEIGHT);
    list.set_rows(3, |_, _| {});
    list.set_selection_mode(SelectionMode::Single);
    list.set_selection(1..2).unwrap();
    let window = harness.show(Stack::column().gap(0.0).with_sized(&list, Sizing::Grow(1.0)).with(&next), SIZE);
    let steps: [(&dyn Fn(), _); 5] = [
        (&|| {}, Color::SELECTION),
        (&|| next.focus(), Color::INACTIVE_SELECTION),
        (&|| list.focus(), Color::SELECTION),
        (&|| window.lose_focus(), Color::INACTIVE_SELECTION),
        (&|| window.gain_focus(), Color::SELECTION),
    ];
    for (index, (step, expected)) in steps.into_iter().enumerate() {
        step();
        harness.settle();
        assert_eq!(color_at(&window, row(1)), pixel(expected), "step {index}");
    }
}

#[test]
fn hover_pauses_for_a_scroll_and_comes_to_the_row_under_the_still_pointer() {
    let (harness, heard) = (Harness::new(), Log::new());
    let (list, window) = show_selecting(&harness, 100);
    let note = heard.writer();
    window.move_pointer(row(2));
    list.on_cell_state(move |label, state: CellState| {
        if state.is_hovered {
            note(label.text().as_str().to_owned());
        }
    });
    harness.settle();
    let lit = || (0..10).filter(|&at| color_at(&window, row(at)) != pixel(Color::BACKGROUND)).collect::<Vec<_>>();
    heard.take();
    assert_eq!(lit(), [2]);
    window.wheel(5.0);
    harness.advance(ms(60));
    assert!(lit().is_empty());
    harness.settle();
    assert_eq!((lit(), heard.take()), (vec![2], vec!["Row 12".to_owned()]));
}

#[test]
fn a_cell_learns_its_state_also_when_it_is_reused() {
    cell! {
        struct Tile { root: Stack, mark: Label }
    }
    let (harness, list) = (
        Harness::new(),
        ListView::new(|| {
            let mark = Label::default();
            Tile { root: Stack::row().with(&mark), mark }
        }),
    );
    list.set_row_height(ROW_HEIGHT);
    list.set_rows(1000, |tile, _| tile.mark.set_text("?"));
    list.on_cell_state(|tile, state| tile.mark.set_text(if state.is_selected { "on" } else { "off" }));
    list.set_selection_mode(SelectionMode::Single);
    let window = harness.show(&list, SIZE);
    for (key, selected) in [(Key::Down, 0), (Key::Down, 1), (Key::End, 999), (Key::Home, 0)] {
        window.key(key);
        harness.settle();
        for row in list.visible_rows() {
            let seen =
                list.with_cell(row, |tile| (tile.mark.text().as_str().to_owned(), tile.mark.cell_state().is_selected));
            assert_eq!(seen, Some((if row == selected { "on" } else { "off" }.to_owned(), row == selected)));
        }
    }
}

#[test]
fn hover_adds_nothing_to_the_frames_of_a_scroll() {
    let [plain, hovering] = [SelectionMode::None, SelectionMode::Single].map(|mode| {
        let harness = Harness::new();
        let (list, window) = show_list(&harness, 1000);
        list.set_selection_mode(mode);
        window.let_display_scroll();
        let scroll = || {
            window.scroll(ScrollDelta::Pixels(Point::new(0.0, 23.0)), ScrollPhase::Moved);
            harness.next_frame();
        };
        harness.settle();
        (0..3).for_each(|_| scroll());
        let before = window.pixels_sent();
        (0..30).for_each(|_| scroll());
        window.pixels_sent() - before
    });
    assert_eq!(plain, hovering);
    assert!(plain < 30 * 400 * 100, "{plain}");
}

#[test]
fn the_user_cannot_clear_a_selection_that_is_required() {
    let harness = Harness::new();
    let (list, window) = show_selecting(&harness, 3);
    list.set_requires_selection(true);
    let click = |at| {
        window.click(row(at));
        harness.settle();
        rows(list.selection())
    };
    assert_eq!([click(1), click(7)], [[1], [1]], "a click on empty space");
    window.hold(Modifiers::COMMAND);
    assert_eq!(click(1), [1], "toggling the last row");
    assert_eq!([click(2), click(1)], [vec![1, 2], vec![2]]);
    list.set_selection(0..0).unwrap();
    assert!(list.selection().is_empty());
}

#[test]
fn a_corner_radius_rounds_the_highlight_of_a_row() {
    let harness = Harness::new();
    let (list, window) = show_selecting(&harness, 3);
    list.set_selection(1..2).unwrap();
    harness.settle();
    let corner = Point::new(399.0, ROW_HEIGHT);
    let (selected, plain) = (color_at(&window, row(1)), color_at(&window, row(7)));
    assert!(color_at(&window, corner) == selected && selected != plain);
    list.set_row_corner_radius(8.0);
    harness.settle();
    assert_eq!([row(1), corner].map(|point| color_at(&window, point)), [selected, plain]);
}

#[test]
fn a_focused_list_has_a_ring_only_while_no_row_is_selected() {
    let harness = Harness::new();
    let (list, window) = show_selecting(&harness, 3);
    let has_ring = || {
        harness.settle();
        color_at(&window, Point::new(0.0, 200.0)) != color_at(&window, row(7))
    };
    window.key(Key::Tab);
    assert!(has_ring() && list.has_focus());
    window.key(Key::Down);
    assert!(!has_ring());
    list.remove_rows(0..3).unwrap();
    assert!(has_ring());
}

#[test]
fn neighbouring_selected_rows_share_one_rounded_highlight() {
    let harness = Harness::new();
    let (list, window) = show_selecting(&harness, 100);
    list.set_row_corner_radius(8.0);
    let filled_corners = |selection: Selection| {
        list.set_selection(selection).unwrap();
        harness.settle();
        let is_filled = |y| color_at(&window, Point::new(0.0, y)) == pixel(Color::SELECTION);
        [1.0, 2.0, 3.0].map(|row| [row * ROW_HEIGHT, (row + 1.0) * ROW_HEIGHT - 1.0].map(is_filled))
    };
    assert_eq!(filled_corners((1..4).into()), [[false, true], [true, true], [true, false]]);
    assert_eq!(filled_corners((2..4).into()), [[false, false], [false, true], [true, false]]);
    assert_eq!(filled_corners([1, 3].into_iter().collect()), [[false; 2]; 3]);
}

#[test]
fn the_focus_ring_can_be_left_out() {
    let harness = Harness::new();
    let (list, window) = show_list(&harness, 100);
    window.key(Key::Tab);
    for wants in [true, false, true] {
        list.set_wants_focus_ring(wants);
        harness.settle();
        assert!(list.has_focus());
        assert_eq!(color_at(&window, Point::new(0.0, 100.0)) == pixel(Color::FOCUS_RING), wants);
    }
}
