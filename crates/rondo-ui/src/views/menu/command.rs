//! Something that the user can ask for, defined once for its menu items and its shortcut.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::callback::Slot;
use crate::event::{EditAction, Event, Key, KeyEvent, Modifiers, Response};
use crate::icon::Icon;
use crate::shortcut::{HeldKey, Shortcut};
use crate::tree::{Interaction, View};
use crate::window::Window;

/// Something that the user can ask for: a title, a handler, a shortcut and a rule for when it is enabled.
///
/// Any number of [menus](crate::Menu) can show the same command.
///
/// ```
/// # use rondo_ui::{Command, Key, Label, ListView, Menu, bind};
/// let list = ListView::new(Label::default);
/// let delete = Command::new("Delete", bind!(&list, |list| println!("{:?}", list.selection())))
///     .shortcut(Key::Delete)
///     .enabled_if(bind!(&list, |list| !list.selection().is_empty()));
/// list.set_context_menu(Menu::new().item(&delete));
/// list.add_command(&delete);
/// ```
///
/// A `Command` is a cheap handle, so its builder methods change every clone. Rondo calls its rules when a menu opens,
/// and the [`enabled_if`](Self::enabled_if) rule again just before the handler. You never have to update a command when
/// your data changes.
#[derive(Clone)]
pub struct Command(Rc<State>);

struct State {
    title: RefCell<String>,
    title_rule: Slot<dyn Fn() -> Option<String>>,
    shortcut: Cell<Option<Shortcut>>,
    other_shortcuts: RefCell<Vec<Shortcut>>,
    held_key: Cell<HeldKey>,
    icon: RefCell<Option<Icon>>,
    is_enabled: Slot<dyn Fn() -> bool>,
    mark: Cell<Option<Mark>>,
    is_marked: Slot<dyn Fn() -> bool>,
    handler: Box<dyn Fn()>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Check,
    Radio,
}

impl Command {
    /// Makes a command that calls `handler`. The handler runs after any menu has closed, as a [button's
    /// handler](crate::Button::on_click) does.
    pub fn new(title: impl Into<String>, handler: impl Fn() + 'static) -> Self {
        let (title_rule, shortcut, other_shortcuts, held_key, icon, is_enabled, mark, is_marked) = Default::default();
        let (title, handler) = (RefCell::new(title.into()), Box::new(handler));
        Self(Rc::new(State {
            title,
            title_rule,
            shortcut,
            other_shortcuts,
            held_key,
            icon,
            is_enabled,
            mark,
            is_marked,
            handler,
        }))
    }

    /// Makes a standard editing command, such as Copy, that acts on the focused view of `window`.
    pub fn edit(action: EditAction, window: &Window) -> Self {
        let (title, shortcut) = match action {
            EditAction::Undo => ("Undo", Shortcut::command('z')),
            EditAction::Redo => ("Redo", Shortcut::new(Key::Character('z'), Modifiers::COMMAND | Modifiers::SHIFT)),
            EditAction::Cut => ("Cut", Shortcut::command('x')),
            EditAction::Copy => ("Copy", Shortcut::command('c')),
            EditAction::Paste => ("Paste", Shortcut::command('v')),
            EditAction::SelectAll => ("Select All", Shortcut::command('a')),
        };
        Self::new(title, crate::bind!(window, |window| window.perform_edit(action)))
            .shortcut(shortcut)
            .enabled_if(crate::bind!(window, |window| window.can_perform_edit(action)))
    }

    /// Sets the shortcut, which menus show. It works once the command is in a [`MenuBar`](crate::MenuBar), or has been
    /// added to a [window](Window::add_command) or a [view](View::add_command).
    pub fn shortcut(self, shortcut: impl Into<Shortcut>) -> Self {
        self.0.shortcut.set(Some(shortcut.into()));
        self
    }

    /// Adds a shortcut that works wherever the [first one](Self::shortcut) does, but that menus do not show. Zoom In, for
    /// example, is usually on both Ctrl++ and Ctrl+=.
    pub fn other_shortcut(self, shortcut: impl Into<Shortcut>) -> Self {
        self.0.other_shortcuts.borrow_mut().push(shortcut.into());
        self
    }

    /// Performs the command again with each repeat of its shortcut while the user holds the key down, as suits Next or
    /// Zoom In. Other commands run once for each press.
    ///
    /// Call this before you pass the command to [`Window::add_command`].
    pub fn repeating(self) -> Self {
        self.0.held_key.set(HeldKey::Repeats);
        self
    }

    /// Sets the icon that menus show before the title.
    pub fn icon(self, icon: Icon) -> Self {
        self.0.icon.replace(Some(icon));
        self
    }

    /// Enables the command only while `rule` returns true. Otherwise its menu items are dimmed and its shortcut does
    /// nothing.
    pub fn enabled_if(self, rule: impl Fn() -> bool + 'static) -> Self {
        self.0.is_enabled.set(Rc::new(rule));
        self
    }

    /// Shows a tick beside the command while `rule` returns true. The command's handler must do the toggling.
    pub fn checked_if(self, rule: impl Fn() -> bool + 'static) -> Self {
        self.marked(Mark::Check, Rc::new(rule))
    }

