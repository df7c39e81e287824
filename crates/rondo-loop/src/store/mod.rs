//! Plain data structures. None of them calls user code, and each hands user values back to be dropped outside its
//! borrow.

pub(crate) mod blocks;
pub(crate) mod inbox;
pub(crate) mod inline;
pub(crate) mod items;
pub(crate) mod job;
pub(crate) mod release_pools;
pub(crate) mod timers;
