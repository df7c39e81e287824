//! Loads pictures at the size at which they are shown. It needs a [run loop](rondo_loop), but no window.
//!
//! ```no_run
//! use std::{path::Path, time::Duration};
//!
//! use rondo_images::{ContentMode, ImageLoader, ImagePriority, ImageRequest, PixelSize};
//! use rondo_loop::RunLoop;
//!
//! let loader = ImageLoader::current();
//! let request = ImageRequest::new(Path::new("photo.jpg"), PixelSize::new(128, 88), ContentMode::Fill);
//! let _task = loader.load(request, ImagePriority::Visible, |result| println!("{result:?}"));
//! RunLoop::current().run_until(|| loader.is_idle(), Duration::MAX);
//! ```
//!
//! Give the [`ImageLoader`] an [`ImageRequest`], which names an [`ImageSource`] and a size. A worker thread gets the
//! source's data and decodes it. Your callback then runs on your own thread, with at most one picture in each turn of
//! the loop.
//!
//! - Without a run loop, use [`ImageRequest::decode_blocking`].
//! - To read only a picture's size and date, use [`ImageLoader::info`].
//! - To keep thumbnails between launches, use a [`DiskCache`].
//! - To add a kind of source, implement [`ImageProvider`]. To add a file format, implement [`ImageDecoder`].

mod allowance;
mod animation;
mod bitmap;
mod blocking;
mod bytes_provider;
mod cache;
mod cancellation;
mod closable_file;
mod context;
mod decode;
mod digest;
mod disk_cache;
mod error;
mod fetch;
mod file_provider;
mod file_state;
mod format;
mod freshness;
#[cfg(feature = "http")]
mod http;
mod info;
mod interception;
mod job;
mod loader;
mod loads;
mod metered_reader;
mod part;
mod pending_frame;
mod picture;
mod pixel_rect;
mod pixel_size;
mod pools;
mod priority;
mod provider;
mod region_batch;
mod source;
mod target;
mod task;
#[cfg(test)]
mod tests;
mod worker_priority;

pub use rondo_loop;

pub use self::animation::{AnimationPolicy, ImageAnimation};
pub use self::bitmap::Bitmap;
pub use self::bytes_provider::BytesProvider;
pub use self::decode::{
    DateTaken, DecodedImage, Decoding, ImageDecoder, ImageHeader, ImageInput, MAX_DECODE_BYTES, MAX_IMAGE_PIXELS,
    register_decoder, supported_formats,
};
pub use self::decode::{ImageFrames, Plays};
pub use self::disk_cache::{DiskCache, DiskCacheStatistics};
pub use self::error::{HeaderError, ImageError, ImageErrorKind};
pub use self::file_provider::FileProvider;
pub use self::format::ImageFormat;
pub use self::freshness::Watch;
#[cfg(feature = "http")]
pub use self::http::{DownloadLimits, DownloadRetries, UrlProvider};
pub use self::info::{ImageInfo, InfoTask};
pub use self::loader::{ImageLoader, ImageStatistics, InstallPolicy};
pub use self::part::ImagePart;
pub use self::pixel_rect::PixelRect;
pub use self::pixel_size::PixelSize;
pub use self::priority::ImagePriority;
pub use self::provider::{ImageData, ImageDelivery, ImageKey, ImagePace, ImageProgress, ImageProvider};
pub use self::source::{ImageRequest, ImageSource};
pub use self::target::ContentMode;
pub use self::task::ImageTask;
