//! What a folder view waits for: the headers of 10,000 files, and each file's thumbnail.
//!
//! Run it as `cargo bench -p rondo-images --features all-formats --bench headers -- FILE...`, with absolute paths.

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rondo_images::{ContentMode, ImageInfo, ImageLoader, ImageRequest, PixelSize};
use rondo_loop::RunLoop;

const HEADERS: usize = 10_000;

fn best_of(runs: usize, work: impl Fn()) -> Duration {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    (0..runs).map(time).min().unwrap_or_default()
}

fn main() {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).filter(|each| each != "--bench").map(PathBuf::from).collect();
    if paths.is_empty() {
        return eprintln!("name the files to time after `--`");
    }
    println!("{:<36}{:>12}{:>12}{:>12}", "File", "Size", "Header", "128 x 88");
    for path in &paths {
        let PixelSize { width, height } = ImageInfo::read_blocking(path).expect("a picture").size();
        let header = best_of(20, || drop(black_box(ImageInfo::read_blocking(path))));
        let request = ImageRequest::new(path, PixelSize::new(128, 88), ContentMode::Fill);
        let thumbnail = best_of(10, || drop(request.decode_blocking().expect("a whole picture")));
        let (name, size) = (path.file_name().unwrap_or_default().to_string_lossy(), format!("{width}x{height}"));
        println!("{name:<36}{size:>12}{header:>12.1?}{thumbnail:>12.1?}");
    }
    let loader = ImageLoader::with_workers(NonZeroUsize::MIN);
    let all = best_of(5, || {
        loader.infos(paths.iter().cycle().take(HEADERS), |infos| assert!(infos.iter().all(Result::is_ok))).detach();
        RunLoop::current().run();
    });
    println!("{HEADERS} headers on one worker, from the call to the callback: {all:.1?}");
}
