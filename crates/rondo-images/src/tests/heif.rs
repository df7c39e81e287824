//! HEIF's ways to put a picture together. The tiles are JPEGs, which the tests can encode.

use image::imageops::{self, FilterType};
use image::{Rgb, RgbImage};

use super::support::*;
use crate::*;

/// A kind, data and properties.
type Item = (&'static [u8; 4], Vec<u8>, Vec<Vec<u8>>);

#[derive(Default)]
struct Writer {
    /// Their numbers start at 1.
    items: Vec<Item>,
    references: Vec<Vec<u8>>,
}

fn boxed(name: &[u8; 4], parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    [&(content.len() as u32 + 8).to_be_bytes()[..], name, &content].concat()
}

fn shorts(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

fn longs(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

impl Writer {
    fn item(&mut self, kind: &'static [u8; 4], data: Vec<u8>, (width, height): (u32, u32)) -> u16 {
        self.items.push((kind, data, vec![boxed(b"ispe", &[&longs(&[0, width, height])])]));
        self.items.len() as u16
    }

    fn picture(&mut self, picture: &RgbImage) -> u16 {
        self.item(b"jpeg", jpeg(picture, |_| {}), picture.dimensions())
    }

    fn grid(&mut self, picture: &RgbImage, side: u32) -> u16 {
        let (width, height) = picture.dimensions();
        let (columns, rows) = (width.div_ceil(side), height.div_ceil(side));
        let padded = |x: u32, y: u32| *picture.get_pixel(x.min(width - 1), y.min(height - 1));
        let tile =
            |nth| RgbImage::from_fn(side, side, |x, y| padded(nth % columns * side + x, nth / columns * side + y));
        let tiles: Vec<_> = (0..columns * rows).map(|nth| self.picture(&tile(nth))).collect();
        let data = [&[0, 1, rows as u8 - 1, columns as u8 - 1][..], &longs(&[width, height])].concat();
        let grid = self.item(b"grid", data, (width, height));
        self.refer(b"dimg", grid, &tiles);
        grid
    }

    fn describe(&mut self, item: u16, name: &[u8; 4], content: &[u8]) {
        self.items[usize::from(item) - 1].2.push(boxed(name, &[content]));
    }

    fn spoil(&mut self, item: u16) {
        self.items[usize::from(item) - 1].1.fill(0);
    }

    fn refer(&mut self, way: &[u8; 4], from: u16, to: &[u16]) {
        self.references.push(boxed(way, &[&shorts(&[from, to.len() as u16]), &shorts(to)]));
    }

    fn finish(&self, primary: u16) -> ImageSource {
        let (start, count) = (boxed(b"ftyp", &[b"heic\0\0\0\0"]), self.items.len() as u16);
        let [mut data, mut infos, mut locations, mut properties, mut associations] = [const { Vec::new() }; 5];
        let mut indices = 1..;
        for ((kind, bytes, own), item) in self.items.iter().zip(1..) {
            infos.extend(boxed(b"infe", &[&[2, 0, 0, 0], &shorts(&[item, 0]), *kind, &[0]]));
            locations.extend(shorts(&[item, 0, 1]));
            locations.extend(longs(&[(start.len() + 8 + data.len()) as u32, bytes.len() as u32]));
            data.extend(bytes);
            properties.extend(own.concat());
            associations.extend(shorts(&[item]).into_iter().chain([own.len() as u8]));
            associations.extend(shorts(&indices.by_ref().take(own.len()).collect::<Vec<_>>()));
        }
        let associations = boxed(b"ipma", &[&longs(&[1, count.into()]), &associations]);
        let table = [
            boxed(b"pitm", &[&shorts(&[0, 0, primary])]),
            boxed(b"iinf", &[&shorts(&[0, 0, count]), &infos]),
            boxed(b"iloc", &[&shorts(&[0, 0, 0x4400, count]), &locations]),
            boxed(b"iref", &[&[0; 4], &self.references.concat()]),
            boxed(b"iprp", &[&boxed(b"ipco", &[&properties]), &associations]),
        ];
        bytes(&[start, boxed(b"mdat", &[&data]), boxed(b"meta", &[&[0; 4], &table.concat()])].concat())
    }
}

fn plain(width: u32, height: u32, color: [u8; 3]) -> RgbImage {
    RgbImage::from_pixel(width, height, Rgb(color))
}

#[test]
fn a_grid_is_put_together_at_every_reduction() {
    let (picture, mut writer) = (photo(420, 280, 0), Writer::default());
    let grid = writer.grid(&picture, 104);
    for width in [420, 210, 105, 60, 30] {
        let expected = imageops::resize(&picture, width, width * 2 / 3, FilterType::Lanczos3);
        let error = difference(&load(fit(writer.finish(grid), width)).unwrap(), &expected);
        assert!(error < 1.5, "{error} at {width}");
    }
}

#[test]
fn a_crop_a_turn_and_a_mirror_apply_in_their_order() {
    let picture = photo(120, 80, 0);
    let cropped = |picture: &RgbImage| {
        imageops::crop_imm(picture, picture.width() / 2 - 20 + 10, picture.height() / 2 - 15 - 6, 40, 30).to_image()
    };
    let clap = longs(&[40, 1, 30, 1, 10, 1, -12i32 as u32, 2]);
    type Step<'a> = (&'a [u8; 4], &'a [u8], &'a dyn Fn(&RgbImage) -> RgbImage);
    let steps: [Step<'_>; 5] = [
        (b"clap", &clap, &cropped),
        (b"irot", &[1], &imageops::rotate270),
        (b"imir", &[0], &imageops::flip_vertical),
        (b"imir", &[1], &imageops::flip_horizontal),
        (b"irot", &[3], &imageops::rotate90),
    ];
    for order in [[0, 1, 2], [0, 4, 3], [1, 0, 3], [2, 4, 0], [3, 1, 0]] {
        let (mut writer, mut expected) = (Writer::default(), picture.clone());
        let item = writer.grid(&picture, 64);
        for (name, content, apply) in order.map(|nth| steps[nth]) {
            writer.describe(item, name, content);
            expected = apply(&expected);
        }
        let error = difference(&load(fit(writer.finish(item), 500)).unwrap(), &expected);
        assert!(error < 1.5, "{error} for {order:?}");
    }
}

#[test]
fn the_smallest_sound_thumbnail_that_is_large_enough_and_of_the_right_shape_is_used() {
    let mut writer = Writer::default();
    let picture = writer.picture(&plain(300, 200, [255, 0, 0]));
    let [.., spoilt] = [(150, 100, [0, 0, 255]), (60, 40, [0, 255, 0]), (120, 90, [0; 3]), (210, 140, [0; 3])].map(
        |(width, height, color)| {
            let thumbnail = writer.picture(&plain(width, height, color));
            writer.refer(b"thmb", thumbnail, &[picture]);
            thumbnail
        },
    );
    writer.spoil(spoilt);
    // One source, so that a picture that came from a thumbnail could be mistaken for the best there is.
    let source = writer.finish(picture);
    for (side, color) in [(60, 0xFF00_FF00), (63, BLUE), (150, BLUE), (153, RED), (300, RED)] {
        let bitmap = load(fit(source.clone(), side)).unwrap();
        assert_eq!(bitmap.size(), PixelSize::new(side, side * 2 / 3));
        assert_color(&bitmap, color, 2);
    }
}

#[test]
fn tiles_outside_the_part_that_is_shown_are_not_read() {
    let (picture, mut writer) = (photo(192, 64, 0), Writer::default());
    let grid = writer.grid(&picture, 64);
    writer.spoil(1);
    writer.spoil(3);
    let middle = imageops::crop_imm(&picture, 64, 0, 64, 64).to_image();
    assert!(difference(&load(fill(writer.finish(grid), 64, 64)).unwrap(), &middle) < 1.5);
    assert!(matches!(load(fill(writer.finish(grid), 66, 64)).unwrap_err().kind(), ImageErrorKind::Damaged(_)));
}

#[test]
fn layers_lie_over_a_background_and_may_stick_out() {
    let mut writer = Writer::default();
    let layers = [[255, 0, 0], [0, 0, 255]].map(|color| writer.picture(&plain(32, 32, color)));
    let overlay = writer.item(b"iovl", shorts(&[0, 0, 0xFFFF, 0, 0xFFFF, 48, 48, -8i16 as u16, 0, 20, 20]), (48, 48));
    writer.refer(b"dimg", overlay, &layers);
    let bitmap = load(fit(writer.finish(overlay), 48)).unwrap();
    for ((x, y), color) in [((0, 0), RED), ((23, 19), RED), ((24, 19), 0xFF00_FF00), ((22, 22), BLUE), ((47, 47), BLUE)]
    {
        assert_color(&solid(1, bitmap.pixel(x, y)), color, 2);
    }
}

#[test]
fn items_that_stand_for_each_other_or_claim_too_much_are_refused() {
    let mut writer = Writer::default();
    let [first, second] = [(); 2].map(|()| writer.item(b"iden", vec![0], (8, 8)));
    writer.refer(b"dimg", first, &[second]);
    writer.refer(b"dimg", second, &[first]);
    assert!(matches!(load(fit(writer.finish(first), 8)).unwrap_err().kind(), ImageErrorKind::Damaged(_)));
    let huge = writer.item(b"jpeg", jpeg(&plain(8, 8, [0; 3]), |_| {}), (30_000, 30_000));
    assert!(matches!(load(fit(writer.finish(huge), 8)).unwrap_err().kind(), ImageErrorKind::TooLarge(_)));
}
