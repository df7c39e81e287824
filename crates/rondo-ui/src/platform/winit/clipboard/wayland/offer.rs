//! What another program offers, through either of the two protocols.

use std::os::fd::BorrowedFd;

use parking_lot::Mutex;
use wayland_client::Proxy;
use wayland_client::protocol::wl_data_offer::WlDataOffer;
use wayland_protocols::wp::primary_selection::zv1::client::zwp_primary_selection_offer_v1::ZwpPrimarySelectionOfferV1;

/// Best first.
pub(super) const TEXT_TYPES: [&str; 3] = ["text/plain;charset=utf-8", X11_TYPE, "text/plain"];
pub(super) const X11_TYPE: &str = "UTF8_STRING";

pub(super) type OfferedTypes = Mutex<Vec<String>>;

pub(super) enum Offer {
    Data(WlDataOffer),
    Primary(ZwpPrimarySelectionOfferV1),
}

impl Offer {
    pub(super) fn text_type(&self) -> Option<&'static str> {
        let offered = match self {
            Self::Data(offer) => offer.data::<OfferedTypes>(),
            Self::Primary(offer) => offer.data(),
        };
        let offered = offered?.lock();
        TEXT_TYPES.into_iter().find(|kind| offered.iter().any(|offered| offered == kind))
    }

    pub(super) fn receive(&self, kind: &str, pipe: BorrowedFd<'_>) {
        match self {
            Self::Data(offer) => offer.receive(kind.into(), pipe),
            Self::Primary(offer) => offer.receive(kind.into(), pipe),
        }
    }
}

impl Drop for Offer {
    fn drop(&mut self) {
        match self {
            Self::Data(offer) => offer.destroy(),
            Self::Primary(offer) => offer.destroy(),
        }
    }
}
