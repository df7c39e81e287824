//! The items of a HEIF file. Only its table of contents is held: an item's data is read when it is needed.

use heifer_isobmff::boxes::{self as parse, ConstructionMethod, ItemLocation, Property};
use heifer_isobmff::{BoxIter, ItemId};
use rustc_hash::FxHashMap;

use crate::decode::boxes;
use crate::decode::input::ImageInput;
use crate::error::ImageErrorKind;

/// The table of a picture of 200 megapixels takes 40 kB.
const MAX_TABLE_BYTES: u64 = 16 << 20;

type Name = [u8; 4];

#[derive(Default)]
pub(super) struct Container {
    pub(super) primary: ItemId,
    kinds: FxHashMap<ItemId, Name>,
    locations: FxHashMap<ItemId, ItemLocation>,
    properties: Vec<Property>,
    /// Each item's properties, counted from 1.
    associations: FxHashMap<ItemId, Vec<u16>>,
    targets: FxHashMap<(ItemId, Name), Vec<ItemId>>,
    referrers: FxHashMap<(ItemId, Name), Vec<ItemId>>,
    /// The data of items that are so small that they lie in the table.
    inline_data: Vec<u8>,
    file_length: u64,
}

impl Container {
    pub(super) fn read(input: &mut ImageInput) -> Result<Self, ImageErrorKind> {
        let Some((_, content)) = boxes::find(input, &[b"meta"], 0)? else {
            return Err(match boxes::find(input, &[b"moov"], 0)? {
                Some(_) => ImageErrorKind::Unsupported("a sequence with no still picture".into()),
                None => ImageErrorKind::Truncated,
            });
        };
        if content.end - content.start > MAX_TABLE_BYTES {
            return Err(ImageErrorKind::damaged("its table of items is too long"));
        }
        let mut table = Vec::new();
        boxes::read(input, content, &mut table)?;
        let mut container = Self { file_length: input.length()?, ..Self::default() };
        container.take_boxes(table.get(4..).unwrap_or_default()).map_err(ImageErrorKind::damaged)?;
        Ok(container)
    }

    fn take_boxes(&mut self, table: &[u8]) -> Result<(), heifer_isobmff::Error> {
        for child in BoxIter::new(table) {
            let (name, content) = child.map(|child| (child.header.box_type, child.content))?;
            match &name.0 {
                b"pitm" => self.primary = parse::parse_primary_item(content)?,
                b"idat" => self.inline_data = content.to_vec(),
                b"iprp" => self.take_properties(content)?,
                b"iinf" => {
                    self.kinds.extend(parse::parse_item_infos(content)?.iter().map(|item| (item.id, item.item_type.0)));
                }
                // With fields of no bytes, a few bytes of table would stand for gigabytes of extents.
                b"iloc" if content.get(4) == Some(&0) => {
                    return Err(heifer_isobmff::Error::InvalidBox { box_type: name, reason: "extents have no size" });
                }
                b"iloc" => {
                    self.locations.extend(parse::parse_item_locations(content)?.into_iter().map(|at| (at.id, at)))
                }
                b"iref" => {
                    for reference in parse::parse_item_references(content)? {
                        for &target in &reference.to {
                            self.referrers.entry((target, reference.ref_type.0)).or_default().push(reference.from);
                        }
                        self.targets.insert((reference.from, reference.ref_type.0), reference.to);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn take_properties(&mut self, content: &[u8]) -> Result<(), heifer_isobmff::Error> {
        for child in BoxIter::new(content) {
            let child = child?;
            match &child.header.box_type.0 {
                b"ipco" => self.properties = parse::parse_property_container(child.content)?,
                b"ipma" => {
                    for (item, associations) in parse::parse_property_associations(child.content)? {
                        self.associations.insert(item, associations.iter().map(|each| each.index).collect());
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn kind(&self, item: ItemId) -> Result<&Name, ImageErrorKind> {
        self.kinds.get(&item).ok_or_else(|| ImageErrorKind::damaged("it refers to an item that it does not have"))
    }

    pub(super) fn properties(&self, item: ItemId) -> impl Iterator<Item = &Property> {
        let indices = self.associations.get(&item).into_iter().flatten();
        indices.filter_map(|&index| self.properties.get(usize::from(index).checked_sub(1)?))
    }

    /// The items to which `item` refers in that way.
    pub(super) fn targets(&self, item: ItemId, way: &Name) -> &[ItemId] {
        self.targets.get(&(item, *way)).map_or(&[], Vec::as_slice)
    }

    /// The items that refer to `item` in that way.
    pub(super) fn referrers(&self, item: ItemId, way: &Name) -> impl Iterator<Item = ItemId> + use<'_> {
        self.referrers.get(&(item, *way)).into_iter().flatten().copied()
    }

    /// No fewer than [`data`](Self::data) returns.
    pub(super) fn data_bytes(&self, item: ItemId) -> u64 {
        let extents = self.locations.get(&item).into_iter().flat_map(|location| &location.extents);
        let lengths = extents.map(|extent| if extent.length == 0 { self.file_length } else { extent.length });
        lengths.fold(0, u64::saturating_add).min(self.file_length)
    }

    pub(super) fn data(&self, item: ItemId, input: &mut ImageInput) -> Result<Vec<u8>, ImageErrorKind> {
        let location = self.locations.get(&item).ok_or_else(|| ImageErrorKind::damaged("an item has no data"))?;
        let available = match location.construction_method {
            ConstructionMethod::File => self.file_length,
            ConstructionMethod::Idat => self.inline_data.len() as u64,
            ConstructionMethod::Item => return Err(ImageErrorKind::Unsupported("an item within another".into())),
        };
        let mut data = Vec::new();
        for extent in &location.extents {
            let end = if extent.length == 0 { available } else { extent.offset.saturating_add(extent.length) };
            if extent.offset > end || end > available || data.len() as u64 + (end - extent.offset) > available {
                return Err(ImageErrorKind::Truncated);
            }
            match location.construction_method {
                ConstructionMethod::File => boxes::read(input, extent.offset..end, &mut data)?,
                _ => data.extend(&self.inline_data[extent.offset as usize..end as usize]),
            }
        }
        Ok(data)
    }
}
