//! How an item's picture is put together: its coded tiles, and the crop and turn that follow.

use heifer_isobmff::ItemId;
use heifer_isobmff::boxes::{Grid, Property};

use super::container::Container;
use crate::decode::input::ImageInput;
use crate::decode::orientation::Orientation;
use crate::error::ImageErrorKind;
use crate::pixel_rect::PixelRect;
use crate::pixel_size::PixelSize;

/// So many items may stand one for another. A cycle ends here too.
const MAX_DERIVATIONS: u32 = 4;
/// Layers overlap, so their number is not bounded by the picture's size.
const MAX_LAYERS: usize = 64;
/// An item that describes a grid or an overlay has a few bytes.
const MAX_DESCRIPTION_BYTES: u64 = 4096;

#[derive(Clone)]
pub(super) struct Tile {
    pub(super) item: ItemId,
    /// Where its corner is on the canvas. A layer may stick out.
    pub(super) x: i64,
    pub(super) y: i64,
    pub(super) size: PixelSize,
}

#[derive(Clone)]
pub(super) struct TileGrid {
    pub(super) item: ItemId,
    /// There is at least one. Later ones cover earlier ones.
    pub(super) tiles: Vec<Tile>,
    /// The distance between the seams of a grid, or else the canvas's size.
    pub(super) pitch: PixelSize,
    /// What shows where there is no tile, as RGBA.
    pub(super) background: [u8; 4],
    /// The part of the canvas that is the picture.
    pub(super) crop: PixelRect,
    pub(super) orientation: Orientation,
}

impl TileGrid {
    pub(super) fn read(container: &Container, item: ItemId, input: &mut ImageInput) -> Result<Self, ImageErrorKind> {
        Self::derive(container, item, input, MAX_DERIVATIONS)
    }

    pub(super) fn upright_size(&self) -> PixelSize {
        self.orientation.turned(self.crop.size())
    }

    /// The picture whose brightness is this one's alpha. A file gives it for the whole, or else for each tile.
    pub(super) fn alpha(&self, container: &Container, input: &mut ImageInput) -> Result<Option<Self>, ImageErrorKind> {
        if let Some(item) = alpha_item(container, self.item) {
            let alpha = Self::read(container, item, input)?;
            // Some writers crop the colours alone.
            let is_uncropped_twin = alpha.pitch == self.pitch && alpha.crop == self.pitch.into();
            return Ok(Some(if is_uncropped_twin { Self { crop: self.crop, ..alpha } } else { alpha }));
        }
        let tiles = self.tiles.iter().map(|tile| Some(Tile { item: alpha_item(container, tile.item)?, ..*tile }));
        let background = [self.background[3]; 4];
        Ok(tiles.collect::<Option<Vec<_>>>().map(|tiles| Self { item: tiles[0].item, tiles, background, ..*self }))
    }

    fn derive(container: &Container, item: ItemId, input: &mut ImageInput, left: u32) -> Result<Self, ImageErrorKind> {
        let sources = container.targets(item, b"dimg");
        let mut description = || match container.data_bytes(item) {
            ..=MAX_DESCRIPTION_BYTES => container.data(item, input),
            _ => Err(ImageErrorKind::damaged("the description of its tiles is too long")),
        };
        let mut grid = match (container.kind(item)?, sources) {
            (b"grid", [_, ..]) => Self::grid(container, item, sources, &description()?)?,
            (b"iovl", [_, ..]) => Self::overlay(container, item, sources, &description()?)?,
            // The first source of a picture with a gain map is the one for an ordinary display.
            (b"iden" | b"tmap", [source, ..]) if left > 0 => Self::derive(container, *source, input, left - 1)?,
            (b"grid" | b"iovl" | b"iden" | b"tmap", _) => return Err(ImageErrorKind::damaged("it has no pixels")),
            _ => {
                let size = stated_size(container, item)?;
                Self::new(item, size, vec![Tile { item, x: 0, y: 0, size }])
            }
        };
        for property in container.properties(item) {
            grid.transform(property)?;
        }
        Ok(grid)
    }

    fn new(item: ItemId, canvas: PixelSize, tiles: Vec<Tile>) -> Self {
        let (background, orientation) = ([0, 0, 0, 255], Orientation::default());
        Self { item, tiles, pitch: canvas, background, crop: canvas.into(), orientation }
    }

    fn grid(container: &Container, item: ItemId, sources: &[ItemId], data: &[u8]) -> Result<Self, ImageErrorKind> {
        let grid = Grid::parse(data).map_err(ImageErrorKind::damaged)?;
        let (size, columns) = (stated_size(container, sources[0])?, i64::from(grid.columns));
        let covers = |count: u16, tile: u32, canvas: u32| u64::from(count) * u64::from(tile) >= u64::from(canvas);
        if sources.len() != usize::from(grid.rows) * usize::from(grid.columns)
            || !covers(grid.columns, size.width, grid.output_width)
            || !covers(grid.rows, size.height, grid.output_height)
        {
            return Err(ImageErrorKind::damaged("its tiles do not fill their grid"));
        }
        let tiles = sources.iter().zip(0..).map(|(&item, nth)| Tile {
            item,
            x: nth % columns * i64::from(size.width),
            y: nth / columns * i64::from(size.height),
            size,
        });
        let canvas = PixelSize::new(grid.output_width, grid.output_height);
        Ok(Self { pitch: size, ..Self::new(item, canvas, tiles.collect()) })
    }

