//! Generated pictures, and ways to load them.

use std::cell::RefCell;
use std::io::Cursor;
use std::num::NonZeroUsize;
use std::rc::Rc;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use rondo_loop::{RunLoop, RunResult, VirtualClock};

use crate::bitmap::Bitmap;
use crate::pixel_size::PixelSize;
use crate::*;

pub(super) type Loaded = Result<Arc<Bitmap>, ImageError>;

/// How long a test waits for a worker before it fails. No passing test waits for this long.
pub(super) const PATIENCE: Duration = Duration::from_secs(30);

pub(super) const RED: u32 = 0xFFFF_0000;
pub(super) const BLUE: u32 = 0xFF00_00FF;

/// Gradients that differ under every flip and turn, with `grain` levels of noise.
pub(super) fn photo(width: u32, height: u32, grain: u8) -> RgbImage {
    let mut random = fastrand::Rng::with_seed(u64::from(width * height));
    RgbImage::from_fn(width, height, |x, y| {
        let smooth = [x * 160 / width, y * 160 / height, 160 - (x + y) * 160 / (width + height)];
        Rgb(smooth.map(|level| (level as u8 + 20).saturating_add(random.u8(..=grain))))
    })
}

pub(super) fn encode(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub(super) type JpegEncoder<'a> = jpeg_encoder::Encoder<&'a mut Vec<u8>>;

pub(super) fn jpeg(picture: &RgbImage, configure: impl FnOnce(&mut JpegEncoder<'_>)) -> Vec<u8> {
    jpeg_of(picture, picture.dimensions(), jpeg_encoder::ColorType::Rgb, configure)
}

pub(super) fn jpeg_of(
    samples: &[u8],
    (width, height): (u32, u32),
    color: jpeg_encoder::ColorType,
    configure: impl FnOnce(&mut JpegEncoder<'_>),
) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut file, 92);
    configure(&mut encoder);
    encoder.encode(samples, width as u16, height as u16, color).unwrap();
    file
}

/// A profile that is not empty puts other chunks before the picture's.
pub(super) fn lossy_webp(picture: &RgbImage, icc_profile: &[u8]) -> Vec<u8> {
    let (mut file, mut params) = (Vec::new(), image_webp::EncoderParams::default());
    params.use_lossy = true;
    let mut encoder = image_webp::WebPEncoder::new(&mut file);
    encoder.set_params(params);
    encoder.set_icc_profile(icc_profile.to_vec());
    encoder.encode(picture, picture.width(), picture.height(), image_webp::ColorType::Rgb8).unwrap();
    file
}

/// Index N of its palette is the colour (N, 0, 255 - N).
pub(super) fn gif_of((width, height): (u16, u16), frames: impl IntoIterator<Item = gif::Frame<'static>>) -> Vec<u8> {
    let palette: Vec<_> = (0..=255).flat_map(|index| [index, 0, 255 - index]).collect();
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &palette).unwrap();
    frames.into_iter().for_each(|frame| encoder.write_frame(&frame).unwrap());
    encoder.into_inner().unwrap()
}

/// An ICC profile for a press whose cyan prints as middle grey, and whose other inks do not show.
pub(super) fn grey_ink_profile() -> Vec<u8> {
    let ramp: Vec<u8> = (0..=255).collect();
    let identity = [1, 0, 0, 0, 1, 0, 0, 0, 1].map(|entry: u32| (entry << 16).to_be_bytes());
    // Lab colours at the 16 corners, with cyan changing slowest.
    let corners = [[255, 128, 128].repeat(8), [128, 128, 128].repeat(8)].concat();
    let table =
        [&b"mft1\0\0\0\0\x04\x03\x02\0"[..], identity.as_flattened(), &ramp.repeat(4), &corners, &ramp.repeat(3)]
            .concat();
    let mut profile = vec![0; 144];
    let numbers = [(0, 144 + table.len() as u32), (8, 0x0210_0000), (128, 1), (136, 144), (140, table.len() as u32)];
    let names = [(12, *b"prtr"), (16, *b"CMYK"), (20, *b"Lab "), (36, *b"acsp"), (132, *b"A2B0")];
    for (at, field) in numbers.map(|(at, number)| (at, number.to_be_bytes())).into_iter().chain(names) {
        profile[at..at + 4].copy_from_slice(&field);
    }
    [profile, table].concat()
}

pub(super) fn solid(side: u32, color: u32) -> Bitmap {
    Bitmap::new(PixelSize::new(side, side), vec![color; (side * side) as usize])
}

