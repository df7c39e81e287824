//! One window, and its commit.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Instant;

use super::presenter::Presenter;
use super::router::Router;
use crate::bitmap::Bitmap;
use crate::callback::Slot;
use crate::color::Appearance;
use crate::error::Error;
use crate::event::{KeyEvent, Response};
use crate::geometry::{PixelSize, Point, Rect, Size};
use crate::platform::{Input, NextFrame, PlatformEvent, PlatformWindow, WindowId};
use crate::schedule::{FrameClock, ModeStack};
use crate::view::{Host, View, snapshot};

/// A window on the desktop, from [`App::open_window`](crate::App::open_window).
///
/// This is a cheap handle. The window stays open, with or without handles, until it is closed.
#[derive(Clone)]
pub struct Window(Rc<State>);

struct State {
    id: WindowId,
    /// `None` once closed.
    platform: RefCell<Option<Rc<dyn PlatformWindow>>>,
    size: Cell<PixelSize>,
    host: Rc<Host>,
    /// Holds the content, and the overlays above it.
    root: View,
    content: RefCell<Option<View>>,
    chosen_appearance: Cell<Option<Appearance>>,
    system_appearance: Cell<Appearance>,
    router: Router,
    presenter: Presenter,
    on_key: Slot<dyn Fn(KeyEvent)>,
}

impl Window {
    /// `commit` commits the app's windows, for when the observer is starved.
    pub(super) fn new(platform: Rc<dyn PlatformWindow>, modes: Rc<ModeStack>, commit: impl Fn() + 'static) -> Self {
        let host = Rc::new(Host::new(FrameClock::new(commit), modes, platform.scale(), platform.appearance()));
        host.clock.set_interval(platform.refresh_interval());
        let root = View::new();
        root.enter_window(&host);
        let window = Self(Rc::new(State {
            id: platform.id(),
            size: Cell::new(platform.size()),
            system_appearance: Cell::new(platform.appearance()),
            platform: RefCell::new(Some(platform)),
            router: Router::new(root.clone(), host.clone()),
            host,
            root,
            content: RefCell::default(),
            chosen_appearance: Cell::default(),
            presenter: Presenter::default(),
            on_key: Slot::default(),
        }));
        window.start_over();
        window
    }

    /// Makes `content` fill the window, in place of the previous content.
    #[track_caller]
    pub fn set_content(&self, content: impl AsRef<View>) {
        let content = content.as_ref();
        if let Some(old) = self.0.content.replace(Some(content.clone())).filter(|old| self.holds(old)) {
            old.remove_from_superview();
        }
        self.0.root.place_at(content, 0, |bounds| bounds);
    }

    /// Lays `overlay` over the whole window, in front of the content, until it is
    /// [removed](View::remove_from_superview). It blocks the pointer unless it is not [interactive](View::set_interactive).
    #[track_caller]
    pub fn add_overlay(&self, overlay: impl AsRef<View>) {
        self.0.root.place(overlay, |bounds| bounds);
    }

    /// Sets the text in the title bar.
    pub fn set_title(&self, title: &str) {
        if let Some(platform) = self.platform() {
            platform.set_title(title);
        }
    }

    /// The size of the content, in logical pixels.
    pub fn size(&self) -> Size {
        self.0.root.bounds().size()
    }

    /// Device pixels per logical pixel.
    pub fn scale_factor(&self) -> f64 {
        self.0.host.scale.get().factor()
    }

    /// Whether the window is light or dark.
    pub fn appearance(&self) -> Appearance {
        self.0.host.appearance.get()
    }

    /// Makes the window light or dark, or with `None` lets it follow the system.
    pub fn set_appearance(&self, appearance: Option<Appearance>) {
        self.0.chosen_appearance.set(appearance);
        self.update_appearance();
    }

    /// Calls `handler` with each key press that no view handled. It may start a nested run.
    pub fn on_key(&self, handler: impl Fn(KeyEvent) + 'static) {
        self.0.on_key.set(Rc::new(handler));
    }

    /// Lays the window out and draws all of it afresh, in device pixels.
    pub fn snapshot(&self) -> Bitmap {
        self.0.host.modes.while_committing(|| {
            self.0.root.layout_if_needed();
            snapshot(&self.0.root, self.appearance())
        })
    }

    /// Whether the window has not been closed.
    pub fn is_open(&self) -> bool {
        self.0.platform.borrow().is_some()
    }

