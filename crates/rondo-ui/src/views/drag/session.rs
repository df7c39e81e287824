//! One drag, from the lift to the drop.
//!
//! It is the behaviour of the *stage*, a view in an inert layer that holds the image and has the press. So whatever
//! cancels a press or closes a layer ends a drag too. Any handler may do that, so each step checks that it goes on.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use rondo_loop::{RunLoop, Timer};

use super::cargo::{Drag, DragOperation, DragOutcome, DropInfo};
use super::delegate::{DragDelegate, DragRenewal, DropProposal};
use super::image::DragImage;
use super::mark::MarkView;
use super::search::{Target, Tenant, find_target, tell_rest};
use crate::cursor::Cursor;
use crate::event::{Event, Key, KeyEvent, PointerEvent, PointerKind, Response};
use crate::geometry::Point;
use crate::input::{Dispatcher, Grab, LayerPolicy, UseHold};
use crate::layers::{Anchor, Layer, LayerStyle};
use crate::tree::{Behavior, View, WeakView};
use crate::views::scroll::{DRAG_THRESHOLD, EdgeScroll, ScrollAxes};

const REST: Duration = Duration::from_millis(700);

/// A press that has become a drag, if its source agrees.
pub(super) struct Lift {
    pub(super) delegate: Rc<dyn DragDelegate>,
    pub(super) pressed: View,
    pub(super) down: PointerEvent,
    /// Where the pointer is now, in the window.
    pub(super) pointer: Point,
}

pub(super) struct Session {
    this: Weak<Self>,
    dispatcher: Weak<Dispatcher>,
    stage: RefCell<WeakView>,
    /// Taken when it is told of the end.
    source: RefCell<Option<Origin>>,
    drag: RefCell<Rc<Drag>>,
    pointer: Cell<Point>,
    /// Where a finger has lifted the drag, until it moves from there.
    lifted_at: Cell<Option<Point>>,
    /// `None` once the user has let go.
    flight: RefCell<Option<Rc<Flight>>>,
    awaits_review: Cell<bool>,
}

#[derive(Clone)]
struct Origin {
    view: View,
    delegate: Rc<dyn DragDelegate>,
    pressed: View,
    _keeps_cells: Rc<[UseHold; 2]>,
}

/// What exists only while the drag is in the user's hand.
struct Flight {
    image: DragImage,
    mark: MarkView,
    target: RefCell<Option<Rc<(Target, DropProposal)>>>,
    /// The target that has been told that it is one.
    hovered: RefCell<Option<Target>>,
    rest: RefCell<Option<Rest>>,
    edges: RefCell<Vec<(WeakView, EdgeScroll)>>,
}

struct Rest {
    on: Tenant,
    at: Point,
    _timer: Timer,
}

impl Session {
    pub(super) fn begin(source: &View, Lift { delegate, pressed, down, pointer }: Lift) -> Option<Weak<Self>> {
        let window = source.window().filter(|_| source.is_in_reach())?;
        let dispatcher = source.dispatcher().filter(|dispatcher| dispatcher.grab().is_none())?;
        let mut drag = delegate.begin(source, &pressed, down.position)?;
        let (model, count) = (drag.image.take().unwrap_or_else(|| source.clone()), drag.count);
        let _keeps_cells = Rc::new([source, &pressed].map(|view| dispatcher.keep_in_use(view)));
        let session = Rc::new_cyclic(|this| Self {
            this: this.clone(),
            dispatcher: Rc::downgrade(&dispatcher),
            stage: RefCell::default(),
            source: RefCell::new(Some(Origin { view: source.clone(), delegate, pressed, _keeps_cells })),
            drag: RefCell::new(Rc::new(drag)),
            pointer: Cell::new(pointer),
            lifted_at: Cell::new((down.kind != PointerKind::Mouse).then_some(pointer)),
            flight: RefCell::default(),
            awaits_review: Cell::default(),
        });
        let stage = View::with_behavior(session.clone());
        session.stage.replace(stage.downgrade());
        let layer = Layer::new(&stage, LayerPolicy::Inert);
        layer.set_style(LayerStyle::Bare);
        layer.set_parent(source);
        layer.open(Anchor::whole_window(&window));
        if !source.is_in_reach() || !stage.claim_pointer(down.id) {
            layer.close();
            session.report(DragOutcome::Cancelled);
            return None;
        }
        stage.begin_tracking();
        let image = DragImage::new(&stage, &model, &down);
        image.set_count(count.unwrap_or(1));
        let (target, hovered, rest, edges) = Default::default();
        session.flight.replace(Some(Rc::new(Flight { image, mark: MarkView::new(), target, hovered, rest, edges })));
        dispatcher.set_grab(Some(session.this.clone()));
        session.move_to(pointer);
        Some(session.this.clone())
    }

