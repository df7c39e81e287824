//! Makes the same thumbnail again and again, for `benches/formats/compare` to time.

use std::error::Error;
use std::path::Path;

use rondo_images::{ContentMode, ImageRequest, PixelSize};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [width, height, repeats, file] = &arguments[..] else { return Err("usage: WIDTH HEIGHT REPEATS FILE".into()) };
    let request =
        ImageRequest::new(Path::new(file), PixelSize::new(width.parse()?, height.parse()?), ContentMode::Fill);
    for _ in 0..repeats.parse::<u32>()? {
        request.decode_blocking()?;
    }
    Ok(())
}
