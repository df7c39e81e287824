//! Camera RAW, shown by the previews that the camera put in the file. The sensor's data is not developed.

mod container;
#[cfg(feature = "raw")]
mod contents;
#[cfg(feature = "raw")]
mod decoder;
#[cfg(feature = "raw")]
mod jpeg_header;
#[cfg(feature = "raw")]
mod maker_note;

#[cfg(feature = "raw")]
pub(super) use self::decoder::Raw;

#[cfg(not(feature = "raw"))]
pub(super) fn recognizes(input: &mut super::ImageInput) -> bool {
    container::Container::of(input).is_some()
}
