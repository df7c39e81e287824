//! Buttons, fields and the like. They use nothing of the toolkit that a custom view could not.

mod button;
mod caption;
mod checkbox;
mod drop_down;
mod face;
mod glide;
mod icon_view;
mod look;
mod options;
mod press;
mod progress_bar;
mod radio_group;
mod segmented_control;
mod separator;
mod slider;
mod switch;
mod text_field;
mod toggle;
mod toggle_button;
mod value;

pub use button::Button;
pub use checkbox::Checkbox;
pub use drop_down::DropDown;
pub use face::ButtonStyle;
pub use icon_view::IconView;
pub use look::{ControlLook, PressState};
pub use press::PressTracker;
pub use progress_bar::ProgressBar;
pub use radio_group::RadioGroup;
pub use segmented_control::{Segment, SegmentedControl};
pub use separator::Separator;
pub use slider::Slider;
pub use switch::Switch;
pub use text_field::TextField;
pub use toggle_button::ToggleButton;
