//! What lists cost, headless, with presenting included.

#[path = "../../../examples/layouts/masonry.rs"]
mod masonry;
#[path = "support/scale.rs"]
mod scale;
mod support;

use std::cell::Cell;
use std::rc::Rc;

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Animation, Appearance, CollectionLayout, CollectionView, Color, GridView, JustifiedLayout, Label, ListView, Point,
    RowAlignment, ScrollDelta, ScrollPhase, Selection, Size,
};

use crate::masonry::Masonry;
use crate::scale::compare_scales;
use crate::support::frame_time;

const WINDOW: Size = Size::new(1280.0, 800.0);
const FRAMES: usize = 400;
const WORDS: [&str; 16] = [
    "the",
    "loop",
    "waits",
    "until",
    "something",
    "happens",
    "and",
    "then",
    "every",
    "observer",
    "gets",
    "its",
    "turn",
    "before",
    "a",
    "frame",
];

/// From 4 to 63 words, different for each row.
fn sentence(row: usize) -> String {
    let mut random = fastrand::Rng::with_seed(row as u64);
    (0..random.usize(4..64)).fold(row.to_string(), |text, _| text + " " + WORDS[random.usize(..WORDS.len())])
}

/// Every view draws again, from text that is already shaped, and every pixel is painted and presented.
fn full_repaint(harness: &Harness, window: &TestWindow) -> f64 {
    frame_time(harness, FRAMES, |frame| window.set_appearance(Some([Appearance::Dark, Appearance::Light][frame % 2])))
}

/// 6000 pixels a second at 60 Hz.
fn scroll(harness: &Harness, window: &TestWindow) -> f64 {
    window.move_pointer((100.0, 100.0));
    frame_time(harness, FRAMES, |frame| {
        let direction = if frame / 100 % 2 == 0 { 1.0 } else { -1.0 };
        window.scroll(ScrollDelta::Pixels(Point::new(0.0, 100.0 * direction)), ScrollPhase::Moved);
    })
}

fn report(name: &str, time: f64, repaint: f64) {
    println!("{name:<58}{time:>9.0} us{:>8.2} full repaints", time / repaint);
}

fn scrolling(name: &str, rows: &CollectionView<Label>, size: Size, scale: f64) {
    let harness = Harness::with_system_fonts();
    let window = harness.show(rows, size);
    window.resize(size, scale);
    let repaint = full_repaint(&harness, &window);
    report(name, scroll(&harness, &window), repaint);
}

fn scrolled_frames() {
    let short = |count: usize| {
        let list = ListView::new(Label::default);
        list.set_row_height(48.0);
        list.set_rows(count, |label, row| label.set_text(format!("Row {row}")));
        list
    };
    scrolling("scroll, 1,000 short rows", &short(1000), WINDOW, 1.0);
    scrolling("scroll, 100 million short rows", &short(100_000_000), WINDOW, 1.0);
    scrolling("scroll, short rows, 4K at scale 2", &short(100_000), Size::new(1920.0, 1080.0), 2.0);
    for (name, size, scale) in [("", WINDOW, 1.0), (", 4K at scale 2", Size::new(1920.0, 1080.0), 2.0)] {
        let list = ListView::new(|| Label::default().wrapping());
        list.set_rows(1_000_000, |label, row| {
            label.set_text(sentence(row));
            label.set_background([Color::BACKGROUND, Color::SECONDARY_BACKGROUND][row % 2]);
        });
        scrolling(&format!("scroll, wrapped text from edge to edge{name}"), &list, size, scale);
    }
    let grid = GridView::new(Label::default);
    grid.set_rows(1_000_000, |label, row| {
        label.set_text(row.to_string());
        label.set_background(Color::PLACEHOLDER);
    });
    scrolling("scroll, a grid of a million tiles", &grid, WINDOW, 1.0);
}

fn self_measured_rows(name: &str, count: usize, text: fn(usize) -> String) {
    let (harness, list) = (Harness::with_system_fonts(), ListView::new(|| Label::default().wrapping()));
    let shift = Rc::new(Cell::new(0));
    let shifted = shift.clone();
    list.set_rows(count, move |label, row| label.set_text(text(row.wrapping_add_signed(shifted.get()))));
    let window = harness.show(&list, WINDOW);
    let mut random = fastrand::Rng::with_seed(1);
    let repaint = full_repaint(&harness, &window);
    report(&format!("{name}: full repaint"), repaint, repaint);
    let refill = |frame: usize| {
        // Reused cells skip text that they already have, so the rows move up by one.
        shift.set(frame.cast_signed() + 1);
        list.reload_all(count);
    };
    report(&format!("{name}: new text in every visible row"), frame_time(&harness, FRAMES, refill), repaint);
    let jump = |_| list.scroll_to_row(random.usize(..count), RowAlignment::Top, Animation::Immediate).unwrap();
    report(&format!("{name}: jump to any row"), frame_time(&harness, FRAMES, jump), repaint);
    let insert = |_| {
        // The items move down with their rows, as they do in an app's data.
        shift.update(|shift| shift - 1);
        list.insert_rows(0..1).unwrap();
    };
    report(&format!("{name}: insert at the top"), frame_time(&harness, FRAMES, insert), repaint);
    let insert_and_show = |frame| {
        insert(frame);
        list.scroll_to(Point::ZERO, Animation::Immediate);
    };
    report(&format!("{name}: insert at the top, and show it"), frame_time(&harness, FRAMES, insert_and_show), repaint);
}

