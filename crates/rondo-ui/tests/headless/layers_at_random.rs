//! Layers open and close at random under random input, also from inside handlers and layout.
//!
//! Each probe fills itself with a colour of its own, so the screen says what is on top.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::rc::{Rc, Weak};

use fastrand::Rng;
use rondo_loop::Mode;
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Anchor, Behavior, Color, Dialog, Edge, Event, EventPhase, FocusPolicy, FocusScope, Interaction, Key, Layer,
    LayerPolicy, LayerStyle, Menu, Modifiers, Point, PointerButton, PointerId, Rect, Response, Size, View,
};

use crate::support::*;

struct World {
    seed: u64,
    rng: RefCell<Rng>,
    window: TestWindow,
    probes: RefCell<Vec<(View, Rc<Probe>)>>,
    watchers: RefCell<Vec<Rc<Watcher>>>,
    /// In the order of their opening, with whether each keeps the focus from those behind it.
    layers: RefCell<Vec<(Layer, bool)>>,
    /// The probe that the screen showed where the next press goes.
    on_top: Cell<Option<u32>>,
    is_in_layout: Cell<bool>,
    presses: Cell<u32>,
}

struct Probe {
    world: Weak<World>,
    number: u32,
    size: Size,
    press: Cell<Option<PointerId>>,
    has_focus: Cell<bool>,
    meddles_in_layout: Cell<bool>,
}

struct Watcher {
    world: Weak<World>,
    presses: RefCell<HashSet<PointerId>>,
}

impl World {
    fn roll(&self, sides: usize) -> usize {
        self.rng.borrow_mut().usize(..sides)
    }

    fn point(&self) -> Point {
        Point::new(self.roll(400) as f64 + 0.5, self.roll(300) as f64 + 0.5)
    }

    fn pick<T: Clone>(&self, items: &RefCell<Vec<T>>) -> Option<T> {
        let items = items.borrow();
        // The newest are the likeliest to be in the window still.
        items.iter().rev().nth(self.roll(items.len().clamp(1, 8))).cloned()
    }

    fn probe(self: &Rc<Self>) -> View {
        let number = self.probes.borrow().len() as u32 + 1;
        let size = Size::new(40.0 + self.roll(160) as f64, 40.0 + self.roll(120) as f64);
        let (press, has_focus, meddles_in_layout) = Default::default();
        let probe = Rc::new(Probe { world: Rc::downgrade(self), number, size, press, has_focus, meddles_in_layout });
        let view = View::with_behavior(probe.clone());
        view.set_background(Color::hex(0xFF0000 | number));
        if self.roll(3) == 0 {
            let watcher = Rc::new(Watcher { world: Rc::downgrade(self), presses: RefCell::default() });
            view.add_interaction(watcher.clone());
            self.watchers.borrow_mut().push(watcher);
        }
        if self.roll(3) == 0 {
            let world = Rc::downgrade(self);
            let menu = Menu::new().action("Meddle", move || world.upgrade().iter().for_each(Self::meddle));
            view.set_context_menu(menu.clone().submenu("More", menu));
        }
        self.probes.borrow_mut().push((view.clone(), probe));
        view
    }

    fn open_layer(self: &Rc<Self>) {
        use LayerPolicy::{Modal, PassThrough, Transient};
        let kinds = [
            (Modal, FocusScope::Own),
            (Transient, FocusScope::Own),
            (Transient, FocusScope::None),
            (Transient, FocusScope::Menu),
            (PassThrough, FocusScope::Shared),
        ];
        let ((policy, scope), parent) = (kinds[self.roll(kinds.len())], self.pick(&self.probes));
        let layer = Layer::new(self.probe(), policy);
        layer.set_style(LayerStyle::Bare);
        layer.set_focus_scope(scope);
        self.layers.borrow_mut().push((layer.clone(), scope == FocusScope::Own));
        layer.open(match (self.roll(3), parent) {
            (0, _) | (_, None) => Anchor::window(&self.window).edge([Edge::Top, Edge::Left][self.roll(2)]),
            (_, Some((view, _))) => Anchor::point(view, Point::new(20.0, 20.0)),
        });
    }

