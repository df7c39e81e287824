//! Pictures while their size changes.

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::*;

use crate::pictures::*;
use crate::support::*;

fn show_grid(harness: &Harness, pictures: &Pictures) -> (GridView<ImageView>, TestWindow) {
    let (grid, pictures) = (GridView::new(ImageView::new), pictures.clone());
    grid.set_cell_size(100.0, 0.0, |width| width);
    grid.set_rows(1000, move |image, item| image.load(pictures.source(item)));
    let window = harness.show(&grid, SIZE);
    harness.settle();
    (grid, window)
}

fn assert_sharp(grid: &GridView<ImageView>) {
    for item in grid.visible_rows() {
        let (state, size) = grid.with_cell(item, |image| (image.state(), image.bounds().size())).unwrap();
        let wanted = PixelSize::new(size.width as u32, size.height as u32);
        assert!(matches!(&state, ImageState::Ready(bitmap) if bitmap.size() == wanted), "{state:?} for {wanted:?}");
    }
}

fn is_free_of_placeholders(window: &TestWindow) -> bool {
    !window.screenshot().pixels().contains(&pixel(Color::PLACEHOLDER))
}

#[test]
fn a_live_resize_stretches_and_then_loads_what_is_visible_once() {
    let (harness, pictures) = (Harness::new(), Pictures::default());
    let (grid, window) = show_grid(&harness, &pictures);
    pictures.take_orders();
    for step in 1..=30 {
        window.resize(Size::new(400.0 + 2.0 * f64::from(step), 300.0), 1.0);
        harness.advance(ms(40));
        assert!(is_free_of_placeholders(&window) && pictures.take_orders().is_empty(), "step {step}");
        assert_equals_full_repaint(&window, step);
    }
    harness.settle();
    assert_sharp(&grid);
    assert_eq!(pictures.take_orders().len(), grid.visible_rows().len());
    grid.scroll_to_row(16, RowAlignment::Top, Animation::Immediate).unwrap();
    harness.settle();
    assert_sharp(&grid);
}

#[test]
fn a_size_slider_turns_no_seen_photo_grey_and_shrinking_asks_for_none_again() {
    let (harness, pictures) = (Harness::new(), Pictures::default());
    let (grid, window) = show_grid(&harness, &pictures);
    for tile in [130.0, 200.0, 400.0, 200.0, 130.0] {
        grid.set_cell_size(tile, 0.0, |width| width);
        harness.next_frame();
        assert!(is_free_of_placeholders(&window), "{tile}");
    }
    harness.settle();
    pictures.take_orders();
    grid.set_cell_size(80.0, 0.0, |width| width);
    harness.next_frame();
    assert!(is_free_of_placeholders(&window));
    harness.settle();
    assert_sharp(&grid);
    assert!(pictures.take_orders().iter().all(|(item, _)| *item >= 24));
}

#[test]
fn a_resize_neither_restarts_a_load_nor_retries_a_failure() {
    for fails in [false, true] {
        let (harness, pictures, image) = (Harness::new(), Pictures::by_hand(), ImageView::new());
        image.load(pictures.source(usize::from(fails)));
        let window = harness.show(&image, SIZE);
        let resize = |from: u32| {
            for step in from..from + 15 {
                window.resize(Size::new(400.0 - f64::from(step), 300.0), 1.0);
                harness.advance(ms(200));
            }
        };
        resize(1);
        let [order] = pictures.take_deliveries().try_into().unwrap();
        if fails {
            order.1.complete(Err(ImageErrorKind::HttpStatus(401)))
        } else {
            deliver(order)
        }
        resize(16);
        assert_eq!((pictures.take_orders().len(), matches!(image.state(), ImageState::Failed(_))), (1, fails));
    }
}
