//! Folders of photos for the gallery, and finding those photos on a screen.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use image::RgbImage;

use crate::support::*;

/// Seconds from 1970 to the middle of June 2020, which is June in every time zone.
pub(crate) const JUNE_2020: u64 = 1_592_222_400;

pub(crate) fn set_modified(file: &Path, seconds: u64) {
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
    File::options().write(true).open(file).unwrap().set_modified(time).unwrap();
}

/// Writes photos of one month. The first is the newest, so the gallery shows them in order.
pub(crate) fn write_album(folder: &Path, count: usize) -> Vec<PathBuf> {
    let photos = write_photos(folder, count);
    photos.iter().zip(0..).for_each(|(photo, age)| set_modified(photo, JUNE_2020 - 60 * age));
    photos
}

/// The middle of a cell in a new window's grid, which has four of these photos in each line.
pub(crate) fn tile(position: u32) -> (u32, u32) {
    (322 + 203 * (position % 4), 194 + 136 * (position / 4))
}

/// Whether the grid starts with these photos.
pub(crate) fn starts_with(screen: &RgbImage, photos: impl IntoIterator<Item = usize>) -> bool {
    photos.into_iter().zip(0..).all(|(photo, position)| shows_photo(screen, tile(position), photo))
}
