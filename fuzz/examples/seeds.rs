//! Writes small JPEG files of every layout, from which the fuzzer starts.

use std::error::Error;
use std::fs;
use std::path::Path;

use jpeg_encoder::SamplingFactor::{F_1_1, F_1_2, F_2_1, F_2_2, F_4_1};
use jpeg_encoder::{ColorType, Encoder};

#[path = "../../crates/rondo-images/src/decode/low_pass/tests/writer.rs"]
mod writer;

/// The larger has enough blocks to be read in lanes.
const SIZES: [(u16, u16); 2] = [(35, 19), (150, 90)];

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/jpeg_low_pass");
    fs::create_dir_all(&folder)?;
    let mut files = Vec::new();
    for (color, components) in [(ColorType::Luma, 1), (ColorType::Rgb, 3), (ColorType::Cmyk, 4)] {
        for (width, height) in SIZES {
            // The top is smooth and the rest is noise.
            let count = u32::from(width * height) * components;
            let sample = |index: u32| if index < count - 500 { index / 64 } else { index.wrapping_pow(5) >> 9 };
            let samples: Vec<_> = (0..count).map(|index| sample(index) as u8).collect();
            for sampling in [F_1_1, F_2_1, F_1_2, F_2_2, F_4_1] {
                for (quality, progressive, restarts) in [(50, false, 0), (98, false, 2), (20, true, 0), (90, true, 1)] {
                    let mut file = Vec::new();
                    let mut encoder = Encoder::new(&mut file, quality);
                    encoder.set_sampling_factor(sampling);
                    encoder.set_progressive(progressive);
                    encoder.set_restart_interval(restarts);
                    encoder.set_optimized_huffman_tables(restarts == 0 && (progressive || sampling == F_1_2));
                    encoder.encode(&samples, width, height, color)?;
                    files.push(file);
                }
            }
        }
    }
    let mut random = fastrand::Rng::with_seed(1);
    for (step, restarts) in [(2, 0), (20, 0), (60, 0), (60, 3)] {
        files.push(writer::progressive(&writer::blocks(25, &mut random), step, &writer::USUAL_PASSES, restarts));
    }
    for (nth, file) in files.iter().enumerate() {
        // The target takes its crop and its scale from these.
        let view = [0, random.u8(..), random.u8(..), random.u8(..128)];
        fs::write(folder.join(format!("{nth}.jpg")), [file, &view[..]].concat())?;
    }
    Ok(())
}
