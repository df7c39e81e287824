//! Opening the window as the user last left it, and remembering it when it closes.

use std::path::PathBuf;
use std::rc::Rc;

use rondo_ui::{App, DiskCache, Error, ImageLoader, Size, WindowGeometry, bind};

use super::folder::Place;
use super::gallery::Gallery;
use super::menus;
use super::rows::Field;
use super::settings::Settings;
use super::sidebar::Sidebar;

const FIRST_GEOMETRY: WindowGeometry = WindowGeometry::new(Size::new(1040.0, 720.0));
const MIN_SIZE: Size = Size::new(780.0, 400.0);

/// The user's own files, as far as the gallery may use them. It writes nowhere but to the last two.
#[derive(Clone, Default)]
pub(crate) struct Profile {
    pub(crate) home: Option<PathBuf>,
    pub(crate) pictures: Option<PathBuf>,
    pub(crate) settings_file: Option<PathBuf>,
    pub(crate) cache_folder: Option<PathBuf>,
}

impl Profile {
    /// With the settings and the cache where this system expects them.
    pub(crate) fn of_user() -> Self {
        Self {
            settings_file: dirs::config_dir().map(|folder| folder.join("rondo-gallery").join("settings.txt")),
            cache_folder: dirs::cache_dir().map(|folder| folder.join("rondo-gallery")),
            ..Self::forgetful()
        }
    }

    /// With no settings and no cache.
    pub(crate) fn forgetful() -> Self {
        let pictures = dirs::picture_dir().or_else(|| Some(dirs::home_dir()?.join("Pictures")));
        Self { home: dirs::home_dir(), pictures, ..Self::default() }
    }
}

/// With no `place`, shows the last folder if that still exists, or else the samples.
pub(crate) fn open(app: &App, place: Option<Place>, profile: Profile) -> Result<Rc<Gallery>, Error> {
    if let Some(folder) = profile.cache_folder {
        ImageLoader::current().set_disk_cache(DiskCache::new(folder));
    }
    let settings = profile.settings_file.as_deref().map(Settings::load).unwrap_or_default();
    // The saved geometry may be one that no window can have.
    let saved = settings.window.and_then(|geometry| app.open_window_at("Gallery", geometry).ok());
    let window = saved.map_or_else(|| app.open_window_at("Gallery", FIRST_GEOMETRY), Ok)?;
    window.set_size_limits(Some(MIN_SIZE), None)?;

    let gallery = Gallery::new(window, Sidebar::new(profile.home, profile.pictures, settings.folders.clone()));
    gallery.show_under(menus::menu_bar(&gallery, app));
    menus::add_context_menus(&gallery);
    menus::add_toolbar_buttons(&gallery);
    menus::add_other_keys(&gallery);
    restore(&gallery, &settings);
    let last_place = || settings.last_folder.filter(|folder| folder.is_dir()).map(Place::Folder);
    gallery.open(place.or_else(last_place).unwrap_or(Place::Samples));

    gallery.window.on_close(bind!(&gallery, |gallery| {
        gallery.album.stop();
        if let Some(file) = &profile.settings_file
            && let Err(error) = remember(gallery).save(file)
        {
            eprintln!("gallery: cannot save the settings to {file:?}: {error}");
        }
    }));
    Ok(gallery)
}

fn restore(gallery: &Gallery, settings: &Settings) {
    // Positions that do not fit the panes are refused, which leaves the defaults.
    settings.sidebar_pane.as_ref().map(|positions| gallery.sidebar_split.set_positions(positions));
    settings.info_pane.as_ref().map(|positions| gallery.info_split.set_positions(positions));
    settings.columns.as_ref().inspect(|columns| gallery.browser.table.set_column_state(columns));
    settings.thumbnail_height.inspect(|&height| gallery.set_thumbnail_height(height));
    gallery.set_appearance(settings.appearance);
    gallery.set_presentation(settings.presentation);
    gallery.sort(gallery.browser.table.sort().unwrap_or_else(|| Field::default().first_sort()));
}

fn remember(gallery: &Gallery) -> Settings {
    Settings {
        window: Some(gallery.window.geometry()),
        sidebar_pane: Some(gallery.sidebar_split.positions()),
        info_pane: Some(gallery.info_split.positions()),
        columns: Some(gallery.browser.table.column_state()),
        presentation: gallery.browser.presentation(),
        appearance: gallery.appearance(),
        thumbnail_height: Some(gallery.toolbar.size.value()),
        folders: gallery.sidebar.added_folders(),
        last_folder: gallery.album.place().folder().map(PathBuf::from),
    }
}
