//! What is remembered from one launch to the next, in a file with a `name = value` on each line.
//! A value of several lines repeats its name.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{fs, io};

use rondo_ui::{Appearance, ColumnState, SplitPositions, WindowGeometry};

use super::browser::Presentation;
use super::grid::THUMBNAIL_HEIGHTS;

/// Whatever is `None` or empty keeps the window's default.
#[derive(Default)]
pub(crate) struct Settings {
    pub(crate) window: Option<WindowGeometry>,
    pub(crate) sidebar_pane: Option<SplitPositions>,
    pub(crate) info_pane: Option<SplitPositions>,
    pub(crate) columns: Option<ColumnState>,
    pub(crate) presentation: Presentation,
    pub(crate) appearance: Option<Appearance>,
    pub(crate) thumbnail_height: Option<f64>,
    pub(crate) folders: Vec<PathBuf>,
    pub(crate) last_folder: Option<PathBuf>,
}

impl Settings {
    /// A missing file gives the defaults, and so does any value that is damaged.
    pub(crate) fn load(file: &Path) -> Self {
        let text = String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned();
        Self {
            window: value(&text, "window"),
            sidebar_pane: value(&text, "sidebar pane"),
            info_pane: value(&text, "info pane"),
            columns: value(&text, "columns"),
            presentation: if values(&text, "show as").eq(["table"]) { Presentation::Table } else { Presentation::Grid },
            appearance: match values(&text, "appearance").next() {
                Some("Light") => Some(Appearance::Light),
                Some("Dark") => Some(Appearance::Dark),
                _ => None,
            },
            thumbnail_height: value(&text, "thumbnail height").filter(|height| THUMBNAIL_HEIGHTS.contains(height)),
            folders: paths(&text, "folder").collect(),
            last_folder: paths(&text, "last folder").next(),
        }
    }

    pub(crate) fn save(&self, file: &Path) -> io::Result<()> {
        let entries = [
            entry("window", self.window),
            entry("sidebar pane", self.sidebar_pane.as_ref()),
            entry("info pane", self.info_pane.as_ref()),
            entry("columns", self.columns.as_ref()),
            entry("show as", Some(if self.presentation == Presentation::Table { "table" } else { "grid" })),
            entry("appearance", self.appearance.map(|appearance| format!("{appearance:?}"))),
            entry("thumbnail height", self.thumbnail_height),
            entry("last folder", self.last_folder.as_deref().and_then(as_line)),
        ];
        let folders = self.folders.iter().map(|folder| entry("folder", as_line(folder)));
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        // Written under another name first, so that a crash cannot leave half a file.
        let draft = file.with_extension(std::process::id().to_string());
        fs::write(&draft, entries.into_iter().chain(folders).collect::<String>())?;
        fs::rename(draft, file)
    }
}

fn entry(name: &str, value: Option<impl ToString>) -> String {
    let value = value.map(|value| value.to_string()).unwrap_or_default();
    value.lines().map(|line| format!("{name} = {line}\n")).collect()
}

/// A path that is not one line of UTF-8 would be read back as another path, so it is not saved.
fn as_line(path: &Path) -> Option<&str> {
    path.to_str().filter(|path| !path.contains(['\n', '\r']))
}

fn paths<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = PathBuf> {
    values(text, name).map(PathBuf::from).filter(|path| path.is_absolute())
}

fn values<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    text.lines().filter_map(move |line| line.strip_prefix(name)?.strip_prefix(" = "))
}

fn value<T: FromStr>(text: &str, name: &str) -> Option<T> {
    values(text, name).collect::<Vec<_>>().join("\n").parse().ok()
}
