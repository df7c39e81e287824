//! A view that holds its window or the whole app up until it is answered.

use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker, ready};
use std::time::Duration;

use accesskit::Role;
use rondo_loop::{Cooperate, cooperate};

use super::handle::Window;
use super::modality::{Blocks, Unanswered};
use crate::accessibility::Description;
use crate::event::Key;
use crate::geometry::{Size, clamp_length};
use crate::input::LayerPolicy;
use crate::layers::{Anchor, Layer, LayerStyle, Padded};
use crate::shortcut::Shortcut;
use crate::tree::{View, WeakView};

/// The least room around the card.
const MARGIN: f64 = 16.0;

/// Any view on a card in the middle of a window, until it gives an answer of type `T`. For a question with a few
/// buttons, see [`Alert`](crate::Alert).
///
/// Nothing behind a dialog takes input, and its window ignores its shortcuts and its close button. [`show`](Self::show)
/// blocks no more than that, as a sheet does. [`run_modal`](Self::run_modal) blocks the whole app.
///
/// ```no_run
/// # use rondo_ui::{Dialog, Label, Stack, TextField, Window};
/// # fn ask(window: &Window) -> Option<String> {
/// let name = TextField::new();
/// let dialog = Dialog::new(Stack::column().gap(8.0).with(Label::new("Name")).with(&name));
/// let handle = dialog.handle();
/// name.on_submit(move |text| handle.answer(text));
/// dialog.run_modal(window).ok()
/// # }
/// ```
#[must_use = "a dialog shows only once it is run or shown"]
pub struct Dialog<T> {
    sheet: Padded,
    title: Option<String>,
    first_focus: WeakView,
    shortcuts: Vec<(Shortcut, Box<dyn Fn()>)>,
    outcome: Rc<Outcome<T>>,
}

impl<T: 'static> Dialog<T> {
    /// A dialog that is as large as `content` would like to be, within its window. Escape dismisses it.
    pub fn new(content: impl AsRef<View>) -> Self {
        let sheet = Padded::new(content, Size::new(2.5, 2.5));
        let (result, settled, waker, close) = Default::default();
        let outcome = Rc::new(Outcome { result, settled, waker, close });
        let dialog = Self { sheet, title: None, first_focus: WeakView::default(), shortcuts: Vec::new(), outcome };
        let handle = dialog.handle();
        dialog.on_shortcut(Key::Escape, move || handle.dismiss())
    }

    /// What the content's handlers end the dialog with. It does not keep the content alive.
    pub fn handle(&self) -> DialogHandle<T> {
        DialogHandle(self.outcome.clone())
    }

    /// Names the dialog for screen readers.
    pub fn accessibility_label(mut self, label: &str) -> Self {
        self.title = Some(label.into());
        self
    }

    /// Gives the content this width, if the window has the room.
    pub fn width(mut self, width: f64) -> Self {
        self.sheet.width = Some(clamp_length(width));
        self
    }

    /// Gives the content this height, if the window has the room.
    pub fn height(mut self, height: f64) -> Self {
        self.sheet.height = Some(clamp_length(height));
        self
    }

    /// Starts with the focus on `view`, instead of on the first view that takes it.
    pub fn focus(self, view: impl AsRef<View>) -> Self {
        Self { first_focus: view.as_ref().downgrade(), ..self }
    }

    /// As [`Window::on_shortcut`], while this dialog is in front.
    pub fn on_shortcut(mut self, shortcut: impl Into<Shortcut>, handler: impl Fn() + 'static) -> Self {
        self.shortcuts.push((shortcut.into(), Box::new(handler)));
        self
    }

    /// Shows the dialog and runs the loop, nested, until it ends. Any handler may call this, also one of another dialog.
    ///
    /// Meanwhile the loop is in [`Mode::MODAL`](rondo_loop::Mode::MODAL), so common timers fire and every window paints.
    /// The other windows are dimmed, and a click on one brings this dialog's window forward.
    ///
    /// # Errors
    /// If it ends with no answer. A timer, post or task can meet [`Unanswered::LiveResize`], so there prefer
    /// [`show`](Self::show).
    #[track_caller]
    pub fn run_modal(self, window: &Window) -> Result<T, Unanswered> {
        let modes = &window.modality().modes;
        let is_held = window.platform().is_some_and(|platform| platform.queue().is_held());
        if modes.is_committing() || is_held {
            let refusal = if modes.is_committing() { Unanswered::InsideCommit } else { Unanswered::LiveResize };
            log::error!("{refusal}");
            return Err(refusal);
        }
        let outcome = self.outcome.clone();
        let _open = self.open(window, Blocks::App);
        // The loop has logged a failure, and the outer run will meet it too.
        modes.drive(|| outcome.settled.get(), Duration::MAX).ok();
        outcome.result.take().unwrap_or(Err(Unanswered::Quitting))
    }

    /// Shows the dialog now, and returns at once with its answer to await. The other windows go on working, and the
    /// loop's mode stays as it is.
    #[track_caller]
    pub fn show(self, window: &Window) -> Answer<T> {
        self.open(window, Blocks::Window)
    }

    #[track_caller]
    fn open(self, window: &Window, blocks: Blocks) -> Answer<T> {
        let Self { sheet, title, first_focus, shortcuts, outcome } = self;
        let answer = Answer { outcome: Some(outcome.clone()), budget: cooperate() };
        let modality = window.modality().clone();
        if modality.is_quitting() {
            outcome.settle(Err(Unanswered::Quitting));
        } else if !window.is_open() {
            outcome.settle(Err(Unanswered::WindowClosed));
        }
        if outcome.settled.get() {
            return answer;
        }
        let (layer, mut description) =
            (Layer::new(sheet.into_view(), LayerPolicy::Modal), Description::new(Role::Dialog));
        description.set_modal();
        title.into_iter().for_each(|title| description.set_label(title));
        layer.set_description(description);
        layer.set_style(LayerStyle::Sheet);
        first_focus.upgrade().filter(View::takes_focus).inspect(|view| layer.set_first_focus(view));
        shortcuts.into_iter().for_each(|(shortcut, handler)| layer.on_shortcut(shortcut, handler));

        let (opened, closing, handle) = (layer.weak(), modality.clone(), DialogHandle(outcome.clone()));
        outcome.close.set(Some(Box::new(move || opened.upgrade().iter().for_each(|layer| closing.close(layer)))));
        layer.on_close(move || handle.dismiss());
        let abandon = Rc::new(move |reason| outcome.settle(Err(reason)));
        modality.open(&layer, window.root(), Anchor::window(window).gap(MARGIN), blocks, abandon);
        answer
    }
}