pub(super) fn fit(source: impl Into<ImageSource>, side: u32) -> ImageRequest {
    ImageRequest::new(source, PixelSize::new(side, side), ContentMode::Fit)
}

pub(super) fn fill(source: impl Into<ImageSource>, width: u32, height: u32) -> ImageRequest {
    ImageRequest::new(source, PixelSize::new(width, height), ContentMode::Fill)
}

pub(super) fn bytes(file: &[u8]) -> ImageSource {
    ImageSource::from_bytes(file)
}

/// A loader on the virtual clock.
pub(super) fn loader(workers: usize) -> ImageLoader {
    VirtualClock::install();
    ImageLoader::with_workers(NonZeroUsize::new(workers).unwrap())
}

#[track_caller]
pub(super) fn run_until(condition: impl FnMut() -> bool) {
    assert_eq!(RunLoop::current().run_until(condition, Duration::from_secs(1)), RunResult::ConditionMet);
}

/// Lets the virtual clock advance, which it does only once the workers have nothing left to do.
pub(super) fn pass(duration: Duration) {
    let _keep_alive = rondo_loop::Source::new().start(|| {});
    RunLoop::current().run_until(|| false, duration);
}

/// A load whose result the test can look at.
pub(super) struct Watched {
    pub(super) task: ImageTask,
    pub(super) result: Rc<RefCell<Option<Loaded>>>,
}

impl Watched {
    pub(super) fn start(loader: &ImageLoader, request: ImageRequest, priority: ImagePriority) -> Self {
        let result = Rc::new(RefCell::new(None));
        let slot = result.clone();
        Self { task: loader.load(request, priority, move |loaded| *slot.borrow_mut() = Some(loaded)), result }
    }

    pub(super) fn is_done(&self) -> bool {
        self.result.borrow().is_some()
    }

    #[track_caller]
    pub(super) fn wait(self) -> Loaded {
        run_until(|| self.is_done());
        self.result.take().unwrap()
    }
}

#[track_caller]
pub(super) fn load_with(loader: &ImageLoader, request: ImageRequest) -> Loaded {
    Watched::start(loader, request, ImagePriority::Visible).wait()
}

#[track_caller]
pub(super) fn load(request: ImageRequest) -> Loaded {
    VirtualClock::install();
    load_with(&ImageLoader::current(), request)
}

/// A source whose provider is a closure.
pub(super) fn provided(name: &str, provide: impl Fn(ImageDelivery) + Send + Sync + 'static) -> ImageSource {
    struct Closure(ImageKey, Box<dyn Fn(ImageDelivery) + Send + Sync>);
    impl ImageProvider for Closure {
        fn key(&self) -> ImageKey {
            self.0.clone()
        }
        fn provide(&self, delivery: ImageDelivery) {
            self.1(delivery);
        }
    }
    ImageSource::from_provider(Closure(ImageKey::new(name, 0), Box::new(provide)))
}

/// A source of red pixels at any square size.
pub(super) fn red(name: &str) -> ImageSource {
    provided(name, |delivery| {
        let bitmap = solid(delivery.size().width, RED);
        delivery.complete(Ok(bitmap.into()));
    })
}

/// A source whose deliveries the test completes by hand.
pub(super) fn by_hand(name: &str) -> (ImageSource, mpsc::Receiver<ImageDelivery>) {
    let (sender, deliveries) = mpsc::channel();
    (provided(name, move |delivery| drop(sender.send(delivery))), deliveries)
}

/// The mean difference between the bitmap's colour channels and the picture's, in levels.
#[track_caller]
pub(super) fn difference(bitmap: &Bitmap, expected: &RgbImage) -> f64 {
    assert_eq!((bitmap.size().width, bitmap.size().height), expected.dimensions());
    let actual = bitmap.pixels().iter().flat_map(|pixel| pixel.to_be_bytes().into_iter().skip(1));
    actual.zip(expected.iter()).map(|(a, &b)| f64::from(a.abs_diff(b))).sum::<f64>() / expected.len() as f64
}

#[track_caller]
pub(super) fn assert_color(bitmap: &Bitmap, expected: u32, tolerance: u8) {
    for pixel in bitmap.pixels() {
        let mut channels = pixel.to_be_bytes().into_iter().zip(expected.to_be_bytes());
        assert!(channels.all(|(a, b)| a.abs_diff(b) <= tolerance), "{pixel:08X} is not near {expected:08X}");
    }
}
