//! TIFF's many layouts.

use std::io::Cursor;

use image::ImageFormat;
use tiff::encoder::TiffEncoder;
use tiff::tags::Tag;

use super::support::*;
use crate::ImageErrorKind;

const WHITE: u32 = 0xFFFF_FFFF;
const BLACK: u32 = 0xFF00_0000;

/// A file of these strips, or of these tiles if the tags give a tile's size.
fn assemble((width, height): (u32, u32), tags: &[(Tag, &[u16])], chunks: &[&[u8]]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    let mut page = encoder.image_directory().unwrap();
    let offsets: Vec<_> = chunks.iter().map(|&chunk| page.write_data(chunk).unwrap() as u32).collect();
    let lengths: Vec<_> = chunks.iter().map(|chunk| chunk.len() as u32).collect();
    let is_tiled = tags.iter().any(|&(tag, _)| tag == Tag::TileWidth);
    page.write_tag(if is_tiled { Tag::TileOffsets } else { Tag::StripOffsets }, &offsets[..]).unwrap();
    page.write_tag(if is_tiled { Tag::TileByteCounts } else { Tag::StripByteCounts }, &lengths[..]).unwrap();
    page.write_tag(Tag::ImageWidth, width).unwrap();
    page.write_tag(Tag::ImageLength, height).unwrap();
    tags.iter().for_each(|&(tag, values)| page.write_tag(tag, values).unwrap());
    page.finish().unwrap();
    file.into_inner()
}

#[track_caller]
fn pixels(file: &[u8]) -> Vec<u32> {
    load(fit(bytes(file), 100)).unwrap().pixels().to_vec()
}

#[test]
fn alpha_is_multiplied_in_exactly_once() {
    for (extra_samples, expected) in [(1u16, 0x8064_0000), (2, 0x8032_0000)] {
        let mut file = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut file).unwrap();
        let mut page = encoder.new_image::<tiff::encoder::colortype::RGBA8>(1, 1).unwrap();
        page.encoder().write_tag(Tag::ExtraSamples, extra_samples).unwrap();
        page.write_data(&[100, 0, 0, 128]).unwrap();
        assert_color(&load(fit(bytes(file.get_ref()), 4)).unwrap(), expected, 0);
    }
}

#[test]
fn samples_may_be_cmyk_ycbcr_or_grey_with_alpha() {
    use tiff::encoder::colortype::{CMYK8, Gray8, YCbCr8};
    let [mut cmyk, mut ycbcr, mut grey] = [(); 3].map(|()| Cursor::new(Vec::new()));
    TiffEncoder::new(&mut cmyk).unwrap().write_image::<CMYK8>(1, 1, &[255, 102, 0, 51]).unwrap();
    let mut encoder = TiffEncoder::new(&mut ycbcr).unwrap();
    let mut page = encoder.new_image::<YCbCr8>(1, 1).unwrap();
    page.encoder().write_tag(Tag::ChromaSubsampling, &[1u16, 1][..]).unwrap();
    page.write_data(&[76, 85, 255]).unwrap();
    let mut encoder = TiffEncoder::new(&mut grey).unwrap();
    let mut page = encoder.new_image::<Gray8>(1, 1).unwrap();
    page.extra_samples(&[tiff::tags::ExtraSamples::UnassociatedAlpha]).unwrap();
    page.write_data(&[100, 128]).unwrap();
    for (file, expected) in [(cmyk, 0xFF00_7ACC), (ycbcr, RED), (grey, 0x8032_3232)] {
        assert_color(&load(fit(bytes(file.get_ref()), 4)).unwrap(), expected, 1);
    }
}

#[test]
fn a_palette_may_have_any_depth() {
    for (depth, indices) in [(1, &[0b0100_0000][..]), (2, &[0b0011_0000]), (4, &[0x0F, 0x00]), (8, &[0, 255, 0])] {
        // The first entry is red and the last is blue.
        let mut map = vec![0; 3 << depth];
        (map[0], map[(3 << depth) - 1]) = (u16::MAX, u16::MAX);
        let file = |map| {
            let tags =
                [(Tag::PhotometricInterpretation, &[3][..]), (Tag::BitsPerSample, &[depth]), (Tag::ColorMap, map)];
            assemble((3, 1), &tags, &[indices])
        };
        assert_eq!(pixels(&file(&map)), [RED, BLUE, RED]);
        assert!(matches!(load(fit(bytes(&file(&map[1..])), 4)).unwrap_err().kind(), ImageErrorKind::Damaged(_)));
    }
}

#[test]
fn planes_and_tiles_are_put_together() {
    let tags = [
        (Tag::PhotometricInterpretation, &[2][..]),
        (Tag::BitsPerSample, &[8; 3]),
        (Tag::SamplesPerPixel, &[3]),
        (Tag::PlanarConfiguration, &[2]),
        (Tag::TileWidth, &[16]),
        (Tag::TileLength, &[16]),
    ];
    let tiles: Vec<_> = (0..12).map(|tile| [tile; 256]).collect();
    let file = assemble((20, 18), &tags, &tiles.iter().map(|tile| &tile[..]).collect::<Vec<_>>());
    let expected = |index: u32| 0xFF00_0408 + 0x01_0101 * (index / 20 / 16 * 2 + index % 20 / 16);
    assert_eq!(pixels(&file), (0..20 * 18).map(expected).collect::<Vec<_>>());
}

