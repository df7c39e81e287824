//! The window's content, and the state behind it.

use std::rc::Rc;

use rondo_ui::{Color, Label, ListView, TextAlignment, TextStyle, View, Window, bind};

use crate::cells::{PhotoCell, ROW_HEIGHT};
use crate::header::{self, Header};
use crate::photos::{Album, Photo};

pub(crate) struct Gallery {
    photos: Vec<Photo>,
    header: Header,
    list: ListView<PhotoCell>,
}

impl Gallery {
    pub(crate) fn open(window: &Window, Album { title, photos }: Album) -> Rc<Self> {
        let count = photos.len();
        let header = Header::new(&title, &format!("{count} picture{}", if count == 1 { "" } else { "s" }));
        let this = Rc::new(Self { photos, header, list: ListView::new(PhotoCell::row) });
        this.list.set_row_height(ROW_HEIGHT);
        this.list.set_rows(count, bind(&this, Self::fill));

        let page = View::new();
        page.place(&this.header.view, |bounds| bounds.split_top(header::HEIGHT).0);
        page.place(&this.list, |bounds| bounds.split_top(header::HEIGHT).1);
        if count == 0 {
            let notice =
                Label::styled("This folder has no pictures", TextStyle::new().size(17.0).color(Color::SECONDARY_LABEL));
            notice.set_alignment(TextAlignment::Center);
            page.place(notice, |bounds| bounds.split_top(header::HEIGHT).1);
        }
        window.set_title(&format!("{title} – Gallery"));
        window.set_content(page);
        this
    }

    fn fill(&self, cell: &PhotoCell, index: usize) {
        cell.show(&self.photos[index]);
    }
}
