//! Writes small JPEG files of every layout, from which the fuzzer starts.

use std::error::Error;
use std::fs;
use std::path::Path;

use jpeg_encoder::SamplingFactor::{F_1_1, F_1_2, F_2_1, F_2_2, F_4_1};
use jpeg_encoder::{ColorType, Encoder};

const WIDTH: u16 = 35;
const HEIGHT: u16 = 19;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/jpeg_dc");
    fs::create_dir_all(&folder)?;
    for (color, components) in [(ColorType::Luma, 1), (ColorType::Rgb, 3), (ColorType::Cmyk, 4)] {
        // The top half is smooth and the bottom half is noise.
        let count = u32::from(WIDTH * HEIGHT) * components;
        let sample = |index: u32| if index < count / 2 { index / 8 } else { index.wrapping_pow(5) >> 9 } as u8;
        let samples: Vec<_> = (0..count).map(sample).collect();
        for sampling in [F_1_1, F_2_1, F_1_2, F_2_2, F_4_1] {
            for (quality, progressive, restarts) in [(50, false, 0), (98, false, 2), (20, true, 0), (90, true, 1)] {
                let name = format!("{color:?}-{sampling:?}-{quality}.jpg");
                let mut encoder = Encoder::new_file(folder.join(name), quality)?;
                encoder.set_sampling_factor(sampling);
                encoder.set_progressive(progressive);
                encoder.set_restart_interval(restarts);
                encoder.set_optimized_huffman_tables(restarts == 0);
                encoder.encode(&samples, WIDTH, HEIGHT, color)?;
            }
        }
    }
    Ok(())
}
