//! A view that blocks its window, or the whole app, until it is answered.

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

/// Shows any view on a card in the middle of a window, until the view gives an answer of type `T`.
///
/// For a question with a few buttons, use [`Alert`](crate::Alert).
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
///
/// While a dialog is open, nothing behind it takes input, and its window ignores shortcuts and the close button.
/// [`show`](Self::show) blocks only that window. [`run_modal`](Self::run_modal) blocks the whole app.
#[must_use = "a dialog shows only once it is run or shown"]
pub struct Dialog<T> {
    sheet: Padded,
    title: Option<String>,
    first_focus: WeakView,
    shortcuts: Vec<(Shortcut, Box<dyn Fn()>)>,
    outcome: Rc<Outcome<T>>,
}

impl<T: 'static> Dialog<T> {
    /// Creates a dialog that shows `content` at its preferred size, as far as the window allows. Escape dismisses the
    /// dialog.
    pub fn new(content: impl AsRef<View>) -> Self {
        let sheet = Padded::new(content, Size::new(2.5, 2.5));
        let (result, settled, waker, close) = Default::default();
        let outcome = Rc::new(Outcome { result, settled, waker, close });
        let dialog = Self { sheet, title: None, first_focus: WeakView::default(), shortcuts: Vec::new(), outcome };
        let handle = dialog.handle();
        dialog.on_shortcut(Key::Escape, move || handle.dismiss())
    }

    /// Returns a handle with which the content's handlers can end the dialog. The handle does not keep the content
    /// alive.
    pub fn handle(&self) -> DialogHandle<T> {
        DialogHandle(self.outcome.clone())
    }

    /// Names the dialog for screen readers.
    pub fn accessibility_label(mut self, label: &str) -> Self {
        self.title = Some(label.into());
        self
    }

    /// Sets the content's width. The dialog is narrower if the window is too small.
    pub fn width(mut self, width: f64) -> Self {
        self.sheet.width = Some(clamp_length(width));
        self
    }

    /// Sets the content's height. The dialog is lower if the window is too small.
    pub fn height(mut self, height: f64) -> Self {
        self.sheet.height = Some(clamp_length(height));
        self
    }

    /// Gives `view` the focus when the dialog opens. By default, the first view that can take the focus gets it.
    pub fn focus(self, view: impl AsRef<View>) -> Self {
        Self { first_focus: view.as_ref().downgrade(), ..self }
    }

    /// Adds a shortcut that works while this dialog is in front. See [`Window::on_shortcut`].
    pub fn on_shortcut(mut self, shortcut: impl Into<Shortcut>, handler: impl Fn() + 'static) -> Self {
        self.shortcuts.push((shortcut.into(), Box::new(handler)));
        self
    }

    /// Shows the dialog, blocks the whole app, and returns the answer when the dialog ends.
    ///
    /// Meanwhile this method runs the loop in [`Mode::MODAL`](rondo_loop::Mode::MODAL), so timers in the common modes
    /// fire and every window is still drawn. The other windows are dimmed, and a click on one of them raises the
    /// dialog's window. You can call this from any handler, including one in another dialog.
    ///
    /// # Errors
    /// Fails if the dialog ends without an answer. A call from a timer, a posted closure or a task can fail with
    /// [`Unanswered::LiveResize`], so prefer [`show`](Self::show) there.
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
        // The loop has already logged any failure, and the outer run will report it.
        modes.drive(|| outcome.settled.get(), Duration::MAX).ok();
        outcome.result.take().unwrap_or(Err(Unanswered::Quitting))
    }

    /// Shows the dialog, and returns at once with a future for its answer.
    ///
    /// Only `window` is blocked. The other windows keep working, and the loop's mode does not change. Dropping the
    /// future dismisses the dialog.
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

/// Ends a [`Dialog`], from [`Dialog::handle`]. Once the dialog has ended, further calls do nothing.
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

/// A future for the answer of an open dialog, from [`Dialog::show`]. Dropping it dismisses the dialog.
#[must_use = "dropping this dismisses the dialog; await it, or call `detach`"]
pub struct Answer<T> {
    outcome: Option<Rc<Outcome<T>>>,
    /// A refused dialog is ready at once. This makes a task that asks again in a loop yield to other work.
    budget: Cooperate,
}

impl<T> Answer<T> {
    /// Drops the future, but leaves the dialog open. Its answer is discarded.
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