    /// Does something that a program might do at any time.
    fn meddle(self: &Rc<Self>) {
        let Some((view, probe)) = self.pick(&self.probes) else { return };
        match self.roll(14) {
            0..=3 => self.open_layer(),
            4..=6 => _ = self.pick(&self.layers).inspect(|(layer, _)| layer.close()),
            7 if self.roll(2) == 0 => Dialog::<()>::new(self.probe()).show(&self.window).detach(),
            7 => self.window.add_overlay(self.probe()),
            8 => _ = self.window.layers().last().inspect(|layer| layer.content().remove_from_superview()),
            9 => view.set_hidden(!view.is_hidden()),
            10 => view.set_enabled(!view.is_enabled()),
            11 => view.focus(),
            12 => view.resign_focus(),
            _ => {
                probe.meddles_in_layout.set(true);
                view.set_needs_layout();
            }
        }
    }

    /// Sends one piece of input.
    fn act(&self) {
        let (window, point, finger) = (&self.window, self.point(), self.roll(2) as u64);
        let button = [PointerButton::Primary, PointerButton::Primary, PointerButton::Secondary][self.roll(3)];
        let keys = [Key::Tab, Key::Tab, Key::Escape, Key::Down, Key::Right, Key::Enter, Key::Menu, Key::Character('k')];
        let shown = window.screenshot().pixel(point.x as u32, point.y as u32) & 0xFF_FFFF;
        self.on_top.set((shown >> 16 == 0xFF && shown & 0xFFFF < 0x1000).then_some(shown & 0xFFFF));
        match self.roll(16) {
            0..=2 => {
                window.move_pointer(point);
                window.press_with(button);
            }
            3..=5 => [PointerButton::Primary, PointerButton::Secondary]
                .into_iter()
                .for_each(|each| window.release_with(each)),
            6 | 7 => window.move_pointer(point),
            8 => window.touch_down(finger, point),
            9 => window.touch_move(finger, point),
            10 => {
                if self.roll(4) == 0 {
                    window.touch_cancel(finger)
                } else {
                    window.touch_up(finger)
                }
            }
            11 => window.wheel(1.0),
            12 => {
                if self.roll(3) == 0 {
                    window.lose_focus()
                } else {
                    window.gain_focus()
                }
            }
            13 => window.key_with(Key::Tab, Modifiers::SHIFT),
            _ => window.key(keys[self.roll(keys.len())]),
        }
    }

    /// Whether a layer that keeps the focus is in front of `view`.
    fn is_covered(&self, view: &View) -> bool {
        let keeps_focus = |layer: &Layer| {
            let known = self.layers.borrow().iter().find(|(each, _)| **each == **layer).map(|(_, keeps)| *keeps);
            let is_menu = format!("{:?}", layer.content()).starts_with("Menu");
            known.unwrap_or(!is_menu) && !layer.content().is_hidden()
        };
        self.window.layers().iter().rev().take_while(|layer| !view.is_descendant_of(layer)).any(keeps_focus)
    }

    fn check_focus(&self) {
        let focused = self.window.focused_view();
        for (view, probe) in self.probes.borrow().iter() {
            assert_eq!(probe.has_focus.get(), focused.as_ref() == Some(view), "seed {}: {view:?}", self.seed);
        }
        if let Some(view) = focused {
            let is_live = view.window().is_some() && view.is_enabled() && !view.is_hidden();
            assert!(is_live && !self.is_covered(&view), "seed {}: the focus is on {view:?}", self.seed);
        }
    }
}

impl Behavior for Probe {
    fn size_that_fits(&self, _: &View, _: Option<f64>) -> Size {
        self.size
    }

    fn layout(&self, _: &View) {
        if let Some(world) = self.world.upgrade().filter(|_| self.meddles_in_layout.take()) {
            world.is_in_layout.set(true);
            world.meddle();
            world.is_in_layout.set(false);
        }
    }

