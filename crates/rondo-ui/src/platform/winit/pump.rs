//! winit's event pump as the main loop's waiter.

use std::cell::{Cell, RefCell};
use std::io;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Wake, Waker};
use std::time::Instant;

use rondo_loop::{Wait, Waiter};
use rustc_hash::FxHashMap;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::window::Window;

use super::input::Translator;
use crate::error::Error;
use crate::platform::{EventQueue, QueuedEvent, WindowId};

type Translators = FxHashMap<winit::window::WindowId, Translator>;
type Command<'a> = Box<dyn FnOnce(&ActiveEventLoop) + 'a>;

pub(super) struct Pump {
    event_loop: RefCell<EventLoop<()>>,
    translators: RefCell<Translators>,
    queue: Rc<EventQueue>,
    lost: Cell<bool>,
}

impl Pump {
    pub(super) fn new(event_loop: EventLoop<()>, queue: Rc<EventQueue>) -> Self {
        Self { event_loop: RefCell::new(event_loop), translators: RefCell::default(), queue, lost: Cell::new(false) }
    }

    pub(super) fn track(&self, window: &Window) {
        self.translators.borrow_mut().insert(window.id(), Translator::new(window));
    }

    /// Runs `command` inside the pump, which is the only place where winit makes windows.
    pub(super) fn inside<R>(&self, command: impl FnOnce(&ActiveEventLoop) -> R) -> Result<R, Error> {
        let mut result = None;
        self.pump(ControlFlow::Poll, Some(Box::new(|event_loop| result = Some(command(event_loop)))));
        result.ok_or(Error::DisplayLost)
    }

    pub(super) fn poll(&self) {
        self.pump(ControlFlow::Poll, None);
    }

    fn pump(&self, flow: ControlFlow, command: Option<Command<'_>>) {
        if self.lost.get() {
            return;
        }
        let mut event_loop = self.event_loop.borrow_mut();
        event_loop.set_control_flow(flow);
        let mut handler = Handler { queue: &self.queue, translators: &mut self.translators.borrow_mut(), command };
        // Any timeout, even zero, would start a permanent socket-watching thread on Wayland.
        if let PumpStatus::Exit(_) = event_loop.pump_app_events(None, &mut handler) {
            self.lost.set(true);
            self.queue.push(QueuedEvent::DisplayLost);
        }
    }
}

struct Handler<'a, 'command> {
    queue: &'a EventQueue,
    translators: &'a mut Translators,
    command: Option<Command<'command>>,
}

// macOS can deliver an event and then sleep within one pump, hence the switch to polling after each.
impl ApplicationHandler for Handler<'_, '_> {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn user_event(&mut self, event_loop: &ActiveEventLoop, (): ()) {
        event_loop.set_control_flow(ControlFlow::Poll);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: winit::window::WindowId, event: WindowEvent) {
        event_loop.set_control_flow(ControlFlow::Poll);
        if matches!(event, WindowEvent::Destroyed) {
            self.translators.remove(&id);
        } else if let Some(translator) = self.translators.get_mut(&id) {
            // winit's events carry no time.
            let (id, time) = (WindowId(id.into()), Instant::now());
            translator.translate(event, &mut |event| self.queue.push(QueuedEvent::Window(id, event, time)));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(command) = self.command.take() {
            command(event_loop);
        }
    }
}

pub(super) struct PumpWaiter(pub(super) Rc<Pump>);

impl Waiter for PumpWaiter {
    fn waker(&self) -> Waker {
        Arc::new(ProxyWaker(self.0.event_loop.borrow().create_proxy())).into()
    }

    fn wait(&mut self, until: Wait) -> io::Result<()> {
        if self.0.lost.get() && self.0.queue.len() == 0 {
            return Err(io::Error::other(Error::DisplayLost));
        }
        let flow = match until {
            Wait::Poll => ControlFlow::Poll,
            Wait::Until(deadline) => ControlFlow::WaitUntil(deadline),
            Wait::Forever => ControlFlow::Wait,
        };
        self.0.pump(flow, None);
        Ok(())
    }
}

struct ProxyWaker(EventLoopProxy<()>);

impl Wake for ProxyWaker {
    fn wake(self: Arc<Self>) {
        // This fails only once the event loop is gone, when there is no sleep left to end.
        self.0.send_event(()).ok();
    }
}
