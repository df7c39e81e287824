//! A user at the gallery's window.

use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Key, Modifiers, Point};

use super::app::album::{AlbumDelegate, Progress};
use super::app::folder::Place;
use super::app::gallery::Gallery;
use super::app::launch::{self, Profile};

pub(super) struct User<'a> {
    pub(super) harness: &'a Harness,
    pub(super) gallery: Rc<Gallery>,
    pub(super) window: TestWindow,
}

impl<'a> User<'a> {
    /// Starts the gallery, and does not wait for it.
    pub(super) fn launch(harness: &'a Harness, folder: &Path, profile: Profile) -> Self {
        Self::launch_at(harness, Some(Place::Folder(folder.into())), profile)
    }

    pub(super) fn launch_at(harness: &'a Harness, place: Option<Place>, profile: Profile) -> Self {
        let gallery = launch::open(harness.app(), place, profile).unwrap();
        Self { harness, window: harness.window(&gallery.window), gallery }
    }

    pub(super) fn open(harness: &'a Harness, folder: &Path) -> Self {
        let user = Self::launch(harness, folder, Profile::default());
        user.wait();
        user
    }

    /// Waits for the workers, and for longer than a double click.
    pub(super) fn wait(&self) {
        self.harness.advance(Duration::from_millis(500));
        self.wait_until(|gallery| matches!(gallery.album.progress(), Progress::Done | Progress::Failed(_)));
        self.harness.settle();
    }

    pub(super) fn wait_for_first_screen(&self) {
        self.wait_until(Gallery::has_full_screen);
    }

    #[track_caller]
    pub(super) fn wait_until(&self, condition: impl Fn(&Gallery) -> bool) {
        assert!(self.harness.run_until(|| condition(&self.gallery), Duration::from_secs(10)));
    }

    pub(super) fn press(&self, key: Key) {
        self.window.key(key);
        self.wait();
    }

    pub(super) fn command(&self, character: char) {
        self.window.key_with(Key::Character(character), Modifiers::COMMAND);
        self.wait();
    }

    /// Clicks each of `labels` in turn, as for a menu and its item.
    pub(super) fn click(&self, labels: &[&str]) {
        for label in labels {
            self.window.click_on(label);
            self.harness.settle();
        }
        self.wait();
    }

    pub(super) fn tile(&self, row: usize) -> Point {
        let grid = &self.gallery.browser.grid;
        grid.convert_point_to_window(grid.rect_for_row(row).unwrap().center())
    }

    pub(super) fn sees(&self, label: &str) -> bool {
        self.window.labels().iter().any(|each| each == label)
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.gallery.album.rows().photos.iter().map(|photo| photo.name.clone()).collect()
    }

    pub(super) fn selected(&self) -> Vec<String> {
        self.gallery.selected_photos().iter().map(|photo| photo.name.clone()).collect()
    }

    pub(super) fn close(self) {
        self.window.request_close();
        self.harness.settle();
    }
}
