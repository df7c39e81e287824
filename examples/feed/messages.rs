//! Made-up messages between a weather station and its owner.

use rondo_ui::{Bitmap, ImageDelivery, ImageKey, ImageProvider, ImageSource, PixelSize};

const QUESTIONS: [&str; 4] =
    ["How is it up there?", "Any rain on the way?", "Send me the last readings, please.", "Thanks!"];
const REPORTS: [&str; 6] = [
    "The wind has turned to the west and is picking up.",
    "Pressure is falling slowly.",
    "Clouds are building over the ridge, and the first showers should reach the valley within two hours.",
    "The battery is full.",
    "Visibility is good.",
    "There was a light frost before dawn, but the ground has dried since.",
];

#[derive(Clone, Copy, PartialEq, Hash)]
pub(crate) enum Kind {
    Sent,
    Received,
    Picture,
}

pub(crate) struct Message {
    pub(crate) number: i64,
    pub(crate) text: String,
    kind: Kind,
}

impl Message {
    pub(crate) fn numbered(number: i64) -> Self {
        let mut random = fastrand::Rng::with_seed(number as u64);
        let (kind, text) = match random.u8(..10) {
            0..3 => (Kind::Sent, QUESTIONS[random.usize(..QUESTIONS.len())].into()),
            3..8 => (Kind::Received, random.fork().choose_multiple(REPORTS, random.usize(1..4)).join(" ")),
            _ => (Kind::Picture, "Temperature over the last day".into()),
        };
        Self { number, text, kind }
    }

    pub(crate) fn kind(&self) -> Kind {
        self.kind
    }

    pub(crate) fn picture(&self) -> Option<ImageSource> {
        (self.kind == Kind::Picture).then(|| ImageSource::from_provider(Chart(self.number as u64)))
    }
}

/// A picture whose height nobody knows until a worker has drawn it.
struct Chart(u64);

impl ImageProvider for Chart {
    fn key(&self) -> ImageKey {
        ImageKey::new("chart", self.0)
    }

    fn provide(&self, delivery: ImageDelivery) {
        let mut random = fastrand::Rng::with_seed(!self.0);
        let (size, phase) = (PixelSize::new(960, random.u32(300..900)), random.f32() * 7.0);
        let pixel = |x: u32, y: u32| {
            let (across, down) = (x as f32 / size.width as f32, y as f32 / size.height as f32);
            let curve = 0.5 + 0.25 * (6.0 * across + phase).sin() + 0.07 * (23.0 * across * phase.cos()).sin();
            match down - curve {
                -0.012..0.0 => 0xFFFF_FFFF,
                0.0.. => u32::from_be_bytes([255, 250 - (down * 90.0) as u8, 190 - (down * 140.0) as u8, 90]),
                _ => u32::from_be_bytes([255, 30, 40 + (down * 60.0) as u8, 90 + (down * 90.0) as u8]),
            }
        };
        let pixels = (0..size.height).flat_map(|y| (0..size.width).map(move |x| pixel(x, y))).collect();
        delivery.complete(Ok(Bitmap::new(size, pixels).into()));
    }
}
