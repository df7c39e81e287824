//! Loading pictures at the size at which they are shown. Nothing here knows of views.
//!
//! The [`ImageLoader`] lives on a loop's thread and turns requests into jobs. Workers ask a job's [`ImageProvider`]
//! for its data and decode that within the memory budget. The result returns to the loop, which installs one per turn.

mod cancellation;
mod decode;
mod error;
mod freshness;
#[cfg(feature = "http")]
mod http;
mod job;
mod loader;
mod loads;
mod memory;
mod pool;
mod provider;
mod right_of_way;
mod source;
mod target;
mod task;
#[cfg(test)]
mod tests;
mod worker_priority;

pub use self::decode::{MAX_DECODE_BYTES, MAX_IMAGE_PIXELS};
pub use self::error::{ImageError, ImageErrorKind};
pub(crate) use self::freshness::Watch;
#[cfg(feature = "http")]
pub use self::http::DownloadLimits;
pub use self::loader::{ImageLoader, ImageStatistics, InstallPolicy};
pub use self::pool::ImagePriority;
pub use self::provider::{ImageData, ImageDelivery, ImageKey, ImagePace, ImageProgress, ImageProvider};
pub use self::source::{ImageRequest, ImageSource};
pub use self::target::ContentMode;
pub use self::task::ImageTask;
