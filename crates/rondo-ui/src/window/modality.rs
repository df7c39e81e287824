//! The dialogs that are open in an app, and the shades over the other windows while a dialog blocks the app.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use rondo_loop::Mode;

use crate::event::{Event, Response};
use crate::input::{LayerPolicy, Level};
use crate::layers::{Anchor, Layer, LayerStyle};
use crate::platform::{PlatformWindow, WindowChange};
use crate::schedule::{ModeGuard, ModeStack};
use crate::tree::View;

/// Why a dialog ended with no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unanswered {
    /// The user pressed Escape, or the program [dismissed](crate::DialogHandle::dismiss) it.
    #[error("the dialog was dismissed")]
    Dismissed,
    /// The dialog's window closed.
    #[error("the dialog's window closed")]
    WindowClosed,
    /// The app is quitting, or has lost its display.
    #[error("the app is quitting")]
    Quitting,
    /// [`run_modal`](crate::Dialog::run_modal) was called from layout, drawing or a frame callback, where the loop
    /// cannot be run.
    #[error("a dialog cannot run inside layout, drawing or a frame callback; post the work to the loop instead")]
    InsideCommit,
    /// [`run_modal`](crate::Dialog::run_modal) was called while the user was resizing or moving a window on Windows or
    /// macOS. No input could have reached the dialog then. [`show`](crate::Dialog::show) works in that situation.
    #[error("a dialog cannot run while the user resizes or moves a window; show it and await its answer instead")]
    LiveResize,
}

/// What a dialog blocks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Blocks {
    Window,
    /// The window, for a dialog that the system shows.
    WindowForSystem,
    App,
}

#[derive(Default)]
pub(crate) struct Modality {
    pub(super) modes: Rc<ModeStack>,
    /// Oldest first.
    dialogs: RefCell<Vec<OpenDialog>>,
    windows: RefCell<Vec<Rc<AppWindow>>>,
    opened: Cell<u64>,
    quitting: Cell<bool>,
}

struct OpenDialog {
    layer: Layer,
    window: Rc<AppWindow>,
    abandon: Rc<dyn Fn(Unanswered)>,
    /// Held by one that blocks the app.
    mode: Option<ModeGuard>,
}

struct AppWindow {
    root: View,
    platform: Weak<dyn PlatformWindow>,
    shade: RefCell<Option<Layer>>,
}

impl Modality {
    pub(super) fn add_window(self: &Rc<Self>, root: &View, platform: Weak<dyn PlatformWindow>) {
        self.windows.borrow_mut().push(Rc::new(AppWindow { root: root.clone(), platform, shade: RefCell::default() }));
        self.update_shades();
    }

    pub(super) fn remove_window(&self, root: &View) {
        self.windows.borrow_mut().retain(|window| window.root != *root);
        self.abandon(Unanswered::WindowClosed, |dialog| dialog.window.root == *root);
    }

    /// How many dialogs of our own have been opened so far.
    pub(crate) fn opened(&self) -> u64 {
        self.opened.get()
    }

    /// Whether a dialog blocks the window of `root`, or with `None` any window.
    pub(super) fn blocks(&self, root: Option<&View>) -> bool {
        let blocks = |dialog: &OpenDialog| dialog.mode.is_some() || root.is_none_or(|root| dialog.window.root == *root);
        self.dialogs.borrow().iter().any(blocks)
    }

    /// Brings forward the window whose dialog blocks the app.
    pub(super) fn raise_dialog(&self) {
        if let Some(platform) = self.blocking_window().and_then(|window| window.platform.upgrade()) {
            platform.change(WindowChange::Raise);
        }
    }

    /// Opens `layer` at `anchor`, in the window of `root`. `abandon` must [`close`](Self::close) it.
    pub(super) fn open(
        self: &Rc<Self>,
        layer: &Layer,
        root: &View,
        anchor: Anchor,
        blocks: Blocks,
        abandon: Rc<dyn Fn(Unanswered)>,
    ) {
        let Some(window) = self.windows.borrow().iter().find(|window| window.root == *root).cloned() else {
            return abandon(Unanswered::WindowClosed);
        };
        let mode = (blocks == Blocks::App).then(|| self.modes.push(Mode::MODAL));
        self.dialogs.borrow_mut().push(OpenDialog { layer: layer.clone(), window, abandon, mode });
        self.opened.update(|opened| opened + u64::from(blocks != Blocks::WindowForSystem));
        layer.open(anchor);
        self.update_shades();
    }

    pub(super) fn close(self: &Rc<Self>, layer: &Layer) {
        let closed = self.dialogs.borrow_mut().extract_if(.., |dialog| *dialog.layer == **layer).next();
        drop(closed);
        layer.close();
        self.update_shades();
    }

    pub(super) fn is_quitting(&self) -> bool {
        self.quitting.get()
    }

    /// Ends every dialog, and refuses new ones until [`resume`](Self::resume).
    pub(super) fn quit(&self) {
        self.quitting.set(true);
        self.abandon(Unanswered::Quitting, |_| true);
    }

    pub(super) fn resume(&self) {
        self.quitting.set(false);
    }

    fn abandon(&self, reason: Unanswered, which: impl Fn(&OpenDialog) -> bool) {
        let chosen: Vec<_> =
            self.dialogs.borrow().iter().filter(|dialog| which(dialog)).map(|dialog| dialog.abandon.clone()).collect();
        chosen.iter().rev().for_each(|abandon| abandon(reason));
    }

    fn blocking_window(&self) -> Option<Rc<AppWindow>> {
        self.dialogs.borrow().iter().rfind(|dialog| dialog.mode.is_some()).map(|dialog| dialog.window.clone())
    }

    /// Opening or closing a shade runs handlers, which may open or close dialogs. So this checks again for each window.
    fn update_shades(self: &Rc<Self>) {
        for window in self.windows.clone().into_inner() {
            if self.blocking_window().is_none_or(|blocking| Rc::ptr_eq(&blocking, &window)) {
                window.shade.take().inspect(Layer::close);
            } else if window.shade.borrow().is_none() {
                let shade = self.new_shade();
                window.shade.replace(Some(shade.clone()));
                shade.open(Anchor::over_window_of(&window.root));
            }
        }
    }

    fn new_shade(self: &Rc<Self>) -> Layer {
        let (shade, this) = (Layer::new(View::new(), LayerPolicy::Modal), Rc::downgrade(self));
        shade.set_style(LayerStyle::Shade);
        shade.set_level(Level::ModalShade);
        shade.on_event(move |event| {
            if let (Event::PointerDown(_), Some(this)) = (event, this.upgrade()) {
                this.raise_dialog();
            }
            Response::Ignored
        });
        shade
    }
}
