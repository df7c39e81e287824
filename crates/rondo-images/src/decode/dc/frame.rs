//! A picture's components and their DC coefficients (ITU-T T.81, A.1 and B.2.2).

/// The side of a block, in pixels.
pub(crate) const BLOCK: u32 = 8;

pub(super) struct Component {
    pub(super) id: u8,
    /// Blocks across one MCU, the unit in which a scan of several components interleaves them.
    pub(super) across: usize,
    /// Blocks down one MCU.
    pub(super) down: usize,
    pub(super) quantization_table: usize,
    /// Where this component's blocks start in [`Frame::coefficients`].
    pub(super) start: usize,
    /// Blocks from one row to the next.
    pub(super) stride: usize,
    /// Set by the first scan of this component.
    pub(super) precision: Option<Precision>,
}

#[derive(Clone, Copy)]
pub(super) struct Precision {
    /// What one unit of a coefficient is worth, in eighths of a sample level.
    pub(super) step: u16,
    /// How many low bits of each coefficient are left to later scans.
    pub(super) missing_bits: u8,
}

impl Precision {
    /// The middle of what the missing bits could add, in sixteenths of a level. It is also the greatest error.
    fn uncertainty(self) -> i32 {
        i32::from(self.step) * ((1 << self.missing_bits) - 1)
    }

    fn level(self, coefficient: i16) -> u8 {
        // Sixteen bits hold every valid value, and let the compiler convert many at a time.
        let offset = (128 * 8 + 4 + self.uncertainty() / 2) as i16;
        (coefficient.wrapping_mul(self.step as i16).wrapping_add(offset) >> 3).clamp(0, 255) as u8
    }
}

pub(super) struct Frame {
    /// Columns and rows of blocks at full resolution, without the rows that nobody needs.
    blocks: (usize, usize),
    pub(super) components: Vec<Component>,
    pub(super) coefficients: Vec<i16>,
    /// Full-resolution blocks across one MCU.
    mcu_across: usize,
    /// Full-resolution blocks down one MCU.
    mcu_down: usize,
}

impl Frame {
    /// Reads a frame header, which has to describe `size` pixels of 8 bits a sample.
    pub(super) fn parse(segment: &[u8], size: (u32, u32), rows_needed: u32) -> Option<Self> {
        let &[8, y1, y0, x1, x0, count @ (1 | 3 | 4), ref rest @ ..] = segment else { return None };
        let stated = (u16::from_be_bytes([x1, x0]).into(), u16::from_be_bytes([y1, y0]).into());
        let component = |&[id, sampling, table]: &[u8; 3]| {
            let (across, down) =
                if count == 1 { (1, 1) } else { (usize::from(sampling >> 4), usize::from(sampling & 15)) };
            Component { id, across, down, quantization_table: table.into(), start: 0, stride: 0, precision: None }
        };
        let mut components: Vec<_> = rest.as_chunks().0.get(..count.into())?.iter().map(component).collect();
        let mcu_across = components.iter().map(|component| component.across).max()?;
        let mcu_down = components.iter().map(|component| component.down).max()?;
        let divides = |part: usize, whole: usize| (1..=4).contains(&part) && whole.is_multiple_of(part);
        if stated != size
            || size.0 == 0
            || !components.iter().all(|c| divides(c.across, mcu_across) && divides(c.down, mcu_down))
        {
            return None;
        }

        let blocks = (size.0.div_ceil(BLOCK) as usize, rows_needed.min(size.1).div_ceil(BLOCK) as usize);
        let mut total = 0;
        for component in &mut components {
            component.start = total;
            component.stride = blocks.0.div_ceil(mcu_across) * component.across;
            total += component.stride * blocks.1.div_ceil(mcu_down) * component.down;
        }
        Some(Self { blocks, components, coefficients: vec![0; total], mcu_across, mcu_down })
    }

    /// How many columns and rows cover the picture, of cells of which an MCU holds `across` by `down`.
    pub(super) fn grid(&self, across: usize, down: usize) -> (usize, usize) {
        let (width, height) = self.blocks;
        ((width * across).div_ceil(self.mcu_across), (height * down).div_ceil(self.mcu_down))
    }

    /// Whether every block's average is known to within one level in 255.
    pub(super) fn is_precise(&self) -> bool {
        self.components.iter().all(|component| component.precision.is_some_and(|known| known.uncertainty() <= 16))
    }

    /// Four bytes a block: its components' averages, with grey repeated three times and 255 for a missing fourth.
    pub(super) fn averages(&self) -> Option<Vec<u32>> {
        let (width, height) = self.blocks;
        let mut rows: [_; 4] = std::array::from_fn(|_| vec![u8::MAX; width.next_multiple_of(self.mcu_across)]);
        let mut levels = Vec::new();
        let mut pixels = vec![0; width * height];
        for (y, pixels) in pixels.chunks_exact_mut(width).enumerate() {
            for (component, row) in self.components.iter().zip(&mut rows) {
                let (precision, repeat_down) = (component.precision?, self.mcu_down / component.down);
                if y.is_multiple_of(repeat_down) {
                    let line = &self.coefficients[component.start + y / repeat_down * component.stride..];
                    levels.clear();
                    levels.extend(line[..component.stride].iter().map(|&coefficient| precision.level(coefficient)));
                    stretch(&levels, row);
                }
            }
            let [a, b, c, d] = &rows;
            interleave(if self.components.len() == 1 { [a, a, a, d] } else { [a, b, c, d] }, pixels);
        }
        Some(pixels)
    }
}

/// Repeats each level so as to fill `row`.
fn stretch(levels: &[u8], row: &mut [u8]) {
    match row.len() / levels.len() {
        1 => row.copy_from_slice(levels),
        2 => row
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(levels)
            .for_each(|(pair, &level)| *pair = (u16::from(level) * 0x0101).to_ne_bytes()),
        times => row.chunks_exact_mut(times).zip(levels).for_each(|(run, &level)| run.fill(level)),
    }
}

#[inline(never)] // As a function of its own it is vectorised, since its arguments are known not to overlap.
fn interleave([a, b, c, d]: [&[u8]; 4], pixels: &mut [u32]) {
    for ((((pixel, &a), &b), &c), &d) in pixels.iter_mut().zip(a).zip(b).zip(c).zip(d) {
        *pixel = (u32::from(a) | u32::from(b) << 8 | u32::from(c) << 16 | u32::from(d) << 24).to_le();
    }
}
