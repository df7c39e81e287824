//! The gallery without a display: as a program, and with its window in a harness.

#[path = "../../../examples/gallery"]
#[expect(dead_code, reason = "the example's `main` is left out")]
mod app {
    pub(crate) mod album;
    pub(crate) mod browser;
    mod commands;
    pub(crate) mod folder;
    pub(crate) mod gallery;
    mod grid;
    mod info_panel;
    mod landscape;
    pub(crate) mod launch;
    mod menus;
    mod notice;
    mod photo;
    mod rows;
    mod samples;
    mod settings;
    mod sidebar;
    mod status_bar;
    mod style;
    mod table;
    mod toolbar;
    mod viewer;
    mod wording;
}

mod browsing;
mod command_line;
mod folders;
pub(crate) mod photos;
mod remembering;
mod user;
