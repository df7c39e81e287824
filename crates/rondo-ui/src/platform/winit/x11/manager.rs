//! What an X11 window manager does with windows, and the states that we ask it for.
//!
//! winit passes on neither that a window was unmapped nor that its state changed. So a thread listens on a connection of
//! its own, where it also makes the round trips that a move or a resize calls for.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use rondo_loop::{Port, Sender, channel};
use rustc_hash::{FxHashMap, FxHashSet};
use x11rb::connection::Connection;
use x11rb::errors::{ConnectionError, ReplyError};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt, EventMask, GetPropertyReply,
    MapState, PropMode, Window,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use crate::error::Error;
use crate::geometry::{PixelSize, Point};
use crate::platform::winit::convert::x11_window_id;
use crate::platform::winit::placing::Placer;
use crate::platform::{EventQueue, Placement, PlatformEvent, QueuedEvent, WindowId, WindowStates};

/// The value of `WM_STATE` for a window that the manager keeps off the screen.
const ICONIC: u32 = 3;
/// Says that a request comes from an app, and not from a pager.
const FROM_APP: u32 = 1;
/// More words than any of these properties has.
const MAX_WORDS: u32 = 64;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        WM_STATE,
        _NET_FRAME_EXTENTS,
        _NET_WM_STATE,
        _NET_WM_STATE_FULLSCREEN,
        _NET_WM_STATE_HIDDEN,
        _NET_WM_STATE_MAXIMIZED_HORZ,
        _NET_WM_STATE_MAXIMIZED_VERT,
    }
}

pub(in crate::platform::winit) struct WindowManager {
    shared: Arc<ManagerConnection>,
    _reports: Port,
}

impl WindowManager {
    pub(in crate::platform::winit) fn new(
        (connection, screen): (RustConnection, usize),
        queue: Rc<EventQueue>,
    ) -> Result<Self, Error> {
        const ACTION: &str = "follow the window manager";
        let atoms = Atoms::new(&connection).map_err(Error::platform(ACTION))?.reply();
        let (root, atoms) = (connection.setup().roots[screen].root, atoms.map_err(Error::platform(ACTION))?);
        let (shared, (sender, reports)) = (Arc::new(ManagerConnection { connection, root, atoms }), channel());
        let listener = shared.clone();
        let listen = move || listener.listen(&sender).unwrap_or_else(|error| log::debug!("cannot {ACTION}: {error}"));
        std::thread::Builder::new().name("rondo-windows".into()).spawn(listen).map_err(Error::platform(ACTION))?;
        let reports = Port::receive(reports).label("window manager").start(move |(window, placement, time)| {
            queue.push(QueuedEvent::Window(WindowId(u64::from(window)), PlatformEvent::Placed(placement), time));
        });
        Ok(Self { shared, _reports: reports })
    }

    /// Reports on a window that has not been shown yet, and has it first appear in `states`.
    fn watch(&self, window: Window, states: WindowStates) -> Result<(), ReplyError> {
        let ManagerConnection { connection, atoms, .. } = &*self.shared;
        if !states.is_empty() {
            let held = self.shared.atoms_of_states().into_iter().filter(|(state, _)| states.contains(*state));
            let held = Vec::from_iter(held.flat_map(|(_, atoms)| atoms).filter(|atom| *atom != x11rb::NONE));
            connection.change_property32(PropMode::REPLACE, window, atoms._NET_WM_STATE, AtomEnum::ATOM, &held)?;
        }
        // Only a change of visibility tells that the manager has mapped its frame around a window that was mapped already.
        let events = EventMask::STRUCTURE_NOTIFY | EventMask::PROPERTY_CHANGE | EventMask::VISIBILITY_CHANGE;
        connection.change_window_attributes(window, &ChangeWindowAttributesAux::new().event_mask(events))?.check()
    }

    fn ask_for_full_screen(&self, window: Window, fills: bool) -> Result<(), ConnectionError> {
        let ManagerConnection { connection, root, atoms } = &*self.shared;
        let words = [fills.into(), atoms._NET_WM_STATE_FULLSCREEN, 0, FROM_APP, 0];
        let request = ClientMessageEvent::new(32, window, atoms._NET_WM_STATE, words);
        connection.send_event(
            false,
            *root,
            EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY,
            request,
        )?;
        connection.flush()
    }
}

impl Placer for WindowManager {
    fn adopt(&self, window: &winit::window::Window, states: WindowStates) -> Result<WindowStates, Error> {
        let watched = x11_window_id(window).map_or(Ok(()), |window| self.watch(window, states));
        watched.map(|()| WindowStates::empty()).map_err(Error::platform("open a window"))
    }

