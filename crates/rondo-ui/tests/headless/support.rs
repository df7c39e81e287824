//! Views and helpers that many tests share.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::{Mode, RunLoop, Timer};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Appearance, Behavior, Canvas, Color, Event, Label, ListView, Point, Response, Size, View};

pub(crate) const SIZE: Size = Size::new(400.0, 300.0);
pub(crate) const MIDDLE: Point = Point::new(200.0, 150.0);
pub(crate) const ROW_HEIGHT: f64 = 30.0;

pub(crate) fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

pub(crate) fn pixel(color: Color) -> u32 {
    color.to_pixel(Appearance::Light)
}

/// A list of labels, in a window with the pointer over it.
pub(crate) fn show_list(harness: &Harness, rows: usize) -> (ListView<Label>, TestWindow) {
    let list = ListView::new(Label::default);
    list.set_row_height(ROW_HEIGHT);
    list.set_rows(rows, |label, index| label.set_text(format!("Row {index}")));
    let window = harness.show(&list, SIZE);
    window.move_pointer(MIDDLE);
    harness.settle();
    (list, window)
}

/// The mode that the loop runs in over the next millisecond.
pub(crate) fn mode(harness: &Harness) -> Mode {
    let seen = Rc::new(Cell::new(None));
    let see = seen.clone();
    let _timer = Timer::after(ms(1)).start(move |_| see.set(RunLoop::current().current_mode()));
    harness.advance(ms(2));
    seen.get().expect("a common timer fires in every mode")
}

#[track_caller]
pub(crate) fn assert_equals_full_repaint(window: &TestWindow, context: impl std::fmt::Display) {
    let (shown, full) = (window.screenshot(), window.snapshot());
    assert_eq!(shown.size(), full.size(), "{context}");
    if shown != full {
        let width = shown.size().width as usize;
        let index = shown.pixels().iter().zip(full.pixels()).position(|(a, b)| a != b).unwrap();
        let (found, expected) = (shown.pixels()[index], full.pixels()[index]);
        panic!("{context}: pixel ({}, {}) is {found:08X}, not {expected:08X}", index % width, index / width);
    }
}

/// A list that callbacks append to.
pub(crate) struct Log<T>(Rc<RefCell<Vec<T>>>);

impl<T: 'static> Log<T> {
    pub(crate) fn new() -> Self {
        Self(Rc::default())
    }

    pub(crate) fn writer(&self) -> impl Fn(T) + Clone + 'static {
        let entries = self.0.clone();
        move |entry| entries.borrow_mut().push(entry)
    }

    pub(crate) fn take(&self) -> Vec<T> {
        self.0.take()
    }
}

type Hook<F> = Option<Box<F>>;
type Draw = dyn Fn(&mut Canvas<'_>);
type Handle = dyn Fn(&View, &Event) -> Response;

/// A view whose behaviour is closures.
#[derive(Default)]
pub(crate) struct Scripted {
    layout: Hook<dyn Fn(&View)>,
    draw: Hook<Draw>,
    event: Hook<Handle>,
}

impl Scripted {
    pub(crate) fn layout(self, hook: impl Fn(&View) + 'static) -> Self {
        Self { layout: Some(Box::new(hook)), ..self }
    }

    pub(crate) fn draw(self, hook: impl Fn(&mut Canvas<'_>) + 'static) -> Self {
        Self { draw: Some(Box::new(hook)), ..self }
    }

    pub(crate) fn event(self, hook: impl Fn(&View, &Event) -> Response + 'static) -> Self {
        Self { event: Some(Box::new(hook)), ..self }
    }

    pub(crate) fn click(self, hook: impl Fn(&View) + 'static) -> Self {
        self.event(move |view, event| {
            if let Event::PointerUp(_) = event {
                hook(view);
            }
            Response::handled_if(matches!(event, Event::PointerDown(_) | Event::PointerUp(_)))
        })
    }

    pub(crate) fn view(self) -> View {
        View::with_behavior(Rc::new(self))
    }
}

impl Behavior for Scripted {
    fn layout(&self, view: &View) {
        self.layout.iter().for_each(|hook| hook(view));
    }

    fn draw(&self, _: &View, canvas: &mut Canvas<'_>) {
        self.draw.iter().for_each(|hook| hook(canvas));
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        self.event.as_ref().map_or(Response::Ignored, |hook| hook(view, event))
    }
}
