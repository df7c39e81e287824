//! The toolkit as its users drive it, on the headless platform and the virtual clock.

mod animation;
mod commit;
mod image_view;
mod images;
mod list_edits;
mod list_input;
mod lists;
mod modes;
mod pictures;
mod repaint;
mod scrolling;
mod support;
mod text;
mod tree;
