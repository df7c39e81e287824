//! Small pictures that are paths, and so take any colour and size.

mod built_in;
mod figure;

pub use figure::Icon;
