//! A small retained-mode desktop toolkit on Apple's run-loop model.
//!
//! ```no_run
//! use rondo_ui::{App, Label, ListView, Size};
//!
//! let app = App::new()?;
//! let list = ListView::new(Label::default);
//! list.set_row_height(32.0);
//! list.set_rows(1_000_000, |label, index| label.set_text(format!("Row {index}")));
//! app.open_window("Rows", Size::new(400.0, 600.0))?.set_content(&list);
//! app.run()?;
//! # Ok::<(), rondo_ui::Error>(())
//! ```
//!
//! Handlers change state, and setters only store it. Just before the loop waits, an observer lays out what is dirty,
//! paints what is damaged and presents it, at most once per refresh. A scroll gesture moves the loop into
//! [`Mode::TRACKING`](rondo_loop::Mode::TRACKING), and decoded images arrive one per turn. Timers, posts and the rest
//! of the loop are in [`rondo_loop`].

mod app;
mod bitmap;
mod callback;
mod color;
mod error;
mod event;
mod geometry;
mod images;
mod mask;
mod paint;
mod pixels;
mod platform;
mod schedule;
mod scroll_physics;
pub mod testing;
mod text;
mod view;
mod views;
mod window;

pub use app::App;
pub use bitmap::Bitmap;
pub use callback::{Method, Target, bind};
pub use color::{Appearance, Color};
pub use error::Error;
pub use event::*;
pub use geometry::{MAX_LENGTH, MAX_WINDOW_LENGTH, PixelSize, Point, Rect, Size};
pub use images::*;
pub use paint::Canvas;
pub use rondo_loop;
pub use text::{FontFamily, Text, TextAlignment, TextLayout, TextStyle};
pub use view::{
    Behavior, DisplayLink, Easing, FocusPolicy, HierarchyError, MAX_DEPTH, Tween, View, Visibility, WeakView,
};
pub use views::*;
pub use window::Window;
