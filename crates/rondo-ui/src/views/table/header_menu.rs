//! The header's context menu.

use std::rc::Rc;

use super::column::Hiding;
use super::columns::Entry;
use super::fitting::fit;
use super::state::Table;
use crate::views::menu::{Command, Menu};

/// The menu for a press on the title of `entry`, or beside all titles.
pub(super) fn header_menu(table: &Rc<Table>, entry: Option<Rc<Entry>>) -> Menu {
    let command = |title: &str, entry: &Rc<Entry>, change: fn(&Table, &Rc<Entry>)| {
        let (table, entry) = (Rc::downgrade(table), entry.clone());
        Command::new(title, move || {
            table.upgrade().inspect(|table| table.change_for_user(|| change(table, &entry)));
        })
    };
    // With no column left there would be nothing to see.
    let is_last = table.shown().entries.len() == 1;
    let toggle = |entry: &Rc<Entry>| {
        let is_shown = entry.is_shown();
        let is_enabled = !is_shown || !is_last && entry.column.hiding != Hiding::Never;
        command(entry.name(), entry, toggle).checked_if(move || is_shown).enabled_if(move || is_enabled)
    };
    let fitting =
        entry.filter(|entry| entry.column.is_resizable()).map(|entry| command("Fit to Contents", &entry, fit));
    let has_name = |entry: &&Rc<Entry>| !entry.column.title.is_empty() || entry.column.id.is_some();
    let toggles: Vec<_> = table.columns.borrow().all().iter().filter(has_name).map(toggle).collect();
    fitting.map_or_else(Menu::new, |fitting| Menu::new().item(fitting).separator()).items(toggles)
}

fn toggle(table: &Table, entry: &Rc<Entry>) {
    table.change(|_| entry.set_hidden(entry.is_shown()));
}