/// Ends a [`Dialog`]. Only the first call counts.
pub struct DialogHandle<T>(Rc<Outcome<T>>);

impl<T> DialogHandle<T> {
    /// Closes the dialog with this answer.
    pub fn answer(&self, answer: T) {
        self.0.settle(Ok(answer));
    }

    /// Closes the dialog with [`Unanswered::Dismissed`].
    pub fn dismiss(&self) {
        self.0.settle(Err(Unanswered::Dismissed));
    }
}

impl<T> Clone for DialogHandle<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// The future end of a dialog that is showing. Dropping it dismisses the dialog.
#[must_use = "dropping this dismisses the dialog; await it, or call `detach`"]
pub struct Answer<T> {
    outcome: Option<Rc<Outcome<T>>>,
    /// A refused dialog is ready at once, and a task may ask until it is answered.
    budget: Cooperate,
}

impl<T> Answer<T> {
    /// Leaves the dialog open with nobody waiting for its answer.
    pub fn detach(mut self) {
        self.outcome = None;
    }
}

impl<T> Future for Answer<T> {
    type Output = Result<T, Unanswered>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        ready!(Pin::new(&mut self.budget).poll(context));
        let Some(outcome) = &self.outcome else { return Poll::Pending };
        outcome.waker.set(Some(context.waker().clone()));
        outcome.result.take().map_or(Poll::Pending, Poll::Ready)
    }
}

impl<T> Drop for Answer<T> {
    fn drop(&mut self) {
        if let Some(outcome) = &self.outcome {
            outcome.waker.take();
            outcome.settle(Err(Unanswered::Dismissed));
        }
    }
}

struct Outcome<T> {
    result: RefCell<Option<Result<T, Unanswered>>>,
    settled: Cell<bool>,
    waker: Cell<Option<Waker>>,
    close: Cell<Option<Box<dyn FnOnce()>>>,
}

impl<T> Outcome<T> {
    fn settle(&self, result: Result<T, Unanswered>) {
        if self.settled.replace(true) {
            return;
        }
        self.result.replace(Some(result));
        if let Some(close) = self.close.take() {
            close();
        }
        if let Some(waker) = self.waker.take() {
            waker.wake();
        }
    }
}

impl<T> std::fmt::Debug for Dialog<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Dialog").field(&self.sheet.content).finish_non_exhaustive()
    }
}

impl<T> std::fmt::Debug for DialogHandle<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("DialogHandle").field("ended", &self.0.settled.get()).finish()
    }
}

impl<T> std::fmt::Debug for Answer<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Answer").finish_non_exhaustive()
    }
}
