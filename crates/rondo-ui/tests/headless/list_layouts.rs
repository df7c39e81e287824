//! What every layout gets from the core, and what each of the ready-made ones does.

#[path = "../../../../examples/layouts/masonry.rs"]
mod masonry;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::{Activity, Observer};
use rondo_ui::accesskit::Role;
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Animation, Axis, Batching, CollectionLayout, CollectionView, Color, Direction, FramePlacement};
use rondo_ui::{GridLayout, JustifiedLayout, Key, Label, ListLayout, Placement, Point, Rect, RowAlignment, RowBatch};
use rondo_ui::{ScrollAxes, ScrollView, Selection, SelectionMode, Size, View};

use self::masonry::Masonry;
use crate::reader::Reader;
use crate::support::{Log, MIDDLE, SIZE, assert_equals_full_repaint, show_list};

type Tiles = CollectionView<Label>;

const KINDS: usize = 6;
const HEADER: f64 = 20.0;

fn shape(row: usize) -> f64 {
    [1.5, 0.75, 1.0, 2.0, 0.6, 1.25, 1.0][row % 7]
}

fn use_layout(tiles: &Tiles, kind: usize) {
    match kind {
        0 => tiles.set_layout(ListLayout::uniform(40.0)),
        1 => tiles.set_layout(GridLayout::new(80.0, 8.0, |width| width)),
        2 | 5 => tiles.set_layout(JustifiedLayout::new(70.0, 4.0, shape)),
        3 => tiles.set_layout(Masonry { min_width: 90.0, aspect_ratio: shape }),
        _ => tiles.set_layout(ListLayout::varied(|row| 40.0 * shape(row))),
    }
    tiles.set_axis(if kind < 4 { Axis::Vertical } else { Axis::Horizontal });
}

fn tiles(layout: impl CollectionLayout, count: usize) -> Tiles {
    let tiles = CollectionView::new(layout, Label::default);
    tiles.set_rows(count, |label, row| {
        label.set_text(row.to_string());
        label.set_background(Color::PLACEHOLDER);
    });
    tiles
}

fn show(harness: &Harness, tiles: &Tiles) -> TestWindow {
    let window = harness.show(tiles, SIZE);
    harness.settle();
    window
}

fn show_in_sections(harness: &Harness, kind: usize) -> (Tiles, TestWindow) {
    let tiles = tiles(ListLayout::measured(), 3000);
    use_layout(&tiles, kind);
    tiles.set_section_sizes(&[10, 0, 990, 2000]);
    tiles.set_section_headers(HEADER, Label::default, |label, section| label.set_text(format!("Part {section}")));
    tiles.set_selection_mode(SelectionMode::Multiple);
    let window = show(harness, &tiles);
    (tiles, window)
}

fn jump(harness: &Harness, tiles: &Tiles, row: usize) {
    tiles.scroll_to_row(row, RowAlignment::Top, Animation::Immediate).unwrap();
    harness.settle();
}

fn rect(tiles: &Tiles, row: usize) -> Rect {
    tiles.rect_for_row(row).unwrap()
}

fn start(tiles: &Tiles, row: usize) -> f64 {
    tiles.axis().of(rect(tiles, row).origin())
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.x < b.right() - 0.01 && b.x < a.right() - 0.01 && a.y < b.bottom() - 0.01 && b.y < a.bottom() - 0.01
}

/// Each row in sight has a cell in its own frame, which overlaps no other.
#[track_caller]
fn assert_cells_are_in_place(tiles: &Tiles, window: &TestWindow, context: &str) {
    let visible = tiles.visible_rows();
    let near = visible.start.saturating_sub(10)..(visible.end + 10).min(tiles.row_count());
    let shown: Selection = near.filter(|&row| overlap(rect(tiles, row), tiles.bounds())).collect();
    assert_eq!(tiles.rows_in_rect(tiles.bounds().inset(0.01, 0.01)), shown, "{context}");
    assert!(!shown.is_empty(), "{context}");
    for row in shown.rows() {
        let frame = tiles.with_cell(row, |label| label.superview().unwrap().frame());
        assert!(
            frame.is_some_and(|frame| (frame.origin() - rect(tiles, row).origin()).length() < 1.0),
            "{context}: {row}"
        );
        assert!(shown.rows().all(|other| other == row || !overlap(rect(tiles, row), rect(tiles, other))), "{context}");
    }
    assert_equals_full_repaint(window, context);
}