/// Every other row is selected, and as many rows are then removed at random, each by a call of its own.
fn scattered_removals(selected: usize) {
    let (harness, list) = (Harness::new(), ListView::new(Label::default));
    list.set_rows(2 * selected, |_, _| {});
    list.set_row_keys(|row| row);
    list.set_selection((0..selected).map(|row| 2 * row).collect::<Selection>()).unwrap();
    let _window = harness.show(&list, WINDOW);
    let mut random = fastrand::Rng::with_seed(1);
    let rows: Vec<_> = (0..selected).map(|done| random.usize(..2 * selected - done)).collect();
    let time = frame_time(&harness, 1, |_| rows.iter().for_each(|&row| list.remove_rows(row..row + 1).unwrap()));
    println!("{:<58}{time:>9.0} us", format!("{selected} removals among {selected} selected rows"));
}

fn scales() {
    let tiles = |count| {
        let grid = GridView::new(Label::default);
        grid.set_rows(count, fill_tile);
        grid
    };
    compare_scales("grid", [1000, 1_000_000], tiles, |grid, row| jump(grid, row));
    let justified = || JustifiedLayout::new(160.0, 4.0, aspect_ratio);
    compare_scales("justified rows", [1000, 1_000_000], |count| tiles_in(justified(), count), jump);
    changes("a million justified rows", justified(), FRAMES);
    changes("a masonry of a million", Masonry { min_width: 200.0, aspect_ratio }, 11);
}

fn aspect_ratio(row: usize) -> f64 {
    [1.5, 0.75, 1.0, 1.78, 0.67, 1.33, 1.5][(row.wrapping_mul(2_654_435_761) >> 9) % 7]
}

fn tiles_in(layout: impl CollectionLayout, count: usize) -> CollectionView<Label> {
    let tiles = CollectionView::new(layout, Label::default);
    tiles.set_rows(count, fill_tile);
    tiles
}

/// A masonry looks at every row's size again for each of these, and justified rows only at those near the viewport.
fn changes(name: &str, layout: impl CollectionLayout, frames: usize) {
    let (harness, tiles) = (Harness::with_system_fonts(), tiles_in(layout, 1_000_000));
    let window = harness.show(&tiles, WINDOW);
    jump(&tiles, 500_000);
    let repaint = full_repaint(&harness, &window);
    let time = |action: &str, change: &dyn Fn(usize)| {
        report(&format!("{name}: {action}"), frame_time(&harness, frames, change), repaint);
    };
    time("scroll", &|_| tiles.scroll_to(tiles.scroll_offset() + Point::new(0.0, 100.0), Animation::Immediate));
    time("resize", &|frame| window.resize(Size::new(WINDOW.width - (frame % 100 + 1) as f64, WINDOW.height), 1.0));
    time("insert at the top", &|_| tiles.insert_rows(0..1).unwrap());
    time("a new size in sight", &|_| tiles.invalidate_row_sizes(tiles.visible_rows()).unwrap());
    let elsewhere =
        |frame| (0..100).for_each(|n| tiles.invalidate_row_sizes(n * 999 + frame..n * 999 + frame + 1).unwrap());
    time("100 new sizes elsewhere", &elsewhere);
}

fn fill_tile(label: &Label, row: usize) {
    label.set_text((row % 1000).to_string());
    label.set_background(Color::PLACEHOLDER);
}

fn jump(rows: &CollectionView<Label>, row: usize) {
    rows.scroll_to_row(row, RowAlignment::Top, Animation::Immediate).unwrap();
}

fn main() {
    scales();
    [10_000, 100_000].into_iter().for_each(scattered_removals);
    scrolled_frames();
    self_measured_rows("a million short rows", 1_000_000, |row| format!("Row {row}{}", "\nand more".repeat(row % 3)));
    self_measured_rows("a million paragraphs", 1_000_000, sentence);
    self_measured_rows("ten million paragraphs", 10_000_000, sentence);
}
