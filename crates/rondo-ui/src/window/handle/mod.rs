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

use self::pasting::HeldInput;
use self::placement::PlacementState;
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
use crate::platform::{Clipboard, PlatformEvent, PlatformWindow, QueuedEvent, WindowChange, WindowId};
use crate::schedule::FrameClock;
use crate::shortcut::Shortcuts;
use crate::theme::Theme;
use crate::tree::{Behavior, View, WindowContext, snapshot};

/// A window on the desktop. Create one with [`App::open_window`](crate::App::open_window).
///
/// ```no_run
/// # use rondo_ui::{App, Label, Size};
/// # let app = App::new()?;
/// let window = app.open_window("Notes", Size::new(640.0, 480.0))?;
/// window.set_content(Label::new("Nothing here yet"));
/// window.on_close(|| println!("Goodbye"));
/// # Ok::<(), rondo_ui::Error>(())
/// ```
///
/// A `Window` is a cheap handle. Dropping it does not close the window. The window's handlers run [as those of views
/// do](View#when-handlers-run), and are dropped when the window closes.
///
/// `Window` implements the traits of `raw-window-handle`. A raw handle must stay valid, so after you have taken one,
/// closing the window only hides it. On Wayland it even stays visible. It is destroyed when you drop the last `Window`.
#[derive(Clone)]
pub struct Window(Rc<State>);

/// What to do when the user asks to close a window. See [`Window::on_close_request`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CloseResponse {
    /// Close the window.
    #[default]
    Close,
    /// Leave the window open.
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
    placement: PlacementState,
    context: Rc<WindowContext>,
    root: View,
    content: RefCell<Option<View>>,
    chosen_appearance: Cell<Option<Appearance>>,
    app_appearance: Cell<Option<Appearance>>,
    system_appearance: Cell<Appearance>,
    theme: RefCell<Theme>,
    app_theme: RefCell<Theme>,
    dispatcher: Rc<Dispatcher>,
    focus_ring: FocusRing,
    presenter: Presenter,
    hints: Hints,
    held: HeldInput,
    modality: Rc<Modality>,
    accessibility: RefCell<AccessibilityTree>,
    shortcuts: Shortcuts,
    on_close_request: Slot<dyn Fn() -> CloseResponse>,
    on_close: Cell<Option<Box<dyn FnOnce()>>>,
    /// Cloned while a handler of closing runs, so that one which asks all windows to close does not ask this one again.
    closing: Rc<()>,
    on_file_dropped: Slot<dyn Fn(PathBuf)>,
}

