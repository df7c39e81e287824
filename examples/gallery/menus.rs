//! Where the commands appear: in the menu bar, in context menus and in the toolbars.

use std::rc::Rc;

use rondo_ui::{App, Appearance, Button, Command, Menu, MenuBar, Sizing, SortDirection, Stack};

use super::browser::Presentation;
use super::commands::Commands;
use super::gallery::Gallery;
use super::rows::Field;

pub(crate) fn menu_bar(gallery: &Rc<Gallery>, app: &App) -> MenuBar {
    let to = Commands(gallery);
    let file =
        Menu::new().items([to.open_folder(), to.open_picture(), to.reload()]).separator().item(to.quit(app.clone()));
    let edit = Menu::editing(&gallery.window).separator().items([to.copy_path(), to.filter()]);
    let sort = Menu::new()
        .items(Field::ALL.map(|field| to.sort_by(field)))
        .separator()
        .item(to.sort_direction("Ascending", SortDirection::Ascending))
        .item(to.sort_direction("Descending", SortDirection::Descending));
    let appearances = [("System", None), ("Light", Some(Appearance::Light)), ("Dark", Some(Appearance::Dark))];
    let view = Menu::new()
        .items([to.show_as(Presentation::Grid), to.show_as(Presentation::Table)])
        .submenu("Sort By", sort)
        .separator()
        .items([to.zoom_in(), to.zoom_out()])
        .separator()
        .items([to.sidebar(), to.info(), to.full_screen(), to.frame_costs()])
        .submenu("Appearance", Menu::new().items(appearances.map(|(title, choice)| to.appearance(title, choice))));
    MenuBar::new().menu("File", file).menu("Edit", edit).menu("View", view).menu("Picture", picture_menu(&to))
}

pub(crate) fn add_context_menus(gallery: &Rc<Gallery>) {
    let to = Commands(gallery);
    for list in gallery.browser.both() {
        let menu = Menu::new().items([to.open_picture(), to.copy_path(), to.info()]);
        list.on_row_menu(move |_| menu.clone());
    }
    gallery.viewer.picture.set_context_menu(picture_menu(&to).separator().items([to.copy_path(), to.info()]));
}

pub(crate) fn add_toolbar_buttons(gallery: &Rc<Gallery>) {
    let to = Commands(gallery);
    add_buttons(&gallery.toolbar.view, &[to.sidebar(), to.open_folder()], &[to.info()]);
    let tools = [to.zoom_out(), to.zoom_in(), to.turn_left(), to.turn_right(), to.info()];
    add_buttons(&gallery.viewer.toolbar, &[to.back(), to.previous(), to.next()], &tools);
}

/// Adds the key that no menu names.
pub(crate) fn add_other_keys(gallery: &Rc<Gallery>) {
    gallery.browser.view.add_command(Commands(gallery).clear_filter());
}

fn picture_menu(to: &Commands<'_>) -> Menu {
    let looking = [to.fit(), to.actual_size(), to.turn_left(), to.turn_right()];
    Menu::new().items([to.previous(), to.next()]).separator().items(looking).separator().item(to.back())
}

fn add_buttons(toolbar: &Stack, leading: &[Command], trailing: &[Command]) {
    leading.iter().rev().for_each(|command| toolbar.insert(0, Button::for_command(command), Sizing::Rigid));
    trailing.iter().for_each(|command| toolbar.push(Button::for_command(command), Sizing::Rigid));
}
