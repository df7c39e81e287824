//! The bar above the pictures: a title, the loop's mode, and two timers in different modes.

use std::time::Duration;

use rondo_loop::{Activity, Mode, Observer, RunLoop, Timer};
use rondo_ui::{Color, Label, Rect, TextAlignment, TextStyle, View};

pub(crate) const HEIGHT: f64 = 72.0;
const MARGIN: f64 = 24.0;
const GAUGE_WIDTH: f64 = 112.0;
const SWITCH_WIDTH: f64 = 128.0;
const TICK: Duration = Duration::from_millis(100);
const CAPTION: TextStyle = TextStyle::new().size(12.0).color(Color::SECONDARY_LABEL);

pub(crate) struct Header {
    pub(crate) view: View,
    _mode: Observer,
    _counters: [Timer; 2],
}

impl Header {
    pub(crate) fn new(title: &str, subtitle: &str, switch: &View) -> Self {
        let (view, border) = (View::new(), View::new());
        view.set_background(Color::SECONDARY_BACKGROUND);
        border.set_background(Color::SEPARATOR);
        view.place(border, |bar| bar.split_top(bar.height - 1.0).1);
        let line =
            |top: f64, height: f64| move |bar: Rect| Rect::new(MARGIN, top, switch_left(bar) - MARGIN - 8.0, height);
        view.place(Label::styled(title, TextStyle::new().size(19.0).bold()), line(13.0, 27.0));
        view.place(Label::styled(subtitle, CAPTION), line(40.0, 18.0));

        view.place(switch, |bar| Rect::new(switch_left(bar), 21.0, SWITCH_WIDTH, 30.0));

        let mode = gauge(&view, 0, "Run loop mode");
        mode.set_corner_radius(12.0);
        // The driver starts a new run for each mode, so every change of mode is an entry.
        let _mode = Observer::new(Activity::ENTRY).start(move |_| show_mode(&mode));
        let _counters = [
            counter(gauge(&view, 1, "Common timer"), Mode::COMMON),
            counter(gauge(&view, 2, "Default timer"), Mode::DEFAULT),
        ];
        Self { view, _mode, _counters }
    }
}

fn switch_left(bar: Rect) -> f64 {
    gauges_left(bar) - SWITCH_WIDTH - MARGIN
}

fn gauges_left(bar: Rect) -> f64 {
    bar.width - 3.0 * GAUGE_WIDTH - MARGIN / 2.0
}

/// Adds a value with a caption under it, and returns the value's label.
fn gauge(bar: &View, position: u8, caption: &str) -> Label {
    let (value, caption) = (Label::styled("0", TextStyle::new().size(17.0).bold()), Label::styled(caption, CAPTION));
    let left = move |bar: Rect| gauges_left(bar) + f64::from(position) * GAUGE_WIDTH;
    bar.place(&value, move |bar| Rect::new(left(bar) + 12.0, 14.0, GAUGE_WIDTH - 24.0, 24.0));
    bar.place(&caption, move |bar| Rect::new(left(bar), 40.0, GAUGE_WIDTH, 18.0));
    value.set_alignment(TextAlignment::Center);
    caption.set_alignment(TextAlignment::Center);
    value
}

fn counter(label: Label, mode: Mode) -> Timer {
    let mut ticks = 0_u64;
    Timer::every(TICK).in_modes(mode).start(move |_| {
        ticks += 1;
        label.set_text(ticks.to_string());
    })
}

fn show_mode(label: &Label) {
    let mode = RunLoop::current().current_mode().unwrap_or(Mode::DEFAULT);
    let (text, ground) =
        if mode == Mode::DEFAULT { (Color::LABEL, Color::SEPARATOR) } else { (Color::WHITE, Color::ACCENT) };
    label.set_text(mode.name());
    label.set_style(TextStyle::new().size(13.0).bold().color(text));
    label.set_background(ground);
}
