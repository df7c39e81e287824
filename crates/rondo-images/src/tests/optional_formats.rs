//! HEIC, AVIF and JPEG XL, on the files that `samples/make` wrote. With a feature off, its error is checked.

use super::support::*;
use crate::*;

struct Samples {
    format: ImageFormat,
    feature: &'static str,
    is_on: bool,
    quarters: &'static [u8],
    pq: &'static [u8],
}

macro_rules! samples {
    ($format:ident, $feature:literal, $extension:literal) => {
        Samples {
            format: ImageFormat::$format,
            feature: $feature,
            is_on: cfg!(feature = $feature),
            quarters: include_bytes!(concat!("samples/quarters.", $extension)),
            pq: include_bytes!(concat!("samples/pq.", $extension)),
        }
    };
}

const ALL: [Samples; 3] =
    [samples!(HEIC, "heic", "heic"), samples!(AVIF, "avif", "avif"), samples!(JPEG_XL, "jpeg-xl", "jxl")];

fn those_on() -> impl Iterator<Item = Samples> {
    ALL.into_iter().filter(|samples| samples.is_on)
}

#[track_caller]
fn assert_quarters(file: &[u8], colors: [u32; 4]) {
    for width in [96, 48, 24] {
        let bitmap = load(fit(bytes(file), width)).unwrap();
        assert_eq!(bitmap.size(), PixelSize::new(width, width * 2 / 3));
        for (nth, color) in (0..).zip(colors) {
            let pixel = bitmap.pixel(width * (1 + nth % 2 * 2) / 4, width * (1 + nth / 2 * 2) / 6);
            assert_color(&solid(1, pixel), color, 3);
        }
    }
}

#[test]
fn a_format_is_decoded_with_its_feature_and_names_that_without() {
    for Samples { format, feature, is_on, quarters, .. } in ALL {
        assert_eq!(supported_formats().contains(&format), is_on);
        if is_on {
            assert_quarters(quarters, [0xFFC8_2828, 0xFF28_C828, 0xFF28_28C8, 0x8064_6414]);
        } else {
            let message = load(fit(bytes(quarters), 8)).unwrap_err().to_string();
            assert!(message.contains(format.name()) && message.contains(&format!("`{feature}`")), "{message}");
        }
    }
}

#[test]
fn pq_is_mapped_to_srgb() {
    those_on().for_each(|samples| assert_quarters(samples.pq, [0xFF00_0000, 0xFF58_5858, 0xFFBA_BABA, 0xFFFE_FEFE]));
}

#[test]
fn the_header_gives_the_size_and_the_date() {
    for samples in those_on() {
        let info = ImageInfo::read_blocking(bytes(samples.quarters)).unwrap();
        assert_eq!(
            (info.format(), info.size(), info.is_animated()),
            (Some(samples.format), PixelSize::new(96, 64), false)
        );
        assert_eq!(info.date_taken().map(|date| (date.year, date.month, date.second)), Some((2020, 2, 6)));
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for Samples { pq, format, .. } in those_on() {
        for length in 32..pq.len() {
            let error = load(fit(bytes(&pq[..length]), 24)).unwrap_err();
            assert!(matches!(error.kind(), ImageErrorKind::Truncated), "{format} of {length} bytes {error}");
        }
    }
}

/// The failure that this looks for is the end of the process, or a load that never returns.
#[test]
fn a_changed_byte_gives_a_picture_or_an_error() {
    let mut random = fastrand::Rng::with_seed(1);
    for file in those_on().flat_map(|samples| [samples.quarters, samples.pq]) {
        let mut refusals = 0;
        for _ in 0..150 {
            let mut file = file.to_vec();
            let at = random.usize(..file.len());
            file[at] = random.u8(..);
            match load(fill(bytes(&file), 20, 20)) {
                Ok(bitmap) => assert_eq!(bitmap.size(), PixelSize::new(20, 20)),
                Err(_) => refusals += 1,
            }
        }
        assert!(refusals > 10, "{refusals}");
    }
}
