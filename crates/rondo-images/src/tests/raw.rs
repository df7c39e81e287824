//! RAW files as each maker lays them out, with previews that are told apart by their colours.

use image::{Rgb, RgbImage};

use super::support::*;
use super::tags::Value::{Bytes, Children, Data, Long, Short, Text};
use super::tags::*;
use crate::*;

const INTEL: [u8; 4] = *b"II*\0";

fn preview(width: u32, height: u32, color: u32) -> Vec<u8> {
    let [_, red, green, blue] = color.to_be_bytes();
    jpeg(&RgbImage::from_pixel(width, height, Rgb([red, green, blue])), |_| {})
}

fn pointing(offset_tag: u16, length_tag: u16, jpeg: Vec<u8>) -> Tags {
    vec![(length_tag, Long(jpeg.len() as u32)), (offset_tag, Data(jpeg))]
}

fn sensor() -> Tags {
    vec![(254, Long(0)), (256, Short(4000)), (257, Short(3000)), (259, Short(7)), (262, Short(32803))]
}

/// A first directory that is turned by a quarter, with a thumbnail in plain RGB.
fn first_directory(children: Vec<Tags>, exif: Tags) -> Tags {
    let children = Children([vec![sensor()], children].concat());
    [plain_rgb(16, 12, [0, 255, 0]), vec![(254, Long(1)), (274, Short(6)), (330, children), dated(exif)]].concat()
}

#[test]
fn a_tiff_stays_a_tiff_with_a_cameras_tags_or_a_thumbnail_first() {
    let exported = vec![(271, Text("NIKON CORPORATION")), (50706, Bytes(vec![1, 4, 0, 0])), dated(vec![])];
    let thumbnail_first = vec![(254, Long(1)), (330, Children(vec![plain_rgb(40, 20, [0, 0, 255])]))];
    for tags in [exported, thumbnail_first] {
        let file =
            structure(INTEL, &[[plain_rgb(4, 2, [255, 0, 0]), tags].concat(), pointing(513, 514, preview(8, 8, BLUE))]);
        assert_eq!(ImageFormat::detect_blocking(bytes(&file)).unwrap(), ImageFormat::TIFF);
        assert_color(&load(fit(bytes(&file), 64)).unwrap(), RED, 0);
    }
}

/// Each has a red preview of 90 x 60 that is to be turned by a quarter, and a date.
fn every_maker() -> Vec<(&'static str, Vec<u8>)> {
    let (red, small) = (|| preview(90, 60, RED), || preview(16, 12, BLUE));
    let turned = |more: Tags, exif: Tags| [vec![(271, Text("Maker")), (274, Short(6)), dated(exif)], more].concat();
    let note = |name: &[u8], tags: Tags| {
        let mut writer = Writer { file: name.to_vec(), is_big_endian: name.ends_with(b"MM") };
        writer.directory(&tags);
        vec![(0x927C, Bytes(writer.file))]
    };
    let nikon = [
        &b"Nikon\0\x02\x10\0\0"[..],
        &structure(*b"MM\0*", &[vec![(0x11, Children(vec![pointing(513, 514, red())]))]]),
    ];
    let strip = |jpeg| [vec![(254, Long(1)), (259, Short(7)), (262, Short(6))], pointing(273, 279, jpeg)].concat();
    let olympus = || vec![(0x100, Bytes(small())), (0x2020, Children(vec![pointing(0x101, 0x102, red())]))];

    // The sensor's data in a CR2 is a larger JPEG, but a lossless one.
    let mut lossless = preview(400, 300, BLUE);
    let frame = memchr::memmem::find(&lossless, &[0xFF, 0xC0]).unwrap();
    lossless[frame + 1] = 0xC3;
    let canon = turned([vec![(256, Short(90)), (259, Short(6))], pointing(273, 279, red())].concat(), vec![]);
    let mut cr2 = structure(INTEL, &[canon, pointing(513, 514, small()), pointing(273, 279, lossless)]);
    cr2[8..12].copy_from_slice(b"CR\x02\0");

    let exif = [&b"Exif\0\0"[..], &structure(INTEL, &[turned(vec![], vec![])])].concat();
    let fuji =
        jpeg(&RgbImage::from_pixel(90, 60, Rgb([255, 0, 0])), |encoder| encoder.add_app_segment(1, exif).unwrap());
    let mut raf = [&b"FUJIFILMCCD-RAW "[..], &[0; 84], &fuji].concat();
    raf[84..92].copy_from_slice([100, fuji.len() as u32].map(u32::to_be_bytes).as_flattened());

    let boxed = |name: &[u8], parts: &[&[u8]]| {
        [&(8 + parts.concat().len() as u32).to_be_bytes(), name, &parts.concat()].concat()
    };
    let cr3 = |preview: Vec<u8>, track: Vec<u8>| {
        let [way_up, date] =
            [(274, Short(6)), (0x9003, Text("2021:07:24 14:23:06"))].map(|tag| structure(INTEL, &[vec![tag]]));
        let thumbnail = boxed(b"THMB", &[&[0; 16], &small()]);
        let canon = boxed(
            b"uuid",
            &[b"\x85\xC0\xB6\x87", &[0; 12], &boxed(b"CMT1", &[&way_up]), &boxed(b"CMT2", &[&date]), &thumbnail],
        );
        let preview = boxed(b"uuid", &[b"\xEA\xF4\x2B\x5E", &[0; 20], &boxed(b"PRVW", &[&[0; 16], &preview])]);
        let head = |start: u64| {
            let table = [
                boxed(b"stsz", &[&[0; 12], &(track.len() as u32).to_be_bytes()]),
                boxed(b"co64", &[&[0; 8], &start.to_be_bytes()]),
            ];
            let track =
                [b"stbl", b"minf", b"mdia", b"trak"].iter().fold(table.concat(), |inner, name| boxed(*name, &[&inner]));
            [boxed(b"ftyp", &[b"crx \0\0\0\x01"]), boxed(b"moov", &[&canon, &track]), preview.clone()].concat()
        };
        [head(head(0).len() as u64 + 8), boxed(b"mdat", &[&track])].concat()
    };
    vec![
        ("NEF", structure(*b"MM\0*", &[first_directory(vec![pointing(513, 514, red())], vec![])])),
        ("NEF's note", structure(INTEL, &[first_directory(vec![], vec![(0x927C, Bytes(nikon.concat()))])])),
        ("DNG", structure(INTEL, &[first_directory(vec![strip(red())], vec![])])),
        (
            "DNG in RGB",
            structure(
                *b"MM\0*",
                &[first_directory(vec![[plain_rgb(90, 60, [255, 0, 0]), vec![(254, Long(1))]].concat()], vec![])],
            ),
        ),
        ("ARW", structure(INTEL, &[turned(pointing(513, 514, red()), vec![]), pointing(513, 514, small())])),
        ("ORF", structure(*b"IIRO", &[turned(vec![], note(b"OLYMPUS\0II\x03\0", olympus()))])),
        ("OM System's ORF", structure(*b"IIRO", &[turned(vec![], note(b"OM SYSTEM\0\0\0II\x04\0", olympus()))])),
        ("PEF", structure(*b"MM\0*", &[turned(sensor(), note(b"PENTAX \0MM", pointing(4, 3, red())))])),
        ("RW2", structure(*b"IIU\0", &[turned(vec![(0x2E, Bytes(red()))], vec![])])),
        ("CR2", cr2),
        ("CR3", cr3(red(), Vec::new())),
        ("CR3's track", cr3(small(), red())),
        ("RAF", raf),
    ]
}

