//! A live plot of 100,000 samples, all of which go to the canvas as one stroke. Drag to pan, and scroll to zoom.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::f64::consts::FRAC_PI_2;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rondo_ui::{
    App, Behavior, Canvas, Color, DisplayLink, Event, Gradient, LineCap, Path, Rect, Response, ScrollDelta, Size,
    Stroke, TextLayout, TextStyle, Transform, View,
};

const SAMPLES: usize = 100_000;
const SAMPLES_PER_FRAME: usize = 40;
const CAPTION: TextStyle = TextStyle::new().size(12.0).color(Color::SECONDARY_LABEL);

struct Chart {
    samples: RefCell<VecDeque<f64>>,
    taken: Cell<usize>,
    /// The first sample in sight, and how many are.
    shown: Cell<(f64, f64)>,
    grip: Cell<f64>,
    /// When each frame of the last second began.
    frames: RefCell<VecDeque<Instant>>,
}

fn plot(bounds: Rect) -> Rect {
    bounds.inset(40.0, 32.0)
}

impl Chart {
    fn take_samples(&self, count: usize) {
        let (mut samples, first) = (self.samples.borrow_mut(), self.taken.replace(self.taken.get() + count));
        samples.extend((first..first + count).map(|index| {
            let (time, spike) = (index as f64, if fastrand::u32(..4000) == 0 { 6.0 } else { 1.0 });
            0.45 * (time / 7000.0).sin() + 0.15 * (time / 610.0).sin() + 0.15 * spike * (fastrand::f64() - 0.5)
        }));
        let excess = samples.len().saturating_sub(SAMPLES);
        samples.drain(..excess);
    }

    /// Zooms by `factor` while the sample at the share `from` of the plot's width goes to the share `to`.
    fn adjust(&self, factor: f64, from: f64, to: f64) {
        let (first, count) = self.shown.get();
        let zoomed = (count * factor).clamp(20.0, SAMPLES as f64);
        self.shown.set(((first + from * count - to * zoomed).clamp(0.0, SAMPLES as f64 - zoomed), zoomed));
    }
}

impl Behavior for Chart {
    fn draw(&self, _: &View, canvas: &mut Canvas<'_>) {
        let (plot, (first, count)) = (plot(canvas.bounds()), self.shown.get());
        let status = format!("{count:.0} samples in sight, {} frames a second", self.frames.borrow().len());
        canvas.draw_text(&TextLayout::new(status, CAPTION), Rect::new(plot.x, 6.0, plot.width, 20.0));
        let upwards = Transform::rotation(-FRAC_PI_2).then(Transform::translation(10.0, plot.center().y + 20.0));
        canvas.with_transform(upwards, |canvas| {
            canvas.draw_text(&TextLayout::new("Signal", CAPTION), Rect::new(0.0, 0.0, 80.0, 20.0));
        });
        let key = Rect::new(plot.right() - 60.0, 10.0, 60.0, 12.0);
        let stops = [(0.0, Color::SELECTION), (1.0, Color::ACCENT)];
        canvas.draw_shadow(Rect { y: key.y + 2.0, ..key }, 6.0, 6.0, Color::BLACK.with_alpha(0.4));
        canvas.fill_rounded_rect(key, 6.0, &Gradient::linear(key.origin(), (key.right(), key.y), stops));

        let dashed = Stroke::new(1.0).cap(LineCap::Butt).dashes(&[4.0, 4.0], 0.0);
        for line in 0..=4 {
            let y = (plot.y + plot.height * f64::from(line) / 4.0).floor() + 0.5;
            canvas.stroke_path(&Path::polyline([(plot.x, y), (plot.right(), y)]), &dashed, Color::CONTROL_BORDER);
        }
        let (step, middle) = (plot.width / count, plot.center().y);
        let place = |(index, value): (usize, &f64)| {
            (plot.x + (index as f64 - first) * step, middle - value * plot.height / 2.0)
        };
        let line = Path::polyline(self.samples.borrow().iter().enumerate().map(place));
        canvas.with_clip(plot, 0.0, |canvas| canvas.stroke_path(&line, 1.5, Color::ACCENT));
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        let plot = plot(view.bounds());
        let share = |x: f64| (x - plot.x) / plot.width.max(1.0);
        match event {
            Event::PointerDown(pointer) | Event::PointerMoved(pointer) => self.grip.set(share(pointer.position.x)),
            Event::PointerDragged(pointer) => {
                let to = share(pointer.position.x);
                self.adjust(1.0, self.grip.replace(to), to);
            }
            Event::Scroll(scroll) => {
                let notches = match scroll.delta {
                    ScrollDelta::Notches(by) => by.y,
                    ScrollDelta::Pixels(by) => by.y / 40.0,
                    _ => return Response::Ignored,
                };
                self.adjust(1.2_f64.powf(notches), self.grip.get(), self.grip.get());
            }
            _ => return Response::Ignored,
        }
        Response::Handled
    }
}

fn main() -> Result<(), rondo_ui::Error> {
    let app = App::new()?;
    let (samples, taken, grip, frames) = Default::default();
    let chart = Rc::new(Chart { samples, taken, shown: Cell::new((0.0, SAMPLES as f64)), grip, frames });
    chart.take_samples(SAMPLES);
    let view = View::with_behavior(chart.clone());
    app.open_window("Chart", Size::new(1280.0, 664.0))?.set_content(&view);
    let _feed = DisplayLink::start(view.clone(), move |now| {
        chart.take_samples(SAMPLES_PER_FRAME);
        let mut frames = chart.frames.borrow_mut();
        frames.push_back(now);
        frames.retain(|&began| now - began < Duration::from_secs(1));
        view.set_needs_display();
        ControlFlow::Continue(())
    });
    app.run()
}