    /// Shows a dot beside the command while `rule` returns true, as for one of several choices.
    pub fn chosen_if(self, rule: impl Fn() -> bool + 'static) -> Self {
        self.marked(Mark::Radio, Rc::new(rule))
    }

    /// Makes the title follow the program's state, as in "Undo Delete". `rule` is asked each time that a menu opens. When
    /// it returns `None`, the command has its usual title.
    pub fn titled_by(self, rule: impl Fn() -> Option<String> + 'static) -> Self {
        self.0.title_rule.set(Rc::new(rule));
        self
    }

    /// The title that a menu would show now.
    pub fn title(&self) -> String {
        self.0.title_rule.get().and_then(|rule| rule()).unwrap_or_else(|| self.0.title.borrow().clone())
    }

    /// Replaces the title in the command's buttons, and in the menus that open from now on.
    pub fn set_title(&self, title: impl Into<String>) {
        self.0.title.replace(title.into());
    }

    /// The [shortcut](Self::shortcut), if the command has one.
    pub fn shown_shortcut(&self) -> Option<Shortcut> {
        self.0.shortcut.get()
    }

    /// The [icon](Self::icon), if the command has one.
    pub fn shown_icon(&self) -> Option<Icon> {
        self.0.icon.borrow().clone()
    }

    /// Whether the command is enabled now, according to its [rule](Self::enabled_if).
    pub fn is_enabled(&self) -> bool {
        self.0.is_enabled.get().is_none_or(|rule| rule())
    }

    /// Calls the handler, if the command is enabled.
    pub fn perform(&self) {
        if self.is_enabled() {
            (self.clone().0.handler)();
        }
    }

    /// Returns a closure that [performs](Self::perform) the command. Pass it to a button's `on_click`.
    pub fn action(&self) -> impl Fn() + use<> {
        let this = self.clone();
        move || this.perform()
    }

    fn marked(self, mark: Mark, rule: Rc<dyn Fn() -> bool>) -> Self {
        self.0.mark.set(Some(mark));
        self.0.is_marked.set(rule);
        self
    }

    pub(super) fn shortcuts(&self) -> Vec<Shortcut> {
        self.shown_shortcut().into_iter().chain(self.0.other_shortcuts.borrow().iter().copied()).collect()
    }

    /// Its kind of mark, and whether that shows now.
    pub(super) fn mark(&self) -> Option<(Mark, bool)> {
        Some((self.0.mark.get()?, self.0.is_marked.get()?()))
    }

    /// The one among `commands` that applies now and that `key` is the shortcut of.
    pub(super) fn for_key(commands: &[Self], key: &KeyEvent) -> Option<Self> {
        let has =
            |shortcut| commands.iter().find(|command| command.shortcuts().contains(&shortcut) && command.is_enabled());
        Shortcut::meant_by(key).find_map(has).cloned()
    }

    pub(super) fn perform_for_key(commands: &[Self], key: &KeyEvent) -> Response {
        let command = Self::for_key(commands, key);
        command.iter().filter(|command| command.0.held_key.get().acts_on(key)).for_each(Self::perform);
        Response::handled_if(command.is_some())
    }
}

impl PartialEq for Command {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl From<&Command> for Command {
    fn from(command: &Command) -> Self {
        command.clone()
    }
}

impl std::fmt::Debug for Command {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Command").field(&self.title()).field(&self.shown_shortcut()).finish()
    }
}

/// The commands of one view.
#[derive(Default)]
struct Commands(RefCell<Vec<Command>>);

impl Interaction for Commands {
    fn handle_event(&self, _: &View, event: &Event) -> Response {
        let Event::KeyDown(key) = event else { return Response::Ignored };
        Command::perform_for_key(&self.0.clone().into_inner(), key)
    }
}

impl View {
    /// Makes `command`'s shortcut work while this view, or a view inside it, gets the keys.
    ///
    /// The command replaces any other of this view that has the same shortcut. It takes the key before the view's own
    /// handling does.
    pub fn add_command(&self, command: impl Into<Command>) {
        let (commands, command) = (self.interaction_or_default::<Commands>(), command.into());
        let _replaced: Vec<_> = commands
            .0
            .borrow_mut()
            .extract_if(.., |each| each.shortcuts().first() == command.shortcuts().first())
            .collect();
        commands.0.borrow_mut().push(command);
    }

    /// Removes a command that [`add_command`](Self::add_command) added.
    pub fn remove_command(&self, command: &Command) {
        if let Some(commands) = self.interaction::<Commands>() {
            commands.0.borrow_mut().retain(|each| each != command);
        }
    }
}

impl Window {
    /// Makes `command`'s current shortcuts work anywhere in this window, as [`on_shortcut`](Self::on_shortcut) does.
    pub fn add_command(&self, command: impl Into<Command>) {
        let command = command.into();
        for shortcut in command.shortcuts() {
            let (asked, held_key, action) = (command.clone(), command.0.held_key.get(), Rc::new(command.action()));
            self.set_shortcut(shortcut, held_key, Rc::new(move || asked.is_enabled()), action);
        }
    }
}