    fn focus_policy(&self) -> FocusPolicy {
        FocusPolicy::OnRequest
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        let Some(world) = self.world.upgrade() else { return Response::Ignored };
        let context = format!("seed {}: {event:?} for probe {}", world.seed, self.number);
        assert!(!world.is_in_layout.get(), "{context} inside the commit");
        match event {
            Event::PointerDown(pointer) => {
                assert!(!world.is_covered(view) && view.bounds().contains(pointer.position), "{context}");
                // A secondary press goes on to whatever the layer that it dismisses had stopped it from.
                let on_top = world.on_top.get().filter(|_| pointer.button == PointerButton::Primary);
                assert!(on_top.is_none_or(|number| number == self.number), "{context} under probe {on_top:?}");
                assert_eq!(self.press.replace(Some(pointer.id)), None, "{context} before the last has ended");
                world.presses.update(|presses| presses + 1);
                if world.roll(2) == 0 {
                    view.begin_tracking();
                }
            }
            Event::PointerDragged(pointer) | Event::PointerUp(pointer) => {
                // A menu takes over a press that began elsewhere.
                let is_own = self.press.get().map_or(view.layer().is_some(), |id| id == pointer.id);
                assert!(is_own && !world.is_covered(view), "{context}");
            }
            Event::KeyDown(_) | Event::Scroll(_) => assert!(!world.is_covered(view), "{context}"),
            Event::FocusGained | Event::FocusLost => {
                let gained = *event == Event::FocusGained;
                assert_ne!(self.has_focus.replace(gained), gained, "{context}");
            }
            _ => {}
        }
        if let Event::PointerUp(_) | Event::Cancelled = event {
            self.press.take();
            view.end_tracking();
        }
        if world.roll(12) == 0 {
            world.on_top.take();
            world.meddle();
        }
        Response::handled_if(matches!(event, Event::PointerDown(_) | Event::PointerUp(_) | Event::Scroll(_)))
    }
}

impl Interaction for Watcher {
    fn phase(&self) -> EventPhase {
        EventPhase::Capture
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        let Some(world) = self.world.upgrade() else { return Response::Ignored };
        let is_in_order = match event {
            Event::PointerDown(pointer) => self.presses.borrow_mut().insert(pointer.id),
            Event::PointerDragged(pointer) => self.presses.borrow().contains(&pointer.id),
            Event::PointerUp(pointer) => self.presses.borrow_mut().remove(&pointer.id),
            Event::Cancelled => {
                self.presses.take();
                return Response::Ignored;
            }
            _ => return Response::Ignored,
        };
        assert!(is_in_order, "seed {}: {event:?} for a watcher of {view:?}", world.seed);
        Response::handled_if(world.roll(5) == 0)
    }
}

/// Returns how many presses the probes got.
fn play(seed: u64) -> u32 {
    let (harness, page) = (Harness::new(), View::new());
    let (probes, watchers, layers, on_top, is_in_layout, presses) = Default::default();
    let (rng, window) = (RefCell::new(Rng::with_seed(seed)), harness.show(&page, SIZE));
    let world = Rc::new(World { seed, rng, window, probes, watchers, layers, on_top, is_in_layout, presses });
    for corner in [(0.0, 0.0), (200.0, 0.0), (0.0, 150.0), (150.0, 120.0)] {
        page.place(world.probe(), move |_| Rect::at(corner.into(), Size::new(200.0, 150.0)));
    }
    for step in 0..250 {
        if world.roll(4) == 0 {
            world.meddle();
        }
        // Handlers may meddle again, and the screen must be still for it to say what is on top.
        while {
            let frames = world.window.frames();
            harness.advance(ms(40));
            world.window.frames() != frames
        } {}
        world.check_focus();
        if step % 25 == 0 {
            assert_equals_full_repaint(&world.window, format!("seed {seed}, step {step}"));
        }
        world.act();
        harness.advance(ms(1));
    }

    [PointerButton::Primary, PointerButton::Secondary].into_iter().for_each(|button| world.window.release_with(button));
    (0..2).for_each(|finger| world.window.touch_up(finger));
    harness.settle();
    assert!(world.probes.borrow().iter().all(|(_, probe)| probe.press.get().is_none()), "seed {seed}: a press is left");
    assert!(world.watchers.borrow().iter().all(|each| each.presses.borrow().is_empty()), "seed {seed}: one is watched");
    while let Some(layer) = world.window.layers().first() {
        layer.close();
        harness.settle();
    }
    world.check_focus();
    assert_eq!(mode(&harness), Mode::DEFAULT, "seed {seed}");
    let presses = world.presses.get();
    world.window.close();
    harness.settle();
    drop((world, page));
    assert_eq!(harness.leaked_views(), [], "seed {seed}");
    presses
}

#[test]
fn input_reaches_what_is_on_top_and_everything_that_begins_ends() {
    let seeds = std::env::var("RONDO_SEEDS").map_or(40, |count| count.parse().unwrap());
    let presses: u32 = (0..seeds).map(play).sum();
    assert!(u64::from(presses) > 5 * seeds, "only {presses} presses reached a probe");
}