#[test]
fn every_layout_keeps_its_cells_in_place_through_random_changes() {
    for kind in 0..KINDS {
        let (harness, mut random) = (Harness::new(), fastrand::Rng::with_seed(kind as u64));
        let (tiles, window) = show_in_sections(&harness, kind);
        for step in 0..40 {
            let (count, near) = (tiles.row_count(), tiles.visible_rows().start);
            let row = if random.bool() { near.min(count - 1) } else { random.usize(..count) };
            match random.u8(..7) {
                0 => tiles.insert_rows(row..row + random.usize(..900)).unwrap(),
                1 => tiles.remove_rows(row..(row + random.usize(..250)).min(count - 1)).unwrap(),
                2 => tiles.move_rows(row..row + 1, random.usize(..count)).unwrap(),
                3 => window.resize(Size::new(f64::from(random.u16(250..500)), 300.0), 1.0),
                4 => tiles.set_section_sizes(&[random.usize(..count), 3]),
                5 => tiles.scroll_to(tiles.scroll_offset() + tiles.axis().vector(130.0), Animation::Immediate),
                _ => jump(&harness, &tiles, row),
            }
            harness.settle();
            assert_cells_are_in_place(&tiles, &window, &format!("layout {kind}, step {step}"));
        }
    }
}

#[test]
fn every_layout_has_sections_anchoring_prefetch_and_a_screen_readers_rows() {
    for kind in 0..KINDS {
        let (harness, announced) = (Harness::new(), Log::new());
        let (tiles, window) = show_in_sections(&harness, kind);
        let margin = start(&tiles, 0) - HEADER;
        let end =
            |row| start(&tiles, row) + tiles.axis().of(Point::new(rect(&tiles, row).width, rect(&tiles, row).height));
        assert_eq!(start(&tiles, 10) - (0..10).map(end).fold(0.0, f64::max), 2.0 * (HEADER + margin), "layout {kind}");

        tiles.on_prefetch(announced.writer());
        jump(&harness, &tiles, 1000);
        assert_eq!(start(&tiles, 1000), HEADER + margin, "layout {kind}");
        assert_eq!(announced.take()[0].start, tiles.visible_rows().end, "layout {kind}");
        tiles.insert_rows(3..10).unwrap();
        harness.settle();
        assert_eq!(start(&tiles, 1007), HEADER + margin, "layout {kind}");

        let reader = Reader::connect(&harness, &window);
        assert_eq!(reader.first(Role::ListBox).data().size_of_set(), Some(3007));
        let places: Vec<_> =
            reader.all(Role::ListBoxOption).iter().filter_map(|row| row.data().position_in_set()).collect();
        assert!(places.contains(&1007) && places.is_sorted(), "layout {kind}: {places:?}");
    }
}

#[test]
fn clicks_and_keys_select_in_every_layout() {
    for kind in 0..KINDS {
        let harness = Harness::new();
        let (tiles, window) = show_in_sections(&harness, kind);
        let selected_after = |key| {
            window.key(key);
            harness.settle();
            tiles.selection().first().unwrap()
        };
        window.click(rect(&tiles, 1).center());
        harness.settle();
        assert_eq!(tiles.selection(), (1..2).into(), "layout {kind}");
        let (onwards, back) = if kind < 4 { (Key::Down, Key::Up) } else { (Key::Right, Key::Left) };
        let mut row = 1;
        for key in [onwards; 14].into_iter().chain([Key::PageDown, Key::PageUp, back, back]) {
            let next = selected_after(key);
            assert_eq!(
                start(&tiles, next) > start(&tiles, row),
                key == onwards || key == Key::PageDown,
                "layout {kind}"
            );
            assert!(next != row && overlap(rect(&tiles, next), tiles.bounds()), "layout {kind}: {next}");
            row = next;
        }
        assert_eq!([selected_after(Key::End), selected_after(Key::Home), selected_after(back)], [2999, 0, 0]);
    }
}

#[test]
fn arrows_in_a_masonry_follow_the_frames() {
    let (harness, tiles) = (Harness::new(), tiles(Masonry { min_width: 90.0, aspect_ratio: shape }, 100));
    let _window = show(&harness, &tiles);
    // The four columns start with heights of 60, 120, 90 and 45, so the fifth row goes into the last.
    let ways = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
    assert_eq!(ways.map(|way| tiles.neighbor_of_row(3, way)), [None, Some(4), Some(2), None]);
    assert_eq!(ways.map(|way| tiles.neighbor_of_row(5, way))[..3], [Some(0), Some(8), None]);
    assert_eq!(tiles.rows_in_rect(Rect::new(0.0, 110.0, 400.0, 5.0)), [1, 4, 5, 6].into_iter().collect());
}

