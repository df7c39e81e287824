//! A headless window as its user and its window system see it.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::{Rc, Weak};
use std::time::Duration;

use accesskit::{ActionRequest, Role};
use rondo_images::Bitmap;
use rondo_loop::{Activity, Observer, RunLoop};

use crate::app::App;
use crate::color::Appearance;
use crate::cursor::Cursor;
use crate::event::{
    ImeEvent, Key, KeyEvent, Modifiers, PointerButton, PointerId, PointerKind, ScrollDelta, ScrollPhase,
};
use crate::geometry::{Point, Rect, Size};
use crate::paint::window_bitmap;
use crate::pixels::Scale;
use crate::platform::headless::{Display, HeadlessWindow};
use crate::platform::headless_resize::BorderDrags;
use crate::platform::key_layout::KeyCap;
use crate::platform::{Input, PlatformEvent, Touch, TouchPhase};
use crate::tree::View;
use crate::window::Window;

const NAMED_AFTER_CONTENT: [Role; 5] = [Role::Dialog, Role::Menu, Role::Status, Role::ListItem, Role::ListBoxOption];

/// A [`Harness`](super::Harness)'s window, on which a test plays the user and the window system. It dereferences to the
/// [`Window`].
///
/// Input is only queued, as real input is. The app receives it when the loop next runs, for example in
/// [`Harness::settle`](super::Harness::settle). Points are in the window's coordinates.
#[derive(Clone)]
pub struct TestWindow {
    pub(super) window: Window,
    pub(super) platform: Rc<HeadlessWindow>,
    pub(super) app: App,
    pub(super) border_drags: BorderDrags,
    pub(super) dialog_watchers: Weak<RefCell<Vec<Observer>>>,
}

impl std::ops::Deref for TestWindow {
    type Target = Window;

    fn deref(&self) -> &Window {
        &self.window
    }
}

impl TestWindow {
    /// Returns the views that a screen reader would call `label`. A view's name is its title, text, [accessibility
    /// label](View::set_accessibility_label) or placeholder. Hidden views are skipped, and so are those behind a dialog
    /// or another modal layer.
    pub fn find_all(&self, label: &str) -> Vec<View> {
        self.named().filter(|(name, ..)| name == label).map(|(.., view)| view).collect()
    }

    /// Returns the one view that is called `label`, as [`find_all`](Self::find_all) defines it. If a control and its
    /// caption share the name, this returns the control.
    ///
    /// # Panics
    /// If no view or several views have that name. The message lists all the names.
    #[track_caller]
    pub fn find(&self, label: &str) -> View {
        let (captions, others): (Vec<_>, Vec<_>) =
            self.named().filter(|(name, ..)| name == label).partition(|(_, role, _)| *role == Role::Label);
        match &(if others.is_empty() { captions } else { others })[..] {
            [(.., view)] => view.clone(),
            found => panic!("{} views are called {label:?}, among {:?}", found.len(), self.labels()),
        }
    }

    /// Returns the name of every view that [`find`](Self::find) can find, in reading order.
    pub fn labels(&self) -> Vec<String> {
        self.named().map(|(name, ..)| name).collect()
    }

    /// Clicks the middle of the view that [`find`](Self::find) finds.
    ///
    /// # Panics
    /// As `find` does, and if that point is scrolled out of sight or covered.
    #[track_caller]
    pub fn click_on(&self, label: &str) {
        let view = self.find(label);
        let middle = view.frame_in_window().center();
        let hit = self.window.dispatcher().view_in_sight_at(middle);
        let reached = hit.as_ref().is_some_and(|hit| hit.is_descendant_of(&view) || view.is_descendant_of(hit));
        let in_sight = view.shows_at(middle);
        assert!(reached && in_sight, "a click cannot reach {view:?}: at {middle:?} there is {hit:?}");
        self.click(middle);
    }

