//! One window, as its program sees it.

mod events;
mod input;
mod look;
mod pasting;
mod placement;

use std::cell::{Cell, OnceCell, RefCell};
use std::path::PathBuf;
use std::rc::{Rc, Weak};
use std::time::Instant;

use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};

use rondo_images::Bitmap;
use rondo_loop::RunLoop;

use self::pasting::Held;
use self::placement::Whereabouts;
use super::accessibility::AccessibilityTree;
use super::diagnostics::Diagnostics;
use super::focus_ring::FocusRing;
use super::hints::Hints;
use super::modality::Modality;
use super::presenter::Presenter;
use crate::binding::{BindTarget, WeakHandle};
use crate::callback::Slot;
use crate::color::Appearance;
use crate::event::{KeyEvent, Response};
use crate::geometry::{PixelSize, Point, Rect};
use crate::input::Dispatcher;
use crate::layers::lay_out_window;
use crate::platform::{Clipboard, PlatformWindow, WindowChange, WindowId};
use crate::schedule::FrameClock;
use crate::shortcut::Shortcuts;
use crate::theme::Theme;
use crate::tree::{Behavior, View, WindowContext, snapshot};

/// A window on the desktop, from [`App::open_window`](crate::App::open_window).
///
/// This is a cheap handle. The window stays open, with or without handles, until it is closed.
///
/// It implements the traits of `raw-window-handle`. A window that has lent a raw handle is only hidden when it closes
/// (on Wayland not even that), and is destroyed with its last `Window`, so that the raw handle stays valid.
#[derive(Clone)]
pub struct Window(Rc<State>);

/// What to do about the user's wish to close a window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CloseResponse {
    /// Close it.
    #[default]
    Close,
    /// Leave it open.
    KeepOpen,
}

/// The view that holds a window's content and its layers.
pub(crate) struct Root {
    window: Weak<State>,
}

impl Behavior for Root {
    fn handle_shortcut(&self, _: &View, key: &KeyEvent) -> Response {
        self.window.upgrade().map_or(Response::Ignored, |window| window.shortcuts.perform(key))
    }

    fn type_name(&self) -> &'static str {
        "Window"
    }
}

struct State {
    id: WindowId,
    title: RefCell<String>,
    /// `None` once closed.
    platform: RefCell<Option<Rc<dyn PlatformWindow>>>,
    /// Set once a raw handle has been lent.
    lent: OnceCell<Rc<dyn PlatformWindow>>,
    size: Cell<PixelSize>,
    whereabouts: Whereabouts,
    context: Rc<WindowContext>,
    root: View,
    content: RefCell<Option<View>>,
    chosen_appearance: Cell<Option<Appearance>>,
    system_appearance: Cell<Appearance>,
    theme: RefCell<Theme>,
    app_theme: RefCell<Theme>,
    dispatcher: Rc<Dispatcher>,
    focus_ring: FocusRing,
    presenter: Presenter,
    hints: Hints,
    held: Held,
    modality: Rc<Modality>,
    accessibility: RefCell<AccessibilityTree>,
    shortcuts: Shortcuts,
    on_close_request: Slot<dyn Fn() -> CloseResponse>,
    on_close: Cell<Option<Box<dyn FnOnce()>>>,
    on_file_dropped: Slot<dyn Fn(PathBuf)>,
}

