//! Reading a response's body: unpacked, within its limit, and with reports of progress.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;
use ureq::Body;
use ureq::http::{HeaderMap, header};

use crate::error::ImageErrorKind;
use crate::provider::ImageProgress;

pub(super) fn read(
    headers: &HeaderMap,
    body: Body,
    limit: u64,
    report: impl Fn(ImageProgress),
) -> Result<Vec<u8>, ImageErrorKind> {
    let (is_packed, total) = (is_gzip(headers)?, body.content_length());
    // gzip adds a little to what it cannot shrink. With no bound at all, endless empty blocks would be read.
    let wire_limit = if is_packed { limit.saturating_add(limit / 64).saturating_add(1024) } else { limit };
    if total.is_some_and(|total| total > wire_limit) {
        return Err(ImageErrorKind::DownloadTooLarge(limit));
    }
    let progress = ImageProgress { received: 0, total };
    report(progress);
    let reader = body.into_reader().take(wire_limit.saturating_add(1));
    let (mut wire, mut bytes) = (Wire { reader, progress, report }, Vec::new());
    let outcome = if is_packed {
        MultiGzDecoder::new(&mut wire).take(limit.saturating_add(1)).read_to_end(&mut bytes)
    } else {
        wire.read_to_end(&mut bytes)
    };
    if bytes.len() as u64 > limit || wire.progress.received > wire_limit {
        return Err(ImageErrorKind::DownloadTooLarge(limit));
    }
    outcome.map(|_| bytes).map_err(|error| match error.kind() {
        io::ErrorKind::InvalidInput if is_packed => ImageErrorKind::damaged(format!("gzip: {error}")),
        _ => super::connection::cause(error.into()),
    })
}

/// Browsers ignore a coding that is none, such as `UTF-8`, and servers rely on it.
fn is_gzip(headers: &HeaderMap) -> Result<bool, ImageErrorKind> {
    let values = headers.get_all(header::CONTENT_ENCODING).iter().filter_map(|value| value.to_str().ok());
    let mut is_gzip = false;
    for coding in values.flat_map(|value| value.split(',')) {
        match &*coding.trim().to_ascii_lowercase() {
            "gzip" | "x-gzip" => is_gzip = true,
            other @ ("br" | "compress" | "deflate" | "zstd") => {
                return Err(ImageErrorKind::Unsupported(format!("the content encoding {other}")));
            }
            _ => {}
        }
    }
    Ok(is_gzip)
}

/// Progress counts bytes as they travel, since only their total is known.
struct Wire<R, F> {
    reader: R,
    progress: ImageProgress,
    report: F,
}

impl<R: Read, F: Fn(ImageProgress)> Read for Wire<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.progress.received += count as u64;
        (self.report)(self.progress);
        Ok(count)
    }
}
