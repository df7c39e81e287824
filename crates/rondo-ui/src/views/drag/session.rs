//! One drag, from its start to the drop.
//!
//! A session is the behaviour of an overlay view, which lies in an inert layer, holds the drag image and owns the
//! press. Whatever cancels a press or closes a layer therefore ends a drag too. Any handler may do that, so each step
//! first checks that the drag is still active.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use rondo_loop::{RunLoop, Timer};

use super::delegate::{DragDelegate, DragRenewal, DropProposal};
use super::image::DragImage;
use super::mark::MarkView;
use super::payload::{Drag, DragOperation, DragOutcome, DropInfo};
use super::search::{ItemView, Target, find_target, report_rest};
use crate::cursor::Cursor;
use crate::event::{Event, Key, KeyEvent, PointerEvent, PointerKind, Response};
use crate::geometry::Point;
use crate::input::{Dispatcher, Grab, LayerPolicy, UseHold};
use crate::layers::{Anchor, Layer, LayerStyle};
use crate::tree::{Behavior, View, WeakView};
use crate::views::scroll::{DRAG_THRESHOLD, EdgeScroll, ScrollAxes};

const REST: Duration = Duration::from_millis(700);

/// A press that has become a drag, if its source agrees.
pub(super) struct DragStart {
    pub(super) delegate: Rc<dyn DragDelegate>,
    pub(super) pressed: View,
    pub(super) down: PointerEvent,
    /// Where the pointer is now, in the window.
    pub(super) pointer: Point,
}

pub(super) struct Session {
    this: Weak<Self>,
    dispatcher: Weak<Dispatcher>,
    overlay: RefCell<WeakView>,
    /// `None` once the source has been told that the drag has ended.
    source: RefCell<Option<DragSource>>,
    drag: RefCell<Rc<Drag>>,
    pointer: Cell<Point>,
    /// Where a finger's long press began the drag, until the finger moves away.
    long_press_at: Cell<Option<Point>>,
    /// `None` once the user has let go.
    active: RefCell<Option<Rc<ActiveDrag>>>,
    is_update_scheduled: Cell<bool>,
}

#[derive(Clone)]
struct DragSource {
    view: View,
    delegate: Rc<dyn DragDelegate>,
    pressed: View,
    _keeps_cells: Rc<[UseHold; 2]>,
}

/// What exists only until the user drops or cancels.
struct ActiveDrag {
    image: DragImage,
    mark: MarkView,
    target: RefCell<Option<Rc<(Target, DropProposal)>>>,
    /// The target whose `hover_changed` was last called with `true`.
    hovered: RefCell<Option<Target>>,
    rest: RefCell<Option<Rest>>,
    edges: RefCell<Vec<(WeakView, EdgeScroll)>>,
}

struct Rest {
    on: ItemView,
    at: Point,
    _timer: Timer,
}

impl Session {
    pub(super) fn begin(
        source: &View,
        DragStart { delegate, pressed, down, pointer }: DragStart,
    ) -> Option<Weak<Self>> {
        let window = source.window().filter(|_| source.is_in_reach())?;
        let dispatcher = source.dispatcher().filter(|dispatcher| dispatcher.grab().is_none())?;
        let mut drag = delegate.begin(source, &pressed, down.position)?;
        let (model, count) = (drag.image.take().unwrap_or_else(|| source.clone()), drag.count);
        let _keeps_cells = Rc::new([source, &pressed].map(|view| dispatcher.keep_in_use(view)));
        let session = Rc::new_cyclic(|this| Self {
            this: this.clone(),
            dispatcher: Rc::downgrade(&dispatcher),
            overlay: RefCell::default(),
            source: RefCell::new(Some(DragSource { view: source.clone(), delegate, pressed, _keeps_cells })),
            drag: RefCell::new(Rc::new(drag)),
            pointer: Cell::new(pointer),
            long_press_at: Cell::new((down.kind != PointerKind::Mouse).then_some(pointer)),
            active: RefCell::default(),
            is_update_scheduled: Cell::default(),
        });
        let overlay = View::with_behavior(session.clone());
        session.overlay.replace(overlay.downgrade());
        let layer = Layer::new(&overlay, LayerPolicy::Inert);
        layer.set_style(LayerStyle::Bare);
        layer.set_parent(source);
        layer.open(Anchor::whole_window(&window));
        if !source.is_in_reach() || !overlay.claim_pointer(down.id) {
            layer.close();
            session.report(DragOutcome::Cancelled);
            return None;
        }
        overlay.begin_tracking();
        let image = DragImage::new(&overlay, &model, &down);
        image.set_count(count.unwrap_or(1));
        let (target, hovered, rest, edges) = Default::default();
        session.active.replace(Some(Rc::new(ActiveDrag {
            image,
            mark: MarkView::new(),
            target,
            hovered,
            rest,
            edges,
        })));
        dispatcher.set_grab(Some(session.this.clone()));
        session.move_to(pointer);
        Some(session.this.clone())
    }

