//! winit's event pump as the main loop's waiter.

use std::cell::RefCell;
use std::io;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::task::{Wake, Waker};
use std::time::Instant;

use rondo_loop::{CalloopWaiter, Wait, Waiter};
use rustc_hash::FxHashMap;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::platform::pump_events::EventLoopExtPumpEvents;
use winit::window::{WindowAttributes, WindowId};

use super::accessibility::{Adapter, ReaderEvent, Report};
use super::alarm::Alarm;
use super::driver::{Driver, HoldDetector, PumpCall, Purpose};
use super::native::NativeWindow;
use crate::error::Error;
use crate::platform::hold::{BREATHER, Hold};
use crate::platform::{EventQueue, QueuedEvent};

/// These systems stay inside one pump for as long as a border is dragged.
const RESIZES_INSIDE_PUMP: bool = cfg!(any(windows, target_os = "macos"));

scoped_tls::scoped_thread_local! {
    /// Set while the loop takes turns inside a pump that the system holds, as during a live resize.
    static ACTIVE_EVENT_LOOP: ActiveEventLoop
}

/// What other threads send into the pump.
pub(super) enum Message {
    WakeUp,
    Alarm,
    Accessibility(ReaderEvent),
}

pub(super) struct Pump {
    driver: Driver,
    /// Only where a pump can be held.
    alarm: Option<Alarm>,
    windows: RefCell<FxHashMap<WindowId, Weak<NativeWindow>>>,
    queue: Rc<EventQueue>,
    proxy: EventLoopProxy<Message>,
    event_loop: RefCell<EventLoop<Message>>,
}

impl Pump {
    pub(super) fn new(event_loop: EventLoop<Message>, queue: Rc<EventQueue>) -> Self {
        let (driver, windows) = Default::default();
        let proxy = event_loop.create_proxy();
        let alarm = RESIZES_INSIDE_PUMP.then(|| start_alarm(proxy.clone())).flatten();
        Self { driver, alarm, windows, queue, proxy, event_loop: RefCell::new(event_loop) }
    }

    pub(super) fn open_window(&self, attributes: WindowAttributes) -> Result<Rc<NativeWindow>, Error> {
        let failed = Error::platform("open a window");
        if self.is_pumping() {
            return Err(failed("layout and drawing cannot do that while a window is being resized".to_owned()));
        }
        let mut opened = Err(Error::DisplayLost);
        let open = |event_loop: &ActiveEventLoop| {
            // The adapter must see the window before anybody else does.
            let attributes = attributes.with_visible(false);
            opened = event_loop.create_window(attributes).map_err(|error| failed(error.to_string())).map(|window| {
                let adapter = Adapter::new(event_loop, &window, self.reporter());
                let native = Rc::new(NativeWindow::new(window, adapter, self.queue.clone()));
                let mut windows = self.windows.borrow_mut();
                windows.retain(|_, window| window.strong_count() > 0);
                windows.insert(native.window.id(), Rc::downgrade(&native));
                native
            });
        };
        self.pump(Purpose::Command(Box::new(open)));
        opened
    }

    /// Runs `change` inside the next pump. macOS drops the events that a change raises anywhere else.
    pub(super) fn defer(&self, change: impl FnOnce() + 'static) {
        self.driver.defer(change);
    }

    pub(super) fn flush(&self) {
        // Windows shows a frame without a pump, and a drag that began in this one would get no turns.
        let is_needless = cfg!(windows) && !self.driver.has_deferred();
        if !self.is_pumping() && !is_needless {
            self.pump(Purpose::Flush);
        }
    }

    /// Whether a pump is running that cannot be entered again.
    fn is_pumping(&self) -> bool {
        self.event_loop.try_borrow_mut().is_err() && !ACTIVE_EVENT_LOOP.is_set()
    }

    fn set_alarm(&self, date: impl FnOnce(Instant) -> Option<Instant>) {
        if let Some(alarm) = &self.alarm {
            alarm.set(date(Instant::now()));
        }
    }

    fn reporter(&self) -> Report {
        let proxy = self.proxy.clone();
        Arc::new(move |event| _ = proxy.send_event(Message::Accessibility(event)))
    }

    fn open_windows(&self) -> Vec<Rc<NativeWindow>> {
        self.windows.borrow().values().filter_map(Weak::upgrade).collect()
    }

    fn window(&self, id: WindowId) -> Option<Rc<NativeWindow>> {
        self.windows.borrow().get(&id)?.upgrade()
    }

