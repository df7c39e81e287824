//! What the loop does with a window: handing it the platform's events, and committing it.

use std::rc::Rc;
use std::time::Instant;

use super::placement::HiddenReasons;
use super::{CloseResponse, State, Window};
use crate::error::Error;
use crate::event::{Key, Modifiers, Response};
use crate::platform::{Input, NextFrame, PlatformEvent, QueuedEvent, WindowChange};
use crate::window::accessibility::Scene;
use crate::window::diagnostics::Diagnostics;

impl Window {
    pub(in crate::window) fn handle(&self, event: PlatformEvent, time: Instant) {
        let State { context, root, dispatcher, modality, .. } = &*self.0;
        dispatcher.publish_selection_before(&event);
        let is_about_placement = event.is_about_placement();
        match event {
            _ if self.hold_for_paste(&event, time) => {}
            PlatformEvent::Resized(size) => self.take_size(size),
            PlatformEvent::Placed(placement) => self.take_placement(placement, time),
            PlatformEvent::Exposed => self.repaint_all(),
            PlatformEvent::ScaleChanged(scale) => {
                context.scale.set(scale);
                root.enter_window(context);
                self.repaint_all();
            }
            PlatformEvent::AppearanceChanged(appearance) => {
                self.0.system_appearance.set(appearance);
                self.update_appearance();
            }
            PlatformEvent::Moved => self.follow_refresh_rate(),
            PlatformEvent::DisplayReady => {
                // Wayland names a window's screen only after a frame, and winit does not say when it has.
                self.follow_refresh_rate();
                context.clock.display_is_ready();
                self.request_what_is_owed();
            }
            PlatformEvent::Shown => self.set_hidden_for(HiddenReasons::COVERED, false),
            PlatformEvent::Hidden => self.set_hidden_for(HiddenReasons::COVERED, true),
            PlatformEvent::FocusGained => dispatcher.set_active(true),
            PlatformEvent::FocusLost => {
                dispatcher.set_active(false);
                dispatcher.interrupt();
            }
            PlatformEvent::CloseRequested | PlatformEvent::FileDropped(_) if modality.blocks(Some(root)) => {
                modality.raise_dialog()
            }
            PlatformEvent::CloseRequested if Rc::strong_count(&self.0.closing) > 1 => {}
            PlatformEvent::CloseRequested => {
                let _closing = self.0.closing.clone();
                dispatcher.end_composition();
                if self.0.on_close_request.get().is_none_or(|handler| handler() == CloseResponse::Close) {
                    self.close();
                }
            }
            PlatformEvent::FileDropped(path) => {
                if let Some(handler) = self.0.on_file_dropped.get() {
                    handler(path);
                }
            }
            PlatformEvent::ScreenReaderConnected | PlatformEvent::ScreenReaderDisconnected => {
                context.described.set(matches!(event, PlatformEvent::ScreenReaderConnected));
                self.0.accessibility.take();
                context.being_read.take();
                context.announcements.take();
                self.request_description();
            }
            PlatformEvent::Accessibility(request) => {
                let interpreted = self.0.accessibility.borrow().interpret(request);
                if let Some((view, request)) = interpreted {
                    self.0.dispatcher.perform(&view, request, time);
                }
            }
            PlatformEvent::Input(input) => self.route(input, time),
        }
        if is_about_placement {
            self.tell_of_placement();
        }
        self.tell_input_method();
    }

    /// Animates, lays out, draws and presents, if a frame has been requested and is due. Returns whether it presented.
    pub(in crate::window) fn commit(&self) -> Result<bool, Error> {
        let State { context, root, dispatcher, presenter, .. } = &*self.0;
        let Some(time) = context.clock.due_frame() else { return Ok(false) };
        presenter.diagnose(Diagnostics::begin_commit);
        if context.is_animating() {
            context.clock.use_frame(time);
            context.run_frame_callbacks(time);
        }
        self.lay_out();
        dispatcher.check_hover(time + context.clock.interval());
        let mut presented = None;
        if let Some(platform) = self.platform().filter(|_| self.can_present()) {
            presented = presenter.present(root, context, &*platform, self.0.size.get())?;
        }
        presenter.diagnose(Diagnostics::end_commit);
        self.update_hints();
        self.update_description();
        if presented.is_some() || self.has_work() {
            context.clock.use_frame(time);
        }
        if presented == Some(NextFrame::AfterDisplayReady) {
            context.clock.await_display();
        }
        context.clock.settle();
        self.request_what_is_owed();
        Ok(presented.is_some())
    }

    fn follow_refresh_rate(&self) {
        self.0.context.clock.set_interval(self.platform().and_then(|window| window.refresh_interval()));
    }

    pub(super) fn request_what_is_owed(&self) {
        if self.has_work() {
            self.0.context.clock.request_commit();
        }
    }

    fn has_work(&self) -> bool {
        let State { context, root, .. } = &*self.0;
        self.is_open() && (context.is_animating() || root.needs_layout() || root.needs_compose() && self.can_present())
    }

    fn can_present(&self) -> bool {
        self.0.context.clock.can_present() && self.0.size.get().area() > 0
    }

    fn route(&self, input: Input, time: Instant) {
        let key = if let Input::KeyDown(key) = &input { Some(key.clone()) } else { None };
        if self.0.dispatcher.route(input, time) == Response::Ignored
            && let Some(key) = key
            && (key.key, key.modifiers, key.is_repeat) == (Key::Character('q'), Modifiers::COMMAND, false)
            && let Some(platform) = self.platform().filter(|platform| platform.has_quit_key())
        {
            platform.queue().push_front(QueuedEvent::QuitRequested);
        }
        self.finish_pastes();
        if let Some(platform) = self.platform() {
            self.0.hints.set_cursor(&*platform, self.0.dispatcher.cursor());
        }
    }

    fn tell_input_method(&self) {
        if self.0.dispatcher.take_discard() {
            self.platform().inspect(|platform| platform.change(WindowChange::DiscardComposition));
        }
    }

    fn update_hints(&self) {
        self.tell_input_method();
        if let Some(platform) = self.platform() {
            self.0.hints.set_cursor(&*platform, self.0.dispatcher.cursor());
            self.0.hints.set_focus(&*platform, self.0.dispatcher.typing_focus());
        }
    }

    fn update_description(&self) {
        let Some(platform) = self.platform().filter(|_| self.0.context.described.get()) else { return };
        let mut tree = self.0.accessibility.take();
        let scene = Scene {
            title: &self.title(),
            root: &self.0.root,
            trees: &self.0.dispatcher.trees_in_sight(),
            focus: self.0.dispatcher.key_target(),
            announcements: self.0.context.announcements.take(),
            reader_hears_announcements: platform.reader_hears_announcements(),
        };
        if let Some((update, spoken)) = tree.update(scene) {
            platform.update_accessibility(update, spoken);
        }
        self.0.accessibility.replace(tree);
    }
}
