//! A platform whose display is a buffer in memory.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use accesskit::TreeUpdate;
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};
use rondo_loop::RunLoop;

use super::clipboard::Clipboard;
use super::frame::{BufferFiller, Frame};
use super::headless_clipboard::HeadlessClipboard;
use super::headless_desktop::{FileDialogs, HeadlessDesktop, Managed};
use super::identity::Identity;
use super::interface::{NextFrame, Platform, PlatformEvent, PlatformWindow, WindowChange, WindowId};
use super::placement::{Placement, Screen, WindowGeometry, WindowStates};
use super::queue::{EventQueue, QueuedEvent};
use super::services::{Chosen, FileRequest, OpenUrlError, Pending, Url};
use crate::color::Appearance;
use crate::cursor::Cursor;
use crate::error::Error;
use crate::geometry::{PixelSize, Rect, Size};
use crate::paint::{Region, Surface};
use crate::pixels::Scale;
use crate::theme::DesktopSettings;

/// What a new buffer holds, so that a pixel that was never painted stands out.
const UNPAINTED: u32 = 0x00FF_00FF;

pub(crate) struct Headless {
    queue: Rc<EventQueue>,
    opened: Cell<u64>,
    clipboard: Rc<HeadlessClipboard>,
    desktop: Rc<HeadlessDesktop>,
    identity: RefCell<Identity>,
}

impl Headless {
    pub(crate) fn new(queue: Rc<EventQueue>, clipboard: Rc<HeadlessClipboard>, desktop: Rc<HeadlessDesktop>) -> Self {
        Self { queue, opened: Cell::default(), desktop, identity: RefCell::default(), clipboard }
    }
}

impl Platform for Headless {
    fn open_window(&self, _title: &str, geometry: WindowGeometry) -> Result<Rc<dyn PlatformWindow>, Error> {
        let id = WindowId(self.opened.replace(self.opened.get() + 1));
        let display = RefCell::new(Display { buffer_age: 1, ..Display::default() });
        let first_geometry = geometry.fitted(&self.desktop.screens.borrow());
        let managed = Managed::new(first_geometry);
        Ok(Rc::new(HeadlessWindow {
            id,
            queue: self.queue.clone(),
            desktop: self.desktop.clone(),
            first_geometry: WindowGeometry { position: Some(managed.normal_position), ..first_geometry },
            managed: Cell::new(managed),
            scale: Cell::new(Scale::ONE),
            display,
            properties: RefCell::default(),
            file_dialogs: FileDialogs::default(),
        }))
    }

    fn identity(&self) -> &RefCell<Identity> {
        &self.identity
    }

    fn open_url(&self, url: Url) -> Pending<Result<(), OpenUrlError>> {
        self.desktop.open_url(url)
    }

    fn clipboard(&self) -> Clipboard {
        Clipboard::new(self.clipboard.clone())
    }

    fn settings(&self) -> DesktopSettings {
        self.desktop.settings.get()
    }

    fn flush(&self) {}
}

pub(crate) struct HeadlessWindow {
    id: WindowId,
    queue: Rc<EventQueue>,
    desktop: Rc<HeadlessDesktop>,
    first_geometry: WindowGeometry,
    managed: Cell<Managed>,
    scale: Cell<Scale>,
    pub(crate) display: RefCell<Display>,
    pub(crate) properties: RefCell<Properties>,
    pub(crate) file_dialogs: FileDialogs,
}

/// What the app and the test have told the window system.
#[derive(Default)]
pub(crate) struct Properties {
    pub(crate) cursor: Cursor,
    pub(crate) text_input_area: Option<Rect>,
    pub(crate) discarded_compositions: u64,
    pub(crate) key_layout: super::key_layout::KeyLayout,
    pub(crate) accessibility_updates: Vec<TreeUpdate>,
    pub(crate) announcements: Vec<String>,
    pub(crate) reader_misses_announcements: bool,
    pub(crate) title_bar: Appearance,
    pub(crate) has_quit_key: bool,
    pub(crate) raises: u64,
    /// The fingers that are down.
    pub(crate) contacts: rustc_hash::FxHashMap<u64, super::Touch>,
    size_limits: (Option<Size>, Option<Size>),
}

impl HeadlessWindow {
    pub(crate) fn send(&self, event: PlatformEvent) {
        self.queue.push(QueuedEvent::Window(self.id, event, RunLoop::current().now()));
    }

    pub(super) fn shared_queue(&self) -> &Rc<EventQueue> {
        &self.queue
    }

    pub(crate) fn set_scale(&self, scale: Scale) {
        self.scale.set(scale);
        self.send(PlatformEvent::ScaleChanged(scale));
    }

    /// Keeps to the window's limits, as a window manager does.
    pub(crate) fn resize(&self, size: Size) {
        let (min, max) = self.properties.borrow().size_limits;
        let size = min.map_or(size, |min| Size::new(size.width.max(min.width), size.height.max(min.height)));
        let size = max.map_or(size, |max| Size::new(size.width.min(max.width), size.height.min(max.height)));
        self.manage(Managed { normal_size: size, ..self.managed.get() });
    }

    fn set_state(&self, state: WindowStates, holds: bool) {
        let mut managed = self.managed.get();
        if managed.states.contains(state) != holds {
            managed.states.toggle(state);
            self.manage(managed);
        }
    }

    fn manage(&self, managed: Managed) {
        self.managed.set(managed);
        let (position, size) = (Some(managed.frame(&self.screens()).0), self.size());
        self.send(PlatformEvent::Resized(size));
        self.send(PlatformEvent::Placed(Placement { position, size, states: managed.states }));
    }
}