#[test]
fn justified_lines_fill_the_width_and_keep_the_shapes() {
    let (harness, tiles) = (Harness::new(), tiles(JustifiedLayout::new(70.0, 4.0, shape), 1000));
    let _window = show(&harness, &tiles);
    (0..1000).for_each(|row| _ = rect(&tiles, row));
    for row in 0..999 {
        let (frame, next) = (rect(&tiles, row), rect(&tiles, row + 1));
        assert!((frame.width / shape(row) - frame.height).abs() <= 0.51, "{row}: {frame:?}");
        assert!((50.0..105.0).contains(&frame.height), "{row}: {frame:?}");
        let (gap, end) =
            if next.y == frame.y { (next.x - frame.right(), 396.0) } else { (next.y - frame.bottom(), frame.right()) };
        assert!((gap - 4.0).abs() < 1e-6 && (end - 396.0).abs() < 1e-6, "{row}: {frame:?}, {next:?}");
    }
    assert!(rect(&tiles, 999).height <= 70.0);
}

#[test]
fn a_million_justified_rows_are_asked_for_their_shapes_only_near_the_viewport() {
    let (harness, asked, wide) = (Harness::new(), Rc::new(Cell::new(0)), Rc::new(Cell::new(usize::MAX)));
    let (count, is_wide) = (asked.clone(), wide.clone());
    let ratio = move |row| {
        count.update(|count| count + 1);
        if is_wide.get() == row { 3.0 } else { 1.0 }
    };
    let tiles = tiles(JustifiedLayout::new(70.0, 4.0, ratio), 1_000_000);
    let window = show(&harness, &tiles);
    let asked_since = || {
        harness.settle();
        asked.take()
    };
    assert_eq!(asked_since(), 256);
    jump(&harness, &tiles, 999_999);
    assert_eq!((asked_since(), rect(&tiles, 999_999).bottom()), (320, 298.0));
    jump(&harness, &tiles, 512_100);
    let top = start(&tiles, 512_100);
    assert_eq!(asked_since(), 256);
    tiles.insert_rows(0..5).unwrap();
    tiles.invalidate_row_sizes(0..400_000).unwrap();
    assert_eq!((asked_since(), start(&tiles, 512_105)), (0, top));
    wide.set(512_115);
    tiles.invalidate_row_sizes(512_115..512_116).unwrap();
    assert_eq!((asked_since(), start(&tiles, 512_105)), (256, top));
    assert_eq!((rect(&tiles, 512_115).width / rect(&tiles, 512_115).height).round(), 3.0);
    window.resize(Size::new(500.0, 300.0), 1.0);
    assert!(asked_since() <= 512 && start(&tiles, 512_105) == top);
}

#[test]
fn another_layout_keeps_the_row_being_read_and_the_selection() {
    let harness = Harness::new();
    let (tiles, window) = show_in_sections(&harness, 0);
    tiles.set_selection(1502..1504).unwrap();
    jump(&harness, &tiles, 1501);
    for kind in (1..KINDS).chain([0]) {
        use_layout(&tiles, kind);
        harness.settle();
        assert!((0.0..=HEADER + 4.0).contains(&start(&tiles, 1501)), "layout {kind}: {}", start(&tiles, 1501));
        assert_cells_are_in_place(&tiles, &window, &format!("layout {kind}"));
    }
    assert_eq!(tiles.selection(), (1502..1504).into());
}

#[test]
fn a_strip_measures_the_widths_of_its_cells() {
    let (harness, strip) = (Harness::new(), tiles(ListLayout::measured(), 200));
    strip.set_axis(Axis::Horizontal);
    let _window = show(&harness, &strip);
    let width = Label::new("0").size_that_fits(None).width;
    assert_eq!(rect(&strip, 0), Rect::new(0.0, 0.0, width.round(), 300.0));
    assert_eq!([Direction::Right, Direction::Down].map(|way| strip.neighbor_of_row(0, way)), [Some(1), None]);
}

#[test]
fn a_list_that_sticks_to_its_top_shows_new_rows_only_while_it_is_there() {
    let harness = Harness::new();
    let (list, _window) = show_list(&harness, 100);
    list.set_sticks_to_top(true);
    list.insert_rows(0..3).unwrap();
    harness.settle();
    assert_eq!(list.visible_rows(), 0..10);
    jump(&harness, &list, 1);
    list.insert_rows(0..3).unwrap();
    harness.settle();
    assert_eq!(list.visible_rows(), 4..14);
}

