//! A history of changes to a program's data, which the user can undo and redo.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use super::floating::Toast;
use super::menu::{Command, Menu};
use crate::event::EditAction;
use crate::layers::Layer;
use crate::text::Text;
use crate::window::Window;

const MAX_STEPS: usize = 100;

/// Keeps the changes that the user has made to your data, so that they can be undone and redone.
///
/// ```
/// # use rondo_ui::{Label, UndoManager, bind};
/// let (history, title) = (UndoManager::new(), Label::new("Untitled"));
/// let before = title.text();
/// history.perform(
///     "Rename",
///     bind!(&title, |title| title.set_text("Holiday")),
///     bind!(&title, |title| title.set_text(before.clone())),
/// );
/// assert_eq!(title.text().as_str(), "Holiday");
/// history.undo();
/// assert_eq!(title.text().as_str(), "Untitled");
/// ```
///
/// This is a cheap handle. It keeps the last 100 changes. Text fields and text views have histories of their own.
#[derive(Clone, Default)]
pub struct UndoManager(Rc<History>);

#[derive(Default)]
struct History {
    done: Steps,
    undone: Steps,
    /// The toast that offers to undo the last step.
    toast: RefCell<Option<Layer>>,
}

/// The latest step is at the back.
type Steps = RefCell<VecDeque<Rc<Step>>>;

struct Step {
    name: String,
    apply: Box<dyn Fn()>,
    revert: Box<dyn Fn()>,
}

impl UndoManager {
    /// An empty history.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes a change by calling `apply` at once, and records it. Undoing the change calls `revert`, and redoing it calls
    /// `apply` again. Menus show `name` after "Undo" and "Redo". Changes that were undone can no longer be redone.
    ///
    /// The history keeps both closures, so they should hold its owner only [weakly](crate::bind()). They should name items
    /// by their keys, because rows may have other indices by the time that they run. They must not record changes.
    pub fn perform(&self, name: &str, apply: impl Fn() + 'static, revert: impl Fn() + 'static) {
        let step = Rc::new(Step { name: name.into(), apply: Box::new(apply), revert: Box::new(revert) });
        self.close_toast();
        self.0.done.borrow_mut().push_back(step.clone());
        let is_too_long = self.0.done.borrow().len() > MAX_STEPS;
        let oldest = is_too_long.then(|| self.0.done.borrow_mut().pop_front());
        drop((oldest, self.0.undone.take()));
        (step.apply)();
    }

    /// Undoes the last change, if there is one.
    pub fn undo(&self) {
        self.move_step(&self.0.done, &self.0.undone).inspect(|step| (step.revert)());
    }

    /// Makes the last change that was undone again, if there is one.
    pub fn redo(&self) {
        self.move_step(&self.0.undone, &self.0.done).inspect(|step| (step.apply)());
    }

    /// The name of the change that [`undo`](Self::undo) would take back, or `None` if there is nothing to undo.
    pub fn undo_name(&self) -> Option<String> {
        self.0.done.borrow().back().map(|step| step.name.clone())
    }

    /// The name of the change that [`redo`](Self::redo) would make, or `None` if there is nothing to redo.
    pub fn redo_name(&self) -> Option<String> {
        self.0.undone.borrow().back().map(|step| step.name.clone())
    }

    /// Forgets every change, for example when another document is opened.
    pub fn clear(&self) {
        self.close_toast();
        drop((self.0.done.take(), self.0.undone.take()));
    }

    /// Shows a [`Toast`] with `message` and a button that undoes the last change. The toast closes as soon as another
    /// change is made, undone or redone, so its button never undoes anything else.
    pub fn show_toast(&self, window: &Window, message: impl Into<Text>) {
        self.close_toast();
        let undo = crate::bind!(&self.0, |history| Self(history.clone()).undo());
        self.0.toast.replace(Some(Toast::new(message).button("Undo", undo).show(window)));
    }

    /// An Edit menu like [`Menu::editing`], with this history's [undo](Self::undo_command) and
    /// [redo](Self::redo_command) commands.
    pub fn edit_menu(&self, window: &Window) -> Menu {
        let command = |action| Command::edit(action, window);
        Menu::new()
            .items([self.undo_command(window), self.redo_command(window)])
            .separator()
            .items([EditAction::Cut, EditAction::Copy, EditAction::Paste].map(command))
            .separator()
            .item(command(EditAction::SelectAll))
    }

    /// The Undo command with its usual shortcut. It undoes typing in the focused view of `window` if there is any to undo,
    /// and otherwise the last change in this history.
    pub fn undo_command(&self, window: &Window) -> Command {
        self.command(window, EditAction::Undo, Self::undo_name, Self::undo)
    }

    /// The Redo command, which works as [`undo_command`](Self::undo_command) does.
    pub fn redo_command(&self, window: &Window) -> Command {
        self.command(window, EditAction::Redo, Self::redo_name, Self::redo)
    }

    fn command(
        &self,
        window: &Window,
        action: EditAction,
        name: fn(&Self) -> Option<String>,
        go: fn(&Self),
    ) -> Command {
        let for_text = Command::edit(action, window);
        let own_title = {
            let (this, for_text) = (self.clone(), for_text.clone());
            move || Some(format!("{} {}", for_text.title(), name(&this).filter(|_| !for_text.is_enabled())?))
        };
        let is_enabled = {
            let (this, for_text) = (self.clone(), for_text.clone());
            move || for_text.is_enabled() || name(&this).is_some()
        };
        let (this, title, shortcut) = (self.clone(), for_text.title(), for_text.shown_shortcut());
        let command = Command::new(title, move || if for_text.is_enabled() { for_text.perform() } else { go(&this) });
        shortcut.into_iter().fold(command, Command::shortcut).titled_by(own_title).enabled_if(is_enabled)
    }

    fn move_step(&self, from: &Steps, to: &Steps) -> Option<Rc<Step>> {
        let step = from.borrow_mut().pop_back()?;
        to.borrow_mut().push_back(step.clone());
        self.close_toast();
        Some(step)
    }

    fn close_toast(&self) {
        self.0.toast.take().inspect(Layer::close);
    }
}

impl std::fmt::Debug for UndoManager {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("UndoManager").field("undo", &self.undo_name()).field("redo", &self.redo_name()).finish()
    }
}
