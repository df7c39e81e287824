//! Scrolling photos with a real wheel.

use std::ops::Add;

use image::RgbImage;

use super::desktop::Desktop;
use super::sway::Sway;
use super::xvfb::Xvfb;
use crate::support::*;

/// Whether every scanline of `pictures` shows the row that belongs there at `offset`.
fn pictures_at(screen: &RgbImage, offset: u32) -> bool {
    (0..480).all(|y| [0, 450, 620].iter().all(|&x| shows_photo(screen, (x, y), ((y + offset) / 200) as usize)))
}

fn the_wheel_scrolls_and_then_the_process_sleeps<D: Desktop>() {
    let (mut desktop, folder) = (D::start(), tempfile::tempdir().unwrap());
    let app = desktop.launch(example("pictures").args(write_photos(folder.path(), 30)));
    desktop.expect("the first pictures", |screen| pictures_at(screen, 0));
    app.assert_falls_asleep();
    desktop.move_pointer(300, 200);
    desktop.wheel(2);
    desktop.expect("two notches", |screen| pictures_at(screen, 120));
    desktop.wheel(40);
    desktop.expect("forty more", |screen| pictures_at(screen, 2520));
    app.assert_falls_asleep();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_wheel_scrolls_and_then_the_process_sleeps_on_x11() {
    the_wheel_scrolls_and_then_the_process_sleeps::<Xvfb>();
}

#[test]
#[ignore = "needs sway and grim"]
fn the_wheel_scrolls_and_then_the_process_sleeps_on_wayland() {
    the_wheel_scrolls_and_then_the_process_sleeps::<Sway>();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn photo_list_follows_a_drag_and_the_end_key_while_its_clock_ticks() {
    let (mut desktop, folder) = (Xvfb::start(), tempfile::tempdir().unwrap());
    write_photos(folder.path(), 32);
    let _app = desktop.launch(example("photo_list").args(["--size", "800x600"]).arg(folder.path()));
    // The top and the bottom scanline of a thumbnail, with white beyond each and text beside it.
    let row_at = |screen: &RgbImage, row: usize, top: u32| {
        let edges = [3, 4, 91, 92].map(|y| shows_photo(screen, (12, top + y), row));
        edges == [false, true, true, false] && ink(screen, 152..300, top..top + 96) > 100
    };
    desktop.expect("the first rows", |screen| row_at(screen, 0, 40) && row_at(screen, 4, 424));

    desktop.move_pointer(500, 400);
    desktop.xdotool("mousedown 1 mousemove 500 300 mousemove 900 250");
    desktop.expect("a drag out of the window", |screen| row_at(screen, 2, 82));
    let clock = |screen: &RgbImage| image::imageops::crop_imm(screen, 0, 0, 200, 40).to_image();
    let before = clock(&desktop.screenshot());
    desktop.expect("the clock ticking during the drag", |screen| clock(screen) != before);

    desktop.xdotool("mousemove 500 250 mouseup 1 search --name Photos windowfocus --sync key End");
    desktop.expect("the last row", |screen| row_at(screen, 31, 504));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn each_scene_fills_its_window_and_the_grid_ends_with_its_last_photo() {
    let (mut desktop, folder, text) =
        (Xvfb::start(), tempfile::tempdir().unwrap(), tempfile::NamedTempFile::new().unwrap());
    let scene = |name| {
        let mut command = example("scenes");
        command.args(["--scene", name, "--size", "820x600"]);
        command
    };
    std::fs::write(&text, format!("\u{feff}{}", ["word"; 10].join("\t").add("\r\n").repeat(99))).unwrap();
    for (name, last_column) in [("feed", 12..60), ("table", 744..800)] {
        let _app = desktop.launch(scene(name).arg(text.path()));
        desktop.expect(name, |screen| {
            shows_white(screen) && [40, 550].iter().all(|&y| ink(screen, last_column.clone(), y..y + 48) > 50)
        });
    }
    write_photos(folder.path(), 32);
    let _app = desktop.launch(scene("grid").arg(folder.path()));
    desktop
        .expect("the first tiles", |screen| shows_photo(screen, (100, 140), 0) && shows_photo(screen, (700, 340), 7));
    desktop.activate("Scenes");
    desktop.key("End");
    desktop.expect("the last tile", |screen| shows_photo(screen, (700, 500), 31));
}

/// Whether a window has come, where the bare screen is black.
fn shows_white(screen: &RgbImage) -> bool {
    screen.get_pixel(400, 5).0 == [255; 3]
}