    fn pump(&self, purpose: Purpose<'_, ActiveEventLoop>) {
        if self.driver.is_lost() {
            return;
        }
        if ACTIVE_EVENT_LOOP.is_set() {
            return ACTIVE_EVENT_LOOP.with(|event_loop| self.driver.run_inside(purpose, event_loop));
        }
        // The hold ends after the pump has returned, because its last observers may pump again.
        let mut held = None;
        self.driver.run(purpose, |flow, call| {
            let mut event_loop = self.event_loop.borrow_mut();
            event_loop.set_control_flow(flow);
            self.set_alarm(|now| HoldDetector::first_alarm(flow, now));
            // Any timeout, even zero, would start a permanent socket-watching thread on Wayland.
            event_loop.pump_app_events(None, &mut Handler { pump: self, call, held: &mut held })
        });
        self.set_alarm(|_| None);
        if let Some(Held { hold, windows }) = held {
            self.defer(move || drop(windows));
            drop(hold);
        }
        if self.driver.is_lost() {
            self.queue.push(QueuedEvent::DisplayLost);
        }
    }
}

fn start_alarm(proxy: EventLoopProxy<Message>) -> Option<Alarm> {
    Alarm::start(move || _ = proxy.send_event(Message::Alarm))
        .inspect_err(|error| log::error!("timers will stop during a live resize: {error}"))
        .ok()
}

struct Held {
    hold: Hold,
    /// Keeps a closed window until the drag ends. Otherwise the system would wait for ever for the button's release.
    windows: Vec<Rc<NativeWindow>>,
}

struct Handler<'a, 'call, 'command> {
    pump: &'a Pump,
    call: &'a mut PumpCall<'call, 'command, ActiveEventLoop>,
    held: &'a mut Option<Held>,
}

impl Handler<'_, '_, '_> {
    fn note_event(&mut self, event_loop: &ActiveEventLoop, detect: fn(&mut HoldDetector, Instant) -> Option<Instant>) {
        if let Some(alarm) = &self.pump.alarm
            && let Some(date) = detect(&mut self.call.detector, Instant::now())
        {
            alarm.set(Some(date));
        }
        event_loop.set_control_flow(self.call.after_event());
    }

    fn take_turns_if_held(&mut self, event_loop: &ActiveEventLoop) {
        if self.call.detector != HoldDetector::Held || !self.call.is_waiting() {
            return;
        }
        let pump = self.pump;
        if self.held.is_none() {
            let hold = Hold::begin(&pump.queue, Box::new(CalloopWaiter::default()));
            *self.held = hold.map(|hold| Held { hold, windows: pump.open_windows() });
        }
        let Some(Held { hold, .. }) = self.held else { return };
        let wait = ACTIVE_EVENT_LOOP.set(event_loop, || hold.take_turns(|| pump.flush()));
        pump.set_alarm(|now| match wait {
            Wait::Poll => Some(now + BREATHER),
            Wait::Until(date) => Some(date),
            Wait::Forever => None,
        });
    }
}

impl ApplicationHandler<Message> for Handler<'_, '_, '_> {
    fn resumed(&mut self, _: &ActiveEventLoop) {
        #[cfg(target_os = "macos")]
        super::menu::remove_quit_item();
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, message: Message) {
        self.note_event(
            event_loop,
            if matches!(message, Message::Alarm) { HoldDetector::on_alarm } else { HoldDetector::on_event },
        );
        match message {
            Message::WakeUp | Message::Alarm => {}
            Message::Accessibility(ReaderEvent::Enabled) => {
                self.pump.open_windows().iter().for_each(|window| window.start_accessibility());
            }
            Message::Accessibility(ReaderEvent::Window(id, request)) => {
                if let Some(window) = self.pump.window(id) {
                    window.receive_from_reader(request);
                }
            }
        }
        self.take_turns_if_held(event_loop);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        self.note_event(event_loop, HoldDetector::on_event);
        let Some(window) = self.pump.window(id) else { return };
        let wants_frame = matches!(event, WindowEvent::Resized(_) | WindowEvent::RedrawRequested);
        window.receive(event);
        if RESIZES_INSIDE_PUMP && wants_frame && self.call.is_waiting() {
            self.pump.queue.redraw_now();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.call.about_to_wait(event_loop);
    }
}

pub(super) struct PumpWaiter(pub(super) Rc<Pump>);

impl Waiter for PumpWaiter {
    fn waker(&self) -> Waker {
        Arc::new(PumpWaker(self.0.proxy.clone())).into()
    }

    fn wait(&mut self, until: Wait) -> io::Result<()> {
        if self.0.driver.is_lost() && self.0.queue.len() == 0 {
            return Err(io::Error::other(Error::DisplayLost));
        }
        let flow = match until {
            Wait::Poll => ControlFlow::Poll,
            Wait::Until(deadline) => ControlFlow::WaitUntil(deadline),
            Wait::Forever => ControlFlow::Wait,
        };
        self.0.pump(Purpose::Wait(flow));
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
