//! Rows that glide and fade when they are inserted, removed and moved.

use std::rc::Rc;
use std::time::Duration;

use rondo_ui::testing::Harness;
use rondo_ui::{Animation, Color, Point, RowAlignment, SelectionMode, Theme};

use crate::notes::{Notes, Saves, Shape};
use crate::support::*;

fn animated(harness: &Harness, count: usize) -> Rc<Notes> {
    let notes = Notes::new(harness, Shape::List, true, Saves::OnChange, count);
    notes.rows.set_edit_animation(Animation::Animated);
    notes
}

/// Where the screen shows the top of an item.
fn top_of(notes: &Notes, id: u32) -> Option<u32> {
    let screen = notes.window.screenshot();
    (0..screen.size().height).find(|&y| screen.pixel(10, y) == pixel(Color::hex(id)))
}

fn red_at(notes: &Notes, y: u32) -> u8 {
    notes.window.screenshot().pixel(10, y).to_be_bytes()[1]
}

/// What `look` gives in each of the next 20 frames, each of which must equal a full repaint.
fn film<T>(harness: &Harness, notes: &Notes, look: impl Fn() -> T) -> Vec<T> {
    let frame = |index| {
        harness.next_frame();
        assert_equals_full_repaint(&notes.window, index);
        look()
    };
    (0..20).map(frame).collect()
}

#[track_caller]
fn assert_glides(tops: &[Option<u32>], from: u32, to: u32) {
    let mut tops: Vec<_> = tops.iter().map(|top| top.expect("it is always in sight")).collect();
    assert_eq!((tops[0], tops[tops.len() - 1]), (from, to), "{tops:?}");
    assert!(tops.is_sorted_by_key(|top| top.abs_diff(from)), "{tops:?}");
    tops.dedup();
    assert!(tops.len() > 8, "{tops:?}");
}

#[test]
fn a_removed_row_fades_while_those_below_close_the_gap() {
    let harness = Harness::new();
    let notes = animated(&harness, 6);
    notes.remove(2);
    assert_glides(&film(&harness, &notes, || top_of(&notes, 4)), 120, 90);

    notes.remove(4);
    let reds = film(&harness, &notes, || red_at(&notes, 125));
    assert!(reds.is_sorted() && reds[0] == 0 && (40..220).contains(&reds[3]), "{reds:?}");
    assert_eq!(notes.window.screenshot().pixel(10, 125), pixel(Color::BACKGROUND));
}

#[test]
fn an_inserted_row_fades_in_while_those_below_make_way() {
    let harness = Harness::new();
    let notes = animated(&harness, 6);
    notes.insert(2);
    assert_glides(&film(&harness, &notes, || top_of(&notes, 5)), 150, 180);

    notes.insert(7);
    let reds = film(&harness, &notes, || red_at(&notes, 215));
    assert!(reds.iter().rev().is_sorted() && reds[0] > 240 && (40..220).contains(&reds[3]), "{reds:?}");
    assert_eq!(top_of(&notes, 7), Some(210));
}

#[test]
fn items_glide_to_their_places_after_a_keyed_reload() {
    let harness = Harness::new();
    let notes = animated(&harness, 6);
    notes.reload(|items| items[1..].rotate_right(1));
    let frames = film(&harness, &notes, || notes.rows.with_cell(1, |cell| cell.field.frame_in_window().y as u32));
    assert_glides(&frames, 150, 30);
}

#[test]
fn an_edit_during_a_glide_goes_on_from_what_is_on_screen() {
    let harness = Harness::new();
    let notes = animated(&harness, 10);
    let mut tops = Vec::new();
    for _ in 0..5 {
        notes.remove(1);
        harness.next_frame();
        tops.push(top_of(&notes, 9));
    }
    assert!(tops[4] < tops[1], "edits in every frame must not hold it up: {tops:?}");
    tops.extend(film(&harness, &notes, || top_of(&notes, 9)));
    assert_glides(&tops, 270, 120);
}

#[test]
fn a_click_reaches_the_item_that_is_seen_and_never_one_that_is_leaving_or_still_unseen() {
    let harness = Harness::new();
    let notes = animated(&harness, 6);
    notes.rows.set_selection_mode(SelectionMode::Single);
    let click = |x: f64, y: f64| {
        notes.window.click((x, y));
        harness.advance(Duration::ZERO);
    };
    notes.insert(1);
    harness.next_frame();
    click(150.0, 75.0);
    assert_eq!(notes.deleted.take(), [2]);
    harness.settle();

    notes.reload(|items| items[3] = notes.new_item());
    harness.next_frame();
    assert_eq!(notes.shown_at(Point::new(0.0, 100.0)), Some(3));
    click(150.0, 100.0);
    click(10.0, 100.0);
    assert_eq!((notes.deleted.take(), notes.rows.selection().first()), (vec![], None));
    harness.advance(ms(600));
    click(10.0, 100.0);
    assert_eq!(notes.rows.selection().first(), Some(3));
}

#[test]
fn nothing_moves_unless_asked_or_where_motion_is_reduced() {
    for (animation, theme) in
        [(Animation::Immediate, Theme::new()), (Animation::Animated, Theme::new().with_reduced_motion(true))]
    {
        let harness = Harness::new();
        let notes = animated(&harness, 6);
        notes.rows.set_theme(theme);
        notes.rows.set_edit_animation(animation);
        harness.settle();
        notes.remove(2);
        harness.next_frame();
        assert_eq!((top_of(&notes, 2), top_of(&notes, 5), red_at(&notes, 160)), (None, Some(120), red_at(&notes, 290)));
    }
}

#[test]
fn edits_out_of_sight_and_finished_ones_cost_no_frames_and_leave_no_views() {
    let harness = Harness::new();
    let notes = animated(&harness, 300);
    notes.rows.scroll_to_row(100, RowAlignment::Top, Animation::Immediate).unwrap();
    harness.settle();
    let ghosts = || notes.rows.subviews().iter().filter(|view| !view.is_interactive()).count();
    let at_rest = ghosts();
    notes.insert(98);
    notes.remove(115);
    assert!(
        film(&harness, &notes, || top_of(&notes, 100) == Some(0) && ghosts() == at_rest).iter().all(|&still| still)
    );
    notes.remove(103);
    let counts = film(&harness, &notes, ghosts);
    assert_eq!((counts[0], counts[19]), (at_rest + 1, at_rest));
}

#[test]
fn rows_that_arrive_above_do_not_disturb_a_scroll() {
    let positions = |animation| {
        let harness = Harness::new();
        let notes = animated(&harness, 300);
        notes.rows.set_edit_animation(animation);
        notes.rows.scroll_to_row(100, RowAlignment::Top, Animation::Immediate).unwrap();
        harness.settle();
        notes.window.wheel(2.0);
        film(&harness, &notes, || {
            notes.insert(0);
            top_of(&notes, 107)
        })
    };
    assert_eq!(positions(Animation::Animated), positions(Animation::Immediate));
}
