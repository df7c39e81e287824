//! Pictures that an image view is told to have ready.

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::*;

use crate::pictures::*;
use crate::support::*;

fn show(harness: &Harness, image: &ImageView) -> TestWindow {
    let page = View::new();
    page.place(image, |_| Rect::new(0.0, 0.0, 100.0, 60.0));
    harness.show(&page, SIZE)
}

#[test]
fn a_prefetched_picture_has_the_views_pixels_and_shows_in_the_first_frame() {
    let (harness, pictures, image) = (Harness::new(), Pictures::default(), ImageView::new());
    image.prefetch(pictures.source(1));
    let window = show(&harness, &image);
    harness.settle();
    assert_eq!(pictures.take_orders(), [(1, PixelSize::new(100, 60))]);
    assert!(matches!(image.state(), ImageState::Empty));

    window.resize(SIZE, 2.0);
    image.prefetch(pictures.source(2));
    harness.settle();
    assert_eq!(pictures.take_orders(), [(2, PixelSize::new(200, 120))]);
    image.load(pictures.source(2));
    harness.next_frame();
    assert_eq!((window.screenshot().pixel(100, 60), pictures.take_orders()), (item_color(2), vec![]));

    image.set_hidden(true);
    image.prefetch(pictures.source(3));
    harness.settle();
    assert_eq!(pictures.take_orders(), [(3, PixelSize::new(200, 120))]);
}

#[test]
fn only_the_latest_prefetches_go_on_and_they_end_with_the_view() {
    let (harness, pictures, image) = (Harness::new(), Pictures::by_hand(), ImageView::new());
    let _window = show(&harness, &image);
    for item in (0..16).chain([0, 16, 17]) {
        image.prefetch(pictures.source(item));
        harness.advance(ms(20));
    }
    let deliveries = pictures.take_deliveries();
    let cancelled = || Vec::from_iter(deliveries.iter().filter(|(_, each)| each.is_cancelled()).map(|&(item, _)| item));
    assert_eq!((deliveries.len(), cancelled()), (18, vec![1, 2]));
    image.remove_from_superview();
    drop(image);
    harness.advance(ms(20));
    assert_eq!(cancelled().len(), 18);
}
