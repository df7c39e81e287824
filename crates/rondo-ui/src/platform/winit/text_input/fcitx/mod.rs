//! fcitx on X11, through D-Bus as GTK and Qt reach it.
//!
//! Through XIM, which winit speaks, fcitx by default keeps what it is composing to itself and drops it with the focus,
//! so that no app can keep the last syllable of a Korean word. Here each key goes to fcitx first, and later input is
//! held back until it answers. The loop does not wait: a task makes the calls.

mod client;
mod keysyms;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use futures_lite::future;
use rondo_loop::{JoinHandle, Receiver, RunLoop, Sender, bounded_channel, sleep, yield_now};
use winit::event::WindowEvent;
use winit::window::Window;

use self::client::{Caret, Client};
use self::keysyms::Stroke;
use super::super::convert::is_on_x11;
use super::system::SystemInput;
use crate::event::ImeEvent;
use crate::geometry::Rect;
use crate::platform::{EventQueue, Input, PlatformEvent, QueuedEvent, WindowId};

/// After this long, keys bypass fcitx until it answers. It may load a dictionary at the first key.
const REPLY_TIMEOUT: Duration = Duration::from_secs(3);

pub(super) struct Fcitx {
    relay: Rc<Relay>,
    /// The key whose event is about to be sent.
    stroke: Cell<Option<Stroke>>,
    wake_up: Sender<()>,
    _task: JoinHandle<()>,
}

struct Relay {
    window: Weak<Window>,
    id: WindowId,
    queue: Rc<EventQueue>,
    fallback: Rc<SystemInput>,
    state: Cell<State>,
    area: Cell<Option<Rect>>,
    has_keyboard: Cell<bool>,
    needs_reset: Cell<bool>,
    /// Keys for fcitx, and what the user has done since the first of them.
    backlog: RefCell<VecDeque<(Option<Stroke>, PlatformEvent, Instant)>>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Answering,
    Stalled,
    /// It was not on the bus when text was first wanted, so XIM is used.
    Absent,
}

impl Fcitx {
    /// `None` unless the user's environment names fcitx. Nothing connects before a view takes text.
    pub(super) fn if_chosen(window: &Rc<Window>, queue: &Rc<EventQueue>, fallback: &Rc<SystemInput>) -> Option<Self> {
        std::env::var("XMODIFIERS").ok().filter(|chosen| chosen.contains("@im=fcitx") && is_on_x11(window))?;
        let relay = Rc::new(Relay {
            window: Rc::downgrade(window),
            id: WindowId(window.id().into()),
            queue: queue.clone(),
            fallback: fallback.clone(),
            state: Cell::new(State::Answering),
            area: Cell::default(),
            has_keyboard: Cell::default(),
            needs_reset: Cell::default(),
            backlog: RefCell::default(),
        });
        let (wake_up, wake_ups) = bounded_channel(1);
        let task = RunLoop::current().spawn(relay.clone().serve(wake_ups));
        Some(Self { relay, stroke: Cell::default(), wake_up, _task: task })
    }

    pub(super) fn is_absent(&self) -> bool {
        self.relay.state.get() == State::Absent
    }

    pub(super) fn set_area(&self, area: Option<Rect>) {
        self.relay.area.set(area);
        self.wake_task();
    }

    pub(super) fn discard(&self) {
        self.relay.needs_reset.set(true);
        self.wake_task();
    }

    pub(super) fn observe(&self, event: &WindowEvent) {
        match event {
            WindowEvent::KeyboardInput { event, .. } => self.stroke.set(Stroke::of(event)),
            WindowEvent::Moved(_) | WindowEvent::Focused(_) => self.wake_task(),
            _ => {}
        }
    }

    pub(super) fn send(&self, event: PlatformEvent, time: Instant) {
        use PlatformEvent::{CloseRequested, FocusGained, FocusLost};
        let stroke = match &event {
            PlatformEvent::Input(Input::KeyDown(key) | Input::KeyUp(key)) => {
                self.stroke.take().map(|stroke| stroke.with(key.modifiers))
            }
            _ => None,
        };
        let is_users = matches!(event, PlatformEvent::Input(_) | FocusGained | FocusLost | CloseRequested);
        let is_for_fcitx =
            stroke.is_some() && self.relay.area.get().is_some() && self.relay.state.get() == State::Answering;
        if is_for_fcitx || is_users && !self.relay.backlog.borrow().is_empty() {
            self.relay.backlog.borrow_mut().push_back((stroke, event, time));
            self.wake_task();
        } else {
            self.relay.deliver(event, time);
        }
    }

