//! What can be known of a picture without decoding it, and the reading of that on a loader's workers.

mod header_job;
mod header_jobs;
mod image_info;

pub(crate) use self::header_jobs::HeaderJobs;
pub use self::header_jobs::InfoTask;
pub use self::image_info::ImageInfo;
