//! One picture, and what is known about it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use rondo_ui::{DateTaken, ImageFormat, ImageInfo, ImageSource, PixelSize};

use super::samples::Sample;

/// Workers and the window share a photo through an `Arc`. Only its header is filled in later.
pub(crate) struct Photo {
    /// Stays the same when the folder is read again, so that lists can follow the photo.
    pub(crate) key: u64,
    pub(crate) name: String,
    pub(crate) lowercase_name: String,
    pub(crate) modified: Option<DateTime>,
    pub(crate) file_size: Option<u64>,
    origin: Origin,
    header: OnceLock<Result<Header, String>>,
}

enum Origin {
    File(PathBuf),
    Sample(Sample),
}

/// What the start of a file says about its picture.
#[derive(Clone, Copy)]
pub(crate) struct Header {
    pub(crate) size: PixelSize,
    pub(crate) kind: &'static str,
    pub(crate) taken: Option<DateTime>,
}

impl Photo {
    /// Returns `None` if the file has gone or is no picture. This waits for the disk, so call it on a worker.
    pub(crate) fn from_file(path: PathBuf, zone: &TimeZone) -> Option<Self> {
        let file = path.metadata().ok().filter(|file| file.is_file())?;
        if path.extension().is_none() {
            ImageFormat::detect_blocking(&path).ok()?;
        }
        let name = path.file_name()?.display().to_string();
        let modified = file.modified().ok().and_then(|time| Timestamp::try_from(time).ok());
        Some(Self {
            key: BuildHasherDefault::<DefaultHasher>::default().hash_one(&path),
            lowercase_name: name.to_lowercase(),
            name,
            modified: modified.map(|time| zone.to_datetime(time)),
            file_size: Some(file.len()),
            origin: Origin::File(path),
            header: OnceLock::new(),
        })
    }

    pub(crate) fn from_sample(sample: Sample) -> Self {
        let header = Header { size: sample.size(), kind: "Generated", taken: Some(sample.date()) };
        Self {
            key: sample.number(),
            name: sample.name(),
            lowercase_name: sample.name().to_lowercase(),
            modified: None,
            file_size: None,
            origin: Origin::Sample(sample),
            header: Ok(header).into(),
        }
    }

    pub(crate) fn source(&self) -> ImageSource {
        match &self.origin {
            Origin::File(path) => path.into(),
            Origin::Sample(sample) => ImageSource::from_provider(*sample),
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            Origin::Sample(_) => None,
        }
    }

    /// Reads the header, unless that has been done. This waits for the disk, so call it on a worker.
    pub(crate) fn read_header(&self) {
        self.header.get_or_init(|| {
            let info = ImageInfo::read_blocking(self.source()).map_err(|error| error.kind().to_string())?;
            let kind = info.format().map_or("", ImageFormat::name);
            Ok(Header { size: info.size(), kind, taken: info.date_taken().and_then(to_date_time) })
        });
    }

    /// Whether this photo's header also holds for `newer`, a later look at the same file. A header that could not be
    /// read deserves another try.
    pub(crate) fn can_stand_for(&self, newer: &Self) -> bool {
        (self.key, self.modified, self.file_size) == (newer.key, newer.modified, newer.file_size)
            && self.problem().is_none()
    }

    pub(crate) fn is_unread(&self) -> bool {
        self.header.get().is_none()
    }

    pub(crate) fn header(&self) -> Option<Header> {
        self.header.get()?.as_ref().ok().copied()
    }

    /// Why the header could not be read.
    pub(crate) fn problem(&self) -> Option<&str> {
        self.header.get()?.as_ref().err().map(String::as_str)
    }

    /// When the photo was taken or, if that is not known, when its file was modified.
    pub(crate) fn date(&self) -> Option<DateTime> {
        self.header().and_then(|header| header.taken).or(self.modified)
    }

    /// The width divided by the height. Until the header is read, it is that of most cameras.
    pub(crate) fn aspect_ratio(&self) -> f64 {
        self.header().map_or(1.5, |header| f64::from(header.size.width) / f64::from(header.size.height))
    }
}

fn to_date_time(taken: DateTaken) -> Option<DateTime> {
    format!("{taken}.{:03}", taken.millisecond).parse().ok()
}
