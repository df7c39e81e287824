//! Telling when a press on a source has become a drag.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use rondo_loop::Timer;

use super::delegate::DragDelegate;
use super::session::{Lift, Session};
use crate::callback::Slot;
use crate::event::{Event, PointerButton, PointerEvent, PointerKind, Response};
use crate::geometry::Point;
use crate::tree::{EventPhase, Interaction, Tenancy, View, WeakView};
use crate::views::scroll::DRAG_THRESHOLD;

/// It is shorter than the rest that asks for a context menu.
const LONG_PRESS: Duration = Duration::from_millis(500);

impl View {
    /// Has `delegate` say what the user drags from this view, in place of any earlier one and of
    /// [`on_drag`](Self::on_drag). With `None`, no more drags begin here.
    pub fn set_drag_delegate(&self, delegate: Option<Rc<dyn DragDelegate>>) {
        let source = self.interaction_or_default::<Source>();
        self.interaction_or_default::<Leftovers>();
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
    tenancy: Tenancy,
    /// Whether the views inside have left the press.
    was_left: bool,
}

impl Source {
    fn note_press(&self, view: &View, down: &PointerEvent) {
        let is_only = self.candidate.borrow().is_none();
        self.forget_press();
        let is_wanted = is_only && down.button == PointerButton::Primary && self.delegate.get().is_some();
        let Some(pressed) = view.pointer_holder(down.id).filter(|_| is_wanted) else { return };
        let (down, tenancy) = (*down, pressed.tenancy());
        self.candidate.replace(Some(Candidate { down, pressed: pressed.downgrade(), tenancy, was_left: false }));
        if down.kind != PointerKind::Mouse {
            let lift = crate::bind!(view, |view| {
                let source = view.interaction::<Self>().filter(|source| source.has_press_to_itself(view));
                source.inspect(|source| _ = source.lift(view, down.window_position));
            });
            self.long_press.set(Some(Timer::after(LONG_PRESS).label("drag").start_once(lift)));
        }
    }

    fn forget_press(&self) {
        self.candidate.take();
        self.long_press.take();
    }

    /// The candidate, if `pointer` is its pointer and has left its place. A list's rubber band begins at the same
    /// distance, but hears of it later.
    fn strayed(&self, pointer: &PointerEvent) -> Option<Candidate> {
        self.candidate.borrow().clone().filter(|Candidate { down, .. }| {
            down.id == pointer.id && (pointer.window_position - down.window_position).length() >= DRAG_THRESHOLD
        })
    }

    /// Whether no control inside has the press. A slider keeps its drags, and a button leaves them to [`Leftovers`].
    fn has_press_to_itself(&self, view: &View) -> bool {
        let is_inside = |holder: View| holder != *view && holder.is_descendant_of(view);
        let candidate = self.candidate.borrow().clone();
        candidate.is_some_and(|press| press.was_left || !view.pointer_holder(press.down.id).is_some_and(is_inside))
    }

    /// Offers the press to the sources from the pressed view out to this one. Returns whether a drag has begun.
    fn lift(&self, view: &View, pointer: Point) -> bool {
        let pressed = self.candidate.borrow().as_ref().and_then(|candidate| candidate.pressed.upgrade());
        let path: Vec<_> = pressed.iter().flat_map(View::ancestry).take_while(|each| each != view).collect();
        path.iter().chain([view]).any(|view| view.interaction::<Self>().is_some_and(|its| its.begin(view, pointer)))
    }

    fn begin(&self, view: &View, pointer: Point) -> bool {
        let candidate = self.candidate.take();
        self.forget_press();
        let is_free = self.session.borrow().upgrade().is_none_or(|session| session.is_over());
        let lift = candidate.filter(|_| is_free).and_then(|candidate| {
            let is_same_item = |pressed: &View| pressed.bring_up_to_date() && pressed.tenancy() == candidate.tenancy;
            let pressed = candidate.pressed.upgrade().filter(is_same_item)?;
            Some(Lift { delegate: self.delegate.get()?, pressed, down: candidate.down, pointer })
        });
        let session = lift.and_then(|lift| Session::begin(view, lift));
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
            Event::PointerDragged(pointer) if self.strayed(pointer).is_some() => match pointer.kind {
                PointerKind::Mouse if self.has_press_to_itself(view) => _ = self.lift(view, pointer.window_position),
                PointerKind::Mouse => {}
                _ => self.forget_press(),
            },
            Event::PointerUp(_) | Event::Cancelled => self.forget_press(),
            _ => {}
        }
        Response::Ignored
    }
}

/// Learns what the views inside a source have left.
#[derive(Default)]
struct Leftovers;

impl Interaction for Leftovers {
    fn handle_event(&self, view: &View, event: &Event) -> Response {
        let Some(source) = view.interaction::<Source>() else { return Response::Ignored };
        match event {
            Event::PointerDown(_) => source.candidate.borrow_mut().iter_mut().for_each(|press| press.was_left = true),
            Event::PointerDragged(pointer) if source.strayed(pointer).is_some() => {
                return Response::handled_if(source.lift(view, pointer.window_position));
            }
            _ => {}
        }
        Response::Ignored
    }
}
