//! The bar at the bottom: what is selected, the loop's mode, and two timers in different modes.

use std::time::Duration;

use rondo_loop::{Activity, Mode, Observer, RunLoop, Timer};
use rondo_ui::{Color, Label, Sizing, Stack, TextAlignment};

use super::style::CAPTION;

const TICK: Duration = Duration::from_millis(100);

pub(crate) struct StatusBar {
    pub(crate) view: Stack,
    pub(crate) message: Label,
    _mode: Observer,
    _counters: [Timer; 2],
}

impl StatusBar {
    pub(crate) fn new() -> Self {
        let message = Label::styled("", CAPTION);
        let view = Stack::row().gap(6.0).padding((12.0, 4.0)).with_sized(&message, Sizing::Grow(1.0));
        view.set_background(Color::SECONDARY_BACKGROUND);

        let common = add_gauge(&view, "Common timer", 48.0, "This timer keeps counting while you scroll");
        let default = add_gauge(&view, "Default timer", 48.0, "This timer pauses while you scroll");
        let mode =
            add_gauge(&view, "Run loop mode", 68.0, "A scroll, a drag or a menu puts the loop in its tracking mode");
        mode.set_alignment(TextAlignment::Center);
        mode.set_corner_radius(8.0);
        // The app starts a new run for each mode, so every change of mode is an entry.
        let _mode = Observer::new(Activity::ENTRY).label("show mode").start(move |_| show_mode(&mode));
        Self { view, message, _mode, _counters: [count(common, Mode::COMMON), count(default, Mode::DEFAULT)] }
    }
}

/// Adds a caption and a value, and returns the value's label.
fn add_gauge(bar: &Stack, caption: &str, width: f64, tooltip: &str) -> Label {
    let (caption, value) = (Label::styled(caption, CAPTION), Label::styled("0", CAPTION.color(Color::LABEL)));
    caption.set_tooltip(tooltip);
    bar.push(caption, Sizing::Rigid);
    bar.push(&value, Sizing::Fixed(width));
    value
}

fn count(label: Label, mode: Mode) -> Timer {
    let mut ticks = 0_u64;
    Timer::every(TICK).in_modes(mode).start(move |_| {
        ticks += 1;
        label.set_text(ticks.to_string());
    })
}

fn show_mode(label: &Label) {
    let mode = RunLoop::current().current_mode().unwrap_or(Mode::DEFAULT);
    let (text, ground) =
        if mode == Mode::DEFAULT { (Color::LABEL, Color::SEPARATOR) } else { (Color::ON_ACCENT, Color::ACCENT) };
    label.set_text(mode.name());
    label.set_style(CAPTION.color(text));
    label.set_background(ground);
}
