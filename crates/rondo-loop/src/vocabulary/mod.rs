//! The words that the rest of the crate shares: modes, activities, callouts, run results and errors.

pub(crate) mod activity;
pub(crate) mod callout;
pub(crate) mod error;
pub(crate) mod mode;
pub(crate) mod run;
