//! DC coefficients from their differences (ITU-T T.81, F.2.1.3.1).

/// The last DC coefficient of each component. They share a word so that they can live in a register, and each is
/// offset by half its range so that it never borrows from the next.
#[derive(Clone, Copy)]
pub(super) struct Predictions(u64);

impl Predictions {
    pub(super) const ZERO: Self = Self(0x8000_8000_8000_8000);

    /// The coefficient that differs by so much from the component's last.
    #[inline(always)]
    pub(super) fn next(&mut self, component: usize, difference: i16) -> i16 {
        let shift = 16 * component as u32;
        self.0 = self.0.wrapping_add(i64::from(difference).cast_unsigned().wrapping_shl(shift));
        self.0.wrapping_shr(shift) as i16 ^ i16::MIN
    }
}
