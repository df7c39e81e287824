//! Windows: the commit that turns their views into frames, the routing of their input, and their dialogs.

mod accessibility;
mod desktop;
mod diagnostics;
mod dialog;
mod focus_ring;
mod handle;
mod hints;
mod modality;
mod presenter;

pub(crate) use desktop::Desktop;
pub use dialog::{Answer, Dialog, DialogHandle};
pub(crate) use handle::Root;
pub use handle::{CloseResponse, Window};
pub use modality::Unanswered;
