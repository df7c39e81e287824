//! Images in lists.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use rondo_loop::{Activity, Mode, Observer};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Bitmap, Color, ImageDelivery, ImageKey, ImageLoader, ImageProvider, ImageSource, ImageState, ImageView, Key,
    ListView, PixelSize,
};

use crate::support::*;

fn row_color(row: usize) -> u32 {
    0xFF00_0000 | row as u32
}

fn deliver(row: usize, delivery: ImageDelivery) {
    let size = delivery.size();
    delivery.complete(Ok(Bitmap::new(size, vec![row_color(row); size.area()]).into()));
}

/// The picture of a row is one colour. Every order for one is noted, and answered at once.
#[derive(Clone, Default)]
struct Pictures(Arc<Mutex<Vec<(usize, PixelSize)>>>);

struct Picture(usize, Pictures);

impl ImageProvider for Picture {
    fn key(&self) -> ImageKey {
        ImageKey::new("row", self.0 as u64)
    }

    fn provide(&self, delivery: ImageDelivery) {
        self.1.0.lock().unwrap().push((self.0, delivery.size()));
        deliver(self.0, delivery);
    }
}

impl Pictures {
    fn source(&self, row: usize) -> ImageSource {
        ImageSource::from_provider(Picture(row, self.clone()))
    }

    fn take_orders(&self) -> Vec<(usize, PixelSize)> {
        std::mem::take(&mut self.0.lock().unwrap())
    }

    fn show(&self, harness: &Harness, rows: usize) -> (ListView<ImageView>, TestWindow) {
        let (list, pictures) = (ListView::new(ImageView::new), self.clone());
        list.set_row_height(ROW_HEIGHT);
        list.set_rows(rows, move |image, row| image.load(pictures.source(row)));
        let window = harness.show(&list, SIZE);
        window.move_pointer(MIDDLE);
        (list, window)
    }
}

/// The number of scanlines that show a placeholder. Any other must show its own row's picture.
#[track_caller]
fn placeholders(list: &ListView<ImageView>, window: &TestWindow) -> usize {
    let (screen, offset) = (window.screenshot(), list.scroll_offset().y.round() as usize);
    let waiting = |y: &usize| {
        let (found, row) = (screen.pixel(10, *y as u32), (offset + y) / ROW_HEIGHT as usize);
        assert!([row_color(row), pixel(Color::PLACEHOLDER)].contains(&found), "row {row} shows {found:08X}");
        found != row_color(row)
    };
    (0..SIZE.height as usize).filter(waiting).count()
}

#[test]
fn no_turn_installs_two_images() {
    let (harness, log) = (Harness::new(), Log::new());
    let record = log.writer();
    let _turns = Observer::new(Activity::BEFORE_TIMERS | Activity::EXIT)
        .start(move |_| record(ImageLoader::current().statistics().installs));
    let (list, window) = Pictures::default().show(&harness, 1000);
    window.wheel(30.0);
    harness.settle();
    let installs = log.take();
    assert!(*installs.last().unwrap() >= 30);
    assert_eq!(installs.windows(2).map(|turn| turn[1] - turn[0]).max(), Some(1));
    assert_eq!(placeholders(&list, &window), 0);
}

#[test]
fn images_arrive_during_a_drag() {
    let harness = Harness::new();
    let (list, window) = Pictures::default().show(&harness, 1000);
    window.press(MIDDLE);
    window.move_pointer((200.0, -6000.0));
    harness.advance(ms(100));
    assert_eq!((mode(&harness), placeholders(&list, &window)), (Mode::TRACKING, 0));
    assert!(list.visible_rows().start > 200);
}

#[test]
fn a_cached_image_shows_in_the_first_frame_that_asks_for_it() {
    let (harness, pictures) = (Harness::new(), Pictures::default());
    let (list, window) = pictures.show(&harness, 1000);
    harness.settle();
    window.key(Key::End);
    harness.settle();
    pictures.take_orders();
    window.key(Key::Home);
    harness.next_frame();
    assert_eq!((list.visible_rows(), placeholders(&list, &window)), (0..10, 0));
    list.reload_all(1000);
    harness.next_frame();
    assert_eq!((placeholders(&list, &window), pictures.take_orders()), (0, vec![]));
}

#[test]
fn images_are_decoded_at_the_size_shown_and_again_when_it_grows() {
    let (harness, pictures) = (Harness::new(), Pictures::default());
    let (_list, window) = pictures.show(&harness, 100);
    harness.settle();
    let sizes = || pictures.take_orders().into_iter().map(|(_, size)| size).collect::<HashSet<_>>();
    assert_eq!(sizes(), [PixelSize::new(400, 30)].into());
    window.resize(SIZE, 2.0);
    harness.settle();
    assert_eq!(sizes(), [PixelSize::new(800, 60)].into());
}

#[test]
fn a_file_that_cannot_be_decoded_marks_its_row_and_no_other() {
    let (harness, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let path = |row: usize| folder.path().join(format!("{row}.png"));
    for row in [0, 2] {
        image::RgbImage::from_pixel(40, 30, image::Rgb([0, 0, 200])).save(path(row)).unwrap();
    }
    std::fs::write(path(1), "not a picture").unwrap();
    let (list, paths) = (ListView::new(ImageView::new), [0, 1, 2].map(path));
    list.set_row_height(100.0);
    list.set_rows(3, move |image, row| image.load(&paths[row]));
    let window = harness.show(&list, SIZE);
    harness.settle();

    let Some(ImageState::Failed(error)) = list.with_cell(1, ImageView::state) else { panic!("row 1 did not fail") };
    assert!(error.to_string().contains("1.png"), "{error}");
    let screen = window.screenshot();
    assert_eq!([screen.pixel(200, 50), screen.pixel(200, 250)], [0xFF00_00C8; 2]);
    assert_eq!(
        [screen.pixel(20, 150), screen.pixel(200, 147)],
        [Color::SECONDARY_BACKGROUND, Color::SECONDARY_LABEL].map(pixel)
    );
}
