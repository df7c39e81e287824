//! What can be known of a picture without decoding it, and the reading of that on a loader's workers.

mod image_info;
mod inquiries;
mod inquiry;

pub use self::image_info::ImageInfo;
pub use self::inquiries::InfoTask;
pub(crate) use self::inquiries::Inquiries;
