//! The gallery as a newcomer meets it: built with and without `--release`, and on huge folders.

use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::samples::percentile;
use crate::examples::windows::desktop::Desktop;
use crate::examples::windows::xvfb::Xvfb;
use crate::support::{Profile, example_in, succeed, write_photos};

pub(crate) fn measure() {
    let scratch = tempfile::tempdir().unwrap();
    let folders = [10_000, 100_000].map(|count| {
        let folder = scratch.path().join(count.to_string());
        link_photos(&write_photos(scratch.path(), 1)[0], &folder, count);
        folder
    });
    let programs = [Profile::Release, Profile::Debug].map(|profile| (profile, example_in(profile, "gallery")));
    println!(
        "\n{:<24}{:>12}{:>14}{:>15}{:>27}",
        "Gallery, --screenshot of", "samples", "10,000 files", "100,000 files", "scrolled commit p50, max"
    );
    for (profile, program) in programs {
        let program = Path::new(program.get_program());
        let [samples, many, more] = [None, Some(&*folders[0]), Some(&*folders[1])]
            .map(|folder| screenshot_time(program, folder, &scratch.path().join("shot.png")));
        let commits = scrolled_commits(program, &scratch.path().join("trace.json"));
        let commits = format!("{:.2?}, {:.2?}", percentile(&commits, 0.5), percentile(&commits, 1.0));
        println!("{:<24}{samples:>12.0?}{many:>14.0?}{more:>15.0?}{commits:>27}", format!("{profile:?}"));
    }
}

fn link_photos(photo: &Path, folder: &Path, count: usize) {
    std::fs::create_dir(folder).unwrap();
    (0..count).for_each(|index| std::os::unix::fs::symlink(photo, folder.join(format!("IMG_{index}.jpg"))).unwrap());
}

/// From launch to exit, which is a first screen with all its pictures, and writing that to a file.
fn screenshot_time(program: &Path, folder: Option<&Path>, file: &Path) -> Duration {
    let time = |_| {
        let start = Instant::now();
        succeed(std::process::Command::new(program).args(folder).arg("--screenshot").arg(file));
        start.elapsed()
    };
    percentile(&(0..5).map(time).collect::<Vec<_>>(), 0.5)
}

/// The commits that drew a frame while the wheel turned at 100 notches a second, from the gallery's own trace.
fn scrolled_commits(program: &Path, trace: &Path) -> Vec<Duration> {
    /// A commit that finds no frame due is far shorter than this, and one that draws is longer.
    const NO_FRAME: Duration = Duration::from_micros(100);
    let mut desktop = Xvfb::start();
    let mut app = desktop.launch(std::process::Command::new(program).args(["--forget", "--trace"]).arg(trace));
    desktop.xdotool("search --sync --onlyvisible --name Gallery windowfocus --sync mousemove 500 400 sleep 1");
    desktop.wheel(150);
    desktop.key("ctrl+q");
    assert_eq!(app.exit_code(), Some(0));
    let trace: Value = serde_json::from_slice(&std::fs::read(trace).unwrap()).unwrap();
    let events = trace["traceEvents"].as_array().unwrap().iter();
    let commits = events.filter(|event| event["name"] == "commit" && event["args"]["mode"] == "tracking");
    let times = commits.map(|commit| Duration::from_secs_f64(commit["dur"].as_f64().unwrap() / 1e6));
    times.filter(|&time| time > NO_FRAME).collect()
}