impl Window {
    /// `commit` commits the app's windows. The frame clock calls it when the loop is too busy to reach its observer.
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
                placement: PlacementState::new(platform.first_geometry()),
                system_appearance: Cell::new(platform.appearance()),
                platform: RefCell::new(Some(platform)),
                dispatcher: Dispatcher::new(root.clone(), context.clone()),
                context,
                root,
                content: RefCell::default(),
                chosen_appearance: Cell::default(),
                app_appearance: Cell::default(),
                theme: RefCell::default(),
                app_theme: RefCell::default(),
                focus_ring: FocusRing::default(),
                presenter: Presenter::default(),
                hints: Hints::default(),
                held: HeldInput::default(),
                modality,
                accessibility: RefCell::default(),
                shortcuts: Shortcuts::default(),
                on_close_request: Slot::default(),
                on_close: Cell::default(),
                closing: Rc::default(),
                on_file_dropped: Slot::default(),
            }
        }));
        window.0.root.enter_window(&window.0.context);
        window.watch_pastes();
        window.repaint_all();
        window.0.modality.add_window(&window.0.root, weak_platform);
        window
    }

    /// Makes `content` fill the window, replacing any previous content. Setting the same view again changes nothing.
    ///
    /// # Panics
    /// Panics in the same cases as [`View::add_subview`].
    #[track_caller]
    pub fn set_content(&self, content: impl AsRef<View>) {
        let content = content.as_ref();
        if let Some(old) = self.0.content.replace(Some(content.clone())).filter(|old| old != content && self.holds(old))
        {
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

    /// Calls `handler` when the user clicks the close button, or presses Cmd+Q on macOS. Its result decides whether the
    /// window closes.
    ///
    /// The handler may run a dialog first. It is not called for [`close`](Self::close) or
    /// [`App::quit`](crate::App::quit).
    pub fn on_close_request(&self, handler: impl Fn() -> CloseResponse + 'static) {
        if self.is_open() {
            self.0.on_close_request.set(Rc::new(handler));
        }
    }

    /// Calls `handler` once when the window closes, including when the app quits or loses its display.
    ///
    /// The window still has its content and its [geometry](Self::geometry) at that point, so this is the place to save
    /// them.
    pub fn on_close(&self, handler: impl FnOnce() + 'static) {
        if self.is_open() {
            self.0.on_close.set(Some(Box::new(handler)));
        }
    }

    /// Calls `handler` once for each file that the user drops on the window, unless a dialog blocks the window. Wayland
    /// does not report dropped files.
    pub fn on_file_dropped(&self, handler: impl Fn(PathBuf) + 'static) {
        if self.is_open() {
            self.0.on_file_dropped.set(Rc::new(handler));
        }
    }

    /// Lays out and draws the whole window into a new bitmap, whose size is in device pixels.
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

    /// Shows or hides an overlay for diagnosing performance.
    ///
    /// The overlay graphs frame times, and shows the loop's mode, its turns per second, the number of waiting images
    /// and the size of the image cache. It also flashes the areas that each frame repaints. While it is shown, the
    /// window redraws at least four times a second.
    pub fn set_shows_diagnostics(&self, shows: bool) {
        self.0.presenter.diagnostics.replace((shows && self.is_open()).then(|| Diagnostics::new(&self.0.context)));
        self.repaint_all();
    }

    /// Whether the window is still open.
    pub fn is_open(&self) -> bool {
        self.0.platform.borrow().is_some()
    }

    /// Does what the close button does: asks the [`on_close_request`](Self::on_close_request) handler, and closes the
    /// window unless the handler refuses. Use it for a Close command.
    ///
    /// Nothing happens while a dialog blocks the window, or while it is already being asked or closed. The handler
    /// normally runs before this method returns. It runs later if you call this during layout or drawing, or while a
    /// paste is waiting for its text.
    pub fn request_close(&self) {
        let Some(platform) = self.platform() else { return };
        let now = RunLoop::current().now();
        if self.is_committing() {
            platform.queue().push(QueuedEvent::Window(self.id(), PlatformEvent::CloseRequested, now));
        } else {
            // The handler may close the window, and this reference must not keep it on screen.
            drop(platform);
            self.handle(PlatformEvent::CloseRequested, now);
        }
    }

    /// Closes the window without asking. This ends its dialogs, and drops its views and handlers.
    pub fn close(&self) {
        let _closing = self.0.closing.clone();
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
        self.0.placement.clear_handlers();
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

    /// Performs any pending layout now, instead of before the next frame.
    ///
    /// Call it when a handler has changed some views and needs their new frames. During layout or drawing, it does
    /// nothing.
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
    pub(super) fn skip_frame_wait(&self) {
        self.0.context.clock.restart();
    }

    pub(super) fn pixels(&self) -> usize {
        self.0.size.get().area()
    }

    /// Whether layout, drawing or a frame callback is running in any window. The loop cannot be run meanwhile, so
    /// [`Dialog::run_modal`](crate::Dialog::run_modal) would fail.
    pub fn is_committing(&self) -> bool {
        self.0.context.modes.is_committing()
    }

    /// How many commits this window has had. Compare two readings to tell whether two calls belong to the same frame.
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

    /// When the requested commit will be due, unless it is due already.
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

    fn repaint_all(&self) {
        self.0.root.set_frame(Rect::at(Point::ZERO, self.0.context.scale.get().logical_size(self.0.size.get())));
        self.0.presenter.repaint_all(&self.0.root);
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