#[test]
fn broad_content_scrolls_across_under_a_pinned_header() {
    let (harness, seen) = (Harness::new(), Log::new());
    let (list, window) = show_list(&harness, 100);
    let header = Label::new("Name");
    header.set_background(Color::BACKGROUND);
    list.set_pinned_header(Some(&header));
    list.set_content_breadth(|viewport| 3.0 * viewport);
    list.on_visible_breadth(seen.writer());
    harness.settle();
    list.scroll_to(Point::new(5000.0, 60.0), Animation::Immediate);
    harness.settle();
    let height = header.frame().height;
    assert_eq!(seen.take(), [0.0..400.0, 800.0..1200.0]);
    assert_eq!((header.frame().x, rect(&list, 2)), (-800.0, Rect::new(-800.0, height, 1200.0, 30.0)));
    assert_eq!([height - 1.0, height + 1.0].map(|y| list.row_at(Point::new(9.0, y))), [None, Some(2)]);
    assert_equals_full_repaint(&window, "scrolled across");
}

struct Scripted<F>(Batching, F);

impl<F: Fn(usize) -> Rect + 'static> CollectionLayout for Scripted<F> {
    fn place(&self, batch: &RowBatch<'_>) -> Box<dyn Placement> {
        Box::new(FramePlacement::new((0..batch.rows().len()).map(&self.1)))
    }

    fn batching(&self) -> Batching {
        self.0
    }
}

#[test]
fn a_layout_may_answer_nonsense_and_use_its_view() {
    for batching in [Batching::BySection, Batching::About(0), Batching::ByRow] {
        let (harness, view) = (Harness::new(), Rc::new(RefCell::new(None::<Tiles>)));
        let own = view.clone();
        let frame = move |item: usize| {
            if let Some(tiles) = own.borrow().as_ref().filter(|tiles| tiles.rect_for_row(50).is_some()) {
                tiles.remove_rows(50..tiles.row_count()).unwrap();
            }
            let odd = [f64::NAN, f64::INFINITY, -5.0, 0.0, 30.0];
            Rect::new(odd[item % 5], odd[item / 2 % 5], odd[(item + 4) % 5], odd[item / 3 % 5])
        };
        let tiles = tiles(Scripted(batching, frame), 60);
        view.replace(Some(tiles.clone()));
        tiles.set_selection_mode(SelectionMode::Single);
        let window = show(&harness, &tiles);
        window.click(MIDDLE);
        for key in
            [Key::Down, Key::Down, Key::Right, Key::PageDown, Key::End, Key::Up, Key::PageUp, Key::Left, Key::End]
        {
            window.key(key);
            harness.settle();
        }
        assert_eq!((tiles.row_count(), tiles.selection().first()), (50, Some(49)), "{batching:?}");
        assert!(tiles.rows_in_rect(Rect::new(f64::NAN, 0.0, 9.0, 9.0)).is_empty());
        view.take().as_ref().map(AsRef::<View>::as_ref).inspect(|view| view.remove_from_superview());
    }
}

#[test]
fn a_rubber_band_selects_what_it_touches_in_every_layout() {
    for kind in 0..KINDS {
        let harness = Harness::new();
        let (tiles, window) = show_in_sections(&harness, kind);
        harness.drag(&window, (75.0, 65.0), (290.0, 210.0), Duration::from_millis(100));
        harness.settle();
        let band = Rect::new(75.0, 65.0, 215.0, 145.0);
        let touched: Selection = (0..50).filter(|&row| overlap(rect(&tiles, row), band)).collect();
        assert!(touched.len() > 2 && tiles.selection() == touched, "{kind}: {:?}", tiles.selection());
    }
}