impl Window {
    /// `commit` commits the app's windows, for when the observer is starved.
    pub(super) fn new(
        platform: Rc<dyn PlatformWindow>,
        title: &str,
        modality: Rc<Modality>,
        clipboard: Clipboard,
        commit: impl Fn() + 'static,
    ) -> Self {
        let (clock, modes) = (FrameClock::new(commit), modality.modes.clone());
        let context = Rc::new(WindowContext::new(clock, modes, platform.scale(), platform.appearance(), clipboard));
        context.clock.set_interval(platform.refresh_interval());
        let weak_platform = Rc::downgrade(&platform);
        let window = Self(Rc::new_cyclic(|this| {
            let root = View::with_behavior(Rc::new(Root { window: this.clone() }));
            State {
                id: platform.id(),
                title: RefCell::new(title.into()),
                lent: OnceCell::new(),
                size: Cell::new(platform.size()),
                whereabouts: Whereabouts::new(platform.first_geometry()),
                system_appearance: Cell::new(platform.appearance()),
                platform: RefCell::new(Some(platform)),
                dispatcher: Dispatcher::new(root.clone(), context.clone()),
                context,
                root,
                content: RefCell::default(),
                chosen_appearance: Cell::default(),
                theme: RefCell::default(),
                app_theme: RefCell::default(),
                focus_ring: FocusRing::default(),
                presenter: Presenter::default(),
                hints: Hints::default(),
                held: Held::default(),
                modality,
                accessibility: RefCell::default(),
                shortcuts: Shortcuts::default(),
                on_close_request: Slot::default(),
                on_close: Cell::default(),
                on_file_dropped: Slot::default(),
            }
        }));
        window.0.root.enter_window(&window.0.context);
        window.watch_pastes();
        window.start_over();
        window.0.modality.add_window(&window.0.root, weak_platform);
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

    /// The text in the title bar.
    pub fn title(&self) -> String {
        self.0.title.borrow().clone()
    }

    /// Sets the text in the title bar.
    pub fn set_title(&self, title: &str) {
        if self.0.title.replace(title.into()) != title {
            self.change(WindowChange::Title(title.into()));
            self.request_description();
        }
    }

    /// Device pixels per logical pixel.
    pub fn scale_factor(&self) -> f64 {
        self.0.context.scale.get().factor()
    }

    /// Lets `handler` decide whether the close button, or Cmd+Q on macOS, closes the window. It may ask in a dialog first.
    /// [`close`](Self::close) and [`App::quit`](crate::App::quit) do not ask it.
    pub fn on_close_request(&self, handler: impl Fn() -> CloseResponse + 'static) {
        if self.is_open() {
            self.0.on_close_request.set(Rc::new(handler));
        }
    }

    /// Calls `handler` once as the window closes, for whatever reason: also when the app quits or loses its display. The
    /// window still has its content and its [geometry](Self::geometry) then, so this is the place to save them.
    pub fn on_close(&self, handler: impl FnOnce() + 'static) {
        if self.is_open() {
            self.0.on_close.set(Some(Box::new(handler)));
        }
    }

    /// Calls `handler` once for each file that is dropped on the window while no dialog is open. Wayland reports none.
    pub fn on_file_dropped(&self, handler: impl Fn(PathBuf) + 'static) {
        if self.is_open() {
            self.0.on_file_dropped.set(Rc::new(handler));
        }
    }

    /// Lays the window out and draws all of it afresh, in device pixels.
    pub fn snapshot(&self) -> Bitmap {
        self.0.context.modes.while_committing(|| {
            self.lay_out();
            snapshot(&self.0.root, self.appearance())
        })
    }

    /// Whether the diagnostics overlay is on.
    pub fn shows_diagnostics(&self) -> bool {
        self.0.presenter.diagnostics.borrow().is_some()
    }

    /// Turns on or off an overlay with a graph of frame times, the loop's mode and turns per second, the backlog of
    /// images, the cache's use, and flashes over what each frame repaints. While on, it redraws four times a second.
    pub fn set_shows_diagnostics(&self, shows: bool) {
        self.0.presenter.diagnostics.replace((shows && self.is_open()).then(|| Diagnostics::new(&self.0.context)));
        self.start_over();
    }

    /// Whether the window has not been closed.
    pub fn is_open(&self) -> bool {
        self.0.platform.borrow().is_some()
    }

    /// Closes the window, ends its dialogs, and lets go of its views and handlers.
    pub fn close(&self) {
        self.tell_of_closing();
        if self.0.lent.get().is_some() {
            self.change(WindowChange::Hide);
        }
        drop(self.0.platform.take());
        self.0.modality.remove_window(&self.0.root);
        self.0.root.leave_window();
        self.0.root.subviews().iter().for_each(View::remove_from_superview);
        drop(self.0.content.take());
        self.0.presenter.diagnostics.take();
        self.0.root.interactions().for_each(|interaction| self.0.root.remove_interaction(&*interaction));
        self.0.shortcuts.clear();
        self.0.on_close_request.clear();
        self.0.on_close.take();
        self.0.on_file_dropped.clear();
        self.0.whereabouts.clear_handlers();
        self.0.context.clock.settle();
    }

    pub(crate) fn id(&self) -> WindowId {
        self.0.id
    }

    pub(crate) fn platform(&self) -> Option<Rc<dyn PlatformWindow>> {
        self.0.platform.borrow().clone()
    }

    pub(super) fn modality(&self) -> &Rc<Modality> {
        &self.0.modality
    }

    pub(crate) fn root(&self) -> &View {
        &self.0.root
    }

    pub(crate) fn dispatcher(&self) -> &Dispatcher {
        &self.0.dispatcher
    }

    /// Lays out now what the next frame would, for a handler that must know where its changes have put a view. Inside
    /// layout or drawing it does nothing.
    pub fn layout_if_needed(&self) {
        if !self.0.context.modes.is_committing() {
            self.0.context.modes.while_committing(|| self.lay_out());
        }
    }

    fn lay_out(&self) {
        let State { root, dispatcher, focus_ring, .. } = &*self.0;
        dispatcher.review();
        lay_out_window(root, dispatcher);
        dispatcher.grab().inspect(|grab| grab.laid_out());
        focus_ring.follow(dispatcher.focused());
        root.layout_if_needed();
    }

    /// Lets the next commit go ahead without waiting for the display's refresh.
    pub(super) fn hurry(&self) {
        self.0.context.clock.restart();
    }

    pub(super) fn pixels(&self) -> usize {
        self.0.size.get().area()
    }

    /// Whether layout, drawing or a frame callback is running, in any window. No nested run can start meanwhile.
    pub fn is_committing(&self) -> bool {
        self.0.context.modes.is_committing()
    }

    /// How many commits this window has had. It tells work that one frame asks for twice from that of two frames.
    pub fn commits(&self) -> u64 {
        self.0.context.clock.commits()
    }

    /// Whether a frame, a gesture, a paste or an event for its views is still to come.
    pub(crate) fn is_busy(&self) -> bool {
        self.owes_commit() || self.0.dispatcher.is_busy() || self.is_pasting()
    }

    pub(crate) fn owes_commit(&self) -> bool {
        self.0.context.clock.is_owed()
    }

    /// When the commit that is owed will be due, unless it is due already.
    pub(super) fn next_commit(&self) -> Option<Instant> {
        self.0.context.clock.next_frame().filter(|_| self.owes_commit())
    }

    fn tell_of_closing(&self) {
        let Some(handler) = self.0.on_close.take() else { return };
        if !self.is_committing() {
            return handler();
        }
        // What the handler is bound to may live only as long as the content does.
        let content = self.0.content.borrow().clone();
        let tell = async move {
            handler();
            drop(content);
        };
        // Unlike a posted block, a task still runs as the app ends.
        RunLoop::current().spawn(tell).detach();
    }

    fn request_description(&self) {
        if self.0.context.described.get() && self.is_open() {
            self.0.context.clock.request_commit();
        }
    }

    fn change(&self, change: WindowChange) {
        if let Some(platform) = self.platform() {
            platform.change(change);
        }
    }

    fn lend(&self) -> Result<&dyn PlatformWindow, HandleError> {
        let platform = self.platform().ok_or(HandleError::Unavailable)?;
        Ok(&**self.0.lent.get_or_init(|| platform))
    }

    fn holds(&self, view: &View) -> bool {
        view.superview().as_ref() == Some(&self.0.root)
    }

    fn start_over(&self) {
        self.0.root.set_frame(Rect::at(Point::ZERO, self.0.context.scale.get().logical_size(self.0.size.get())));
        self.0.presenter.start_over(&self.0.root);
    }
}

impl View {
    /// The window that this view is in.
    pub fn window(&self) -> Option<Window> {
        self.context()?;
        self.ancestry().last()?.behavior::<Root>()?.window.upgrade().map(Window)
    }
}

impl HasWindowHandle for Window {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        self.lend()?.window_handle()
    }
}

impl HasDisplayHandle for Window {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.lend()?.display_handle()
    }
}

impl BindTarget for Window {
    type Strong = Self;

    fn weak(&self) -> WeakHandle<Self> {
        let state = Rc::downgrade(&self.0);
        WeakHandle::new(move || state.upgrade().map(Self))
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