    /// Calls `user` from the loop once the app's next dialog has opened, so that it can answer the dialog.
    ///
    /// [`run_modal`](crate::Dialog::run_modal) returns only when its dialog is answered, so call this before the click
    /// that opens the dialog. If no dialog opens, `user` is dropped with the harness.
    pub fn on_next_dialog(&self, user: impl FnOnce(&TestWindow) + 'static) {
        let (opened, mut waiting) = (self.app.0.dialogs_opened(), Some((self.clone(), user)));
        let watch = move |_| {
            if let Some((window, user)) = waiting.take_if(|(window, _)| window.app.0.dialogs_opened() > opened) {
                RunLoop::current().post(move || user(&window));
            }
        };
        if let Some(watchers) = self.dialog_watchers.upgrade() {
            watchers.borrow_mut().push(Observer::new(Activity::BEFORE_WAITING).start(watch));
        }
    }

    /// Moves the mouse to a point in the window, or outside it.
    pub fn move_pointer(&self, to: impl Into<Point>) {
        self.input(Input::PointerMoved(to.into()));
    }

    /// Presses the primary button at a point.
    pub fn press(&self, at: impl Into<Point>) {
        self.move_pointer(at);
        self.input(Input::PointerDown(PointerButton::Primary));
    }

    /// Releases the primary button.
    pub fn release(&self) {
        self.input(Input::PointerUp(PointerButton::Primary));
    }

    /// Presses and releases the primary button at a point.
    pub fn click(&self, at: impl Into<Point>) {
        self.click_with(at, PointerButton::Primary);
    }

    /// Presses and releases any button at a point.
    pub fn click_with(&self, at: impl Into<Point>, button: PointerButton) {
        self.move_pointer(at);
        self.input(Input::PointerDown(button));
        self.input(Input::PointerUp(button));
    }

    /// Presses any button where the mouse is.
    pub fn press_with(&self, button: PointerButton) {
        self.input(Input::PointerDown(button));
    }

    /// Releases any button.
    pub fn release_with(&self, button: PointerButton) {
        self.input(Input::PointerUp(button));
    }

    /// Puts a finger on the screen. `finger` is any number that tells it apart from the other fingers.
    pub fn touch_down(&self, finger: u64, at: impl Into<Point>) {
        self.contact(finger, PointerKind::Touch, TouchPhase::Began, at.into());
    }

    /// Puts a pen on the screen. Move and lift it with the `touch_` methods and the same number.
    pub fn pen_down(&self, finger: u64, at: impl Into<Point>) {
        self.contact(finger, PointerKind::Pen, TouchPhase::Began, at.into());
    }

    /// Moves a finger that is down.
    pub fn touch_move(&self, finger: u64, to: impl Into<Point>) {
        self.go_on_touching(finger, TouchPhase::Moved, Some(to.into()));
    }

    /// Lifts a finger.
    pub fn touch_up(&self, finger: u64) {
        self.go_on_touching(finger, TouchPhase::Ended, None);
    }

    /// Cancels a finger's touch, as the system does when it takes over for a gesture of its own.
    pub fn touch_cancel(&self, finger: u64) {
        self.go_on_touching(finger, TouchPhase::Cancelled, None);
    }

    /// Sends one step of a pinch on a touchpad, as macOS does. Pass `Moved` while the pinch goes on, and `Lifted` at
    /// its end.
    pub fn magnify(&self, factor: f64, phase: ScrollPhase) {
        self.input(Input::magnify(factor, phase));
    }

    /// Turns the wheel down by some notches, or up if they are negative.
    pub fn wheel(&self, notches: f64) {
        self.scroll(ScrollDelta::Notches(Point::new(0.0, notches)), ScrollPhase::Moved);
    }

    /// Sends any wheel or touchpad event.
    pub fn scroll(&self, delta: ScrollDelta, phase: ScrollPhase) {
        self.input(Input::Scroll(delta, phase));
    }

    /// Sets the modifier keys that are held during later pointer and wheel events.
    pub fn hold(&self, modifiers: Modifiers) {
        self.input(Input::Modifiers(modifiers));
    }

    /// Presses and releases a key.
    pub fn key(&self, key: Key) {
        self.key_with(key, Modifiers::NONE);
    }

    /// Presses and releases a key with modifiers held.
    pub fn key_with(&self, key: Key, modifiers: Modifiers) {
        self.stroke(key_event(key, modifiers));
    }

