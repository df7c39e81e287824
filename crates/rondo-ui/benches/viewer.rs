//! A picture view on a JPEG of 200 megapixels: the time until it is sharp, the cost of frames, and the peak memory.
//!
//! It makes its own files. Given paths, as in `cargo bench --bench viewer -- FILE...`, it shows those instead. Each file
//! gets a process of its own, so that the peak is that of viewing it.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use jpeg_encoder::{Encoder, ImageBuffer, JpegColorType, SamplingFactor};
use rondo_ui::testing::Harness;
use rondo_ui::{Animation, PictureView, PictureZoom, Point, Size};

const WINDOW: Size = Size::new(1920.0, 1080.0);
const FRAME: Duration = Duration::from_micros(16_667);
const PAN_FRAMES: usize = 240;
/// A brisk drag, of 1,700 pixels a second.
const PAN_STEP: Point = Point::new(24.0, 15.0);
const ALONE: &str = "--alone";
/// EXIF data that says that the picture is stored on its side.
const ON_ITS_SIDE: &[u8] = b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";

/// Smooth shapes with grain, made a row at a time.
struct Photo(u16, u16);

impl ImageBuffer for Photo {
    fn get_jpeg_color_type(&self) -> JpegColorType {
        JpegColorType::Ycbcr
    }

    fn width(&self) -> u16 {
        self.0
    }

    fn height(&self) -> u16 {
        self.1
    }

    fn fill_buffers(&self, y: u16, [luma, blue, red, _]: &mut [Vec<u8>; 4]) {
        let (mut random, y) = (fastrand::Rng::with_seed(y.into()), u32::from(y));
        let ramp = |at: u32| (at % 256).abs_diff(128) as u8;
        for x in 0..u32::from(self.0) {
            luma.push(40 + ramp(x + y / 3) / 2 + ramp(y / 16) / 2 + random.u8(..16));
            blue.push(96 + ramp(x / 32) / 2);
            red.push(96 + ramp(y / 24) / 2);
        }
    }
}

fn write(path: &Path, photo: Photo, is_from_camera: bool) {
    let mut encoder = Encoder::new_file(path, 90).unwrap();
    encoder.set_sampling_factor(SamplingFactor::F_2_2);
    if is_from_camera {
        encoder.set_restart_interval(photo.0 / 16);
        encoder.add_app_segment(1, ON_ITS_SIDE.to_vec()).unwrap();
    }
    encoder.encode_image(photo).unwrap();
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

/// Frames come at 60 a second of real time, so that decoding runs beside them as it does in a window. Returns the median
/// cost of a frame and the worst.
fn frames(harness: &Harness, count: usize, mut change: impl FnMut(usize)) -> [f64; 2] {
    let frame = |nth| {
        let due = Instant::now() + FRAME;
        let cost = milliseconds(|| {
            change(nth);
            harness.clock().advance(FRAME);
            harness.next_frame();
        });
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        cost
    };
    let mut costs: Vec<_> = (0..count).map(frame).collect();
    costs.sort_by(f64::total_cmp);
    [costs[count / 2], costs[count - 1]]
}

fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
    Some(kilobytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}

fn view(path: &Path) {
    let (harness, picture) = (Harness::new(), PictureView::new());
    let _window = harness.show(&picture, WINDOW);
    let until_sharp = |change: &dyn Fn()| {
        let time = milliseconds(|| {
            change();
            harness.settle();
        });
        assert!(picture.is_sharp(), "{:?}", picture.error());
        time
    };
    let fit = until_sharp(&|| picture.load(path));
    let actual = until_sharp(&|| picture.set_picture_zoom(PictureZoom::ActualSize, Animation::Immediate));
    let corner = until_sharp(&|| picture.scroll_to(Point::new(1e6, 1e6), Animation::Immediate));
    let pan =
        frames(&harness, PAN_FRAMES, |_| picture.scroll_to(picture.scroll_offset() - PAN_STEP, Animation::Immediate));
    harness.settle();
    let zoom = frames(&harness, 60, |_| picture.zoom_about(picture.zoom() * 0.98, Point::ZERO, Animation::Immediate));
    until_sharp(&|| {});

    let size = std::fs::metadata(path).unwrap().len() as f64 / 1e6;
    let figures = [size, fit, actual, corner, pan[0], pan[1], zoom[0], peak_megabytes().unwrap_or(f64::NAN)];
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    println!("{name:<32}{}", figures.map(|figure| format!("{figure:>11.1}")).concat());
}

fn main() {
    // Cargo adds `--bench`.
    let mut paths: Vec<_> = std::env::args_os().skip(1).filter(|argument| argument != "--bench").collect();
    if let [flag, path] = &paths[..]
        && flag == ALONE
    {
        return view(Path::new(path));
    }
    let folder = tempfile::tempdir().unwrap();
    if paths.is_empty() {
        for (name, photo, is_from_camera) in [
            ("200 MP", Photo(16_384, 12_288), false),
            ("200 MP, restarts, on its side", Photo(16_384, 12_288), true),
            ("48 MP", Photo(8000, 6000), false),
        ] {
            write(&folder.path().join(name), photo, is_from_camera);
            paths.push(folder.path().join(name).into());
        }
    }
    let columns = ["file MB", "fit ms", "1:1 ms", "corner ms", "pan ms", "worst ms", "zoom ms", "peak MB"];
    println!("{:<32}{}", "1920x1080", columns.map(|name| format!("{name:>11}")).concat());
    for path in paths {
        assert!(Command::new(std::env::current_exe().unwrap()).arg(ALONE).arg(path).status().unwrap().success());
    }
}