#[test]
fn a_dragged_row_lands_where_it_was_dropped_in_every_layout_while_rows_glide_and_scroll() {
    for kind in 0..KINDS {
        let (harness, items) = (Harness::new(), Rc::new(RefCell::new(Vec::from_iter(0..3000))));
        let (tiles, window) = show_in_sections(&harness, kind);
        let (shown, reordered) = (items.clone(), items.clone());
        tiles.set_rows(3000, move |label, row| label.set_text(shown.borrow()[row].to_string()));
        tiles.on_reorder(move |reorder| reorder.apply(&mut reordered.borrow_mut()));
        tiles.set_edit_animation(Animation::Animated);
        harness.settle();
        harness.begin_drag(&window, rect(&tiles, 1).center(), (398.0, 298.0));
        // Straight after each commit, because the drag then looks for its target again and moves its mark.
        let (watched, first) = (window.clone(), window.frames());
        let mut seen = first;
        let watch = Observer::new(Activity::BEFORE_WAITING).order(i32::MAX).start(move |_| {
            if std::mem::replace(&mut seen, watched.frames()) != seen {
                assert_equals_full_repaint(&watched, format!("{kind}: {seen}"));
            }
        });
        for frame in 0..120 {
            if frame % 20 == 5 {
                let row = tiles.visible_rows().start + 2;
                items.borrow_mut().remove(row);
                tiles.remove_rows(row..row + 1).unwrap();
            }
            harness.next_frame();
        }
        assert!(window.frames() >= first + 100, "{kind}");
        drop(watch);
        window.move_pointer(MIDDLE);
        harness.advance(Duration::from_millis(400));
        let near = tiles.rows_in_rect(Rect::at(MIDDLE, Size::ZERO).inset(-5.0, -5.0));
        window.release();
        harness.settle();
        let row = items.borrow().iter().position(|&item| item == 1).unwrap();
        assert!(row > 10 && near.rows().any(|other| other.abs_diff(row) <= 1), "{kind}: {row} is not by {near:?}");
        assert_eq!(tiles.selection(), (row..row + 1).into(), "{kind}");
        assert_cells_are_in_place(&tiles, &window, &kind.to_string());
    }
}

#[test]
fn a_pointer_that_stays_at_an_edge_scrolls_faster_and_faster() {
    let harness = Harness::new();
    let (tiles, window) = show_in_sections(&harness, 0);
    harness.begin_drag(&window, MIDDLE, (200.0, 299.0));
    let ways = [(); 4].map(|()| {
        let before = tiles.scroll_offset().y;
        harness.advance(Duration::from_secs(1));
        tiles.scroll_offset().y - before
    });
    assert!(ways.is_sorted() && (200.0..350.0).contains(&ways[0]) && ways[3] > 1000.0, "{ways:?}");
}

#[test]
fn a_plain_wheel_scrolls_a_strip_unless_a_page_around_it_scrolls() {
    for (page_height, offsets) in [(300.0, [60.0, 0.0]), (900.0, [0.0, 60.0])] {
        let (harness, strip) = (Harness::new(), tiles(ListLayout::uniform(40.0), 100));
        strip.set_axis(Axis::Horizontal);
        let page = ScrollView::new(&strip, ScrollAxes::Vertical);
        page.set_content_size(Size::new(0.0, page_height));
        let window = harness.show(&page, SIZE);
        window.move_pointer(MIDDLE);
        harness.settle();
        window.wheel(1.0);
        harness.settle();
        assert_eq!([strip.scroll_offset().x, page.scroll_offset().y].map(f64::round), offsets);
    }
}

#[test]
fn a_grid_keeps_the_columns_that_it_was_given() {
    let harness = Harness::new();
    // Ten cells of the least width need 102, with the spacing between and beside them.
    let too_many = [(usize::MAX, 102.0, 10), (usize::MAX, 101.0, 9)];
    for (count, width, expected) in [(3, 200.0, 3), (3, 900.0, 3), (0, 900.0, 1)].into_iter().chain(too_many) {
        let grid = CollectionView::new(GridLayout::with_columns(count, 2.0, |_| 20.0), Label::default);
        grid.set_rows(50, |_, _| {});
        let _window = harness.show(&grid, Size::new(width, 300.0));
        assert_eq!(grid.neighbor_of_row(0, Direction::Down), Some(expected));
    }
}

#[test]
fn the_top_row_is_the_one_that_was_scrolled_to_the_top() {
    for (axis, header) in [(Axis::Vertical, 0.0), (Axis::Vertical, 70.0), (Axis::Horizontal, 70.0)] {
        let harness = Harness::new();
        let grid = CollectionView::new(GridLayout::with_columns(2, 4.0, |_| 20.0), Label::default);
        grid.set_axis(axis);
        grid.set_section_headers(header, Label::default, |_, _| {});
        let _window = harness.show(&grid, SIZE);
        assert_eq!(grid.top_row(), None);
        grid.set_rows(1000, |_, _| {});
        grid.set_section_sizes(&[100, 900]);
        for row in [0, 50, 100, 400] {
            grid.scroll_to_row(row, RowAlignment::Top, Animation::Immediate).unwrap();
            harness.settle();
            assert_eq!(grid.top_row(), Some(row), "{axis:?} under {header}");
        }
    }
}
