//! The facts about the selected photos.

use std::sync::Arc;

use rondo_ui::{Color, ImageView, Label, ScrollAxes, ScrollView, Sizing, Stack};

use super::photo::Photo;
use super::style::{CAPTION, HEADING};
use super::{grid, wording};

pub(crate) struct InfoPanel {
    pub(crate) view: ScrollView,
    preview: ImageView,
    title: Label,
    facts: Stack,
}

impl InfoPanel {
    pub(crate) fn new() -> Self {
        let (preview, title) = (grid::thumbnail(), Label::styled("", HEADING).wrapping().selectable());
        preview.set_corner_radius(8.0);
        let facts = Stack::column().gap(12.0);
        let column = Stack::column().padding(16.0).gap(14.0).with_sized(&preview, Sizing::Fixed(150.0));
        let view = ScrollView::new(column.with(&title).with(&facts), ScrollAxes::Vertical);
        view.set_background(Color::SECONDARY_BACKGROUND);
        view.set_accessibility_label("Picture info");
        Self { view, preview, title, facts }
    }

    pub(crate) fn show(&self, photos: &[Arc<Photo>]) {
        self.facts.remove_all();
        self.preview.set_hidden(photos.len() != 1);
        match photos {
            [] => {
                self.title.set_text("No Selection");
                self.facts.push(Label::styled("Select a picture to see its details.", CAPTION).wrapping(), Sizing::Fit);
            }
            [photo] => self.show_one(photo),
            _ => {
                let dates = || photos.iter().filter_map(|photo| photo.date());
                let bytes: Option<u64> = photos.iter().map(|photo| photo.file_size).sum();
                self.title.set_text(wording::pictures(photos.len()));
                self.add_fact("Earliest", dates().min().map(wording::date));
                self.add_fact("Latest", dates().max().map(wording::date));
                self.add_fact("Total size", bytes.map(wording::file_size));
            }
        }
    }

    fn show_one(&self, photo: &Photo) {
        let header = photo.header();
        self.preview.load(photo.source());
        self.title.set_text(&photo.name);
        self.add_fact("Cannot be shown", photo.problem().map(|problem| format!("The file {problem}")));
        self.add_fact("Taken", header.and_then(|header| header.taken).map(wording::date));
        self.add_fact("Modified", photo.modified.map(wording::date));
        self.add_fact("Dimensions", header.map(|header| wording::dimensions(header.size)));
        self.add_fact("Size", photo.file_size.map(wording::file_size));
        self.add_fact("Kind", header.map(|header| header.kind.into()));
        self.add_fact("Folder", photo.path().and_then(|path| Some(path.parent()?.display().to_string())));
    }

    fn add_fact(&self, caption: &str, value: Option<String>) {
        if let Some(value) = value {
            let fact = Stack::column().gap(1.0).with(Label::styled(caption, CAPTION));
            self.facts.push(fact.with(Label::new(value).wrapping().selectable()), Sizing::Fit);
        }
    }
}
