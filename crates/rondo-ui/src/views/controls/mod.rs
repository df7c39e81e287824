//! Buttons, fields and the like. They use nothing of the toolkit that a custom view could not.

mod button;
mod checkbox;
mod draft;
mod field_keys;
mod look;
mod press;
mod progress_bar;
mod slider;
mod text_field;

pub use button::{Button, ButtonStyle};
pub use checkbox::Checkbox;
pub use field_keys::FieldAction;
pub use look::{ControlLook, PressState};
pub use press::PressTracker;
pub use progress_bar::ProgressBar;
pub use slider::Slider;
pub use text_field::TextField;
