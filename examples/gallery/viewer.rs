//! One picture, large, over the rest of the window.

use std::rc::Rc;
use std::sync::Arc;

use rondo_ui::{
    Behavior, Bitmap, Color, ContentMode, Event, FocusPolicy, ImageView, Key, Label, Rect, Response, TextAlignment,
    TextStyle, View,
};

use crate::photos::Photo;

const CAPTION_HEIGHT: f64 = 64.0;

pub(crate) enum Request {
    Close,
    Previous,
    Next,
}

pub(crate) struct Viewer {
    pub(crate) view: View,
    image: ImageView,
    caption: Label,
}

struct Input(Box<dyn Fn(Request)>);

impl Viewer {
    pub(crate) fn new(on_request: impl Fn(Request) + 'static) -> Self {
        let (view, image) = (View::with_behavior(Rc::new(Input(Box::new(on_request)))), ImageView::new());
        let caption = Label::styled("", TextStyle::new().size(15.0).color(Color::WHITE));
        let parts = |bounds: Rect| bounds.split_top(bounds.height - CAPTION_HEIGHT);
        view.set_background(Color::hex(0x101114));
        view.place(&image, move |bounds| parts(bounds).0.inset(24.0, 0.0).split_top(24.0).1);
        view.place(&caption, move |bounds| parts(bounds).1.inset(24.0, 0.0));
        image.set_content_mode(ContentMode::Fit);
        image.set_placeholder(Color::CLEAR);
        caption.set_alignment(TextAlignment::Center);
        Self { view, image, caption }
    }

    /// `thumbnail` stands in until the sharp picture is ready.
    pub(crate) fn show(&self, photo: &Photo, thumbnail: Option<Arc<Bitmap>>) {
        self.image.load(photo.source());
        if let Some(thumbnail) = thumbnail {
            self.image.set_preview(thumbnail);
        }
        let detail = TextStyle::new().size(13.0).color(Color::WHITE.with_alpha(0.6));
        self.caption.set_text(rondo_ui::Text::from(&photo.name).span(format!("    {}", photo.detail()), detail));
    }

    /// Has the picture ready for when it is stepped to.
    pub(crate) fn prefetch(&self, photo: &Photo) {
        self.image.prefetch(photo.source());
    }
}

impl Behavior for Input {
    fn handle_event(&self, _: &View, event: &Event) -> Response {
        let request = match event {
            Event::PointerUp(_) => Request::Close,
            Event::KeyDown(key) => match key.key {
                Key::Escape | Key::Enter => Request::Close,
                Key::Left | Key::Up => Request::Previous,
                Key::Right | Key::Down => Request::Next,
                _ => return Response::Ignored,
            },
            _ => return Response::Ignored,
        };
        (self.0)(request);
        Response::Handled
    }

    fn focus_policy(&self) -> FocusPolicy {
        FocusPolicy::OnRequest
    }
}