    /// Closes the window, and lets go of its views and handlers.
    pub fn close(&self) {
        drop(self.0.platform.take());
        self.0.root.leave_window();
        self.0.root.subviews().iter().for_each(View::remove_from_superview);
        drop(self.0.content.take());
        self.0.on_key.clear();
        self.0.host.clock.settle();
    }

    pub(crate) fn id(&self) -> WindowId {
        self.0.id
    }

    pub(crate) fn platform(&self) -> Option<Rc<dyn PlatformWindow>> {
        self.0.platform.borrow().clone()
    }

    pub(crate) fn commits(&self) -> u64 {
        self.0.host.clock.commits()
    }

    pub(crate) fn is_tracking(&self) -> bool {
        self.0.host.is_tracking()
    }

    pub(crate) fn owes_commit(&self) -> bool {
        self.0.host.clock.is_owed()
    }

    pub(super) fn handle(&self, event: PlatformEvent, time: Instant) {
        let State { host, root, .. } = &*self.0;
        match event {
            PlatformEvent::Resized(size) if size == self.0.size.replace(size) => {}
            PlatformEvent::Resized(_) | PlatformEvent::Exposed => self.start_over(),
            PlatformEvent::ScaleChanged(scale) => {
                host.scale.set(scale);
                root.enter_window(host);
                self.start_over();
            }
            PlatformEvent::AppearanceChanged(appearance) => {
                self.0.system_appearance.set(appearance);
                self.update_appearance();
            }
            PlatformEvent::Moved => {
                host.clock.set_interval(self.platform().and_then(|window| window.refresh_interval()))
            }
            PlatformEvent::DisplayReady => {
                host.clock.display_is_ready();
                self.request_what_is_owed();
            }
            PlatformEvent::Shown => {
                host.clock.set_hidden(false);
                self.request_what_is_owed();
            }
            PlatformEvent::Hidden => {
                host.clock.set_hidden(true);
                host.cancel_gestures(root);
            }
            PlatformEvent::FocusLost => host.cancel_gestures(root),
            PlatformEvent::CloseRequested => self.close(),
            PlatformEvent::Input(input) => self.route(input, time),
        }
    }

    /// Animates, lays out, draws and presents, if a frame is owed and due. Returns whether it presented.
    pub(super) fn commit(&self) -> Result<bool, Error> {
        let State { host, root, router, presenter, .. } = &*self.0;
        let Some(time) = host.clock.due_frame() else { return Ok(false) };
        if host.is_animating() {
            host.clock.use_frame(time);
            host.run_frame_callbacks(time);
        }
        if root.needs_layout() {
            root.layout_if_needed();
            router.update_hover();
            root.layout_if_needed();
        }
        let mut presented = None;
        if let Some(platform) = self.platform().filter(|_| self.can_present()) {
            presented = presenter.present(root, host, &*platform, self.0.size.get())?;
        }
        if presented.is_some() || self.has_work() {
            host.clock.use_frame(time);
        }
        if presented == Some(NextFrame::AfterDisplayReady) {
            host.clock.await_display();
        }
        host.clock.settle();
        self.request_what_is_owed();
        Ok(presented.is_some())
    }

    fn request_what_is_owed(&self) {
        if self.has_work() {
            self.0.host.clock.request_commit();
        }
    }

    fn has_work(&self) -> bool {
        let State { host, root, .. } = &*self.0;
        self.is_open() && (host.is_animating() || root.needs_layout() || root.needs_compose() && self.can_present())
    }

    fn can_present(&self) -> bool {
        self.0.host.clock.can_present() && self.0.size.get().area() > 0
    }

    fn route(&self, input: Input, time: Instant) {
        let key = if let Input::KeyDown(key) = &input { Some(key.clone()) } else { None };
        if self.0.router.route(input, time) == Response::Ignored
            && let Some((key, handler)) = key.zip(self.0.on_key.get())
        {
            handler(key);
        }
    }

    fn holds(&self, view: &View) -> bool {
        view.superview().as_ref() == Some(&self.0.root)
    }

    fn update_appearance(&self) {
        let appearance = self.0.chosen_appearance.get().unwrap_or(self.0.system_appearance.get());
        if self.0.host.appearance.replace(appearance) != appearance {
            self.0.root.set_needs_display_throughout();
            self.start_over();
        }
    }

    fn start_over(&self) {
        self.0.root.set_frame(Rect::at(Point::ZERO, self.0.host.scale.get().logical_size(self.0.size.get())));
        self.0.presenter.start_over(&self.0.root);
    }
}

impl PartialEq for Window {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Window {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Window").field("size", &self.size()).field("open", &self.is_open()).finish_non_exhaustive()
    }
}
