//! One picture, large, over the rest of the window. It can be zoomed, panned and turned.

use std::rc::Rc;

use rondo_ui::{
    Behavior, Color, Event, FocusPolicy, Key, Label, PictureView, Point, Rect, Response, TextAlignment, TextStyle, View,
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
    picture: PictureView,
    caption: Label,
}

struct Input {
    on_request: Box<dyn Fn(Request)>,
    picture: PictureView,
}

impl Viewer {
    pub(crate) fn new(on_request: impl Fn(Request) + 'static) -> Self {
        let picture = PictureView::new();
        let view = View::with_behavior(Rc::new(Input { on_request: Box::new(on_request), picture: picture.clone() }));
        let caption = Label::styled("", TextStyle::new().size(15.0).color(Color::WHITE));
        let parts = |bounds: Rect| bounds.split_top(bounds.height - CAPTION_HEIGHT);
        view.set_background(Color::hex(0x101114));
        view.place(&picture, move |bounds| parts(bounds).0);
        view.place(&caption, move |bounds| parts(bounds).1.inset(24.0, 0.0));
        caption.set_alignment(TextAlignment::Center);
        Self { view, picture, caption }
    }

    /// The picture gets the keys first, and leaves the arrows to us while it cannot be panned.
    pub(crate) fn focus(&self) {
        self.picture.focus();
    }

    /// The grid's thumbnail is in the cache, and so stands in until the sharp picture is ready.
    pub(crate) fn show(&self, photo: &Photo) {
        self.picture.load(photo.source());
        self.picture.set_accessibility_label(&photo.name);
        let detail = TextStyle::new().size(13.0).color(Color::WHITE.with_alpha(0.6));
        self.caption.set_text(rondo_ui::Text::from(&photo.name).span(format!("    {}", photo.detail()), detail));
    }

    /// Has the picture ready for when it is stepped to.
    pub(crate) fn prefetch(&self, photo: &Photo) {
        self.picture.prefetch(photo.source());
    }
}

impl Input {
    /// A click there may be the first of two, which zoom.
    fn is_on_picture(&self, view: &View, point: Point) -> bool {
        self.picture.picture_size().is_some() && view.hit_test(point).as_ref() == Some(self.picture.content())
    }
}

impl Behavior for Input {
    fn handle_event(&self, view: &View, event: &Event) -> Response {
        let request = match event {
            Event::PointerUp(up) if !self.is_on_picture(view, up.position) => Request::Close,
            Event::KeyDown(key) => match key.key {
                Key::Escape | Key::Enter => Request::Close,
                Key::Left | Key::Up => Request::Previous,
                Key::Right | Key::Down => Request::Next,
                _ => return Response::Ignored,
            },
            _ => return Response::Ignored,
        };
        (self.on_request)(request);
        Response::Handled
    }

    fn focus_policy(&self) -> FocusPolicy {
        FocusPolicy::OnRequest
    }
}
