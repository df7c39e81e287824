//! Feeds events to an arena. It sees every event on the way down, and learns on the way up which ones the subviews
//! ignored.

use std::rc::Rc;

use super::arena::{Arena, Contact, Driver, Possible, SLOP};
use crate::event::{Event, PointerButton, PointerEvent, PointerKind, Response};
use crate::tree::{EventPhase, Interaction, View};

struct CaptureListener(Rc<Arena>);
struct BubbleListener(Rc<Arena>);

impl Arena {
    /// The arena of `view`, which is made when first asked for.
    pub(super) fn of(view: &View) -> Rc<Self> {
        view.interaction().unwrap_or_else(|| {
            let arena = view.interaction_or_default::<Self>();
            let watcher: Rc<dyn Interaction> = Rc::new(CaptureListener(arena.clone()));
            arena.watcher.replace(Some(Rc::downgrade(&watcher)));
            view.add_interaction(watcher);
            view.add_interaction(Rc::new(BubbleListener(arena.clone())));
            arena
        })
    }

    fn down(&self, view: &View, down: &PointerEvent) -> bool {
        let hit = view.hit_test(down.position).as_ref().map(View::downgrade).unwrap_or_default();
        let mut contacts = self.contacts.borrow_mut();
        let is_alone = contacts.is_empty() && self.driver().is_none();
        // A second pointer shows that the first was no tap and no long press.
        contacts
            .iter_mut()
            .filter(|each| each.possible == Possible::Anything)
            .for_each(|each| each.possible = Possible::Pan);
        let possible = if is_alone { Possible::PanIfIgnored } else { Possible::Nothing };
        contacts.push(Contact { down: *down, at: down.window_position, hit, possible });
        drop(contacts);
        self.just_panned.take();
        self.press_for_taps(view, down);
        self.add_finger(view, down)
    }

    fn down_was_ignored(&self, view: &View, down: &PointerEvent) {
        if let Some(contact) = self.contact(down.id).filter(|contact| contact.possible == Possible::PanIfIgnored) {
            self.update_contact(down.id, |contact| contact.possible = Possible::Anything);
            self.await_long_press(view, &contact);
        }
    }

    fn dragged(&self, view: &View, drag: &PointerEvent) -> bool {
        let (Some(contact), pair) = (self.contact(drag.id), self.finger_pair()) else { return false };
        let strays = contact.possible == Possible::Anything
            && (drag.window_position - contact.down.window_position).length() >= SLOP;
        self.update_contact(drag.id, |contact| {
            contact.at = drag.window_position;
            if strays {
                contact.possible = Possible::Pan;
            }
        });
        if strays {
            self.long_press.take();
            self.end_series(view);
        }
        match (self.driver(), pair) {
            (Some(Driver::Fingers), Some(pair)) if drag.kind == PointerKind::Touch => {
                self.follow_fingers(view, pair, drag);
                true
            }
            (Some(driver @ (Driver::Claimed(id) | Driver::Shared(id))), _) if id == drag.id => {
                self.follow_pointer(view, drag);
                driver == Driver::Claimed(id)
            }
            _ => self.pan_from_outside(view, drag),
        }
    }

    fn up(&self, view: &View, up: &PointerEvent) -> bool {
        let Some(contact) = self.contact(up.id) else { return false };
        self.contacts.borrow_mut().retain(|each| each.down.id != up.id);
        self.long_press.take();
        match self.driver() {
            Some(Driver::Fingers) if up.kind == PointerKind::Touch => {
                // The finger that is left carries the pinch on.
                if self.finger_pair().is_none() {
                    self.end(view, up.time);
                }
                true
            }
            Some(driver @ (Driver::Claimed(id) | Driver::Shared(id))) if id == up.id => {
                self.end(view, up.time);
                // Taking a shared release here would cancel the view, and with it any tracking that the handler began.
                self.just_panned.set((driver == Driver::Shared(id)).then_some(id));
                driver == Driver::Claimed(id)
            }
            _ if contact.possible == Possible::Anything => self.tap(view, &contact, up),
            _ => {
                self.end_series(view);
                false
            }
        }
    }
}

impl Interaction for CaptureListener {
    fn phase(&self) -> EventPhase {
        EventPhase::Capture
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        Response::handled_if(match event {
            Event::PointerDown(down) if down.button == PointerButton::Primary => self.0.down(view, down),
            Event::PointerDragged(drag) => self.0.dragged(view, drag),
            Event::PointerUp(up) => self.0.up(view, up),
            Event::Scroll(scroll) => self.0.wheel(view, scroll),
            Event::Magnify(magnify) => self.0.magnify(view, magnify),
            Event::Cancelled => {
                self.0.cancel();
                false
            }
            _ => false,
        })
    }
}

impl Interaction for BubbleListener {
    fn handle_event(&self, view: &View, event: &Event) -> Response {
        match event {
            Event::PointerDown(down) => self.0.down_was_ignored(view, down),
            Event::PointerDragged(drag) => return Response::handled_if(self.0.pan_if_ignored(view, drag)),
            Event::PointerUp(up) => return Response::handled_if(self.0.just_panned.take() == Some(up.id)),
            // A press that the view has lost has ended its tracking, but not a gesture that goes on without that press.
            Event::Cancelled if self.0.all().iter().any(|each| each.is_active()) => view.begin_tracking(),
            _ => {}
        }
        Response::Ignored
    }
}
