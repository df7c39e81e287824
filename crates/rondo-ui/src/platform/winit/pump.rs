//! winit's event pump as the main loop's waiter.

use std::cell::{Cell, RefCell};
use std::io;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::task::{Wake, Waker};

use accesskit_winit::Adapter;
use rondo_loop::{Wait, Waiter};
use rustc_hash::FxHashMap;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::platform::pump_events::EventLoopExtPumpEvents;
use winit::window::{WindowAttributes, WindowId};

use super::convert::theme;
use super::native::NativeWindow;
use super::rounds::{Errand, Round, Rounds};
use crate::color::Appearance;
use crate::error::Error;
use crate::platform::{EventQueue, QueuedEvent};

/// These systems stay inside one pump for as long as a border is dragged.
const RESIZES_INSIDE_PUMP: bool = cfg!(any(windows, target_os = "macos"));

/// What other threads send into the pump.
#[derive(Debug)]
pub(super) enum Message {
    WakeUp,
    Accessibility(accesskit_winit::Event),
    #[cfg_attr(any(windows, target_vendor = "apple"), expect(dead_code, reason = "there winit reports it"))]
    Preference(Appearance),
}

impl From<accesskit_winit::Event> for Message {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::Accessibility(event)
    }
}

pub(super) struct Pump {
    rounds: Rounds,
    windows: RefCell<FxHashMap<WindowId, Weak<NativeWindow>>>,
    preference: Cell<Option<Appearance>>,
    queue: Rc<EventQueue>,
    proxy: EventLoopProxy<Message>,
    event_loop: RefCell<EventLoop<Message>>,
}

impl Pump {
    pub(super) fn new(event_loop: EventLoop<Message>, queue: Rc<EventQueue>) -> Self {
        let (rounds, windows, preference) = Default::default();
        let proxy = event_loop.create_proxy();
        Self { rounds, windows, preference, queue, proxy, event_loop: RefCell::new(event_loop) }
    }

    /// The appearance that the desktop's settings ask for, where winit cannot tell.
    pub(super) fn preference(&self) -> Option<Appearance> {
        self.preference.get()
    }

    pub(super) fn open_window(&self, attributes: WindowAttributes) -> Result<Rc<NativeWindow>, Error> {
        let failed = Error::platform("open a window");
        if self.is_pumping() {
            return Err(failed("layout and drawing cannot do that while a window is being resized".to_owned()));
        }
        let mut opened = Err(Error::DisplayLost);
        let open = |event_loop: &ActiveEventLoop| {
            // The adapter must see the window before anybody else does.
            let attributes = attributes.with_visible(false).with_theme(self.preference().map(theme));
            opened = event_loop.create_window(attributes).map_err(|error| failed(error.to_string())).map(|window| {
                let adapter = Adapter::with_event_loop_proxy(event_loop, &window, self.proxy.clone());
                let native = Rc::new(NativeWindow::new(window, adapter, self.queue.clone()));
                let mut windows = self.windows.borrow_mut();
                windows.retain(|_, window| window.strong_count() > 0);
                windows.insert(native.window.id(), Rc::downgrade(&native));
                native
            });
        };
        self.pump(Errand::Command(Box::new(open)));
        opened
    }

    /// Runs `change` inside the next pump. macOS drops the events that a change raises anywhere else.
    pub(super) fn defer(&self, change: impl FnOnce() + 'static) {
        self.rounds.defer(change);
    }

    pub(super) fn flush(&self) {
        if !self.is_pumping() {
            self.pump(Errand::Flush);
        }
    }

    fn is_pumping(&self) -> bool {
        self.event_loop.try_borrow_mut().is_err()
    }

    fn window(&self, id: WindowId) -> Option<Rc<NativeWindow>> {
        self.windows.borrow().get(&id)?.upgrade()
    }

    fn pump(&self, errand: Errand<'_, ActiveEventLoop>) {
        if self.rounds.is_lost() {
            return;
        }
        let mut event_loop = self.event_loop.borrow_mut();
        self.rounds.run(errand, |flow, round| {
            event_loop.set_control_flow(flow);
            // Any timeout, even zero, would start a permanent socket-watching thread on Wayland.
            event_loop.pump_app_events(None, &mut Handler { pump: self, round })
        });
        if self.rounds.is_lost() {
            self.queue.push(QueuedEvent::DisplayLost);
        }
    }
}

struct Handler<'a, 'round, 'command> {
    pump: &'a Pump,
    round: &'a mut Round<'round, 'command, ActiveEventLoop>,
}

impl ApplicationHandler<Message> for Handler<'_, '_, '_> {
    fn resumed(&mut self, _: &ActiveEventLoop) {
        #[cfg(target_os = "macos")]
        super::menu::remove_quit_item();
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, message: Message) {
        event_loop.set_control_flow(self.round.after_event());
        match message {
            Message::WakeUp => {}
            Message::Accessibility(event) => {
                if let Some(window) = self.pump.window(event.window_id) {
                    window.receive_from_adapter(event.window_event);
                }
            }
            Message::Preference(preference) => {
                self.pump.preference.set(Some(preference));
                self.pump
                    .windows
                    .borrow()
                    .values()
                    .filter_map(Weak::upgrade)
                    .for_each(|window| window.follow(preference));
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        event_loop.set_control_flow(self.round.after_event());
        let Some(window) = self.pump.window(id) else { return };
        let wants_frame = matches!(event, WindowEvent::Resized(_) | WindowEvent::RedrawRequested);
        window.receive(event);
        if RESIZES_INSIDE_PUMP && wants_frame && self.round.is_waiting() {
            self.pump.queue.redraw_now();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.round.about_to_wait(event_loop);
    }
}

pub(super) struct PumpWaiter(pub(super) Rc<Pump>);

impl Waiter for PumpWaiter {
    fn waker(&self) -> Waker {
        Arc::new(PumpWaker(self.0.proxy.clone())).into()
    }

    fn wait(&mut self, until: Wait) -> io::Result<()> {
        if self.0.rounds.is_lost() && self.0.queue.len() == 0 {
            return Err(io::Error::other(Error::DisplayLost));
        }
        let flow = match until {
            Wait::Poll => ControlFlow::Poll,
            Wait::Until(deadline) => ControlFlow::WaitUntil(deadline),
            Wait::Forever => ControlFlow::Wait,
        };
        self.0.pump(Errand::Wait(flow));
        Ok(())
    }
}

struct PumpWaker(EventLoopProxy<Message>);

impl Wake for PumpWaker {
    fn wake(self: Arc<Self>) {
        // This fails only once the event loop is gone, when there is no sleep left to end.
        self.0.send_event(Message::WakeUp).ok();
    }
}