    fn flight(&self) -> Option<Rc<Flight>> {
        self.flight.borrow().clone()
    }

    fn stage(&self) -> Option<View> {
        self.stage.borrow().upgrade()
    }

    fn hit(&self) -> Option<View> {
        self.dispatcher.upgrade()?.view_at(self.pointer.get())
    }

    fn move_to(&self, pointer: Point) {
        self.pointer.set(pointer);
        self.lifted_at.update(|at| at.filter(|&at| (pointer - at).length() < DRAG_THRESHOLD));
        self.flight().inspect(|flight| flight.image.follow(pointer));
        self.review();
    }

    /// The drag as it is now, with the window's coordinates, unless what was dragged has gone.
    fn renew(&self) -> Option<DropInfo> {
        let Origin { view, delegate, .. } = self.source.borrow().clone()?;
        match (view.bring_up_to_date() && view.is_in_reach()).then(|| delegate.renew(&view))? {
            DragRenewal::Unchanged => {}
            DragRenewal::Changed(drag) => {
                self.flight().inspect(|flight| flight.image.set_count(drag.count.unwrap_or(1)));
                self.drag.replace(Rc::new(drag));
            }
            DragRenewal::Gone => return None,
        }
        let modifiers = self.dispatcher.upgrade()?.modifiers();
        Some(DropInfo::new(self.drag.borrow().clone(), view.downgrade(), self.pointer.get(), modifiers))
    }

    /// Finds the target again, and shows it.
    fn review(&self) {
        if self.flight().is_none() {
            return;
        }
        let Some(drag) = self.renew() else { return self.cancel() };
        let hit = self.hit();
        let found = hit.as_ref().and_then(|hit| find_target(hit, &drag)).map(Rc::new);
        let Some((flight, stage)) = self.flight().zip(self.stage()) else { return };
        stage.set_cursor(Some(match found.as_ref().map(|found| found.1.operation) {
            Some(DragOperation::Move) => Cursor::Grabbing,
            Some(DragOperation::Copy) => Cursor::DragCopy,
            None => Cursor::NotAllowed,
        }));
        flight.target.replace(found.clone());
        flight.show_mark();
        self.await_rest(&flight, hit.as_ref());
        self.scroll_at_edges(&flight, hit.as_ref());
        let target = found.map(|found| found.0.clone());
        if *flight.hovered.borrow() == target {
            return;
        }
        let former = flight.hovered.take();
        drop(flight);
        former.inspect(|former| former.tell_hover(false));
        if self.flight().is_some_and(|flight| flight.hovered.replace(target.clone()).is_none()) {
            target.inspect(|target| target.tell_hover(true));
        }
    }

    fn await_rest(&self, flight: &Flight, hit: Option<&View>) {
        let (on, at) = (hit.map(Tenant::of), self.pointer.get());
        let goes_on = |rest: &Rest| Some(&rest.on) == on.as_ref() && (at - rest.at).length() < DRAG_THRESHOLD;
        if flight.rest.borrow().as_ref().is_some_and(goes_on) {
            return;
        }
        let tell = crate::bind!(&self.this, |this| {
            this.renew().zip(this.hit()).inspect(|(drag, hit)| tell_rest(hit, drag));
        });
        let _timer = Timer::after(REST).label("drag at rest").start_once(tell);
        flight.rest.replace(on.map(|on| Rest { on, at, _timer }));
    }

