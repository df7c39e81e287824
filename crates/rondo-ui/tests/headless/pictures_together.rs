//! Animations and the picture view where they meet tables, panes, dialogs and the desktop.

use std::cell::RefCell;
use std::rc::Rc;

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::*;

use crate::image_animation::endless;
use crate::support::*;

/// Animations in a table's column, each with its item as its blue.
fn animated_table(harness: &Harness) -> (TableView, Rc<RefCell<Vec<u8>>>, TestWindow) {
    let (table, items) = (TableView::new(), Rc::new(RefCell::new(Vec::from_iter(1..=30))));
    let (sources, shown): (Vec<_>, _) = ((0..=30).map(endless).collect(), items.clone());
    let fill = move |image: &ImageView, row: usize| image.load(&sources[usize::from(shown.borrow()[row])]);
    table.add_column(Column::new("Picture", ImageView::new, fill).width(80.0));
    table.add_column(Column::text("Row", |row| row.to_string()).width(900.0));
    table.set_row_height(50.0);
    table.set_row_count(30);
    table.set_edit_animation(Animation::Animated);
    let window = harness.show(&table, SIZE);
    harness.settle();
    (table, items, window)
}

/// The item and the frame that show in a row.
fn shown(table: &TableView, window: &TestWindow, row: usize) -> (u8, u8) {
    let y = table.rect_for_row(row).unwrap().center().y;
    let [_, frame, _, item] = window.screenshot().pixel(40, y as u32).to_be_bytes();
    (item, frame)
}

#[test]
fn an_animation_in_a_table_goes_on_with_its_item_through_an_animated_edit_and_a_live_resize() {
    let harness = Harness::new();
    let (table, items, window) = animated_table(&harness);
    // Settling takes time too, so go to the middle of a frame, and count from there.
    assert!(harness.next_image_frame());
    harness.advance(ms(50));
    let (item, first) = shown(&table, &window, 2);
    assert_eq!(item, 3);
    items.borrow_mut().remove(0);
    table.remove_rows(0..1).unwrap();
    harness.advance(ms(500));
    assert_eq!(shown(&table, &window, 1), (3, first + 5));

    window.live_resize(Size::new(500.0, 400.0), ms(400));
    harness.advance(ms(500));
    assert_eq!(shown(&table, &window, 1), (3, first + 10));
    assert_equals_full_repaint(&window, "resized");
}

#[test]
fn animations_rest_when_minimised_scrolled_out_sideways_or_the_desktop_reduces_motion() {
    let harness = Harness::new();
    let (table, _, window) = animated_table(&harness);
    let playing = || {
        harness.advance(ms(600));
        ImageLoader::current().statistics().playing_animations
    };
    assert_eq!(playing(), 6);
    window.minimize();
    assert_eq!(playing(), 0);
    window.raise();
    assert_eq!(playing(), 6);
    table.scroll_to(Point::new(300.0, 0.0), Animation::Immediate);
    assert_eq!(playing(), 0);
    table.scroll_to(Point::ZERO, Animation::Immediate);
    assert_eq!(playing(), 6);
    harness.change_desktop_settings(|settings| settings.reduced_motion = true);
    assert_eq!((playing(), shown(&table, &window, 0)), (0, (1, 0)));
}

#[test]
fn a_picture_in_a_pane_of_a_dialog_sharpens_after_a_divider_has_moved_during_its_load() {
    let (harness, picture) = (Harness::new(), PictureView::new());
    let mut file = std::io::Cursor::new(Vec::new());
    let photo = image::RgbImage::from_fn(1200, 800, |x, y| image::Rgb([x as u8, y as u8, (x ^ y) as u8]));
    photo.write_to(&mut file, image::ImageFormat::Png).unwrap();
    let split = SplitView::row().with_sized(View::new(), Sizing::Fixed(100.0)).with(&picture);
    let window = harness.show(View::new(), Size::new(700.0, 500.0));
    let page = Stack::column().align(Align::Stretch).with_sized(&split, Sizing::Fixed(300.0));
    let _answer = Dialog::<()>::new(page).width(500.0).show(&window);
    harness.settle();
    picture.load(ImageSource::from_bytes(file.into_inner()));
    picture.set_picture_zoom(PictureZoom::ActualSize, Animation::Immediate);
    let (frame, divider) = (picture.frame_in_window(), Point::new(-0.5, 100.0));
    harness.drag(&window, frame.origin() + divider, frame.origin() + divider + Point::new(80.0, 0.0), ms(100));
    harness.settle();
    assert_eq!(picture.frame_in_window().width, frame.width - 80.0);
    assert_eq!((picture.is_sharp(), picture.picture_zoom()), (true, PictureZoom::ActualSize));
    assert_equals_full_repaint(&window, "at its actual size");
}
