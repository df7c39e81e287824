//! The directories of tags that TIFF, EXIF and most RAW files are made of, and the date that they hold.

mod date_taken;
mod directory;

pub use self::date_taken::DateTaken;
pub(super) use self::directory::Directory;
#[cfg(any(feature = "ico", feature = "raw"))]
pub(super) use self::directory::bytes_at;
