//! An equaliser: one view that draws a curve, and a subview for each of its handles.

use std::cell::Cell;
use std::rc::Rc;

use rondo_ui::accesskit::{Action, Role};
use rondo_ui::{
    AccessibilityAction, Behavior, Canvas, Color, Cursor, Description, Event, FocusPolicy, Key, Label, Path, Point,
    Rect, Response, Size, Sizing, Stack, TextAlignment, TextLayout, TextStyle, View,
};

const BANDS: [(&str, f64); 5] = [("60 Hz", 6.0), ("250 Hz", -2.0), ("1 kHz", 1.0), ("4 kHz", 8.0), ("12 kHz", -5.0)];
const MAX_GAIN: f64 = 12.0;
const HANDLE: Size = Size::new(26.0, 26.0);
const CAPTION: TextStyle = TextStyle::new().size(12.0).color(Color::SECONDARY_LABEL);

pub(crate) fn page() -> Stack {
    let hint = Label::styled(
        "Drag a point, or use Tab and the arrow keys. A double click or 0 makes the curve flat.",
        CAPTION,
    );
    Stack::column().padding(20.0).gap(10.0).with_sized(Equaliser::view(), Sizing::Grow(1.0)).with(hint.wrapping())
}

struct Equaliser {
    bands: Vec<Rc<Band>>,
}

/// One handle.
struct Band {
    caption: TextLayout,
    gain: Cell<f64>,
}

/// Where the curve goes in an equaliser with these bounds.
fn plot(bounds: Rect) -> Rect {
    bounds.split_top(bounds.height - 20.0).0.inset(44.0, 24.0)
}

impl Equaliser {
    fn view() -> View {
        let band = |(name, gain)| {
            let mut caption = TextLayout::new(name, CAPTION);
            caption.set_alignment(TextAlignment::Center);
            Rc::new(Band { caption, gain: Cell::new(gain) })
        };
        let bands = Vec::from(BANDS.map(band));
        let view = View::with_behavior(Rc::new(Self { bands: bands.clone() }));
        view.set_background(Color::SECONDARY_BACKGROUND);
        view.set_corner_radius(10.0);
        for band in bands {
            let handle = View::with_behavior(band);
            handle.set_cursor(Some(Cursor::ResizeVertical));
            view.add_subview(handle);
        }
        view
    }

    fn points(&self, bounds: Rect) -> Vec<Point> {
        let (plot, gaps) = (plot(bounds), self.bands.len() as f64 - 1.0);
        let y = |band: &Band| plot.center().y - band.gain.get() / MAX_GAIN * plot.height / 2.0;
        (0..)
            .zip(&self.bands)
            .map(|(index, band)| Point::new(plot.x + plot.width * f64::from(index) / gaps, y(band)))
            .collect()
    }

    fn flatten(&self, view: &View) -> Response {
        self.bands.iter().zip(view.subviews()).for_each(|(band, handle)| band.set_gain(&handle, 0.0));
        Response::Handled
    }
}

impl Behavior for Equaliser {
    fn layout(&self, view: &View) {
        for (handle, point) in view.subviews().iter().zip(self.points(view.bounds())) {
            handle.set_frame(Rect::at(point, Size::ZERO).centered(HANDLE));
        }
    }

    fn draw(&self, _: &View, canvas: &mut Canvas<'_>) {
        let (plot, points) = (plot(canvas.bounds()), self.points(canvas.bounds()));
        for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
            canvas.fill_rect(Rect { y: plot.y + share * plot.height, height: 1.0, ..plot }, Color::SEPARATOR);
        }
        let curve = points.windows(2).fold(Path::new().move_to(points[0]), |path, pair| {
            let middle = pair[0].x.midpoint(pair[1].x);
            path.curve_to((middle, pair[0].y), (middle, pair[1].y), pair[1])
        });
        let area = curve.clone().line_to((plot.right(), plot.bottom())).line_to((plot.x, plot.bottom()));
        canvas.with_opacity(0.15, |canvas| canvas.fill_path(&area, Color::ACCENT));
        canvas.stroke_path(&curve, 2.5, Color::ACCENT);
        for (band, point) in self.bands.iter().zip(points) {
            canvas.draw_text(&band.caption, Rect::new(point.x - 40.0, plot.bottom() + 14.0, 80.0, 20.0));
        }
    }

    /// Sees a press before the handle under it does.
    fn capture_event(&self, view: &View, event: &Event) -> Response {
        match event {
            Event::PointerDown(pointer) if pointer.click_count == 2 => self.flatten(view),
            _ => Response::Ignored,
        }
    }

    /// Gets the presses beside the handles, and the keys that a handle ignored.
    fn handle_event(&self, view: &View, event: &Event) -> Response {
        match event {
            Event::KeyDown(key) if key.typed_text() == Some("0") => self.flatten(view),
            _ => self.capture_event(view, event),
        }
    }
}

impl Band {
    fn set_gain(&self, handle: &View, gain: f64) {
        self.gain.set(gain.clamp(-MAX_GAIN, MAX_GAIN));
        if let Some(equaliser) = handle.superview() {
            equaliser.set_needs_layout();
            equaliser.set_needs_display();
        }
    }
}

impl Behavior for Band {
    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        if view.shows_focus() || view.is_tracking() {
            canvas.fill_path(&Path::ellipse(canvas.bounds()), Color::ACCENT.with_alpha(0.3));
        }
        let dot = Path::ellipse(canvas.bounds().inset(7.0, 7.0));
        canvas.fill_path(&dot, Color::BACKGROUND);
        canvas.stroke_path(&dot, 2.5, Color::ACCENT);
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        let nudge = |by: f64| self.set_gain(view, self.gain.get() + by);
        match event {
            Event::PointerDown(_) => view.begin_tracking(),
            Event::PointerDragged(pointer) => {
                let Some(equaliser) = view.superview() else { return Response::Ignored };
                let plot = plot(equaliser.frame_in_window());
                self.set_gain(
                    view,
                    (plot.center().y - pointer.window_position.y) / plot.height.max(1.0) * 2.0 * MAX_GAIN,
                );
            }
            Event::PointerUp(_) | Event::Cancelled => view.end_tracking(),
            Event::KeyDown(key) if key.key == Key::Up => nudge(1.0),
            Event::KeyDown(key) if key.key == Key::Down => nudge(-1.0),
            Event::Accessibility(AccessibilityAction::Increment) => nudge(1.0),
            Event::Accessibility(AccessibilityAction::Decrement) => nudge(-1.0),
            Event::FocusGained | Event::FocusLost => {}
            _ => return Response::Ignored,
        }
        view.set_needs_display();
        Response::Handled
    }

    fn describe(&self, _: &View) -> Option<Description> {
        let mut description = Description::new(Role::Slider);
        description.set_label(self.caption.text().as_str());
        description.set_numeric_value(self.gain.get());
        description.add_action(Action::Increment);
        description.add_action(Action::Decrement);
        Some(description)
    }

    fn focus_policy(&self) -> FocusPolicy {
        FocusPolicy::OnRequest
    }
}
