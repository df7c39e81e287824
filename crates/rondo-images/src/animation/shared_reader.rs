//! The bytes of an animation, which can be read again for each loop without asking the provider.

use std::any::Any;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::Arc;

use parking_lot::Mutex;
use rondo_loop::StallMeter;

use crate::closable_file::ClosableFile;
use crate::decode::ReadSeek;
use crate::error::ImageErrorKind;

/// A provider's own reader may hold a descriptor or a connection. If its file is no longer than this, the file is
/// copied and the reader dropped.
const MOST_COPIED: u64 = 4 << 20;

/// Clones share one reader and its position.
#[derive(Clone)]
pub(super) struct SharedReader(Arc<Mutex<Box<dyn ReadSeek>>>);

impl SharedReader {
    pub(super) fn of_bytes(bytes: impl AsRef<[u8]> + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(Box::new(Cursor::new(bytes)))))
    }

    pub(super) fn of_reader(reader: Box<dyn ReadSeek>) -> Result<Self, ImageErrorKind> {
        let is_file = (&*reader as &dyn Any).is::<ClosableFile>();
        let mut file = Self(Arc::new(Mutex::new(reader)));
        if is_file || file.seek(SeekFrom::End(0))? > MOST_COPIED {
            return Ok(file);
        }
        let mut bytes = Vec::new();
        file.rewind()?;
        file.take(MOST_COPIED).read_to_end(&mut bytes)?;
        Ok(Self::of_bytes(bytes.into_boxed_slice()))
    }

    /// Closes a file until it is next read.
    pub(super) fn close_file(&self) {
        if let Some(file) = (&mut **self.0.lock() as &mut dyn Any).downcast_mut::<ClosableFile>() {
            file.close();
        }
    }
}

impl Read for SharedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        StallMeter::current().waiting(|| self.0.lock().read(buffer))
    }
}

impl Seek for SharedReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        StallMeter::current().waiting(|| self.0.lock().seek(to))
    }
}