    /// winit's own call does nothing once the user has changed this behind its back.
    fn set_full_screen(&self, window: &winit::window::Window, fills: bool) {
        // This round trip keeps the request from overtaking winit's, such as the one that maps the window.
        _ = window.inner_size();
        if let Some(Err(error)) = x11_window_id(window).map(|window| self.ask_for_full_screen(window, fills)) {
            log::warn!("cannot ask for the full screen: {error}");
        }
    }

    fn placement(&self, _: &winit::window::Window) -> Option<Placement> {
        None
    }
}

/// What both threads use.
struct ManagerConnection {
    connection: RustConnection,
    root: Window,
    atoms: Atoms,
}

impl ManagerConnection {
    fn listen(&self, reports: &Sender<(Window, Placement, Instant)>) -> Result<(), ConnectionError> {
        let Atoms { WM_STATE: wm_state, _NET_WM_STATE: state, _NET_FRAME_EXTENTS: extents, .. } = self.atoms;
        let mut reported = FxHashMap::default();
        while !reports.is_closed() {
            let (mut changed, mut next) = (FxHashSet::default(), Some(self.connection.wait_for_event()?));
            while let Some(event) = next {
                changed.extend(match event {
                    Event::ConfigureNotify(event) => Some(event.window),
                    Event::MapNotify(event) => Some(event.window),
                    Event::UnmapNotify(event) => Some(event.window),
                    Event::VisibilityNotify(event) => Some(event.window),
                    Event::PropertyNotify(event) => {
                        [wm_state, state, extents].contains(&event.atom).then_some(event.window)
                    }
                    Event::DestroyNotify(event) => reported.remove(&event.window).and(None),
                    _ => None,
                });
                next = self.connection.poll_for_event()?;
            }
            for window in changed {
                // An error means that the window has gone.
                if let Ok(Some(placement)) = self.placement(window, reported.contains_key(&window))
                    && reported.insert(window, placement) != Some(placement)
                {
                    _ = reports.send((window, placement, Instant::now()));
                }
            }
        }
        Ok(())
    }

    /// `None` for a new window that the manager has not placed yet.
    fn placement(&self, window: Window, was_placed: bool) -> Result<Option<Placement>, ReplyError> {
        let Self { connection, root, atoms } = self;
        let property = |name| connection.get_property(false, window, name, AtomEnum::ANY, 0, MAX_WORDS);
        let words = |reply: GetPropertyReply| Vec::from_iter(reply.value32().into_iter().flatten());
        let (geometry, origin) =
            (connection.get_geometry(window)?, connection.translate_coordinates(window, *root, 0, 0)?);
        let (attributes, extents) = (connection.get_window_attributes(window)?, property(atoms._NET_FRAME_EXTENTS)?);
        let (wm_state, held) = (property(atoms.WM_STATE)?, property(atoms._NET_WM_STATE)?);

        let is_viewable = attributes.reply()?.map_state == MapState::VIEWABLE;
        if !(was_placed || is_viewable || words(wm_state.reply()?).first() == Some(&ICONIC)) {
            return Ok(None);
        }
        let held = words(held.reply()?);
        let holds = |wanted: &[Atom; 2]| wanted.iter().all(|atom| *atom == x11rb::NONE || held.contains(atom));
        let states = self.atoms_of_states().into_iter().filter_map(|(state, atoms)| holds(&atoms).then_some(state));
        let states = states.chain((!is_viewable).then_some(WindowStates::UNMAPPED)).collect();
        let [left, _, top, _] = words(extents.reply()?).try_into().unwrap_or([0; 4]).map(f64::from);
        let (geometry, origin) = (geometry.reply()?, origin.reply()?);
        let position = Some(Point::new(f64::from(origin.dst_x) - left, f64::from(origin.dst_y) - top));
        Ok(Some(Placement { position, size: PixelSize::new(geometry.width.into(), geometry.height.into()), states }))
    }

    fn atoms_of_states(&self) -> [(WindowStates, [Atom; 2]); 3] {
        let atoms = &self.atoms;
        [
            (WindowStates::MAXIMIZED, [atoms._NET_WM_STATE_MAXIMIZED_HORZ, atoms._NET_WM_STATE_MAXIMIZED_VERT]),
            (WindowStates::FULL_SCREEN, [atoms._NET_WM_STATE_FULLSCREEN, x11rb::NONE]),
            (WindowStates::MINIMIZED, [atoms._NET_WM_STATE_HIDDEN, x11rb::NONE]),
        ]
    }
}
