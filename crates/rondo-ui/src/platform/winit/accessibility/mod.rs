//! The adapter between a window and the system's screen readers. Each target has one, with the same methods.

mod event;
#[cfg(feature = "accessibility")]
mod handler;

pub(super) use self::event::{ReaderEvent, Report, Request};

cfg_select! {
    not(feature = "accessibility") => {
        mod absent;
        pub(super) use self::absent::Adapter;
    }
    freedesktop => {
        mod atspi;
        mod orca;
        pub(super) use self::atspi::Adapter;
    }
    _ => {
        mod system;
        pub(super) use self::system::Adapter;
    }
}
