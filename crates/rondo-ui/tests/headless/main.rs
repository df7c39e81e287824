//! The toolkit as its users drive it, on the headless platform and the virtual clock.

mod commit;
mod images;
mod modes;
mod repaint;
mod support;
mod text;
mod tree;