    /// Outside the window, the views that the pointer was last over go on scrolling.
    fn scroll_at_edges(&self, flight: &Flight, hit: Option<&View>) {
        let mut edges = flight.edges.take();
        if let Some(hit) = hit {
            let under: Vec<_> = hit.ancestry().filter(|view| view.scrolls() && view.is_in_reach()).collect();
            edges.retain(|(view, _)| under.iter().any(|each| view.is(each)));
            for view in under {
                if !edges.iter().any(|(known, _)| known.is(&view)) {
                    // Each frame is followed by a review anyway.
                    edges.push((view.downgrade(), EdgeScroll::new(&view, ScrollAxes::Both, || ())));
                }
            }
        }
        // A finger that has only lifted a row near an edge has not asked for that.
        edges.iter().filter(|_| self.lifted_at.get().is_none()).for_each(|(_, edge)| edge.follow(self.pointer.get()));
        flight.edges.replace(edges);
    }

    /// Gives the window its input back. Returns what is left to show the end, unless the drag had ended already.
    fn land(&self) -> Option<Rc<Flight>> {
        let flight = self.flight.take()?;
        flight.target.take();
        flight.rest.take();
        flight.edges.take();
        flight.show_mark();
        self.dispatcher.upgrade().inspect(|dispatcher| dispatcher.set_grab(None));
        if let Some(stage) = self.stage() {
            stage.set_cursor(None);
            stage.end_tracking();
        }
        flight.hovered.take().inspect(|target| target.tell_hover(false));
        Some(flight)
    }

    fn cancel(&self) {
        self.land().inspect(|flight| self.give_back(flight));
    }

    fn give_back(&self, flight: &Flight) {
        let stage = self.stage.borrow().clone();
        flight.image.glide_home(move || close(&stage));
        self.report(DragOutcome::Cancelled);
    }

    fn let_go(&self) {
        let Some(flight) = self.land() else { return };
        if let Some(position) = self.lifted_at.get() {
            return self.open_menu_instead(position);
        }
        let found = self.renew().zip(self.hit()).and_then(|(drag, hit)| find_target(&hit, &drag));
        let Some((_, proposal)) = found else { return self.give_back(&flight) };
        drop(flight);
        close(&self.stage.borrow().clone());
        (proposal.perform)();
        self.report(proposal.outcome);
    }

    /// A long press is also how a finger asks for a context menu.
    fn open_menu_instead(&self, position: Point) {
        let pressed = self.source.borrow().as_ref().map(|source| source.pressed.clone());
        close(&self.stage.borrow().clone());
        self.report(DragOutcome::Cancelled);
        self.dispatcher.upgrade().zip(pressed).inspect(|(input, pressed)| input.request_menu(pressed, position));
    }

    fn report(&self, outcome: DragOutcome) {
        self.source.take().inspect(|source| source.delegate.end(&source.view, outcome));
    }

    pub(super) fn is_over(&self) -> bool {
        self.source.borrow().is_none()
    }
}

fn close(stage: &WeakView) {
    stage.upgrade().and_then(|stage| stage.layer()).inspect(Layer::close);
}

impl Flight {
    fn show_mark(&self) {
        let found = self.target.borrow().clone();
        self.mark.show(found.and_then(|found| {
            let view = found.0.tenant.view()?;
            found.1.mark.as_ref()?(&view).map(|mark| (view, mark))
        }));
    }
}

impl Behavior for Session {
    fn handle_event(&self, _: &View, event: &Event) -> Response {
        match event {
            Event::PointerDragged(pointer) => self.move_to(pointer.window_position),
            Event::PointerUp(_) => self.let_go(),
            Event::Cancelled => self.cancel(),
            _ => return Response::Ignored,
        }
        Response::Handled
    }

    fn type_name(&self) -> &'static str {
        "Drag"
    }
}

impl Grab for Session {
    fn key_down(&self, key: &KeyEvent) {
        if key.key == Key::Escape {
            self.cancel();
        }
    }

    fn modifiers_changed(&self) {
        self.review();
    }

    /// Other content may have come under the pointer, but handlers cannot be asked about it inside the commit.
    fn laid_out(&self) {
        self.flight().inspect(|flight| flight.show_mark());
        if !self.awaits_review.replace(true) {
            RunLoop::current().post(crate::bind!(&self.this, |this| {
                this.awaits_review.set(false);
                this.review();
            }));
        }
    }
}
