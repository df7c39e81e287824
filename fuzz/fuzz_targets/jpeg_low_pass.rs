//! The low-pass JPEG decoder must not panic or hang, and its result must not depend on how the file is read.
//!
//! The last four bytes of the input also choose the scale and the crop.

#![no_main]

use std::io::BufReader;

#[path = "../../crates/rondo-images/src/decode/low_pass/mod.rs"]
#[expect(dead_code, unused_imports, reason = "only the loader reads the cause of a failure, and keeps bookmarks")]
mod low_pass;

use low_pass::{Decoder, Failure, Span, View, mend_ending};

/// Larger pictures reach no other code, and only slow the search down.
const MAX_PIXELS: usize = 1 << 20;

/// The size in the first frame header. The loader has it from zune-jpeg.
fn stated_size(file: &[u8]) -> Option<(usize, usize)> {
    file.windows(9).find_map(|header| match *header {
        [0xFF, 0xC0..=0xC2, _, _, _, y1, y0, x1, x0] => {
            Some((u16::from_be_bytes([x1, x0]).into(), u16::from_be_bytes([y1, y0]).into()))
        }
        _ => None,
    })
}

/// Each half of `crop` takes up to 15 thirty-seconds off one end.
fn span(length: usize, crop: u8, reduction: f64) -> Span {
    let part = f64::from(crop >> 4) / 32.0..1.0 - f64::from(crop & 15) / 32.0;
    Span { pixels: ((part.end - part.start) * length as f64 / reduction).ceil() as usize, part }
}

fn decode(file: &[u8], buffer: usize, view: &View) -> Result<Vec<u32>, Failure> {
    let mut input = BufReader::with_capacity(buffer, file);
    let decoder = Decoder::open(&mut input, view)?;
    assert!(decoder.working_bytes() < 1 << 28, "a small picture takes much memory");
    decoder.decode(None, &|| Ok(()))
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let size = stated_size(file).filter(|(width, height)| (1..=MAX_PIXELS).contains(&(width * height)));
    let (Some(picture), Some(&[flags, crop_across, crop_down, scale])) = (size, file.last_chunk()) else { return };
    let reduction = (f64::from(scale) / 35.0).exp2();
    let (across, down) = (span(picture.0, crop_across, reduction), span(picture.1, crop_down, reduction));
    let view = View { picture, across, down, has_chroma: flags & 1 == 0 };

    let pixels = decode(file, 32 << 10, &view).ok();
    assert!(pixels == decode(file, 1 + file.len() % 13, &view).ok(), "the buffer's size changed the result");
    let mut mended = file.to_vec();
    let is_mended = mend_ending(&mut mended, &|| Ok(())).is_ok();
    if let Some(pixels) = pixels {
        assert_eq!(pixels.len(), view.across.pixels * view.down.pixels);
        assert!(!is_mended || decode(&mended, 32 << 10, &view).ok() == Some(pixels), "mending changed the result");
    }
});