    /// Presses and releases a key in a keyboard layout other than the US one.
    ///
    /// `place` is the character that the US layout has on that key. `types` is what the other layout types there,
    /// without and with Shift. For example, the Russian key beside Enter is `']', ['ъ', 'Ъ']`.
    pub fn key_in_layout(&self, place: char, types: [char; 2], modifiers: Modifiers) {
        let typed = types[usize::from(modifiers.contains(Modifiers::SHIFT))];
        let key = Key::Character(typed.to_lowercase().next().unwrap_or(typed));
        let mut event = KeyEvent::new(key, Some(typed.into()), modifiers);
        let cap = KeyCap { place, plain: Some(types[0]) };
        self.platform.properties.borrow_mut().key_layout.interpret(cap, &mut event);
        self.stroke(event);
    }

    /// Sends one more press of a key that is being held.
    pub fn repeat_key(&self, key: Key) {
        self.input(Input::KeyDown(KeyEvent { is_repeat: true, ..key_event(key, Modifiers::NONE) }));
    }

    /// Types `text`, a key at a time. A line feed presses Enter, and a tab Tab.
    pub fn type_text(&self, text: &str) {
        for character in text.chars() {
            let (key, text) = match character {
                '\n' => (Key::Enter, None),
                '\t' => (Key::Tab, None),
                _ => (Key::Character(character.to_lowercase().next().unwrap_or(character)), Some(character.into())),
            };
            let modifiers = if character.is_uppercase() { Modifiers::SHIFT } else { Modifiers::NONE };
            self.stroke(KeyEvent::new(key, text, modifiers));
        }
    }

    /// Sends an event from an input method, such as composed or committed text.
    pub fn ime(&self, event: ImeEvent) {
        self.input(Input::Ime(event));
    }

    /// Drops a file on the window.
    pub fn drop_file(&self, path: impl Into<PathBuf>) {
        self.send(PlatformEvent::FileDropped(path.into()));
    }

    /// Resizes the window and sets its scale factor, as a drag to another monitor might.
    pub fn resize(&self, size: Size, scale_factor: f64) {
        self.platform.set_scale(Scale::new(scale_factor));
        self.platform.resize(size.clamped());
    }

    /// Resizes the window as Windows and macOS do at each step of a border drag: at once, with no turn of the loop.
    /// [`live_resize`](Self::live_resize) plays a whole drag.
    pub fn drag_border(&self, size: Size) {
        self.platform.resize(size.clamped());
        self.app.0.queue().redraw_now();
    }

    /// Switches the system between light and dark.
    pub fn set_system_appearance(&self, appearance: Appearance) {
        self.send(PlatformEvent::AppearanceChanged(appearance));
    }

    /// Returns whether the title bar is light or dark.
    pub fn title_bar_appearance(&self) -> Appearance {
        self.platform.properties.borrow().title_bar
    }

    /// Takes the keyboard back after [`lose_focus`](Self::lose_focus).
    pub fn gain_focus(&self) {
        self.send(PlatformEvent::FocusGained);
    }

    /// Gives the keyboard to another program.
    pub fn lose_focus(&self) {
        self.send(PlatformEvent::FocusLost);
    }

    /// Puts the window out of sight, as covering it or switching to another workspace does.
    pub fn hide(&self) {
        self.send(PlatformEvent::Hidden);
    }

    /// Brings the window back after [`hide`](Self::hide).
    pub fn reveal(&self) {
        self.send(PlatformEvent::Shown);
    }

    /// Clicks the close button.
    pub fn request_close(&self) {
        self.send(PlatformEvent::CloseRequested);
    }

    /// Makes the command key with Q, in this window, ask all the app's windows to close, as it does on macOS.
    pub fn enable_quit_key(&self) {
        self.platform.properties.borrow_mut().has_quit_key = true;
    }

    /// Sets how many frames old the pixels are in the buffer that each frame is painted into. Windows has 1, which is
    /// the default, and Wayland has 2. 0 means a new buffer each time, as on macOS.
    pub fn set_buffer_age(&self, age: usize) {
        self.platform.display.borrow_mut().set_buffer_age(Some(age));
    }