#[test]
fn inks_of_either_depth_go_through_their_profile() {
    use tiff::encoder::colortype::{CMYK8, CMYK16};
    let [mut shallow, mut deep] = [(); 2].map(|()| Cursor::new(Vec::new()));
    let mut encoder = TiffEncoder::new(&mut shallow).unwrap();
    let mut page = encoder.new_image::<CMYK8>(1, 1).unwrap();
    page.encoder().write_tag(Tag::IccProfile, &grey_ink_profile()[..]).unwrap();
    page.write_data(&[u8::MAX, 0, 0, 0]).unwrap();
    let mut encoder = TiffEncoder::new_big(&mut deep).unwrap();
    let mut page = encoder.new_image::<CMYK16>(1, 1).unwrap();
    page.encoder().write_tag(Tag::IccProfile, &grey_ink_profile()[..]).unwrap();
    page.write_data(&[u16::MAX, 0, 0, 0]).unwrap();
    for file in [shallow, deep] {
        assert_color(&load(fit(bytes(file.get_ref()), 4)).unwrap(), 0xFF77_7777, 3);
    }
}

#[test]
fn every_fax_coding_gives_the_same_page() {
    let page = ["..###...", "...##...", "........"].concat();
    let expected: Vec<_> = page.chars().map(|dot| if dot == '#' { BLACK } else { WHITE }).collect();
    let runs = ["0111 10 1000", "1000 11 1000", "10011"];
    // Horizontal and straight down; one to the right and twice straight down; pass and straight down.
    let differences = ["001 0111 10 1", "011 1 1", "0001 1"];
    let end_of_line = "000000000001";
    let codings = [
        (2, 0, format!("{} 000000 {} 000000 {}", runs[0], runs[1], runs[2])),
        (3, 0, runs.map(|row| format!("{end_of_line} {row}")).concat()),
        (
            3,
            1,
            format!(
                "{end_of_line} 1 {} {end_of_line} 0 {} 000 {end_of_line} 0 {}",
                runs[0], differences[1], differences[2]
            ),
        ),
        (4, 0, differences.concat()),
    ];
    for (compression, options, code) in codings {
        let bits: Vec<_> = code.bytes().filter(|&digit| digit != b' ').map(|digit| digit - b'0').collect();
        for (fill_order, place) in [(1, [7, 6, 5, 4, 3, 2, 1, 0]), (2, [0, 1, 2, 3, 4, 5, 6, 7])] {
            let strip: Vec<u8> =
                bits.chunks(8).map(|byte| byte.iter().zip(place).map(|(bit, at)| bit << at).sum()).collect();
            let tags = [
                (Tag::PhotometricInterpretation, &[0][..]),
                (Tag::Compression, &[compression]),
                (Tag::Unknown(292), &[options]),
                (Tag::FillOrder, &[fill_order]),
            ];
            assert_eq!(pixels(&assemble((8, 3), &tags, &[&strip])), expected, "{code}");
            assert!(load(fit(bytes(&assemble((8, 3), &tags, &[&strip[..1]])), 8)).is_err());
        }
    }
}

#[test]
fn a_file_with_changed_bytes_causes_no_panic() {
    let mut random = fastrand::Rng::with_seed(3);
    let noise: Vec<_> = (0..400).map(|_| random.u8(..) | 0x11).collect();
    let fax =
        |coding| assemble((40, 9), &[(Tag::PhotometricInterpretation, &[0]), (Tag::Compression, &[coding])], &[&noise]);
    let palette = [(Tag::PhotometricInterpretation, &[3][..]), (Tag::BitsPerSample, &[2]), (Tag::ColorMap, &[9; 12])];
    for file in
        [fax(2), fax(3), fax(4), assemble((9, 9), &palette, &[&noise[..27]]), encode(photo(5, 4, 0), ImageFormat::Tiff)]
    {
        for _ in 0..300 {
            let mut file = file.clone();
            let at = random.usize(..file.len());
            file[at] = random.u8(..20);
            if let Err(error) = load(fit(bytes(&file), 8)) {
                assert!(!matches!(error.kind(), ImageErrorKind::Panicked(_)), "byte {at}: {error}");
            }
        }
    }
}

#[test]
fn unequal_resolutions_stretch_the_coarser_axis() {
    use tiff::encoder::Rational;
    for (across, down, orientation, expected) in [
        (204, 98, 1u16, (40, 42)),
        (204, 98, 6, (42, 40)),
        (100, 200, 1, (80, 20)),
        (72, 0, 1, (40, 20)),
        (300, 1, 1, (40, 20)),
    ] {
        let mut file = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut file).unwrap();
        let mut page = encoder.new_image::<tiff::encoder::colortype::Gray8>(40, 20).unwrap();
        page.x_resolution(Rational { n: across, d: 1 });
        page.y_resolution(Rational { n: down, d: 1 });
        page.encoder().write_tag(Tag::Orientation, orientation).unwrap();
        page.write_data(&[[0; 400], [255; 400]].concat()).unwrap();
        let (source, expected) = (bytes(file.get_ref()), crate::PixelSize::new(expected.0, expected.1));
        let bitmap = load(fit(&source, 100)).unwrap();
        assert_eq!((bitmap.size(), crate::ImageInfo::read_blocking(source).unwrap().size()), (expected, expected));
        assert_eq!([bitmap.pixel(expected.width - 1, 0), bitmap.pixel(0, expected.height - 1)], [BLACK, WHITE]);
    }
}
