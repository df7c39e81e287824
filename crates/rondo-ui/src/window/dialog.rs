//! A view that holds the whole app up until it is answered.

use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker, ready};
use std::time::Duration;

use rondo_loop::{Cooperate, cooperate};

use super::handle::Window;
use super::modality::Unanswered;
use super::sheet::Sheet;
use crate::event::Key;
use crate::geometry::clamp_length;
use crate::shortcut::Shortcut;
use crate::tree::{View, WeakView};

/// Any view on a card in the middle of a window, until it gives an answer of type `T`. For a question with a few
/// buttons, see [`Alert`](crate::Alert).
///
/// While a dialog is open the loop runs in [`Mode::MODAL`](rondo_loop::Mode::MODAL): common timers fire and every window
/// paints, but only the newest dialog takes input, and windows ignore their shortcuts and close buttons.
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
    sheet: Sheet,
    first_focus: WeakView,
    outcome: Rc<Outcome<T>>,
}

impl<T: 'static> Dialog<T> {
    /// A dialog that is as large as `content` would like to be, within its window. Escape dismisses it.
    pub fn new(content: impl AsRef<View>) -> Self {
        let (title, width, height, shortcuts) = Default::default();
        let sheet = Sheet { content: content.as_ref().clone(), title, width, height, shortcuts };
        let (result, settled, waker, close) = Default::default();
        let dialog = Self {
            sheet,
            first_focus: WeakView::default(),
            outcome: Rc::new(Outcome { result, settled, waker, close }),
        };
        let handle = dialog.handle();
        dialog.on_shortcut(Key::Escape, move || handle.dismiss())
    }

    /// What the content's handlers end the dialog with. It does not keep the content alive.
    pub fn handle(&self) -> DialogHandle<T> {
        DialogHandle(self.outcome.clone())
    }

    /// Names the dialog for screen readers.
    pub fn accessibility_label(mut self, label: &str) -> Self {
        self.sheet.title = Some(label.into());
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

    /// As [`Window::on_shortcut`], while this is the newest dialog.
    pub fn on_shortcut(self, shortcut: impl Into<Shortcut>, handler: impl Fn() + 'static) -> Self {
        self.sheet.shortcuts.set(shortcut.into(), Rc::new(handler));
        self
    }

    /// Shows the dialog and runs the loop, nested, until it ends. Any handler may call this, also one of another dialog.
    ///
    /// # Errors
    /// If it ends with no answer.
    #[track_caller]
    pub fn run_modal(self, window: &Window) -> Result<T, Unanswered> {
        let modes = &window.modality().modes;
        if modes.is_committing() {
            log::error!("{}", Unanswered::InsideCommit);
            return Err(Unanswered::InsideCommit);
        }
        let outcome = self.outcome.clone();
        let _open = self.show(window);
        // The loop has logged a failure, and the outer run will meet it too.
        modes.drive(|| outcome.settled.get(), Duration::MAX).ok();
        outcome.result.take().unwrap_or(Err(Unanswered::Quitting))
    }

    /// Shows the dialog now, and returns at once with its answer to await.
    #[track_caller]
    pub fn show(self, window: &Window) -> Answer<T> {
        let Self { sheet, first_focus, outcome } = self;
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
        let content = sheet.content.clone();
        let view = View::with_behavior(Rc::new(sheet));
        view.add_subview(content);
        window.add_overlay(&view);
        let (opened, closing) = (view.downgrade(), modality.clone());
        outcome.close.set(Some(Box::new(move || opened.upgrade().iter().for_each(|view| closing.close(view)))));
        modality.open(&view, Rc::new(move |reason| outcome.settle(Err(reason))));
        if let Some(context) = view.context() {
            let first = first_focus.upgrade().into_iter().chain(view.unhidden_tree()).find(View::takes_focus);
            context.set_focus(first.as_ref().filter(|first| first.is_descendant_of(&view)));
        }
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
