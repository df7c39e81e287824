//! Pictures take memory only on and near the screen.

use rondo_ui::testing::Harness;
use rondo_ui::*;

use crate::pictures::*;
use crate::support::*;

/// The bytes of the pictures that views hold. It empties the cache of all others.
fn held() -> usize {
    let loader = ImageLoader::current();
    loader.set_budget(0);
    let held = loader.statistics().cached_bytes;
    loader.set_budget(ImageLoader::DEFAULT_BUDGET);
    held
}

const SCREENFUL: usize = 400 * 300 * 4;

#[test]
fn spare_and_hidden_cells_hold_no_pictures() {
    let (harness, pictures) = (Harness::new(), Pictures::default());
    let (list, window) = pictures.show(&harness, 1000);
    harness.settle();
    assert!((SCREENFUL..3 * SCREENFUL).contains(&held()));
    list.set_hidden(true);
    harness.settle();
    list.set_hidden(false);
    harness.next_frame();
    assert_eq!(placeholders(&list, &window), 0, "what the cache still has comes back at once");
    list.set_hidden(true);
    harness.settle();
    assert_eq!(held(), 0);
    list.set_hidden(false);
    harness.settle();
    assert_eq!(placeholders(&list, &window), 0);
    list.reload_all(0);
    harness.settle();
    assert_eq!(held(), 0);
}

#[test]
fn in_a_scroll_view_only_pictures_near_the_viewport_are_loaded_and_held() {
    let (harness, pictures, column) = (Harness::new(), Pictures::default(), Stack::column());
    for item in 0..100 {
        let image = ImageView::new();
        image.load(pictures.source(item));
        _ = column.clone().with_sized(image, Sizing::Fixed(300.0));
    }
    let page = ScrollView::new(column, ScrollAxes::Vertical);
    let window = harness.show(&page, SIZE);
    harness.settle();
    assert_eq!(pictures.take_orders().len(), 3);
    for item in (1..30).chain([90, 89]) {
        page.scroll_to(Point::new(0.0, 300.0 * item as f64), Animation::Immediate);
        harness.next_frame();
        assert_eq!(window.screenshot().pixel(10, 10) == item_color(item), item != 90, "item {item}");
        harness.settle();
        assert!(window.screenshot().pixel(10, 10) == item_color(item) && held() < 6 * SCREENFUL);
    }
}

#[test]
fn a_picture_that_decides_its_size_keeps_it_far_from_the_viewport() {
    let (harness, pictures, column) = (Harness::new(), Pictures::default(), Stack::column());
    for item in 0..40 {
        let image = ImageView::new();
        image.set_size_limit(Size::new(400.0, 300.0));
        image.load(pictures.source(item));
        column.add_subview(image);
    }
    let page = ScrollView::new(&column, ScrollAxes::Vertical);
    let window = harness.show(&page, SIZE);
    harness.settle();
    assert!(held() < 6 * SCREENFUL);
    page.scroll_to(Point::new(0.0, 9000.0), Animation::Immediate);
    harness.next_frame();
    assert_eq!(column.frame().height, 12_000.0);
    harness.settle();
    assert_eq!((column.frame().height, window.screenshot().pixel(10, 10)), (12_000.0, item_color(30)));
}