    fn wake_task(&self) {
        self.wake_up.try_send(()).ok();
    }
}

impl Relay {
    async fn serve(self: Rc<Self>, wake_ups: Receiver<()>) {
        let mut has_answered = false;
        while wake_ups.recv().await.is_some() {
            while self.area.get().is_some() {
                match self.with_timeout(Client::connect()).await {
                    Ok(mut client) => {
                        has_answered = true;
                        let Err(error) = self.serve_client(&mut client, &wake_ups).await;
                        log::debug!("fcitx has gone: {error}");
                        self.deliver(PlatformEvent::Input(Input::Ime(ImeEvent::Interrupted)), Instant::now());
                        // If fcitx was restarted, connect again at once, so that it gets the key that failed.
                        if !matches!(&error, zbus::Error::MethodError(name, ..) if name.ends_with("ServiceUnknown")) {
                            break;
                        }
                    }
                    Err(_) if has_answered => break,
                    Err(error) => {
                        log::debug!("fcitx is left to XIM: {error}");
                        self.state.set(State::Absent);
                        self.fallback.set_area(self.area.get());
                        return self.release_all();
                    }
                }
            }
            self.release_all();
        }
    }

    async fn serve_client(
        &self,
        client: &mut Client,
        wake_ups: &Receiver<()>,
    ) -> zbus::Result<std::convert::Infallible> {
        loop {
            // What came before a key may end the composition.
            while !self.backlog.borrow().is_empty() && self.queue.len() > 0 {
                yield_now().await;
            }
            self.with_timeout(self.step(client)).await?;
            if self.backlog.borrow().is_empty() {
                future::or(client.listen(), async { _ = wake_ups.recv().await }).await;
                self.pass_on(client.take_input());
            }
        }
    }

    /// Brings fcitx up to date, and deals with the backlog's first key or with what comes before that.
    async fn step(&self, client: &mut Client) -> zbus::Result<()> {
        if self.needs_reset.take() {
            client.reset().await?;
        }
        let caret = self.caret();
        client.set_caret(caret).await?;
        let stroke = self.backlog.borrow().front().and_then(|(stroke, ..)| *stroke);
        let is_used = match stroke.filter(|_| caret.is_some()) {
            Some(stroke) => client.offer(stroke).await?,
            None => false,
        };
        self.pass_on(client.take_input());
        let mut backlog = self.backlog.borrow_mut();
        let keyless = backlog.iter().take_while(|(stroke, ..)| stroke.is_none()).count();
        let count = if stroke.is_some() { backlog.len().min(1) } else { keyless };
        backlog.drain(..count).filter(|_| !is_used).for_each(|(_, event, time)| self.deliver(event, time));
        Ok(())
    }

    async fn with_timeout<T>(&self, work: impl Future<Output = T>) -> T {
        let give_up = async {
            sleep(REPLY_TIMEOUT).await;
            self.state.set(State::Stalled);
            self.needs_reset.set(true);
            self.deliver(PlatformEvent::Input(Input::Ime(ImeEvent::Interrupted)), Instant::now());
            self.release_all();
            future::pending().await
        };
        let outcome = future::or(work, give_up).await;
        self.state.set(State::Answering);
        outcome
    }

    fn caret(&self) -> Option<Caret> {
        let (area, window) = self.area.get().filter(|_| self.has_keyboard.get()).zip(self.window.upgrade())?;
        let origin = window.inner_position().unwrap_or_default();
        let pixels = |length: f64| (length * window.scale_factor()).round() as i32;
        let (x, y) = (origin.x.saturating_add(pixels(area.x)), origin.y.saturating_add(pixels(area.y)));
        Some((x, y, pixels(area.width), pixels(area.height)))
    }

    /// Drops the input if its composition has been ended meanwhile, or its text would be inserted twice.
    fn pass_on(&self, pending: Vec<Input>) {
        if self.has_keyboard.get() && !self.needs_reset.get() {
            pending.into_iter().for_each(|input| self.deliver(PlatformEvent::Input(input), Instant::now()));
        }
    }

    fn release_all(&self) {
        self.backlog.take().into_iter().for_each(|(_, event, time)| self.deliver(event, time));
    }

    fn deliver(&self, event: PlatformEvent, time: Instant) {
        if let PlatformEvent::FocusGained | PlatformEvent::FocusLost = event {
            self.has_keyboard.set(matches!(event, PlatformEvent::FocusGained));
        }
        self.queue.push(QueuedEvent::Window(self.id, event, time));
    }
}
