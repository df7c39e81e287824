//! The grid, the table and the viewer.

use std::fs;
use std::time::Duration;

use image::RgbImage;
use rondo_ui::testing::Harness;
use rondo_ui::{Key, Modifiers, PictureZoom, PixelSize, PointerButton, RowAlignment, ScrollDelta, ScrollPhase};

use super::photos::{JUNE_2020, set_modified, write_album};
use super::user::User;

/// Puts an EXIF block that holds only `DateTimeOriginal` after a JPEG's first marker.
fn with_date_taken(jpeg: &[u8], date: &str) -> Vec<u8> {
    let exif = b"\xFF\xE1\x00\x36Exif\0\0MM\0\x2A\0\0\0\x08\0\x01\x90\x03\0\x02\0\0\0\x14\0\0\0\x1A\0\0\0\0";
    [&jpeg[..2], exif, date.as_bytes(), b"\0", &jpeg[2..]].concat()
}

#[test]
fn photos_keep_their_shapes_under_the_month_taken_or_else_modified() {
    let (harness, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let photos = write_album(folder.path(), 2);
    fs::write(&photos[0], with_date_taken(&fs::read(&photos[0]).unwrap(), "2011:03:04 05:06:07")).unwrap();
    RgbImage::new(30, 60).save(folder.path().join("upright.png")).unwrap();
    set_modified(&folder.path().join("upright.png"), JUNE_2020);
    let user = User::open(&harness, folder.path());
    assert_eq!(user.names(), ["upright.png", "photo-001.jpg", "photo-000.jpg"]);
    assert!(["June 2020", "2 pictures", "March 2011", "1 picture"].iter().all(|label| user.sees(label)));

    let size = |row| user.gallery.browser.grid.rect_for_row(row).unwrap().size();
    assert_eq!([0, 1].map(|row| (size(row).width, size(row).height)), [(75.0, 150.0), (225.0, 150.0)]);
    user.window.find("Thumbnail size").focus();
    user.press(Key::Home);
    assert_eq!(size(0).height, 70.0);
}

#[test]
fn the_grid_and_the_table_share_their_selection_order_and_filter() {
    let (harness, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    write_album(folder.path(), 12);
    RgbImage::new(200, 100).save(folder.path().join("wide.png")).unwrap();
    set_modified(&folder.path().join("wide.png"), JUNE_2020 - 9000);
    let user = User::open(&harness, folder.path());
    user.window.click(user.tile(1));
    user.window.key_with(Key::Right, Modifiers::SHIFT);
    user.command('2');
    assert!(user.sees("2 pictures selected") && user.gallery.browser.grid.is_hidden());

    user.click(&["Dimensions"]);
    assert_eq!(user.names()[..2], ["wide.png", "photo-000.jpg"]);
    user.click(&["Name", "Name"]);
    assert_eq!(user.names()[..2], ["wide.png", "photo-011.jpg"]);
    assert_eq!(user.selected(), ["photo-002.jpg", "photo-001.jpg"]);

    user.command('1');
    assert_eq!(user.selected(), ["photo-002.jpg", "photo-001.jpg"]);
    assert!(!user.sees("June 2020"), "only the order by date has months");
    user.command('f');
    user.window.type_text("JPG 1\n");
    user.wait();
    assert_eq!(user.names(), ["photo-011.jpg", "photo-010.jpg", "photo-001.jpg"]);
    assert!(user.sees("3 of 13 pictures") && user.selected() == ["photo-001.jpg"]);
    user.command('f');
    user.window.type_text("zebra");
    user.wait();
    assert!(user.sees("No Results"));
    user.press(Key::Escape);
    assert_eq!(user.names().len(), 13);
}

#[test]
fn switching_between_the_grid_and_the_table_keeps_the_place() {
    let (harness, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    write_album(folder.path(), 80);
    let user = User::open(&harness, folder.path());
    user.gallery.browser.scroll_to(20, RowAlignment::Top);
    user.wait();
    let place = user.tile(20);
    "2121".chars().for_each(|key| user.command(key));
    assert_eq!(user.tile(20), place);
}

#[test]
fn the_viewer_steps_zooms_and_turns_and_no_file_changes_and_nothing_leaks() {
    let (harness, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let photos = write_album(folder.path(), 5);
    let files = || {
        let paths = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (fs::read(&path).unwrap(), path.metadata().unwrap().modified().unwrap())).collect::<Vec<_>>()
    };
    let (before, user) = (files(), User::open(&harness, folder.path()));
    let viewer = &user.gallery.viewer;
    user.window.click_with(user.tile(1), PointerButton::Secondary);
    harness.settle();
    user.click(&["Open Picture"]);
    assert!(user.sees("2 of 5") && viewer.picture.picture_size() == Some(PixelSize::new(96, 64)));
    user.press(Key::Left);
    user.press(Key::Left);
    assert!(user.sees("1 of 5"));

    user.window.click(viewer.strip.convert_point_to_window(viewer.strip.rect_for_row(3).unwrap().center()));
    user.command('i');
    assert!(["4 of 5", "96 × 64", "JPEG"].iter().all(|label| user.sees(label)), "{:?}", user.window.labels());
    user.click(&["Picture", "Actual Size"]);
    user.click(&["Turn Right"]);
    assert_eq!((viewer.picture.picture_zoom(), viewer.picture.quarter_turns()), (PictureZoom::ActualSize, 1));
    user.press(Key::Function(5));
    assert_eq!(viewer.picture.quarter_turns(), 1, "a reload leaves the photo as it is shown");
    user.click(&["Edit", "Copy Path"]);
    assert_eq!(harness.app().clipboard().text().unwrap(), photos[3].to_str().unwrap());

    user.press(Key::Escape);
    user.press(Key::Right);
    assert!(!viewer.is_open() && user.selected() == ["photo-004.jpg"]);
    user.close();
    assert_eq!((files(), harness.leaked_views()), (before, vec![]));
}

#[test]
fn the_status_bar_shows_that_a_scroll_pauses_only_the_default_timer() {
    let (harness, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    write_album(folder.path(), 60);
    let user = User::open(&harness, folder.path());
    let value = |caption: &str| user.window.labels().into_iter().skip_while(|label| label != caption).nth(1).unwrap();
    let counts = || ["Common timer", "Default timer"].map(|timer| value(timer).parse::<u64>().unwrap());
    assert_eq!(value("Run loop mode"), "default");
    user.window.move_pointer(user.tile(0));
    user.window.scroll(ScrollDelta::Pixels((0.0, -40.0).into()), ScrollPhase::Moved);
    harness.next_frame();
    let [common, default] = counts();
    harness.advance(Duration::from_millis(300));
    assert_eq!((value("Run loop mode"), counts()), ("tracking".into(), [common + 3, default]));
}

#[test]
fn a_held_arrow_key_goes_on_through_the_photos() {
    let (harness, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    write_album(folder.path(), 6);
    let user = User::open(&harness, folder.path());
    user.window.click(user.tile(0));
    user.press(Key::Enter);
    for key in [Key::Right, Key::Down] {
        user.window.key(key);
        user.window.repeat_key(key);
    }
    user.wait();
    assert_eq!(user.selected(), ["photo-004.jpg"]);
}

#[test]
fn a_reload_shows_the_viewers_photo_as_its_file_now_is() {
    let (harness, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let photos = write_album(folder.path(), 1);
    let user = User::open(&harness, folder.path());
    user.window.click(user.tile(0));
    user.press(Key::Enter);
    RgbImage::new(30, 60).save(&photos[0]).unwrap();
    user.press(Key::Function(5));
    assert_eq!(user.gallery.viewer.picture.picture_size(), Some(PixelSize::new(30, 60)));
}
