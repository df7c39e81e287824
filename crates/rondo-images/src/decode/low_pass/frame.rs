//! A picture's size and components (ITU-T T.81, A.1 and B.2.2).

/// The side of a block, in samples.
pub(super) const BLOCK: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Component {
    pub(super) id: u8,
    /// Blocks across one MCU, the unit in which a scan of several components interleaves them.
    pub(super) across: usize,
    /// Blocks down one MCU.
    pub(super) down: usize,
    pub(super) quantization_table: usize,
}

pub(super) struct Frame {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) is_progressive: bool,
    pub(super) components: Vec<Component>,
    /// Full-resolution blocks across one MCU.
    pub(super) mcu_across: usize,
    /// Full-resolution blocks down one MCU.
    pub(super) mcu_down: usize,
}

impl Frame {
    /// Reads a frame header, which has to have 8 bits a sample.
    pub(super) fn parse(segment: &[u8], is_progressive: bool) -> Option<Self> {
        let &[8, y1, y0, x1, x0, count @ (1 | 3 | 4), ref rest @ ..] = segment else { return None };
        let (width, height) = (u16::from_be_bytes([x1, x0]).into(), u16::from_be_bytes([y1, y0]).into());
        let component = |&[id, sampling, table]: &[u8; 3]| {
            let (across, down) =
                if count == 1 { (1, 1) } else { (usize::from(sampling >> 4), usize::from(sampling & 15)) };
            Component { id, across, down, quantization_table: table.into() }
        };
        let components: Vec<_> = rest.as_chunks().0.get(..count.into())?.iter().map(component).collect();
        let mcu_across = components.iter().map(|component| component.across).max()?;
        let mcu_down = components.iter().map(|component| component.down).max()?;
        let divides = |part: usize, whole: usize| (1..=4).contains(&part) && whole.is_multiple_of(part);
        let is_regular = components.iter().all(|c| divides(c.across, mcu_across) && divides(c.down, mcu_down));
        (is_regular && width > 0 && height > 0).then_some(Self {
            width,
            height,
            is_progressive,
            components,
            mcu_across,
            mcu_down,
        })
    }

    /// How many columns and rows cover the picture, of cells of which an MCU holds `across` by `down`.
    pub(super) fn grid(&self, across: usize, down: usize) -> (usize, usize) {
        ((self.width * across).div_ceil(self.mcu_across * BLOCK), (self.height * down).div_ceil(self.mcu_down * BLOCK))
    }
}
