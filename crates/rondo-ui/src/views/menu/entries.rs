//! What a menu offers.

use std::rc::Rc;

use super::command::Command;
use crate::event::EditAction;
use crate::window::Window;

/// Deferred parts are nested no deeper than this, in case one contains itself.
const MAX_NESTING: usize = 16;

/// A list of commands, separators and submenus. It shows as a [context menu](crate::View::set_context_menu), in a
/// [`MenuBar`](crate::MenuBar), or wherever it is [opened](Self::open).
///
/// ```
/// # use rondo_ui::{Command, Menu, Shortcut};
/// let open = Command::new("Open…", || println!("Open")).shortcut(Shortcut::command('o'));
/// let export = Menu::new().action("As PNG", || println!("PNG")).action("As JPEG", || println!("JPEG"));
/// let file = Menu::new().item(&open).separator().submenu("Export", export);
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Menu(Rc<Vec<Part>>);

#[derive(Clone)]
enum Part {
    Entry(Entry),
    Deferred(Rc<dyn Fn() -> Menu>),
}

#[derive(Clone)]
pub(super) enum Entry {
    Command(Command),
    Submenu(String, Menu),
    Separator,
}

impl Menu {
    /// Makes an empty menu.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes an Edit menu with Undo, Redo, Cut, Copy, Paste and Select All. They act on the focused view of `window`.
    pub fn editing(window: &Window) -> Self {
        use EditAction::{Copy, Cut, Paste, Redo, SelectAll, Undo};
        let groups: [&[EditAction]; 3] = [&[Undo, Redo], &[Cut, Copy, Paste], &[SelectAll]];
        groups.into_iter().fold(Self::new(), |menu, actions| {
            menu.separator().items(actions.iter().map(|&action| Command::edit(action, window)))
        })
    }

    /// Adds an item for `command`.
    pub fn item(self, command: impl Into<Command>) -> Self {
        self.with(Part::Entry(Entry::Command(command.into())))
    }

    /// Adds an item for each of `commands`.
    pub fn items(self, commands: impl IntoIterator<Item = impl Into<Command>>) -> Self {
        commands.into_iter().fold(self, Self::item)
    }

    /// Adds an item with a title and a handler. It is short for `item(Command::new(title, handler))`.
    pub fn action(self, title: impl Into<String>, handler: impl Fn() + 'static) -> Self {
        self.item(Command::new(title, handler))
    }

    /// Adds a line between two groups of items. A line that would come first, last or straight after another is left
    /// out.
    pub fn separator(self) -> Self {
        self.with(Part::Entry(Entry::Separator))
    }

    /// Adds an item that opens `menu` as a submenu. The item is dimmed while `menu` is empty.
    pub fn submenu(self, title: impl Into<String>, menu: Menu) -> Self {
        self.with(Part::Entry(Entry::Submenu(title.into(), menu)))
    }

    /// Adds items that are built when they are needed, such as a list of recent files.
    ///
    /// `build` runs when this menu opens, and when a menu that has it as a submenu opens. Shortcuts of these items work
    /// only where you also [add](Window::add_command) their commands.
    pub fn deferred(self, build: impl Fn() -> Menu + 'static) -> Self {
        self.with(Part::Deferred(Rc::new(build)))
    }

    fn with(mut self, part: Part) -> Self {
        Rc::make_mut(&mut self.0).push(part);
        self
    }

    /// What it shows now.
    pub(super) fn entries(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        self.add_entries(&mut entries, MAX_NESTING);
        entries.pop_if(|last| matches!(last, Entry::Separator));
        entries
    }

    fn add_entries(&self, entries: &mut Vec<Entry>, depth_left: usize) {
        for part in self.0.iter() {
            match part {
                Part::Entry(Entry::Separator) if matches!(entries.last(), None | Some(Entry::Separator)) => {}
                Part::Entry(entry) => entries.push(entry.clone()),
                Part::Deferred(build) if depth_left > 0 => build().add_entries(entries, depth_left - 1),
                Part::Deferred(_) => {}
            }
        }
    }

    /// The commands that have shortcuts, also in submenus. Deferred parts are not built for a key, since a tree of
    /// folders might be behind them.
    pub(super) fn keyed_commands(&self) -> Vec<Command> {
        let of_part = |part: &Part| match part {
            Part::Entry(Entry::Command(command)) if !command.shortcuts().is_empty() => vec![command.clone()],
            Part::Entry(Entry::Submenu(_, menu)) => menu.keyed_commands(),
            _ => Vec::new(),
        };
        self.0.iter().flat_map(of_part).collect()
    }

    /// The command at the end of a path of titles. Each step also counts the entries before it that have the same title.
    pub(super) fn find(&self, path: &[(String, usize)]) -> Option<Command> {
        let ((title, namesakes), rest) = path.split_first()?;
        match self.entries().into_iter().filter(|entry| entry.title() == *title).nth(*namesakes)? {
            Entry::Command(command) => rest.is_empty().then_some(command),
            Entry::Submenu(_, menu) => menu.find(rest),
            Entry::Separator => None,
        }
    }
}

impl Entry {
    pub(super) fn title(&self) -> String {
        match self {
            Self::Command(command) => command.title(),
            Self::Submenu(title, _) => title.clone(),
            Self::Separator => String::new(),
        }
    }

    pub(super) fn is_enabled(&self) -> bool {
        match self {
            Self::Command(command) => command.is_enabled(),
            Self::Submenu(_, menu) => !menu.entries().is_empty(),
            Self::Separator => false,
        }
    }
}

impl std::fmt::Debug for Menu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let title = |part: &Part| if let Part::Entry(entry) = part { entry.title() } else { "…".into() };
        f.debug_list().entries(self.0.iter().map(title)).finish()
    }
}
