//! Telling when a press on a source has become a drag.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use rondo_loop::Timer;

use super::delegate::DragDelegate;
use super::session::{DragStart, Session};
use crate::callback::Slot;
use crate::event::{Event, PointerButton, PointerEvent, PointerKind, Response};
use crate::geometry::Point;
use crate::tree::{EventPhase, Interaction, ReuseCount, View, WeakView};
use crate::views::scroll::DRAG_THRESHOLD;

/// Shorter than the long press that asks for a context menu.
const LONG_PRESS: Duration = Duration::from_millis(500);

impl View {
    /// Lets `delegate` decide what the user drags from this view. It replaces any earlier delegate or
    /// [`on_drag`](Self::on_drag) handler. With `None`, no more drags begin in this view.
    pub fn set_drag_delegate(&self, delegate: Option<Rc<dyn DragDelegate>>) {
        let source = self.interaction_or_default::<Source>();
        self.interaction_or_default::<UnhandledPresses>();
        match delegate {
            Some(delegate) => source.delegate.set(delegate),
            None => source.delegate.clear(),
        }
    }
}

/// Watches presses on their way down, since a list around the view may be the one that handles them.
#[derive(Default)]
struct Source {
    delegate: Slot<dyn DragDelegate>,
    candidate: RefCell<Option<Candidate>>,
    long_press: Cell<Option<Timer>>,
    /// A drag is not over until its drop handler has returned.
    session: RefCell<Weak<Session>>,
}

/// A press that may become a drag.
#[derive(Clone)]
struct Candidate {
    down: PointerEvent,
    pressed: WeakView,
    reuse_count: ReuseCount,
    /// Whether no view inside the source handled the press.
    is_unhandled: bool,
}

impl Source {
    fn note_press(&self, view: &View, down: &PointerEvent) {
        let is_only = self.candidate.borrow().is_none();
        self.forget_press();
        let is_wanted = is_only && down.button == PointerButton::Primary && self.delegate.get().is_some();
        let Some(pressed) = view.pointer_holder(down.id).filter(|_| is_wanted) else { return };
        let (down, reuse_count) = (*down, pressed.reuse_count());
        self.candidate.replace(Some(Candidate {
            down,
            pressed: pressed.downgrade(),
            reuse_count,
            is_unhandled: false,
        }));
        if down.kind != PointerKind::Mouse {
            let start = crate::bind!(view, |view| {
                let source = view.interaction::<Self>().filter(|source| source.has_press_to_itself(view));
                source.inspect(|source| _ = source.offer_press(view, down.window_position));
            });
            self.long_press.set(Some(Timer::after(LONG_PRESS).label("drag").start_once(start)));
        }
    }

    fn forget_press(&self) {
        self.candidate.take();
        self.long_press.take();
    }

    /// The candidate, if `pointer` is its pointer and has moved far enough. A list's rubber band begins at the same
    /// distance, but gets the event later.
    fn moved_past_threshold(&self, pointer: &PointerEvent) -> Option<Candidate> {
        self.candidate.borrow().clone().filter(|Candidate { down, .. }| {
            down.id == pointer.id && (pointer.window_position - down.window_position).length() >= DRAG_THRESHOLD
        })
    }

    /// Whether no control inside has the press. A slider keeps its drags, and a button leaves them to
    /// [`UnhandledPresses`].
    fn has_press_to_itself(&self, view: &View) -> bool {
        let is_inside = |holder: View| holder != *view && holder.is_descendant_of(view);
        let candidate = self.candidate.borrow().clone();
        candidate.is_some_and(|press| press.is_unhandled || !view.pointer_holder(press.down.id).is_some_and(is_inside))
    }

    /// Offers the press to the sources from the pressed view out to this one. Returns whether a drag has begun.
    fn offer_press(&self, view: &View, pointer: Point) -> bool {
        let pressed = self.candidate.borrow().as_ref().and_then(|candidate| candidate.pressed.upgrade());
        let path: Vec<_> = pressed.iter().flat_map(View::ancestry).take_while(|each| each != view).collect();
        path.iter().chain([view]).any(|view| view.interaction::<Self>().is_some_and(|its| its.begin(view, pointer)))
    }

    fn begin(&self, view: &View, pointer: Point) -> bool {
        let candidate = self.candidate.take();
        self.forget_press();
        let is_free = self.session.borrow().upgrade().is_none_or(|session| session.is_over());
        let start = candidate.filter(|_| is_free).and_then(|candidate| {
            let is_same_item =
                |pressed: &View| pressed.bring_up_to_date() && pressed.reuse_count() == candidate.reuse_count;
            let pressed = candidate.pressed.upgrade().filter(is_same_item)?;
            Some(DragStart { delegate: self.delegate.get()?, pressed, down: candidate.down, pointer })
        });
        let session = start.and_then(|start| Session::begin(view, start));
        session.inspect(|session| _ = self.session.replace(session.clone())).is_some()
    }
}

impl Interaction for Source {
    fn phase(&self) -> EventPhase {
        EventPhase::Capture
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        match event {
            Event::PointerDown(down) => self.note_press(view, down),
            Event::PointerDragged(pointer) if self.moved_past_threshold(pointer).is_some() => match pointer.kind {
                PointerKind::Mouse if self.has_press_to_itself(view) => {
                    _ = self.offer_press(view, pointer.window_position)
                }
                PointerKind::Mouse => {}
                _ => self.forget_press(),
            },
            Event::PointerUp(_) | Event::Cancelled => self.forget_press(),
            _ => {}
        }
        Response::Ignored
    }
}

/// Sees the presses and drags that no view inside a source has handled.
#[derive(Default)]
struct UnhandledPresses;

impl Interaction for UnhandledPresses {
    fn handle_event(&self, view: &View, event: &Event) -> Response {
        let Some(source) = view.interaction::<Source>() else { return Response::Ignored };
        match event {
            Event::PointerDown(_) => {
                source.candidate.borrow_mut().iter_mut().for_each(|press| press.is_unhandled = true)
            }
            Event::PointerDragged(pointer) if source.moved_past_threshold(pointer).is_some() => {
                return Response::handled_if(source.offer_press(view, pointer.window_position));
            }
            _ => {}
        }
        Response::Ignored
    }
}
