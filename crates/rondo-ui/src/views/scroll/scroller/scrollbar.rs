//! The bar that lies over the edge of scrolling content.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::Timer;

use crate::color::Color;
use crate::event::{Event, PointerButton, Response};
use crate::geometry::{Axis, Rect};
use crate::paint::Canvas;
use crate::scroll_physics::ScrollExtent;
use crate::tree::{Behavior, View};

const BREADTH: f64 = 14.0;
const MARGIN: f64 = 3.0;
const MIN_THUMB: f64 = 32.0;
const REPEAT_DELAY: Duration = Duration::from_millis(350);
const REPEAT_INTERVAL: Duration = Duration::from_millis(80);

pub(super) enum BarAction {
    Press,
    /// The thumb has gone from one share of its travel to another.
    Drag {
        from: f64,
        to: f64,
    },
    /// One page forwards (1) or back (-1).
    Page(f64),
    Release,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Hold {
    #[default]
    None,
    /// At this point of the track, when the thumb was at this share of its travel.
    Thumb { at: f64, share: f64 },
    /// At this point of the track, paging in this direction.
    Track { at: f64, direction: f64 },
}

pub(super) struct Scrollbar {
    axis: Axis,
    act: Box<dyn Fn(BarAction)>,
    /// The thumb's start and length, and how far it can travel.
    thumb: Cell<(f64, f64, f64)>,
    /// Where the thumb is in its travel, unrounded: one pixel can stand for thousands of rows.
    share: Cell<f64>,
    hovered: Cell<bool>,
    hold: Cell<Hold>,
    repeat: Cell<Option<Timer>>,
}

impl Scrollbar {
    pub(super) fn view(axis: Axis, act: impl Fn(BarAction) + 'static) -> View {
        let (thumb, share, hovered, hold, repeat) = Default::default();
        let view = View::with_behavior(Rc::new(Self { axis, act: Box::new(act), thumb, share, hovered, hold, repeat }));
        view.set_hidden(true);
        view
    }

    /// Puts `bar` along the edge of `bounds`, or hides it when there is nothing to scroll.
    pub(super) fn update(bar: &View, bounds: Rect, extent: ScrollExtent, position: f64) {
        let Some(this) = bar.behavior::<Self>() else { return };
        bar.set_hidden(extent.travel() < 0.5);
        if bar.is_hidden() {
            return;
        }
        bar.set_frame(match this.axis {
            Axis::Vertical => bounds.split_left(bounds.width - BREADTH).1,
            Axis::Horizontal => bounds.split_top(bounds.height - BREADTH).1,
        });
        // A thumb that is held follows the pointer, whatever is learnt about the content meanwhile.
        if let Hold::Thumb { .. } = this.hold.get() {
            return;
        }
        let track = (extent.viewport - 2.0 * MARGIN).max(0.0);
        let full = (track * extent.viewport / (extent.viewport + extent.travel())).max(MIN_THUMB).min(track);
        // Past an edge the thumb is squeezed against it.
        let length = (full - (position - extent.clamp(position)).abs()).max(full.min(8.0));
        this.share.set((extent.clamp(position) - extent.min) / extent.travel());
        this.place_thumb(bar, track - length, length, track - full);
    }

    fn place_thumb(&self, bar: &View, room: f64, length: f64, travel: f64) {
        let thumb = (bar.scale().align(MARGIN + room * self.share.get()), bar.scale().align(length), travel);
        if self.thumb.replace(thumb) != thumb {
            bar.set_needs_display();
        }
    }

    fn press(&self, view: &View, at: f64) {
        (self.act)(BarAction::Press);
        let (start, length, _) = self.thumb.get();
        if (start..start + length).contains(&at) {
            return self.hold.set(Hold::Thumb { at, share: self.share.get() });
        }
        self.hold.set(Hold::Track { at, direction: (at - start).signum() });
        self.page();
        let weak = view.downgrade();
        let timer = Timer::every(REPEAT_INTERVAL).start(move |_| {
            if let Some(this) = weak.upgrade().and_then(|view| view.behavior::<Self>()) {
                this.page();
            }
        });
        timer.set_fire_date(rondo_loop::RunLoop::current().now() + REPEAT_DELAY);
        self.repeat.set(Some(timer));
    }

    /// Pages until the thumb has reached the pointer.
    fn page(&self) {
        let (start, length, _) = self.thumb.get();
        if let Hold::Track { at, direction } = self.hold.get()
            && (if direction > 0.0 { at >= start + length } else { at < start })
        {
            (self.act)(BarAction::Page(direction));
        }
    }

    fn drag(&self, view: &View, at: f64) {
        match self.hold.get() {
            Hold::Thumb { at: grasped, share } => {
                let (_, length, travel) = self.thumb.get();
                let to = (share + (at - grasped) / travel.max(1.0)).clamp(0.0, 1.0);
                let from = self.share.replace(to);
                self.place_thumb(view, travel, length, travel);
                (self.act)(BarAction::Drag { from, to });
            }
            Hold::Track { direction, .. } => self.hold.set(Hold::Track { at, direction }),
            Hold::None => {}
        }
    }
}

impl Behavior for Scrollbar {
    fn draw(&self, _: &View, canvas: &mut Canvas<'_>) {
        let active = self.hovered.get() || self.hold.get() != Hold::None;
        let (breadth, alpha) = if active { (8.0, 0.55) } else { (5.0, 0.3) };
        let ((start, length, _), side) = (self.thumb.get(), BREADTH - MARGIN - breadth);
        let thumb = match self.axis {
            Axis::Vertical => Rect::new(side, start, breadth, length),
            Axis::Horizontal => Rect::new(start, side, length, breadth),
        };
        canvas.fill_rounded_rect(thumb, breadth, Color::LABEL.with_alpha(alpha));
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        match event {
            Event::PointerDown(pointer) if pointer.button == PointerButton::Primary => {
                self.press(view, self.axis.of(pointer.position));
            }
            Event::PointerDragged(pointer) => self.drag(view, self.axis.of(pointer.position)),
            Event::PointerUp(_) | Event::Cancelled => {
                self.repeat.take();
                if self.hold.take() != Hold::None {
                    (self.act)(BarAction::Release);
                }
            }
            Event::PointerEntered => self.hovered.set(true),
            Event::PointerExited => self.hovered.set(false),
            _ => return Response::Ignored,
        }
        view.set_needs_display();
        Response::Handled
    }

    fn type_name(&self) -> &'static str {
        "Scrollbar"
    }
}