    fn active(&self) -> Option<Rc<ActiveDrag>> {
        self.active.borrow().clone()
    }

    fn overlay(&self) -> Option<View> {
        self.overlay.borrow().upgrade()
    }

    fn hit(&self) -> Option<View> {
        self.dispatcher.upgrade()?.view_at(self.pointer.get())
    }

    fn move_to(&self, pointer: Point) {
        self.pointer.set(pointer);
        self.long_press_at.update(|at| at.filter(|&at| (pointer - at).length() < DRAG_THRESHOLD));
        self.active().inspect(|active| active.image.follow(pointer));
        self.update_target();
    }

    /// The drag as it is now, with the window's coordinates, unless what was dragged has gone.
    fn renew(&self) -> Option<DropInfo> {
        let DragSource { view, delegate, .. } = self.source.borrow().clone()?;
        match (view.bring_up_to_date() && view.is_in_reach()).then(|| delegate.renew(&view))? {
            DragRenewal::Unchanged => {}
            DragRenewal::Changed(drag) => {
                self.active().inspect(|active| active.image.set_count(drag.count.unwrap_or(1)));
                self.drag.replace(Rc::new(drag));
            }
            DragRenewal::Gone => return None,
        }
        let modifiers = self.dispatcher.upgrade()?.modifiers();
        Some(DropInfo::new(self.drag.borrow().clone(), view.downgrade(), self.pointer.get(), modifiers))
    }

    /// Finds the target again, and shows it.
    fn update_target(&self) {
        if self.active().is_none() {
            return;
        }
        let Some(drag) = self.renew() else { return self.cancel() };
        let hit = self.hit();
        let found = hit.as_ref().and_then(|hit| find_target(hit, &drag)).map(Rc::new);
        let Some((active, overlay)) = self.active().zip(self.overlay()) else { return };
        overlay.set_cursor(Some(match found.as_ref().map(|found| found.1.operation) {
            Some(DragOperation::Move) => Cursor::Grabbing,
            Some(DragOperation::Copy) => Cursor::DragCopy,
            None => Cursor::NotAllowed,
        }));
        active.target.replace(found.clone());
        active.show_mark();
        self.await_rest(&active, hit.as_ref());
        self.scroll_at_edges(&active, hit.as_ref());
        let target = found.map(|found| found.0.clone());
        if *active.hovered.borrow() == target {
            return;
        }
        let former = active.hovered.take();
        drop(active);
        former.inspect(|former| former.report_hover(false));
        if self.active().is_some_and(|active| active.hovered.replace(target.clone()).is_none()) {
            target.inspect(|target| target.report_hover(true));
        }
    }

    fn await_rest(&self, active: &ActiveDrag, hit: Option<&View>) {
        let (on, at) = (hit.map(ItemView::of), self.pointer.get());
        let goes_on = |rest: &Rest| Some(&rest.on) == on.as_ref() && (at - rest.at).length() < DRAG_THRESHOLD;
        if active.rest.borrow().as_ref().is_some_and(goes_on) {
            return;
        }
        let tell = crate::bind!(&self.this, |this| {
            this.renew().zip(this.hit()).inspect(|(drag, hit)| report_rest(hit, drag));
        });
        let _timer = Timer::after(REST).label("drag at rest").start_once(tell);
        active.rest.replace(on.map(|on| Rest { on, at, _timer }));
    }

