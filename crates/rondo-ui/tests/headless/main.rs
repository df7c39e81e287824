//! The toolkit as its users drive it, on the headless platform and the virtual clock.

mod accessibility;
mod animation;
mod cells;
mod cells_at_random;
mod commit;
mod controls;
mod diagnostics;
mod dialogs;
mod handlers;
mod image_view;
mod images;
mod list_edits;
mod list_input;
mod list_selection;
mod lists;
mod modes;
mod paths;
mod pictures;
mod repaint;
mod scrolling;
mod stacks;
mod support;
mod text;
mod text_field;
mod tree;
mod windows;
