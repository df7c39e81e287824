//! The public faces of the loop and its items.

pub(crate) mod handle;
pub(crate) mod host;
pub(crate) mod observer;
pub(crate) mod port;
pub(crate) mod registration;
pub(crate) mod release_pool;
pub(crate) mod run_loop;
pub(crate) mod signaller;
pub(crate) mod source;
pub(crate) mod timer;
