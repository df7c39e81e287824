//! Which of a component's blocks, coefficients and bits would show in the result.

use std::ops::Range;

use super::filter::Filter;
use super::frame::{BLOCK, Component};
use super::segments::Steps;

/// The place in the zigzag order of each horizontal and then vertical frequency (ITU-T T.81, figure A.6).
pub(super) const ZIGZAG: [[u8; BLOCK]; BLOCK] = [
    [0, 2, 3, 9, 10, 20, 21, 35],
    [1, 4, 8, 11, 19, 22, 34, 36],
    [5, 7, 12, 18, 23, 33, 37, 48],
    [6, 13, 17, 24, 32, 38, 47, 49],
    [14, 16, 25, 31, 39, 46, 50, 57],
    [15, 26, 30, 40, 45, 51, 56, 58],
    [27, 29, 41, 44, 52, 55, 59, 62],
    [28, 42, 43, 53, 54, 60, 61, 63],
];

/// What a component's coefficients stand for. Photographs have far less detail in colour than in brightness.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Brightness,
    Color,
    /// Either, seen so closely that nothing is left out.
    CloseUp,
}

// These limits keep detailed photographs and drawings, of high and low quality, safely above a peak signal-to-noise
// ratio of 38 dB.
impl Role {
    /// The lowest AC coefficients are kept if at least this share of their power reaches the result. Higher ones have
    /// less power, so they need a multiple of it.
    fn least_gain(self) -> f32 {
        match self {
            Self::Brightness => 0.01,
            Self::Color => 0.04,
            Self::CloseUp => 0.0,
        }
    }

    /// The mean square error, in levels, that would follow if every missing bit of the AC coefficients were wrong.
    fn greatest_error(self) -> f32 {
        match self {
            Self::Brightness => 7.0,
            Self::Color => 12.0,
            Self::CloseUp => 0.0,
        }
    }
}

/// A set of coefficients has one bit for each, in zigzag order.
pub(super) fn set_of(band: Range<u32>) -> u64 {
    u64::MAX >> (u64::BITS - band.end) & u64::MAX << band.start
}

/// The zigzag indices in a set, in rising order.
pub(super) fn members(set: u64) -> impl Iterator<Item = u32> {
    (0..u64::BITS).filter(move |index| set >> index & 1 == 1)
}

pub(super) struct Passband {
    /// In blocks. The columns are those of whole MCUs.
    pub(super) columns: Range<usize>,
    pub(super) rows: Range<usize>,
    /// For each horizontal frequency that is kept, how many vertical ones are.
    pub(super) depths: Vec<usize>,
    /// The same coefficients as a set.
    pub(super) kept: u64,
    /// How many low bits the DC coefficient can do without.
    pub(super) spare_dc_bits: u8,
    pub(super) spare_ac_bits: u8,
}

impl Passband {
    pub(super) fn new(component: Component, role: Role, steps: &Steps, across: &Filter, down: &Filter) -> Self {
        let gain = |u: usize, v: usize| across.gains[u] * down.gains[v];
        let depth = |u| (0..BLOCK).take_while(|&v| gain(u, v) >= role.least_gain() * (u + v) as f32).count();
        let depths: Vec<_> = (0..BLOCK).map(depth).take_while(|&depth| depth > 0).collect();
        let (mut kept, mut error) = (1, 0.0);
        for (u, v) in frequencies(&depths).skip(1) {
            kept |= 1 << ZIGZAG[u][v];
            error += gain(u, v) * (f32::from(steps[usize::from(ZIGZAG[u][v])]) / BLOCK as f32).powi(2);
        }
        let spare = |is_spare: &dyn Fn(u32) -> bool| (1..16).take_while(|bits| is_spare((1 << bits) - 1)).count() as u8;
        let blocks = across.blocks();
        Self {
            columns: blocks.start / component.across * component.across..blocks.end.next_multiple_of(component.across),
            rows: down.blocks(),
            depths,
            kept,
            // A block's average is to be within one level. A step is an eighth of one, and the guess is off by half.
            spare_dc_bits: spare(&|units| role != Role::CloseUp && u32::from(steps[0]) * units <= 16),
            spare_ac_bits: spare(&|units| error * (units as f32).powi(2) <= role.greatest_error()),
        }
    }

    /// Keeps no block, but has every bit of so many `rows` of them read.
    pub(super) fn for_checking(rows: usize) -> Self {
        Self { columns: 0..0, rows: rows..rows, depths: Vec::new(), kept: u64::MAX, spare_dc_bits: 0, spare_ac_bits: 0 }
    }
}

/// The horizontal and vertical frequencies that [`Passband::depths`] stands for.
pub(super) fn frequencies(depths: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    depths.iter().enumerate().flat_map(|(u, &depth)| (0..depth).map(move |v| (u, v)))
}