    fn overlay(container: &Container, item: ItemId, sources: &[ItemId], data: &[u8]) -> Result<Self, ImageErrorKind> {
        let unreadable = || ImageErrorKind::Unsupported("this kind of overlay".into());
        let (&[_, flags, red, _, green, _, blue, _, alpha, _], numbers) =
            data.split_first_chunk().ok_or_else(unreadable)?;
        let numbers: Vec<i64> = match flags & 1 {
            0 => numbers.as_chunks().0.iter().map(|&bytes| i16::from_be_bytes(bytes).into()).collect(),
            _ => numbers.as_chunks().0.iter().map(|&bytes| i32::from_be_bytes(bytes).into()).collect(),
        };
        let (&[width @ 0..=i64::MAX, height @ 0..=i64::MAX], corners) =
            numbers.as_chunks().0.split_first().ok_or_else(unreadable)?
        else {
            return Err(unreadable());
        };
        if corners.len() < sources.len() || sources.len() > MAX_LAYERS {
            return Err(unreadable());
        }
        let tiles = sources
            .iter()
            .zip(corners)
            .map(|(&item, &[x, y])| stated_size(container, item).map(|size| Tile { item, x, y, size }));
        let grid = Self::new(item, PixelSize::new(width as u32, height as u32), tiles.collect::<Result<_, _>>()?);
        Ok(Self { background: [red, green, blue, alpha], ..grid })
    }

    fn transform(&mut self, property: &Property) -> Result<(), ImageErrorKind> {
        const TAGS_OF_TURNS_TO_THE_LEFT: [u16; 4] = [1, 8, 3, 6];
        let tag = match *property {
            Property::Rotation(turns) => TAGS_OF_TURNS_TO_THE_LEFT[usize::from(turns % 4)],
            Property::Mirror(swaps_top_and_bottom) => {
                if swaps_top_and_bottom {
                    4
                } else {
                    2
                }
            }
            Property::CleanAperture { width, height, horiz_offset, vert_offset } => {
                let ratio = |above: f64, below: u32| above / f64::from(below);
                let across = (ratio(width.0.into(), width.1), ratio(horiz_offset.0.into(), horiz_offset.1));
                let down = (ratio(height.0.into(), height.1), ratio(vert_offset.0.into(), vert_offset.1));
                return self.narrow(across, down);
            }
            _ => return Ok(()),
        };
        self.orientation = self.orientation.then(Orientation::from_tag(tag));
        Ok(())
    }

    /// Each span is a length and the shift of its middle, in the picture as it has been turned so far.
    fn narrow(&mut self, across: (f64, f64), down: (f64, f64)) -> Result<(), ImageErrorKind> {
        let (across, down) = if self.orientation.transposes { (down, across) } else { (across, down) };
        let span = |(length, shift): (f64, f64), is_mirrored: bool, start: u32, whole: u32| {
            let first = (f64::from(whole) - length) / 2.0 + if is_mirrored { -shift } else { shift };
            let first = (first as u32).min(whole);
            (start + first, (length.round() as u32).min(whole - first))
        };
        let (x, width) = span(across, self.orientation.mirrors_across, self.crop.x, self.crop.width);
        let (y, height) = span(down, self.orientation.mirrors_down, self.crop.y, self.crop.height);
        self.crop = PixelRect::new(x, y, width, height);
        if width == 0 || height == 0 { Err(ImageErrorKind::damaged("its crop leaves no pixels")) } else { Ok(()) }
    }
}

fn stated_size(container: &Container, item: ItemId) -> Result<PixelSize, ImageErrorKind> {
    let size = container.properties(item).find_map(|property| match *property {
        Property::ImageSize { width: width @ 1.., height: height @ 1.. } => Some(PixelSize::new(width, height)),
        _ => None,
    });
    size.ok_or_else(|| ImageErrorKind::damaged("a picture in it has no size"))
}

fn alpha_item(container: &Container, item: ItemId) -> Option<ItemId> {
    const ALPHA: [&str; 2] = ["urn:mpeg:hevc:2015:auxid:1", "urn:mpeg:mpegB:cicp:systems:auxiliary:alpha"];
    let says_alpha =
        |property: &Property| matches!(property, Property::AuxiliaryType(name) if ALPHA.contains(&&**name));
    container.referrers(item, b"auxl").find(|&auxiliary| container.properties(auxiliary).any(says_alpha))
}