    /// Makes the display move scrolled pixels by itself, as an X server does. [`set_buffer_age`](Self::set_buffer_age)
    /// turns this off again.
    pub fn let_display_scroll(&self) {
        self.platform.display.borrow_mut().set_buffer_age(None);
    }

    /// Returns how many pixels have been sent to the display so far. Pixels that the display [moves by
    /// itself](Self::let_display_scroll) do not count.
    pub fn pixels_sent(&self) -> u64 {
        self.platform.display.borrow().pixels_sent
    }

    /// Sets the time between the display's refreshes. The default is that of 60 Hz.
    pub fn set_refresh_interval(&self, interval: Duration) {
        self.platform.display.borrow_mut().refresh_interval = Some(interval);
        self.send(PlatformEvent::Moved);
    }

    /// Returns what the display shows. Each frame has updated only the pixels that it reported as changed, so compare
    /// this with [`Window::snapshot`] to find a missed redraw.
    pub fn screenshot(&self) -> Bitmap {
        let Display { size, screen, .. } = &*self.platform.display.borrow();
        window_bitmap(*size, screen.clone())
    }

    /// Returns how many frames have been presented.
    pub fn frames(&self) -> u64 {
        self.platform.display.borrow().frames
    }

    /// Returns the rectangles that the last frame reported as changed.
    pub fn damage(&self) -> Vec<Rect> {
        let scale = Scale::new(self.scale_factor());
        self.platform.display.borrow().last_damage.rects().map(|rect| scale.logical_rect(rect)).collect()
    }

    /// Returns how often the app has asked to bring this window to the front.
    pub fn times_raised(&self) -> u64 {
        self.platform.properties.borrow().raises
    }

    /// Returns the mouse pointer's shape.
    pub fn cursor(&self) -> Cursor {
        self.platform.properties.borrow().cursor
    }

    /// Returns how often the input method has been told to discard the text that it was composing.
    pub fn discarded_compositions(&self) -> u64 {
        self.platform.properties.borrow().discarded_compositions
    }

    /// Returns the rectangle beside which an input method would put its window, or `None` if input methods are off.
    pub fn text_input_area(&self) -> Option<Rect> {
        self.platform.properties.borrow().text_input_area
    }

    /// Sends a screen reader's request, such as to click or focus a view.
    pub fn request_action(&self, request: ActionRequest) {
        self.send(PlatformEvent::Accessibility(request));
    }

    fn named(&self) -> impl Iterator<Item = (String, Role, View)> {
        self.window.layout_if_needed();
        self.window.dispatcher().trees_in_sight().into_iter().flat_map(|tree| tree.unhidden_tree()).filter_map(|view| {
            let description =
                view.description().filter(|description| !NAMED_AFTER_CONTENT.contains(&description.role()))?;
            Some((description.name()?.to_owned(), description.role(), view))
        })
    }

    fn go_on_touching(&self, finger: u64, phase: TouchPhase, to: Option<Point>) {
        let last = self.platform.properties.borrow_mut().contacts.remove(&finger);
        if let Some(last) = last {
            self.contact(finger, last.kind, phase, to.unwrap_or(last.position));
        }
    }

    fn contact(&self, finger: u64, kind: PointerKind, phase: TouchPhase, position: Point) {
        let touch = Touch { id: PointerId::contact(finger), kind, phase, position };
        if let TouchPhase::Began | TouchPhase::Moved = phase {
            self.platform.properties.borrow_mut().contacts.insert(finger, touch);
        }
        self.input(Input::Touch(touch));
    }

    fn stroke(&self, event: KeyEvent) {
        self.input(Input::KeyDown(event.clone()));
        self.input(Input::KeyUp(event));
    }

    fn input(&self, input: Input) {
        self.send(PlatformEvent::Input(input));
    }

    pub(super) fn send(&self, event: PlatformEvent) {
        self.platform.send(event);
    }
}

impl std::fmt::Debug for TestWindow {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("TestWindow").field(&self.window).finish()
    }
}

fn key_event(key: Key, modifiers: Modifiers) -> KeyEvent {
    let text = if let Key::Character(character) = key { Some(character.to_string()) } else { None };
    KeyEvent::new(key, text, modifiers)
}
