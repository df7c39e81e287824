//! Pictures for the tests of image views.

use std::sync::{Arc, Mutex};

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Bitmap, Color, ImageDelivery, ImageKey, ImageProvider, ImageSource, ImageView, ListView, PixelSize};

use crate::support::*;

pub(crate) fn item_color(item: usize) -> u32 {
    0xFF00_0000 | item as u32
}

pub(crate) fn solid(size: PixelSize, color: u32) -> Bitmap {
    Bitmap::new(size, vec![color; size.area()])
}

pub(crate) fn deliver((item, delivery): (usize, ImageDelivery)) {
    let bitmap = solid(delivery.size(), item_color(item));
    delivery.complete(Ok(bitmap.into()));
}

/// The picture of an item is one colour. Every order for one is noted, and by default answered at once.
#[derive(Clone, Default)]
pub(crate) struct Pictures(Arc<Mutex<Orders>>);

#[derive(Default)]
struct Orders {
    noted: Vec<(usize, PixelSize)>,
    held: Option<Vec<(usize, ImageDelivery)>>,
}

struct Picture(usize, Pictures);

impl ImageProvider for Picture {
    fn key(&self) -> ImageKey {
        ImageKey::new("item", self.0 as u64)
    }

    fn provide(&self, delivery: ImageDelivery) {
        let mut orders = self.1.0.lock().unwrap();
        orders.noted.push((self.0, delivery.size()));
        match &mut orders.held {
            Some(held) => held.push((self.0, delivery)),
            None => deliver((self.0, delivery)),
        }
    }
}

impl Pictures {
    /// Pictures that the test delivers.
    pub(crate) fn by_hand() -> Self {
        Self(Arc::new(Mutex::new(Orders { noted: Vec::new(), held: Some(Vec::new()) })))
    }

    pub(crate) fn source(&self, item: usize) -> ImageSource {
        ImageSource::from_provider(Picture(item, self.clone()))
    }

    pub(crate) fn take_orders(&self) -> Vec<(usize, PixelSize)> {
        std::mem::take(&mut self.0.lock().unwrap().noted)
    }

    pub(crate) fn take_deliveries(&self) -> Vec<(usize, ImageDelivery)> {
        self.0.lock().unwrap().held.replace(Vec::new()).expect("pictures by hand")
    }

    /// A list in which each row shows the item of its own number.
    pub(crate) fn show(&self, harness: &Harness, rows: usize) -> (ListView<ImageView>, TestWindow) {
        let pictures = self.clone();
        show_images(harness, rows, move |row| pictures.source(row))
    }
}

pub(crate) fn show_images(
    harness: &Harness,
    rows: usize,
    source_of: impl Fn(usize) -> ImageSource + 'static,
) -> (ListView<ImageView>, TestWindow) {
    let list = ListView::new(ImageView::new);
    list.set_row_height(ROW_HEIGHT);
    list.set_rows(rows, move |image, row| image.load(source_of(row)));
    let window = harness.show(&list, SIZE);
    window.move_pointer(MIDDLE);
    (list, window)
}

/// The number of scanlines that show a placeholder. Any other must show the item of its row's number.
#[track_caller]
pub(crate) fn placeholders(list: &ListView<ImageView>, window: &TestWindow) -> usize {
    placeholders_among(list, window, |row| row)
}

#[track_caller]
pub(crate) fn placeholders_among(
    list: &ListView<ImageView>,
    window: &TestWindow,
    item_of: impl Fn(usize) -> usize,
) -> usize {
    // Snapping takes what is within a ten-thousandth of a half for a half, and rounds it up.
    let (screen, offset) = (window.screenshot(), (list.scroll_offset().y + 0.500_1) as usize);
    let waiting = |y: &usize| {
        let (found, row) = (screen.pixel(10, *y as u32), (offset + y) / ROW_HEIGHT as usize);
        let own = item_color(item_of(row));
        assert!(
            [own, pixel(Color::PLACEHOLDER)].contains(&found),
            "row {row} shows {found:08X}, not {own:08X}, at {y} from {:?}",
            list.scroll_offset()
        );
        found != own
    };
    (0..SIZE.height as usize).filter(waiting).count()
}
