//! The rest of a desktop with no display: its screens, its window manager, and the programs that serve an app.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::future::ready;

use rondo_loop::{Sender, channel};

use super::placement::{Screen, WindowGeometry, WindowStates};
use super::services::{Chosen, FileRequest, OpenUrlError, Pending, Url};
use crate::geometry::{Point, Rect, Size};
use crate::theme::DesktopSettings;

pub(crate) struct HeadlessDesktop {
    pub(crate) settings: Cell<DesktopSettings>,
    pub(crate) screens: RefCell<Vec<Screen>>,
    pub(crate) opened_urls: RefCell<Vec<String>>,
    pub(crate) url_failures: RefCell<VecDeque<OpenUrlError>>,
}

impl Default for HeadlessDesktop {
    fn default() -> Self {
        let screens = RefCell::new(vec![Screen::new(Rect::new(0.0, 0.0, 1920.0, 1080.0), 1.0)]);
        Self { settings: Cell::default(), screens, opened_urls: RefCell::default(), url_failures: RefCell::default() }
    }
}

impl HeadlessDesktop {
    pub(super) fn open_url(&self, url: Url) -> Pending<Result<(), OpenUrlError>> {
        let failure = self.url_failures.borrow_mut().pop_front();
        if failure.is_none() {
            self.opened_urls.borrow_mut().push(url.as_str().into());
        }
        Box::pin(ready(failure.map_or(Ok(()), Err)))
    }
}

/// What a window manager knows of a window.
#[derive(Clone, Copy)]
pub(super) struct Managed {
    pub(super) normal_position: Point,
    pub(super) normal_size: Size,
    pub(super) states: WindowStates,
}

impl Managed {
    pub(super) fn new(geometry: WindowGeometry) -> Self {
        let normal_position = geometry.position.unwrap_or_default();
        Self { normal_position, normal_size: geometry.size, states: geometry.states() }
    }

    /// Its position and its logical size.
    pub(super) fn frame(self, screens: &[Screen]) -> (Point, Size) {
        let home = screens.iter().find(|screen| screen.frame.contains(self.normal_position)).or(screens.first());
        match home.filter(|_| self.states.intersects(WindowStates::ENLARGED)) {
            Some(Screen { frame, scale }) => (frame.origin(), Size::new(frame.width / scale, frame.height / scale)),
            None => (self.normal_position, self.normal_size),
        }
    }
}

/// The file dialogs that a window has asked for, oldest first.
#[derive(Default)]
pub(crate) struct FileDialogs(RefCell<Vec<(FileRequest, Sender<Chosen>)>>);

impl FileDialogs {
    pub(super) fn show(&self, request: FileRequest) -> Pending<Chosen> {
        let (sender, answers) = channel();
        self.0.borrow_mut().push((request, sender));
        Box::pin(async move { answers.recv().await.unwrap_or(Ok(Vec::new())) })
    }

    pub(crate) fn in_front(&self) -> Option<(FileRequest, Sender<Chosen>)> {
        let mut dialogs = self.0.borrow_mut();
        dialogs.retain(|(_, sender)| !sender.is_closed());
        dialogs.last().cloned()
    }
}
