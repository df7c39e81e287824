//! Everything that the user can ask for. A command is defined once, for its menu items, its shortcut and its button.

use std::rc::Rc;

use rondo_ui::{
    App, Appearance, Command, Icon, Key, Modifiers, PictureZoom, Shortcut, Sort, SortDirection, SplitView, View, bind,
};

use super::browser::Presentation;
use super::gallery::Gallery;
use super::rows::Field;

/// Makes the commands of one window.
pub(crate) struct Commands<'a>(pub(crate) &'a Rc<Gallery>);

impl Commands<'_> {
    pub(crate) fn open_folder(&self) -> Command {
        Command::new("Open Folder…", bind(self.0, Gallery::pick_folder))
            .icon(Icon::folder())
            .shortcut(Shortcut::command('o'))
    }

    pub(crate) fn open_picture(&self) -> Command {
        let row = |gallery: &Gallery| gallery.browser.selection().first().filter(|_| !gallery.viewer.is_open());
        self.command("Open Picture", move |gallery| _ = row(gallery).inspect(|&row| gallery.open_viewer(row)))
            .shortcut(Key::Enter)
            .enabled_if(bind!(self.0, |gallery| row(gallery).is_some()))
    }

    pub(crate) fn reload(&self) -> Command {
        self.command("Reload", Gallery::reload).shortcut(Key::Function(5))
    }

    pub(crate) fn quit(&self, app: App) -> Command {
        Command::new("Quit", move || app.quit()).shortcut(Shortcut::command('q'))
    }

    pub(crate) fn copy_path(&self) -> Command {
        let has_file = |gallery: &Gallery| {
            gallery.browser.selection().first().is_some_and(|row| gallery.album.photo(row).path().is_some())
        };
        self.command("Copy Path", Gallery::copy_paths)
            .shortcut(Shortcut::new(Key::Character('c'), Modifiers::COMMAND | Modifiers::SHIFT))
            .enabled_if(bind(self.0, has_file))
    }

    pub(crate) fn filter(&self) -> Command {
        self.command("Filter by Name", Gallery::start_filtering).shortcut(Shortcut::command('f'))
    }

    pub(crate) fn clear_filter(&self) -> Command {
        self.command("Clear Filter", Gallery::clear_filter)
            .shortcut(Key::Escape)
            .enabled_if(bind!(self.0, |gallery| !gallery.album.query().filter.is_empty()))
    }

    pub(crate) fn show_as(&self, presentation: Presentation) -> Command {
        let (title, key) = match presentation {
            Presentation::Grid => ("As Grid", '1'),
            Presentation::Table => ("As Table", '2'),
        };
        self.command(title, move |gallery| gallery.set_presentation(presentation))
            .shortcut(Shortcut::command(key))
            .chosen_if(bind!(self.0, |gallery| gallery.browser.presentation() == presentation))
    }

    pub(crate) fn sort_by(&self, field: Field) -> Command {
        self.command(field.title(), move |gallery| gallery.sort(field.first_sort()))
            .chosen_if(bind!(self.0, |gallery| Field::of(&gallery.album.query().sort) == field))
    }

    pub(crate) fn sort_direction(&self, title: &str, direction: SortDirection) -> Command {
        self.command(title, move |gallery| gallery.sort(Sort { direction, ..gallery.album.query().sort }))
            .chosen_if(bind!(self.0, |gallery| gallery.album.query().sort.direction == direction))
    }

    pub(crate) fn zoom_in(&self) -> Command {
        self.zoom("Zoom In", 1)
            .icon(Icon::plus())
            .shortcut(Shortcut::command('+'))
            .other_shortcut(Shortcut::command('='))
    }

    pub(crate) fn zoom_out(&self) -> Command {
        self.zoom("Zoom Out", -1).icon(Icon::minus()).shortcut(Shortcut::command('-'))
    }

    pub(crate) fn sidebar(&self) -> Command {
        toggle_pane("Sidebar", &self.0.sidebar_split, &self.0.sidebar.view)
            .icon(Icon::sidebar())
            .shortcut(Key::Function(9))
            .enabled_if(bind!(self.0, |gallery| !gallery.viewer.is_open()))
    }

    pub(crate) fn info(&self) -> Command {
        toggle_pane("Info", &self.0.info_split, &self.0.info.view).icon(Icon::info()).shortcut(Shortcut::command('i'))
    }

    pub(crate) fn appearance(&self, title: &str, appearance: Option<Appearance>) -> Command {
        self.command(title, move |gallery| gallery.set_appearance(appearance))
            .chosen_if(bind!(self.0, |gallery| gallery.appearance() == appearance))
    }

    pub(crate) fn full_screen(&self) -> Command {
        let window = &self.0.window;
        Command::new("Full Screen", bind!(window, |window| window.set_full_screen(!window.is_full_screen())))
            .shortcut(Key::Function(11))
            .checked_if(bind!(window, |window| window.is_full_screen()))
    }

    pub(crate) fn frame_costs(&self) -> Command {
        let window = &self.0.window;
        Command::new("Frame Costs", bind!(window, |window| window.set_shows_diagnostics(!window.shows_diagnostics())))
            .shortcut(Key::Function(12))
            .checked_if(bind!(window, |window| window.shows_diagnostics()))
    }

    pub(crate) fn previous(&self) -> Command {
        self.step("Previous", -1).icon(Icon::chevron_left()).shortcut(Key::Left).other_shortcut(Key::Up)
    }

    pub(crate) fn next(&self) -> Command {
        self.step("Next", 1).icon(Icon::chevron_right()).shortcut(Key::Right).other_shortcut(Key::Down)
    }

    pub(crate) fn fit(&self) -> Command {
        self.in_viewer("Fit", |gallery| gallery.viewer.set_zoom(PictureZoom::Fit)).shortcut(Key::Character('0'))
    }

    pub(crate) fn actual_size(&self) -> Command {
        self.in_viewer("Actual Size", |gallery| gallery.viewer.set_zoom(PictureZoom::ActualSize))
            .shortcut(Key::Character('1'))
    }

    pub(crate) fn turn_left(&self) -> Command {
        self.in_viewer("Turn Left", |gallery| gallery.viewer.picture.turn(-1))
            .icon(Icon::rotate_left())
            .shortcut(Shortcut::new(Key::Character('r'), Modifiers::SHIFT))
    }

    pub(crate) fn turn_right(&self) -> Command {
        self.in_viewer("Turn Right", |gallery| gallery.viewer.picture.turn(1))
            .icon(Icon::rotate_right())
            .shortcut(Key::Character('r'))
    }

    pub(crate) fn back(&self) -> Command {
        self.in_viewer("Back to All Pictures", Gallery::close_viewer)
            .icon(Icon::grid())
            .shortcut(Key::Escape)
            .other_shortcut(Key::Enter)
    }

    fn command(&self, title: &str, action: impl Fn(&Gallery) + 'static) -> Command {
        Command::new(title, bind!(self.0, |gallery| action(gallery)))
    }

    fn in_viewer(&self, title: &str, action: fn(&Gallery)) -> Command {
        self.command(title, action).enabled_if(bind!(self.0, |gallery| gallery.viewer.is_open()))
    }

    fn step(&self, title: &str, offset: isize) -> Command {
        self.command(title, move |gallery| gallery.step_viewer(offset))
            .repeating()
            .enabled_if(bind!(self.0, |gallery| gallery.row_beside_viewer(offset).is_some()))
    }

    fn zoom(&self, title: &str, steps: i32) -> Command {
        let applies =
            |gallery: &Gallery| gallery.viewer.is_open() || gallery.browser.presentation() == Presentation::Grid;
        self.command(title, move |gallery| gallery.zoom(steps)).repeating().enabled_if(bind(self.0, applies))
    }
}

fn toggle_pane(title: &str, split: &SplitView, pane: &View) -> Command {
    let (toggled, asked) = (pane.clone(), pane.clone());
    Command::new(title, bind!(split, |split| split.set_collapsed(&toggled, !split.is_collapsed(&toggled))))
        .checked_if(bind!(split, |split| !split.is_collapsed(&asked)))
}
