//! Choosing folders, and what real ones hold.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rondo_ui::testing::Harness;
use rondo_ui::{Key, Modifiers, PointerButton, RowAlignment, Size};

use super::app::album::Progress;
use super::app::launch::Profile;
use super::photos::{JUNE_2020, set_modified, write_album};
use super::user::User;

/// More than are listed in one batch.
const MANY: usize = 2500;

/// All have one date, so their order is that of their names.
fn write_many(folder: &Path) -> Vec<String> {
    let photo = write_album(folder, 1).remove(0);
    let names: Vec<_> = (0..MANY).map(|index| format!("IMG_{index}.jpg")).collect();
    names.iter().for_each(|name| fs::hard_link(&photo, folder.join(name)).unwrap());
    fs::remove_file(photo).unwrap();
    names
}

#[test]
fn a_large_folder_fills_the_screen_before_it_is_listed_and_ends_at_its_top() {
    let (harness, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let names = write_many(folder.path());
    let user = User::launch(&harness, folder.path(), Profile::default());
    user.wait_for_first_screen();
    assert_eq!((user.gallery.album.total(), user.gallery.album.progress()), (128, Progress::Listing { found: 0 }));

    user.window.resize(Size::new(800.0, 500.0), 2.0);
    user.wait();
    assert!(user.names() == names && user.sees("2,500 pictures"));
    assert_eq!(user.gallery.browser.visible_rows().start, 0);
    assert!(user.gallery.album.rows().photos.iter().all(|photo| photo.header().is_some()));
}

#[test]
fn the_rest_of_a_large_folder_leaves_the_place_and_the_selection_as_they_are() {
    let (harness, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    write_many(folder.path());
    let user = User::launch(&harness, folder.path(), Profile::default());
    user.wait_for_first_screen();
    user.gallery.browser.scroll_to(40, RowAlignment::Top);
    user.gallery.browser.select(40..41);
    harness.next_frame();
    let (selected, top) = (user.selected(), user.tile(40).y);
    assert_eq!(user.gallery.album.total(), 128);

    user.wait();
    let row = user.gallery.browser.selection().first().unwrap();
    assert_eq!((user.gallery.album.total(), user.selected()), (MANY, selected));
    assert!((user.tile(row).y - top).abs() <= 1.0, "from {top} to {}", user.tile(row).y);
}

#[test]
fn a_folder_that_is_left_while_it_loads_never_arrives() {
    let (harness, large, small) = (Harness::new(), tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    write_many(large.path());
    let photos = write_album(small.path(), 2);
    let user = User::launch(&harness, large.path(), Profile::default());
    user.wait_until(|gallery| matches!(gallery.album.progress(), Progress::ReadingHeaders { .. }));
    user.window.drop_file(&photos[1]);
    harness.advance(Duration::from_secs(5));
    assert_eq!(user.names(), ["photo-000.jpg", "photo-001.jpg"]);
    assert_eq!(user.gallery.album.progress(), Progress::Done);
}

#[test]
fn the_picker_and_the_sidebar_open_folders() {
    let (harness, home) = (Harness::new(), tempfile::tempdir().unwrap());
    let (alps, sea) = (home.path().join("Trips/Alps"), home.path().join("Trips/Sea"));
    for (folder, count) in [(&alps, 1), (&sea, 2)] {
        fs::create_dir_all(folder).unwrap();
        write_album(folder, count);
    }
    let user = User::launch(&harness, home.path(), Profile { home: Some(home.path().into()), ..Profile::default() });
    user.wait();
    assert!(user.sees("No Pictures") && !user.sees("Trips"), "{:?}", user.window.labels());

    user.command('o');
    user.window.file_dialog().unwrap().choose(&alps);
    user.wait();
    assert_eq!((user.window.title(), user.names().len()), ("Alps – Gallery".into(), 1));
    // This also opens a menu, which must not keep the folder from appearing.
    user.window.click_with(user.window.find_all("Sea")[0].frame_in_window().center(), PointerButton::Secondary);
    user.wait();
    assert_eq!((user.window.title(), user.names().len()), ("Sea – Gallery".into(), 2));
}

fn highlighted_row(user: &User<'_>) -> Option<usize> {
    user.gallery.sidebar.outline.rows().selection().first()
}

#[test]
fn the_sidebar_finds_a_folder_that_is_newer_than_its_parents_listing() {
    let (harness, root) = (Harness::new(), tempfile::tempdir().unwrap());
    let user = User::open(&harness, root.path());
    // The rows start with the samples and the root. Alps is listed as a folder with none in it before it gets one.
    for (name, row) in [("Alps", 2), ("Sea", 3), ("Alps/Day 1", 3), ("Sea/North/Day 2", 6)] {
        fs::create_dir_all(root.path().join(name)).unwrap();
        user.window.drop_file(root.path().join(name));
        user.wait();
        assert_eq!(highlighted_row(&user), Some(row), "{name}");
    }
}

#[test]
fn collapsing_an_ancestor_keeps_the_folder_and_its_filter() {
    let (harness, root) = (Harness::new(), tempfile::tempdir().unwrap());
    let alps = root.path().join("Trips/Alps");
    fs::create_dir_all(&alps).unwrap();
    write_album(&alps, 3);
    let user = User::launch(&harness, &alps, Profile { home: Some(root.path().into()), ..Profile::default() });
    user.wait();
    user.command('f');
    user.window.type_text("001");
    let name = user.window.find_all("Trips").pop().unwrap().frame_in_window();
    for row in [None, Some(3)] {
        user.window.click((name.x - 33.0, name.center().y));
        user.wait();
        assert_eq!((highlighted_row(&user), user.names()), (row, vec!["photo-001.jpg".into()]));
    }
    user.window.click(name.center());
    user.wait();
    assert_eq!(user.window.title(), "Trips – Gallery");
}

#[test]
fn a_reload_reads_only_the_headers_of_changed_files() {
    let (harness, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let photos = write_album(folder.path(), 3);
    let user = User::open(&harness, folder.path());
    let before = user.gallery.album.rows().photos.to_vec();
    set_modified(&photos[0], JUNE_2020 + 1);
    user.press(Key::Function(5));
    assert_eq!([0, 1, 2].map(|row| Arc::ptr_eq(&before[row], &user.gallery.album.photo(row))), [false, true, true]);
}

#[test]
#[cfg(unix)]
fn coming_back_to_the_window_reloads_only_a_folder_that_has_changed() {
    let (harness, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let photos = write_album(folder.path(), 3);
    fs::File::open(folder.path()).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    let user = User::open(&harness, folder.path());
    user.window.click(user.tile(2));
    let come_back = || {
        user.window.lose_focus();
        user.window.gain_focus();
    };
    come_back();
    let is_listing = || matches!(user.gallery.album.progress(), Progress::Listing { .. });
    assert!(!harness.run_until(is_listing, Duration::from_millis(100)));

    fs::remove_file(&photos[0]).unwrap();
    come_back();
    user.wait_until(|gallery| gallery.album.row_count() == 2);
    assert_eq!(user.gallery.selected_photos()[0].path(), Some(&*photos[2]));
}

#[test]
fn files_and_folders_that_vanish_leave_at_a_reload() {
    let (harness, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let photos = write_album(folder.path(), 3);
    let user = User::open(&harness, folder.path());
    user.window.click(user.tile(2));
    fs::remove_file(&photos[2]).unwrap();
    user.press(Key::Enter);
    assert!(user.gallery.viewer.is_open());
    user.press(Key::Function(5));
    assert!(!user.gallery.viewer.is_open() && user.names().len() == 2);

    folder.close().unwrap();
    user.press(Key::Function(5));
    assert!(user.sees("Cannot Read This Folder") && user.names().is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn only_pictures_are_listed_whatever_their_names_and_links_make_no_loop() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::symlink;

    let (harness, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let at = |name: &[u8]| folder.path().join(OsStr::from_bytes(name));
    let names: [&[u8]; 4] = [b"UPPER.JPG", b"caf\xE9.jpg", b"no extension", b".hidden.jpg"];
    write_album(folder.path(), 4).iter().zip(names).for_each(|(photo, name)| fs::rename(photo, at(name)).unwrap());
    for name in ["README", "notes.txt", "broken.png"] {
        fs::write(at(name.as_bytes()), "not a picture").unwrap();
    }
    fs::create_dir(at(b"folder.jpg")).unwrap();
    symlink("loop.jpg", at(b"loop.jpg")).unwrap();
    symlink("gone", at(b"dangling.jpg")).unwrap();
    symlink("..", at(b"folder.jpg/up")).unwrap();

    let user = User::open(&harness, folder.path());
    assert_eq!(user.names(), ["broken.png", "UPPER.JPG", "caf\u{FFFD}.jpg", "no extension"]);
    let has_header = |row| user.gallery.album.photo(row).header().is_some();
    assert_eq!([0, 1, 2, 3].map(has_header), [false, true, true, true]);

    let outline = &user.gallery.sidebar.outline;
    outline.expand_all(None).unwrap();
    user.wait();
    assert_eq!(outline.rows().row_count(), 3, "the samples, the folder and its one subfolder");
}

#[test]
fn random_input_during_loads_keeps_the_viewer_and_the_selection_in_step() {
    let (harness, large, small) = (Harness::new(), tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    write_many(large.path());
    write_album(small.path(), 9);
    let user = User::launch(&harness, large.path(), Profile::default());
    let (window, gallery, mut random) = (&user.window, &user.gallery, fastrand::Rng::with_seed(1));
    let keys =
        [Key::Enter, Key::Enter, Key::Escape, Key::Right, Key::End, Key::Tab, Key::Function(5), Key::Character('1')];
    for step in 0..250 {
        match random.u8(..12) {
            0 => window.drop_file(*random.choice(&[large.path(), small.path()]).unwrap()),
            1..5 => window.click((random.f64() * 800.0 + 220.0, random.f64() * 600.0 + 90.0)),
            5..7 => window
                .key_with(Key::Character(random.choice(b"12aif-").map(|&key| key.into()).unwrap()), Modifiers::COMMAND),
            _ => window.key(random.choice(keys).unwrap()),
        }
        harness.advance(Duration::from_millis(random.u64(1..60)));
        if gallery.viewer.is_open() {
            assert_eq!(gallery.browser.selection().len(), 1, "at step {step}");
            assert_eq!(gallery.viewer.strip.selection(), gallery.browser.selection(), "at step {step}");
        }
        assert_eq!(gallery.browser.table.row_count(), gallery.album.row_count(), "at step {step}");
    }
    user.close();
    assert_eq!(harness.leaked_views(), []);
}
