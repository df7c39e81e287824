//! The bar above the pictures: a title, the controls, the loop's mode, and two timers in different modes.

use std::time::Duration;

use rondo_loop::{Activity, Mode, Observer, RunLoop, Timer};
use rondo_ui::{Color, Label, Rect, TextAlignment, TextStyle, View};

pub(crate) const HEIGHT: f64 = 72.0;
const MARGIN: f64 = 24.0;
const GAUGE_WIDTH: f64 = 104.0;
const SWITCH_WIDTH: f64 = 120.0;
const TICK: Duration = Duration::from_millis(100);
const CAPTION: TextStyle = TextStyle::new().size(12.0).color(Color::SECONDARY_LABEL);

pub(crate) struct Header {
    pub(crate) view: View,
    pub(crate) subtitle: Label,
    _mode: Observer,
    _counters: [Timer; 2],
}

/// The bar's columns, from left to right.
struct Columns {
    titles: Rect,
    filter: Rect,
    switch: Rect,
    gauges: Rect,
}

fn columns(bar: Rect) -> Columns {
    let (rest, gauges) = bar.split_left(bar.width - 3.0 * GAUGE_WIDTH - MARGIN / 2.0);
    let (rest, switch) = rest.split_left(rest.width - SWITCH_WIDTH - MARGIN);
    let (titles, filter) = rest.split_left((rest.width - 230.0).max(rest.width / 2.0));
    let (filter, switch) = (filter.inset(6.0, 20.0), switch.inset(MARGIN / 2.0, 20.0));
    Columns { titles: titles.split_left(MARGIN).1, filter, switch, gauges }
}

impl Header {
    pub(crate) fn new(title: &str, filter: &View, switch: &View) -> Self {
        let (view, border, subtitle) = (View::new(), View::new(), Label::styled("", CAPTION));
        view.set_background(Color::SECONDARY_BACKGROUND);
        border.set_background(Color::SEPARATOR);
        view.place(border, |bar| bar.split_top(bar.height - 1.0).1);
        let line = |y: f64, height: f64| move |bar: Rect| Rect { y, height, ..columns(bar).titles };
        view.place(Label::styled(title, TextStyle::new().size(19.0).bold()), line(13.0, 27.0));
        view.place(&subtitle, line(40.0, 18.0));
        view.place(filter, |bar| columns(bar).filter);
        view.place(switch, |bar| columns(bar).switch);

        let mode = gauge(&view, 0, "Run loop mode");
        mode.set_corner_radius(12.0);
        // The driver starts a new run for each mode, so every change of mode is an entry.
        let _mode = Observer::new(Activity::ENTRY).label("show mode").start(move |_| show_mode(&mode));
        let _counters = [
            counter(gauge(&view, 1, "Common timer"), Mode::COMMON),
            counter(gauge(&view, 2, "Default timer"), Mode::DEFAULT),
        ];
        Self { view, subtitle, _mode, _counters }
    }
}

/// Adds a value with a caption under it, and returns the value's label.
fn gauge(bar: &View, position: u8, caption: &str) -> Label {
    let (value, caption) = (Label::styled("0", TextStyle::new().size(17.0).bold()), Label::styled(caption, CAPTION));
    let left = move |bar: Rect| columns(bar).gauges.x + f64::from(position) * GAUGE_WIDTH;
    bar.place(&value, move |bar| Rect::new(left(bar) + 10.0, 14.0, GAUGE_WIDTH - 20.0, 24.0));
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
