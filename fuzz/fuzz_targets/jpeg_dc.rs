//! The JPEG DC path must not panic or hang, and its result must not depend on how the file is read.

#![no_main]

use std::io::BufReader;

#[path = "../../crates/rondo-images/src/decode/dc/mod.rs"]
#[expect(dead_code, reason = "only the loader reads the cause of a failure")]
mod dc;

/// Larger pictures reach no other code, and only slow the search down.
const MAX_PIXELS: u32 = 1 << 20;

/// The size in the first frame header. The loader has it from zune-jpeg.
fn stated_size(file: &[u8]) -> Option<(u32, u32)> {
    file.windows(9).find_map(|header| match *header {
        [0xFF, 0xC0..=0xC2, _, _, _, y1, y0, x1, x0] => {
            Some((u16::from_be_bytes([x1, x0]).into(), u16::from_be_bytes([y1, y0]).into()))
        }
        _ => None,
    })
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Some((width, height)) = stated_size(file).filter(|(width, height)| width * height <= MAX_PIXELS) else {
        return;
    };
    let decode = |buffer, rows| dc::decode(&mut BufReader::with_capacity(buffer, file), (width, height), rows).ok();
    let whole = decode(32 << 10, height);
    assert_eq!(whole, decode(1 + file.len() % 13, height), "the buffer's size changed the result");
    let top = decode(32 << 10, height.div_ceil(2));
    if let Some(whole) = whole {
        assert_eq!(whole.len() as u32, width.div_ceil(dc::BLOCK) * height.div_ceil(dc::BLOCK));
        assert!(top.is_some_and(|top| whole.starts_with(&top)), "the top rows differ when read alone");
    }
});