    /// Outside the window, the views that the pointer was last over go on scrolling.
    fn scroll_at_edges(&self, active: &ActiveDrag, hit: Option<&View>) {
        let mut edges = active.edges.take();
        if let Some(hit) = hit {
            let under: Vec<_> = hit.ancestry().filter(|view| view.scrolls() && view.is_in_reach()).collect();
            edges.retain(|(view, _)| under.iter().any(|each| view.is(each)));
            for view in under {
                if !edges.iter().any(|(known, _)| known.is(&view)) {
                    // Each frame is followed by `update_target` anyway.
                    edges.push((view.downgrade(), EdgeScroll::new(&view, ScrollAxes::Both, || ())));
                }
            }
        }
        // A finger that has only lifted a row near an edge has not asked for that.
        edges
            .iter()
            .filter(|_| self.long_press_at.get().is_none())
            .for_each(|(_, edge)| edge.follow(self.pointer.get()));
        active.edges.replace(edges);
    }

    /// Gives the window its input back. Returns what is left to show the end, unless the drag had ended already.
    fn end_tracking(&self) -> Option<Rc<ActiveDrag>> {
        let active = self.active.take()?;
        active.target.take();
        active.rest.take();
        active.edges.take();
        active.show_mark();
        self.dispatcher.upgrade().inspect(|dispatcher| dispatcher.set_grab(None));
        if let Some(overlay) = self.overlay() {
            overlay.set_cursor(None);
            overlay.end_tracking();
        }
        active.hovered.take().inspect(|target| target.report_hover(false));
        Some(active)
    }

    fn cancel(&self) {
        self.end_tracking().inspect(|active| self.animate_cancel(active));
    }

    fn animate_cancel(&self, active: &ActiveDrag) {
        let overlay = self.overlay.borrow().clone();
        active.image.slide_back(move || close(&overlay));
        self.report(DragOutcome::Cancelled);
    }

    fn perform_drop(&self) {
        let Some(active) = self.end_tracking() else { return };
        if let Some(position) = self.long_press_at.get() {
            return self.open_menu_instead(position);
        }
        let found = self.renew().zip(self.hit()).and_then(|(drag, hit)| find_target(&hit, &drag));
        let Some((_, proposal)) = found else { return self.animate_cancel(&active) };
        drop(active);
        self.close_layer();
        (proposal.perform)();
        self.report(proposal.outcome);
    }

    /// A long press is also how a finger asks for a context menu.
    fn open_menu_instead(&self, position: Point) {
        let pressed = self.source.borrow().as_ref().map(|source| source.pressed.clone());
        self.close_layer();
        self.report(DragOutcome::Cancelled);
        self.dispatcher.upgrade().zip(pressed).inspect(|(input, pressed)| input.request_menu(pressed, position));
    }

    fn close_layer(&self) {
        let overlay = self.overlay.borrow().clone();
        close(&overlay);
    }

    fn report(&self, outcome: DragOutcome) {
        self.source.take().inspect(|source| source.delegate.end(&source.view, outcome));
    }

    pub(super) fn is_over(&self) -> bool {
        self.source.borrow().is_none()
    }
}

fn close(overlay: &WeakView) {
    overlay.upgrade().and_then(|overlay| overlay.layer()).inspect(Layer::close);
}

impl ActiveDrag {
    fn show_mark(&self) {
        let found = self.target.borrow().clone();
        self.mark.show(found.and_then(|found| {
            let view = found.0.item.view()?;
            found.1.mark.as_ref()?(&view).map(|mark| (view, mark))
        }));
    }
}

impl Behavior for Session {
    fn handle_event(&self, _: &View, event: &Event) -> Response {
        match event {
            Event::PointerDragged(pointer) => self.move_to(pointer.window_position),
            Event::PointerUp(_) => self.perform_drop(),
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
        self.update_target();
    }

    /// Other content may have come under the pointer, but handlers cannot be asked about it inside the commit.
    fn laid_out(&self) {
        self.active().inspect(|active| active.show_mark());
        if !self.is_update_scheduled.replace(true) {
            RunLoop::current().post(crate::bind!(&self.this, |this| {
                this.is_update_scheduled.set(false);
                this.update_target();
            }));
        }
    }
}
