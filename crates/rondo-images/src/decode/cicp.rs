//! Colour spaces by their numbers in ITU-T H.273, as PNG's `cICP` and HEIF's `nclx` give them.

use moxcms::{
    CicpColorPrimaries, CicpProfile, ColorPrimaries, ColorProfile, MatrixCoefficients, TransferCharacteristics,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cicp {
    pub(super) primaries: u8,
    pub(super) transfer: u8,
}

#[cfg_attr(not(any(feature = "avif", feature = "heic")), allow(dead_code, reason = "optional formats use them"))]
impl Cicp {
    pub(super) const SRGB: Self = Self { primaries: Self::BT709, transfer: Self::SRGB_CURVE };
    pub(super) const BT709: u8 = 1;
    pub(super) const BT2020: u8 = 9;
    pub(super) const DISPLAY_P3: u8 = 12;
}

impl Cicp {
    pub(super) const UNSPECIFIED: u8 = 2;
    pub(super) const SRGB_CURVE: u8 = 13;
    pub(super) const PQ: u8 = 16;
    pub(super) const HLG: u8 = 18;

    /// A primary or a curve that is unspecified or unknown counts as sRGB's.
    pub(super) fn profile(self) -> ColorProfile {
        let primaries = CicpColorPrimaries::try_from(self.primaries).ok();
        let curve = TransferCharacteristics::try_from(self.curve()).ok();
        ColorProfile::new_from_cicp(CicpProfile {
            color_primaries: primaries
                .filter(|&code| ColorPrimaries::try_from(code).is_ok())
                .unwrap_or(CicpColorPrimaries::Bt709),
            transfer_characteristics: curve.unwrap_or(TransferCharacteristics::Srgb),
            matrix_coefficients: MatrixCoefficients::Identity,
            full_range: true,
        })
    }

    /// Returns `None` for sRGB, which needs none.
    pub(super) fn icc_profile(self) -> Option<Vec<u8>> {
        const DATE: std::ops::Range<usize> = 24..36;
        if self.primaries <= Self::UNSPECIFIED && self.curve() == Self::SRGB_CURVE {
            return None;
        }
        let mut profile = self.profile().encode().ok()?;
        // Conversions are cached by a profile's bytes, so those must not change with the time.
        profile[DATE].copy_from_slice([2000, 1, 1, 0, 0, 0].map(u16::to_be_bytes).as_flattened());
        Some(profile)
    }

    /// The curves of BT.709 and its kin describe a camera. On a screen, such pictures are shown as sRGB is.
    /// An HDR curve counts only together with primaries: without them, it is not known what light a signal stands for.
    pub(super) fn curve(self) -> u8 {
        const GAMMA_2_2: u8 = 4;
        const GAMMA_2_8: u8 = 5;
        const LINEAR: u8 = 8;
        const CINEMA: u8 = 17;
        match self.transfer {
            Self::PQ | Self::HLG if self.primaries == Self::UNSPECIFIED => Self::SRGB_CURVE,
            GAMMA_2_2 | GAMMA_2_8 | LINEAR | CINEMA | Self::PQ | Self::HLG => self.transfer,
            _ => Self::SRGB_CURVE,
        }
    }
}
