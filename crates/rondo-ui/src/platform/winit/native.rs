//! The part of a window that is used inside the pump. It receives winit's events, and applies the app's changes.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use accesskit::TreeUpdate;
use winit::event::WindowEvent;
use winit::window::Window;

use super::accessibility::{Adapter, Request};
use super::convert::{appearance, cursor_icon, logical_size, title_text};
use super::input::Translator;
use super::placing::{self, Placer};
use super::text_input::TextInput;
use super::title_bar::TitleBar;
use crate::color::Appearance;
use crate::platform::{EventQueue, PlatformEvent, WindowChange, WindowId};

pub(super) struct NativeWindow {
    adapter: RefCell<Adapter>,
    wants_attention: Cell<bool>,
    /// Set as soon as the pump has handed the window over.
    pub(super) placer: OnceCell<Rc<dyn Placer>>,
    pub(super) text_input: TextInput,
    translator: RefCell<Translator>,
    title_bar: TitleBar,
    pub(super) queue: Rc<EventQueue>,
    pub(super) window: Rc<Window>,
}

impl NativeWindow {
    pub(super) fn new(window: Window, adapter: Adapter, queue: Rc<EventQueue>) -> Self {
        let window = Rc::new(window);
        Self {
            adapter: RefCell::new(adapter),
            wants_attention: Cell::default(),
            placer: OnceCell::new(),
            text_input: TextInput::new(&window, queue.clone()),
            translator: RefCell::new(Translator::new(&window)),
            title_bar: TitleBar::default(),
            queue,
            window,
        }
    }

    pub(super) fn id(&self) -> WindowId {
        WindowId(self.window.id().into())
    }

    pub(super) fn receive(&self, event: WindowEvent) {
        self.adapter.borrow_mut().observe(&self.window, &event);
        // On X11 a request for attention lasts until it is withdrawn.
        if event == WindowEvent::Focused(true) && self.wants_attention.take() {
            self.window.request_user_attention(None);
        }
        // macOS minimises with no move and no resize.
        let may_be_placed = matches!(event, WindowEvent::Moved(_) | WindowEvent::Resized(_) | WindowEvent::Occluded(_));
        self.text_input.observe(&event);
        self.title_bar.receive(&self.window, &event, &self.queue);
        self.translator.borrow_mut().translate(event, &mut |event| self.send(event));
        if may_be_placed {
            self.send_placement();
        }
    }

    pub(super) fn start_accessibility(&self) {
        self.adapter.borrow_mut().start(&self.window);
    }

    pub(super) fn receive_from_reader(&self, request: Request) {
        if !matches!(request, Request::Act(_)) {
            self.adapter.borrow_mut().set_connected(&self.window, matches!(request, Request::Connect));
        }
        self.send(request.into());
    }

    pub(super) fn update_accessibility(&self, update: TreeUpdate) {
        self.adapter.borrow_mut().update(update);
    }

    pub(super) fn appearance(&self) -> Option<Appearance> {
        self.window.theme().map(appearance)
    }

    pub(super) fn apply(&self, change: WindowChange) {
        match change {
            WindowChange::Title(title) => self.window.set_title(&title_text(&title)),
            WindowChange::Icon(icon) => placing::set_icon(&self.window, &icon),
            WindowChange::Position(point) => self.window.set_outer_position(placing::position(point)),
            WindowChange::Maximized(maximized) => self.window.set_maximized(maximized),
            WindowChange::FullScreen(fills) => {
                self.placer.get().inspect(|placer| placer.set_full_screen(&self.window, fills));
            }
            WindowChange::Minimize => self.window.set_minimized(true),
            WindowChange::Size(size) => {
                // A size that is granted at once comes with no event.
                if let Some(granted) = self.window.request_inner_size(logical_size(size)) {
                    self.receive(WindowEvent::Resized(granted));
                }
            }
            WindowChange::SizeLimits { min, max } => {
                // Wayland ends the connection if the least size ever passes the greatest.
                self.window.set_max_inner_size(None::<winit::dpi::Size>);
                self.window.set_min_inner_size(min.map(logical_size));
                self.window.set_max_inner_size(max.map(logical_size));
            }
            WindowChange::Appearance { chosen, system } => {
                if let Some(system) = self.title_bar.set(&self.window, chosen, system) {
                    self.send(PlatformEvent::AppearanceChanged(system));
                }
            }
            WindowChange::Cursor(cursor) => self.window.set_cursor(cursor_icon(cursor)),
            WindowChange::Show => {
                self.window.set_visible(true);
                self.send_placement();
            }
            WindowChange::TextInput(area) => self.text_input.set_area(area),
            WindowChange::DiscardComposition => self.text_input.discard(),
            WindowChange::Hide => self.window.set_visible(false),
            WindowChange::Raise => {
                self.window.set_minimized(false);
                self.window.focus_window();
                // Wayland has no other way, and elsewhere this ends when the window gets the focus.
                if !self.window.has_focus() {
                    self.wants_attention.set(true);
                    self.window.request_user_attention(Some(winit::window::UserAttentionType::Informational));
                }
            }
        }
    }

    fn send_placement(&self) {
        if let Some(placement) = self.placer.get().and_then(|placer| placer.placement(&self.window)) {
            self.send(PlatformEvent::Placed(placement));
        }
    }

    fn send(&self, event: PlatformEvent) {
        self.text_input.send(event);
    }
}
