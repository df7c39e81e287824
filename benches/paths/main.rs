//! Times strokes in Rondo and in Qt's `QPainter`, on the same points: `cargo bench --bench paths`.
//!
//! Each time is the least of up to five, from the points to the pixels of a cleared 1200x600 picture. Qt's side needs
//! `c++`, `pkg-config` and Qt 6's development files.

use std::process::Command;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rondo_ui::testing::Harness;
use rondo_ui::{Behavior, Canvas, Color, Path, Size, View};

struct Lines {
    points: Vec<(f64, f64)>,
    /// How many points make one stroke.
    each: usize,
    width: f64,
}

impl Behavior for Lines {
    fn draw(&self, _: &View, canvas: &mut Canvas<'_>) {
        for points in self.points.chunks(self.each) {
            canvas.stroke_path(&Path::polyline(points.iter().copied()), self.width, Color::BLACK);
        }
    }
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (peer, input) = (folder.path().join("qpainter"), folder.path().join("points"));
    let build = r#"c++ -O2 -fPIC -std=c++17 "$0" -o "$1" $(pkg-config --cflags --libs Qt6Gui)"#;
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/paths/qpainter.cpp");
    ensure!(Command::new("sh").args(["-c", build, source]).arg(&peer).status()?.success(), "cannot build Qt's side");

    fastrand::seed(1);
    let noise =
        |count: u32| (0..count).map(|i| (1200.0 * f64::from(i) / f64::from(count), 600.0 * fastrand::f64())).collect();
    let scatter = |count: u32| (0..count).map(|_| (1200.0 * fastrand::f64(), 600.0 * fastrand::f64())).collect();
    let far = (0..10_000).map(|i| (f64::from(i) * 50.0, 600.0 * fastrand::f64())).collect();
    let cases: [(_, Vec<_>, _); 4] = [
        ("10,000 noisy points", noise(10_000), usize::MAX),
        ("a scribble of 1,000 points", scatter(1000), usize::MAX),
        ("5,000 separate edges", scatter(10_000), 2),
        ("10,000 points, 24 in sight", far, usize::MAX),
    ];
    let harness = Harness::new();
    println!("| Stroke | Width | Rondo, ms | QPainter, ms | Ratio |\n|---|--:|--:|--:|--:|");
    for ((name, points, each), width) in cases.iter().flat_map(|case| [(case, 1.0), (case, 2.0)]) {
        let each = points.len().min(*each);
        let view = View::with_behavior(Rc::new(Lines { points: points.clone(), each, width }));
        let window = harness.show(&view, Size::new(1200.0, 600.0));
        let time = |_| {
            let start = Instant::now();
            std::hint::black_box(window.snapshot());
            start.elapsed()
        };
        let ours = (0..5).map(time).min().unwrap_or(Duration::ZERO).as_secs_f64() * 1e3;
        fs_err::write(&input, points.iter().map(|(x, y)| format!("{x} {y}\n")).collect::<String>())?;
        let output = Command::new(&peer).arg(&input).args([each.to_string(), width.to_string()]).output()?;
        let theirs: f64 = String::from_utf8(output.stdout)?.trim().parse()?;
        println!("| {name} | {width} | {ours:.2} | {theirs:.2} | {:.3} |", ours / theirs);
    }
    Ok(())
}
