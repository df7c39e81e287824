//! Local files, through the public interface: their thumbnails on disk, and providers that wrap them.

#[cfg(unix)]
mod processes;
mod thumbnails;
mod wrapping;

use std::cell::RefCell;
use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use rondo_images::*;
use rondo_loop::{RunLoop, RunResult};

const PATIENCE: Duration = Duration::from_secs(30);
const RED: u32 = 0xFFFF_0000;
const BLUE: u32 = 0xFF00_00FF;

/// Of the same length for every colour.
fn solid(color: u32) -> Vec<u8> {
    let (mut file, [_, rgb @ ..]) = (Cursor::new(Vec::new()), color.to_be_bytes());
    image::RgbImage::from_pixel(64, 64, image::Rgb(rgb)).write_to(&mut file, image::ImageFormat::Bmp).unwrap();
    file.into_inner()
}

fn file_of(color: u32, path: PathBuf) -> PathBuf {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, solid(color)).unwrap();
    path
}

fn tile(source: impl Into<ImageSource>, side: u32) -> ImageRequest {
    ImageRequest::new(source, PixelSize::new(side, side), ContentMode::Fill)
}

/// A loader with nothing in memory.
fn launch(folder: &Path) -> ImageLoader {
    let loader = ImageLoader::new();
    loader.set_disk_cache(DiskCache::new(folder));
    loader
}

fn statistics(loader: &ImageLoader) -> DiskCacheStatistics {
    let cache = loader.disk_cache().unwrap();
    assert!(cache.flush(PATIENCE));
    cache.statistics()
}

#[track_caller]
fn load(loader: &ImageLoader, request: ImageRequest) -> Result<Arc<Bitmap>, ImageError> {
    let result = Rc::new(RefCell::new(None));
    let slot = result.clone();
    let _task = loader.load(request, ImagePriority::Visible, move |loaded| *slot.borrow_mut() = Some(loaded));
    assert_eq!(RunLoop::current().run_until(|| result.borrow().is_some(), PATIENCE), RunResult::ConditionMet);
    result.take().unwrap()
}

#[track_caller]
fn color(loader: &ImageLoader, source: impl Into<ImageSource>) -> u32 {
    load(loader, tile(source, 60)).unwrap().pixel(0, 0)
}

/// A file's provider, with another way to provide.
fn wrapped(path: &Path, provide: impl Fn(&FileProvider, ImageDelivery) + Send + Sync + 'static) -> ImageSource {
    struct Wrapper<F>(FileProvider, F);
    impl<F: Fn(&FileProvider, ImageDelivery) + Send + Sync + 'static> ImageProvider for Wrapper<F> {
        fn key(&self) -> ImageKey {
            self.0.key()
        }
        fn provide(&self, delivery: ImageDelivery) {
            self.1(&self.0, delivery);
        }
        fn fingerprint(&self) -> Option<Vec<u8>> {
            self.0.fingerprint()
        }
    }
    ImageSource::from_provider(Wrapper(FileProvider::new(path), provide))
}