#[cfg(not(feature = "raw"))]
#[test]
fn without_the_feature_a_raw_file_names_it() {
    for (maker, file) in every_maker() {
        let error = load(fit(bytes(&file), 64)).unwrap_err();
        assert!(matches!(error.kind(), ImageErrorKind::FeatureOff { feature: "raw", .. }), "{maker}: {error}");
    }
}

#[cfg(feature = "raw")]
#[test]
fn each_makers_largest_preview_is_shown_upright() {
    for (maker, file) in every_maker() {
        let bitmap = load(fit(bytes(&file), 500)).unwrap_or_else(|error| panic!("{maker}: {error}"));
        assert_eq!(bitmap.size(), PixelSize::new(60, 90), "{maker}");
        assert_color(&bitmap, RED, 2);
        let info = ImageInfo::read_blocking(bytes(&file)).unwrap();
        assert_eq!((info.format(), info.size()), (Some(ImageFormat::RAW), bitmap.size()), "{maker}");
        assert_eq!(info.date_taken().map(|date| date.to_string()).as_deref(), Some(TAKEN), "{maker}");
    }
}

#[cfg(feature = "raw")]
#[test]
fn a_smaller_preview_serves_if_it_is_large_enough_and_has_the_shape() {
    let previews = [preview(150, 100, BLUE), preview(600, 400, RED), preview(100, 75, 0xFF00_0000)];
    let source =
        bytes(&structure(INTEL, &[first_directory(previews.map(|jpeg| pointing(513, 514, jpeg)).into(), vec![])]));
    // The small sizes come first, so the cache must know that there is more to be had.
    for (side, width, color) in [(12, 8, BLUE), (60, 40, BLUE), (150, 100, BLUE), (153, 102, RED), (900, 400, RED)] {
        let bitmap = load(fit(&source, side).for_display()).unwrap();
        assert_eq!(bitmap.size(), PixelSize::new(width, width * 3 / 2));
        assert_color(&bitmap, color, 2);
    }
}

#[cfg(feature = "raw")]
#[test]
fn the_files_way_up_counts_and_the_previews_own_does_not() {
    let exif = [&b"Exif\0\0"[..], &structure(INTEL, &[vec![(274, Short(3))]])].concat();
    let picture = photo(96, 64, 0);
    let preview = jpeg(&picture, |encoder| encoder.add_app_segment(1, exif).unwrap());
    let file = structure(INTEL, &[first_directory(vec![pointing(513, 514, preview)], vec![])]);
    assert!(difference(&load(fit(bytes(&file), 96)).unwrap(), &image::imageops::rotate90(&picture)) < 2.0);
}

#[cfg(feature = "raw")]
#[test]
fn a_partial_file_shows_what_is_whole() {
    let first = [vec![(271, Text("SONY"))], pointing(513, 514, preview(30, 20, BLUE))].concat();
    let file = structure(INTEL, &[first, pointing(513, 514, preview(300, 200, RED))]);
    assert_color(&load(fit(bytes(&file[..file.len() - 50]), 300)).unwrap(), BLUE, 2);
    assert!(matches!(load(fit(bytes(&file[..200]), 300)).unwrap_err().kind(), ImageErrorKind::Truncated));
    let error = load(fit(bytes(&structure(INTEL, &[sensor()])), 300)).unwrap_err();
    assert!(error.to_string().ends_with("a RAW file with no preview in JPEG or plain RGB"), "{error}");
}

#[test]
fn damage_never_panics() {
    every_maker().iter().for_each(|(_, file)| assert_damage_is_survived(file));
}
