//! Decoders that an app registers. The registry is the process's, so each takes only files of its own.

use std::io::Read;

use super::support::*;
use crate::*;

type Decode = fn(ImageInput, &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind>;

struct Custom(&'static [u8], Decode);

const FORMAT: ImageFormat = ImageFormat::new("Custom", &["custom"]);

impl ImageDecoder for Custom {
    fn format(&self) -> ImageFormat {
        FORMAT
    }

    /// It reads, so that a decoder after it would notice an input that was not rewound.
    fn recognizes(&self, input: &mut ImageInput) -> bool {
        input.start().starts_with(self.0) && input.read_exact(&mut [0]).is_ok()
    }

    fn decode(&self, input: ImageInput, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind> {
        self.1(input, decoding)
    }
}

#[test]
fn a_registered_decoder_goes_before_a_built_in_one_and_has_a_header_unasked() {
    const FILE: &[u8] = b"BM, but not a bitmap: \xFF\x00\x00\x80";
    register_decoder(Custom(b"BM, but", |input, decoding| {
        let mut pixel = Vec::new();
        input.section(22..99)?.read_to_end(&mut pixel)?;
        decoding.finish(&Bitmap::from_rgba8(PixelSize::new(40, 20), &pixel.repeat(800)))
    }));
    let bitmap = load(fit(bytes(FILE), 10)).unwrap();
    assert_eq!(bitmap.size(), PixelSize::new(10, 5));
    assert_color(&bitmap, 0x8080_0000, 0);
    assert_eq!(ImageInfo::read_blocking(bytes(FILE)).unwrap().size(), PixelSize::new(40, 20));
    assert_eq!(supported_formats().iter().filter(|&&format| format == FORMAT).count(), 1);
}

#[test]
fn a_decoder_may_give_only_the_region() {
    register_decoder(Custom(b"columns", |mut input, decoding| {
        assert_eq!(std::io::Seek::stream_position(&mut input)?, 0);
        let picture = PixelSize::new(250, 10);
        let region = decoding.region(picture)?;
        assert!(region.width < 20);
        let pixels = (0..region.height).flat_map(|_| region.x..region.right()).map(|x| 0xFF00_0000 | x).collect();
        decoding.finish_part(&Bitmap::new(region.size(), pixels), region, picture)
    }));
    let bitmap = load(fill(bytes(b"columns"), 10, 10)).unwrap();
    assert_eq!(bitmap.row(5), Vec::from_iter(0xFF00_0078..0xFF00_0082));
}

#[test]
fn a_drawing_is_enlarged_even_to_fit() {
    register_decoder(Custom(b"drawing", |_, decoding| {
        decoding.draw(2.0, 1.0, |whole, part| {
            Ok(Bitmap::new(part.size(), vec![0xFF00_0000 | whole.width << 8 | part.x; part.size().area()]))
        })
    }));
    let source = bytes(b"drawing");
    let [small, large, middle] =
        [fit(source.clone(), 20), fit(source.clone(), 200), fill(source, 60, 60)].map(|request| load(request).unwrap());
    assert_eq!([small.size(), large.size()], [PixelSize::new(20, 10), PixelSize::new(200, 100)]);
    assert_eq!([large.pixel(0, 0), middle.pixel(0, 0)], [0xFF00_C800, 0xFF00_781E]);
}

#[test]
fn a_decoder_is_told_when_it_asks_for_too_much() {
    register_decoder(Custom(b"greedy", |_, decoding| {
        decoding.reserve(PixelSize::new(100, 100), MAX_DECODE_BYTES)?;
        decoding.finish(&solid(100, RED))
    }));
    assert!(matches!(load(fit(bytes(b"greedy"), 8)).unwrap_err().kind(), ImageErrorKind::TooLarge(_)));
}
