//! The pictures to show.

use std::cell::OnceCell;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use rondo_ui::{ImageFormat, ImageSource};

use crate::samples::{self, Sample};

pub(crate) struct Album {
    pub(crate) title: String,
    pub(crate) photos: Vec<Photo>,
}

pub(crate) struct Photo {
    pub(crate) name: String,
    /// The name in lower case, for sorting and filtering.
    folded: String,
    origin: Origin,
    /// Asked for only when the row nears the screen, so that a huge folder opens at once.
    detail: OnceCell<String>,
}

enum Origin {
    File(PathBuf),
    Sample(Sample),
}

impl Album {
    pub(crate) fn samples() -> Self {
        let photo = |sample: Sample| Photo::new(sample.name(), Origin::Sample(sample));
        Self { title: "Sample pictures".into(), photos: samples::all().map(photo).collect() }
    }

    pub(crate) fn read(dir: &Path) -> anyhow::Result<Self> {
        let mut photos = list(dir).map_err(|error| {
            let cure = match error.kind() {
                ErrorKind::PermissionDenied => "get permission to read it",
                _ => "pass a folder that exists",
            };
            anyhow!("cannot read the folder {dir:?}: {error}; {cure}, or pass none to see sample pictures")
        })?;
        photos.sort_unstable_by(|a, b| natord::compare(&a.folded, &b.folded).then_with(|| a.name.cmp(&b.name)));
        let full = dir.canonicalize().unwrap_or_else(|_| dir.into());
        Ok(Self { title: full.file_name().unwrap_or(full.as_os_str()).display().to_string(), photos })
    }
}

fn list(dir: &Path) -> io::Result<Vec<Photo>> {
    let mut photos = Vec::new();
    for entry in dir.read_dir()? {
        let entry = entry?;
        let (path, name) = (entry.path(), entry.file_name().display().to_string());
        // A name without an extension may well be a picture, and the loader goes by content.
        let named_as_picture = path.extension().is_none() || ImageFormat::for_file_name(&path).is_some();
        if named_as_picture && !name.starts_with('.') && !entry.file_type()?.is_dir() {
            photos.push(Photo::new(name, Origin::File(path)));
        }
    }
    Ok(photos)
}

impl Photo {
    fn new(name: String, origin: Origin) -> Self {
        Self { folded: name.to_lowercase(), name, origin, detail: OnceCell::new() }
    }

    /// Whether the name holds each of `words`, which are in lower case.
    pub(crate) fn matches(&self, words: &str) -> bool {
        words.split_whitespace().all(|word| self.folded.contains(word))
    }

    pub(crate) fn source(&self) -> ImageSource {
        match &self.origin {
            Origin::File(path) => path.into(),
            Origin::Sample(sample) => ImageSource::from_provider(*sample),
        }
    }

    pub(crate) fn detail(&self) -> &str {
        self.detail.get_or_init(|| match &self.origin {
            Origin::File(path) => {
                path.metadata().map_or_else(|error| error.kind().to_string(), |file| file_size(file.len()))
            }
            Origin::Sample(sample) => sample.description(),
        })
    }
}

fn file_size(bytes: u64) -> String {
    match bytes {
        0..1000 => format!("{bytes} bytes"),
        1000..999_500 => format!("{:.0} KB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}