/// Like a real display it takes only the pixels reported as changed, so a wrong report shows.
#[derive(Default)]
pub(crate) struct Display {
    pub(crate) size: PixelSize,
    pub(crate) screen: Vec<u32>,
    pub(crate) frames: u64,
    pub(crate) last_damage: Region,
    pub(crate) pixels_sent: u64,
    makes_moves: bool,
    buffer_age: usize,
    filler: BufferFiller,
    pub(crate) refresh_interval: Option<Duration>,
    /// Presented buffers, newest first.
    buffers: VecDeque<Vec<u32>>,
}

impl Display {
    /// With `None` the display makes the moves.
    pub(crate) fn set_buffer_age(&mut self, age: Option<usize>) {
        if std::mem::replace(&mut self.makes_moves, age.is_none()) != age.is_none() {
            self.buffers.clear();
            self.filler = BufferFiller::default();
        }
        self.buffer_age = age.unwrap_or(1);
    }
}

impl PlatformWindow for HeadlessWindow {
    fn id(&self) -> WindowId {
        self.id
    }

    fn queue(&self) -> &EventQueue {
        &self.queue
    }

    fn has_quit_key(&self) -> bool {
        self.properties.borrow().has_quit_key
    }

    fn size(&self) -> PixelSize {
        self.scale.get().snap_size(self.managed.get().frame(&self.screens()).1)
    }

    fn scale(&self) -> Scale {
        self.scale.get()
    }

    fn appearance(&self) -> Appearance {
        Appearance::Light
    }

    fn refresh_interval(&self) -> Option<Duration> {
        self.display.borrow().refresh_interval
    }

    fn first_geometry(&self) -> WindowGeometry {
        self.first_geometry
    }

    fn screens(&self) -> Vec<Screen> {
        self.desktop.screens.borrow().clone()
    }

    fn choose_files(&self, request: FileRequest) -> Pending<Chosen> {
        self.file_dialogs.show(request)
    }

    fn open_url(&self, url: Url) -> Pending<Result<(), OpenUrlError>> {
        self.desktop.open_url(url)
    }

    fn change(&self, change: WindowChange) {
        let properties = || self.properties.borrow_mut();
        match change {
            WindowChange::Size(size) => self.resize(size),
            WindowChange::SizeLimits { min, max } => {
                properties().size_limits = (min, max);
                self.resize(self.managed.get().normal_size);
            }
            WindowChange::Appearance { chosen, system } => properties().title_bar = chosen.unwrap_or(system),
            WindowChange::Cursor(cursor) => properties().cursor = cursor,
            WindowChange::DiscardComposition => properties().discarded_compositions += 1,
            WindowChange::TextInput(area) => properties().text_input_area = area,
            WindowChange::Position(normal_position) => self.manage(Managed { normal_position, ..self.managed.get() }),
            WindowChange::Maximized(holds) => self.set_state(WindowStates::MAXIMIZED, holds),
            WindowChange::FullScreen(holds) => self.set_state(WindowStates::FULL_SCREEN, holds),
            WindowChange::Minimize => self.set_state(WindowStates::MINIMIZED, true),
            WindowChange::Raise => {
                properties().raises += 1;
                self.set_state(WindowStates::MINIMIZED, false);
            }
            WindowChange::Title(_) | WindowChange::Icon(_) | WindowChange::Show | WindowChange::Hide => {}
        }
    }

    fn update_accessibility(&self, update: TreeUpdate, spoken: Vec<String>) {
        let mut properties = self.properties.borrow_mut();
        properties.accessibility_updates.push(update);
        properties.announcements.extend(spoken);
    }

    fn reader_hears_announcements(&self) -> bool {
        !self.properties.borrow().reader_misses_announcements
    }

    fn present(&self, frame: &Frame<'_>) -> Result<NextFrame, Error> {
        let (display, size, damage) = (&mut *self.display.borrow_mut(), frame.size, frame.damage());
        if std::mem::replace(&mut display.size, size) != size {
            display.screen = vec![UNPAINTED; size.area()];
            display.buffers.clear();
        }
        display.last_damage = damage.changed();
        display.buffers.truncate(display.buffer_age);
        let reused = (display.buffers.len() == display.buffer_age).then(|| display.buffers.pop_back()).flatten();
        let age = if reused.is_some() { display.buffer_age } else { 0 };
        let mut buffer = reused.unwrap_or_else(|| vec![UNPAINTED; size.area()]);
        let sent = if display.makes_moves {
            let mut screen = Surface::new(&mut display.screen, size);
            damage.moves.iter().for_each(|&each| screen.move_pixels(each));
            frame.paint(&mut buffer, damage.repaint.clone());
            &damage.repaint
        } else {
            display.filler.fill(frame, &mut buffer, age);
            &display.last_damage
        };
        for rect in sent.rects() {
            for start in (rect.top..rect.bottom).map(|y| y as usize * size.width as usize) {
                let span = start + rect.left as usize..start + rect.right as usize;
                display.screen[span.clone()].copy_from_slice(&buffer[span]);
            }
        }
        display.pixels_sent += sent.rects().map(|rect| rect.size().area() as u64).sum::<u64>();
        display.buffers.push_front(buffer);
        display.frames += 1;
        Ok(NextFrame::AfterRefreshInterval)
    }
}

impl HasWindowHandle for HeadlessWindow {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        Err(HandleError::NotSupported)
    }
}

impl HasDisplayHandle for HeadlessWindow {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        Err(HandleError::NotSupported)
    }
}
