//! Fonts of a few square glyphs, written byte by byte.

use std::collections::BTreeMap;

/// A glyph that fills the em, which stands on the baseline and is 1,000 units high.
pub(crate) const SQUARE: i32 = 1;
/// The left half of the square.
pub(crate) const HALF: i32 = 2;
/// The glyph for all of the font's characters. It is a square too, unless a table gives it colour.
pub(crate) const LETTER: i32 = 3;

pub(crate) fn words(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u16).to_be_bytes()).collect()
}

fn longs(values: &[usize]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u32).to_be_bytes()).collect()
}

#[derive(Clone)]
pub(crate) struct TinyFont(BTreeMap<[u8; 4], Vec<u8>>);

impl TinyFont {
    /// Each of `characters` is `ems` wide, which tells a test what font some text has.
    pub(crate) fn new(family: &str, characters: &str, ems: i32) -> Self {
        let rectangle = |width| {
            let (header, on_curve) = (words(&[1, 0, 0, width, 1000, 3, 0]), vec![1; 4]);
            [header, on_curve, words(&[0, 0, width, 0, 0, 1000, 0, -1000])].concat()
        };
        let mut characters: Vec<_> = characters.chars().map(|character| character as usize).collect();
        characters.sort_unstable();
        characters.dedup();
        let groups: Vec<_> = characters.iter().flat_map(|&code| longs(&[code, code, LETTER as usize])).collect();
        let cmap = [words(&[0, 1, 3, 10, 0, 12, 12, 0]), longs(&[16 + groups.len(), 0, characters.len()]), groups];
        let name: Vec<_> = family.encode_utf16().map(i32::from).collect();
        let head = [1, 0, 1, 0, 0, 0, 0x5F0F, 0x3CF5, 0, 1000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1000, 1000, 0, 8, 2, 0, 0];
        Self(BTreeMap::from([
            (*b"cmap", cmap.concat()),
            (*b"glyf", [1000, 500, 1000].map(rectangle).concat()),
            (*b"head", words(&head)),
            (*b"hhea", words(&[1, 0, 1000, 0, 0, 1000 * ems, 0, 0, 1000, 1, 0, 0, 0, 0, 0, 0, 0, 1])),
            (*b"hmtx", words(&[1000 * ems, 0, 0, 0, 0])),
            (*b"loca", words(&[0, 0, 17, 34, 51])),
            (*b"maxp", words(&[1, 0, 4, 4, 1, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0])),
            (*b"name", [words(&[0, 1, 18, 3, 1, 0x409, 1, 2 * name.len() as i32, 0]), words(&name)].concat()),
        ]))
    }

    pub(crate) fn with(mut self, tag: &[u8; 4], table: Vec<u8>) -> Self {
        self.0.insert(*tag, table);
        self
    }

    /// The palette is red, green and blue.
    fn with_colr(self, table: Vec<u8>) -> Self {
        let colors = vec![0, 0, 255, 255, 0, 255, 0, 255, 255, 0, 0, 255];
        self.with(b"COLR", table).with(b"CPAL", [words(&[0, 3, 1, 3, 0, 14, 0]), colors].concat())
    }

    /// COLRv0: a red square, and its left half in blue over that.
    pub(crate) fn with_layers(self) -> Self {
        self.with_colr(words(&[0, 1, 0, 14, 0, 20, 2, LETTER, 0, 2, SQUARE, 0, HALF, 2]))
    }

    /// COLRv1.
    pub(crate) fn with_paint(self, paint: Vec<u8>) -> Self {
        let header = [words(&[1, 0, 0, 0, 0, 0, 0]), longs(&[34, 0, 0, 0, 0])].concat();
        self.with_colr([header, longs(&[1]), words(&[LETTER]), longs(&[10]), paint].concat())
    }

    /// Apple's bitmaps, with the picture of [`with_layers`](Self::with_layers).
    pub(crate) fn with_sbix(self) -> Self {
        let glyph = [words(&[0, 0]), b"png ".to_vec(), picture()].concat();
        let strike = [words(&[64, 72]), longs(&[24, 24, 24, 24, 24 + glyph.len()]), glyph].concat();
        self.with(b"sbix", [words(&[1, 1]), longs(&[1, 12]), strike].concat())
    }

    /// Google's bitmaps, with the same picture.
    pub(crate) fn with_cbdt(self) -> Self {
        let glyph = [vec![64, 64, 0, 64, 64], longs(&[picture().len()]), picture()].concat();
        let size = [longs(&[56, 24, 1, 0]), vec![0; 24], words(&[LETTER, LETTER]), vec![64, 64, 32, 1]].concat();
        let index = [words(&[LETTER, LETTER, 0, 8, 1, 17]), longs(&[4, 0, glyph.len()])].concat();
        self.with(b"CBLC", [words(&[3, 0, 0, 1]), size, index].concat()).with(b"CBDT", [words(&[3, 0]), glyph].concat())
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let (mut directory, mut data) = (words(&[1, 0, self.0.len() as i32, 0, 0, 0]), Vec::new());
        for (tag, table) in &self.0 {
            directory.extend([tag.to_vec(), longs(&[0, 12 + 16 * self.0.len() + data.len(), table.len()])].concat());
            data.extend(table);
            data.resize(data.len().next_multiple_of(4), 0);
        }
        [directory, data].concat()
    }
}

fn picture() -> Vec<u8> {
    let color = |x, _| image::Rgba(if x < 32 { [0_u8, 0, 255, 255] } else { [255, 0, 0, 255] });
    let mut file = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_fn(64, 64, color).write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

/// The nodes of a COLRv1 glyph.
pub(crate) mod paint {
    use super::words;

    const ONE: i32 = 0x4000;

    fn node(format: u8, fields: &[i32], child: Vec<u8>) -> Vec<u8> {
        [vec![format, 0, 0, 4 + 2 * fields.len() as u8], words(fields), child].concat()
    }

    /// From red to blue. Beyond its ends, `extend` 0 pads it, 1 repeats it and 2 reflects it.
    fn color_line(extend: u8) -> Vec<u8> {
        [vec![extend], words(&[2, 0, 0, ONE, ONE, 2, ONE])].concat()
    }

    pub(crate) fn solid(color: i32, alpha: f64) -> Vec<u8> {
        [vec![2], words(&[color, (alpha * f64::from(ONE)) as i32])].concat()
    }

    pub(crate) fn rightwards(length: i32, extend: u8) -> Vec<u8> {
        node(4, &[0, 0, length, 0, 0, 1000], color_line(extend))
    }

    pub(crate) fn outwards() -> Vec<u8> {
        node(6, &[500, 500, 0, 500, 500, 500], color_line(0))
    }

    /// Anticlockwise from three o'clock, all the way round.
    pub(crate) fn around() -> Vec<u8> {
        node(8, &[500, 500, -ONE, ONE], color_line(0))
    }

    pub(crate) fn inside(glyph: i32, paint: Vec<u8>) -> Vec<u8> {
        node(10, &[glyph], paint)
    }

    /// A quarter turn anticlockwise about the middle.
    pub(crate) fn turned(paint: Vec<u8>) -> Vec<u8> {
        node(26, &[ONE / 2, 500, 500], paint)
    }

    pub(crate) fn composite(source: Vec<u8>, mode: u8, backdrop: Vec<u8>) -> Vec<u8> {
        [vec![32, 0, 0, 8, mode, 0, 0, 8 + source.len() as u8], source, backdrop].concat()
    }
}
