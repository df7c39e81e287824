//! The settings and the cache.

use std::fs;
use std::path::Path;
use std::time::Duration;

use rondo_ui::testing::Harness;
use rondo_ui::{Appearance, ImageLoader, Key, Size};

use super::app::browser::Presentation;
use super::app::folder::Place;
use super::app::launch::Profile;
use super::photos::write_album;
use super::user::User;

fn open<'a>(harness: &'a Harness, folder: &Path, settings_file: &Path) -> User<'a> {
    let user =
        User::launch(harness, folder, Profile { settings_file: Some(settings_file.into()), ..Profile::default() });
    user.wait();
    user
}

#[test]
fn the_window_comes_back_as_it_was_left() {
    let (harness, folder, config) = (Harness::new(), tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let file = config.path().join("gallery/settings.txt");
    write_album(folder.path(), 3);
    let user = open(&harness, folder.path(), &file);
    user.window.resize(Size::new(900.0, 600.0), 1.0);
    user.press(Key::Function(9));
    "i-2".chars().for_each(|key| user.command(key));
    user.click(&["Date"]);
    user.click(&["View", "Appearance", "Dark"]);
    user.gallery.browser.table.set_column_width("Kind", 77.0).unwrap();
    let columns = user.gallery.browser.table.column_state();
    user.close();

    let user = open(&harness, folder.path(), &file);
    let gallery = &user.gallery;
    assert_eq!((user.window.size(), gallery.toolbar.size.value()), (Size::new(900.0, 600.0), 120.0));
    assert_eq!((gallery.browser.presentation(), gallery.browser.table.column_state()), (Presentation::Table, columns));
    assert!(gallery.sidebar.view.is_hidden() && !gallery.info.view.is_hidden());
    assert_eq!((&*user.names()[0], user.window.appearance()), ("photo-002.jpg", Appearance::Dark));
    assert_eq!(gallery.sidebar.added_folders(), [folder.path()]);
}

fn place_with_no_argument(harness: &Harness, settings_file: &Path) -> Place {
    let user =
        User::launch_at(harness, None, Profile { settings_file: Some(settings_file.into()), ..Profile::default() });
    let place = user.gallery.album.place();
    user.close();
    place
}

#[test]
fn the_last_folder_opens_again_while_it_exists() {
    let (harness, folder, config) = (Harness::new(), tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let file = config.path().join("settings.txt");
    open(&harness, folder.path(), &file).close();
    assert_eq!(place_with_no_argument(&harness, &file), Place::Folder(folder.path().into()));
    folder.close().unwrap();
    assert_eq!(place_with_no_argument(&harness, &file), Place::Samples);
}

#[test]
#[cfg(target_os = "linux")]
fn a_folder_whose_path_is_not_a_line_of_text_stays_out_of_the_settings() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let (harness, parent) = (Harness::new(), tempfile::tempdir().unwrap());
    let file = parent.path().join("settings.txt");
    for name in [&b"caf\xE9"[..], b"cafe\nappearance = Dark", b"cafe\r"] {
        let folder = parent.path().join(OsStr::from_bytes(name));
        fs::create_dir(&folder).unwrap();
        open(&harness, &folder, &file).close();
        let text = fs::read_to_string(&file).unwrap();
        assert!(text.contains("window = ") && !text.contains("folder = ") && !text.contains("Dark"), "{text}");
        assert_eq!(place_with_no_argument(&harness, &file), Place::Samples);
    }
}

#[test]
fn damaged_settings_give_the_defaults() {
    let (harness, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let file = folder.path().join("settings.txt");
    write_album(folder.path(), 3);
    let nonsense =
        b"\xFF\0\nwindow = 0x0\nsidebar pane = ?\ninfo pane = \ncolumns = 7\nshow as = cube\nthumbnail height = NaN";
    for damage in [&nonsense[..], b"window = 99999999x99999999", b"wind"] {
        fs::write(&file, damage).unwrap();
        let user = open(&harness, folder.path(), &file);
        assert_eq!((user.gallery.toolbar.size.value(), user.names().len()), (150.0, 3));
        assert!(user.window.size().width >= 780.0 && !user.gallery.browser.grid.is_hidden());
        user.close();
    }
}

#[test]
fn thumbnails_go_to_the_cache_folder() {
    let (harness, folder, cache) = (Harness::new(), tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    write_album(folder.path(), 3);
    User::launch(&harness, folder.path(), Profile { cache_folder: Some(cache.path().into()), ..Profile::default() })
        .wait();
    let disk_cache = ImageLoader::current().disk_cache().unwrap();
    disk_cache.flush(Duration::from_secs(30));
    assert!(disk_cache.statistics().writes >= 3 && cache.path().join("rondo-images-v1").is_dir());
}
