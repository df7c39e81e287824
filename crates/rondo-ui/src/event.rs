//! Input, as views receive it.

use std::time::Instant;

use crate::accessibility::AccessibilityAction;
use crate::geometry::{Point, clamp_coordinate};
use crate::transform::Transform;

/// Something that happened to a view.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A button went down, or a finger touched.
    PointerDown(PointerEvent),
    /// The pointer moved while down, inside the window or not. The view that handles this takes the press over.
    PointerDragged(PointerEvent),
    /// The press ended.
    PointerUp(PointerEvent),
    /// The mouse moved with no button down.
    PointerMoved(PointerEvent),
    /// The mouse came over this view or one of its descendants.
    PointerEntered,
    /// The mouse is no longer over this view.
    PointerExited,
    /// A wheel turned or fingers moved on a touchpad. The view that handles the first event of a gesture gets the rest.
    Scroll(ScrollEvent),
    /// Fingers pinch on a touchpad, where the system reports that. The view that handles the first event gets the rest.
    Magnify(MagnifyEvent),
    /// The user asks for a context menu: by the secondary button, a resting finger, the Menu key or Shift+F10.
    ContextMenu(ContextMenuEvent),
    /// A menu asks for something that this view [can perform](crate::Behavior::can_perform).
    Edit(EditAction),
    /// A key went down, or repeats.
    KeyDown(KeyEvent),
    /// A key came up.
    KeyUp(KeyEvent),
    /// This view now gets the keys.
    FocusGained,
    /// This view no longer gets the keys.
    FocusLost,
    /// This view has the focus, and its window now gets the keyboard.
    WindowActivated,
    /// This view has the focus, but the keyboard has gone to another window.
    WindowDeactivated,
    /// An input method is at work. Only a view with a [text input area](crate::Behavior::text_input_area) gets this.
    Ime(ImeEvent),
    /// A screen reader asks for something that this view's [description](crate::Behavior::describe) offers.
    Accessibility(AccessibilityAction),
    /// This view's press or gesture is over, and no [`PointerUp`](Self::PointerUp) will come: another view took it
    /// over, the view was hidden, disabled or removed, a layer came over it, or the window lost the focus, was hidden or
    /// closed.
    Cancelled,
}

impl Event {
    /// This event, whose coordinates are the window's, as a view sees it.
    pub(crate) fn relative_to(&self, from_window: impl FnOnce() -> Transform) -> Self {
        let mut event = self.clone();
        match &mut event {
            Self::PointerDown(pointer)
            | Self::PointerDragged(pointer)
            | Self::PointerUp(pointer)
            | Self::PointerMoved(pointer) => pointer.position = from_window().apply(pointer.window_position),
            Self::Scroll(scroll) => {
                let from_window = from_window();
                scroll.delta = scroll.delta.transformed(from_window);
                scroll.position = from_window.apply(scroll.window_position);
            }
            Self::Magnify(magnify) => magnify.position = from_window().apply(magnify.window_position),
            Self::ContextMenu(ContextMenuEvent { position: Some(position) }) => {
                *position = from_window().apply(*position)
            }
            _ => {}
        }
        event
    }
}

/// A view's answer to an [`Event`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Response {
    /// The event goes no further.
    Handled,
    /// The event goes on to the next view.
    #[default]
    Ignored,
}

impl Response {
    /// `Handled` if `handled`, and otherwise `Ignored`.
    pub fn handled_if(handled: bool) -> Self {
        if handled { Self::Handled } else { Self::Ignored }
    }
}

/// Where the mouse or a finger is, and what it does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PointerEvent {
    /// Tells this pointer from the others that are down.
    pub id: PointerId,
    /// What points.
    pub kind: PointerKind,
    /// The position in the receiving view.
    pub position: Point,
    /// The position in the window.
    pub window_position: Point,
    /// The button of the press. It is `Primary` for a finger, and when nothing is pressed.
    pub button: PointerButton,
    /// 1 for a single click, 2 for a double click, and so on; 0 when nothing is pressed.
    pub click_count: u32,
    /// The modifier keys held.
    pub modifiers: Modifiers,
    /// When the event arrived, on the loop's clock.
    pub time: Instant,
}

/// One pointer. The mouse always has the same id, and a finger keeps its own for as long as it is down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PointerId(Device);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Device {
    Mouse,
    ScreenReader,
    Contact(u64),
}

impl PointerId {
    /// The mouse, or a touchpad that moves its pointer.
    pub const MOUSE: Self = Self(Device::Mouse);
    pub(crate) const SCREEN_READER: Self = Self(Device::ScreenReader);

    pub(crate) fn contact(number: u64) -> Self {
        Self(Device::Contact(number))
    }
}

/// What a pointer is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PointerKind {
    /// A mouse or a touchpad.
    Mouse,
    /// A finger on a screen.
    Touch,
    /// A pen, where the system tells it from the other two.
    Pen,
}

/// Where a context menu is asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContextMenuEvent {
    /// The pointer's position in the receiving view, or `None` if a key or a screen reader asked.
    pub position: Option<Point>,
}

/// One of the commands of an Edit menu, which go to whichever view has the focus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum EditAction {
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    SelectAll,
}

/// One step of a pinch on a touchpad.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MagnifyEvent {
    /// How many times larger things have become since the last step. It is positive and finite.
    pub factor: f64,
    /// `Moved` while the fingers are down, and `Lifted` for the last step.
    pub phase: ScrollPhase,
    /// The pointer's position in the receiving view.
    pub position: Point,
    /// The pointer's position in the window.
    pub window_position: Point,
    /// When the event arrived, on the loop's clock.
    pub time: Instant,
}

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PointerButton {
    /// Usually the left one.
    Primary,
    /// Usually the right one.
    Secondary,
    /// Usually the wheel.
    Middle,
}

/// One step of a wheel or touchpad gesture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScrollEvent {
    /// How far to scroll.
    pub delta: ScrollDelta,
    /// Whether the gesture goes on.
    pub phase: ScrollPhase,
    /// The pointer's position in the receiving view.
    pub position: Point,
    /// The pointer's position in the window.
    pub window_position: Point,
    /// The modifier keys held.
    pub modifiers: Modifiers,
    /// When the event arrived, on the loop's clock.
    pub time: Instant,
}

/// A distance to scroll. Positive values go towards the end of the content: right and down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ScrollDelta {
    /// Notches of a wheel, perhaps fractions of one.
    Notches(Point),
    /// Logical pixels of the receiving view, from a touchpad.
    Pixels(Point),
}

impl ScrollDelta {
    /// Fingers move across the screen, whereas a wheel turns along each view's own axes.
    pub(crate) fn transformed(self, transform: Transform) -> Self {
        let Self::Pixels(Point { x, y }) = self else { return self };
        // An infinite distance along one axis must not spoil the other.
        Self::Pixels(transform.apply_to_vector(Point::new(clamp_coordinate(x), clamp_coordinate(y))))
    }
}

/// The state of a wheel or touchpad gesture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScrollPhase {
    /// More may follow.
    Moved,
    /// The fingers left the touchpad, and momentum is up to the view.
    Lifted,
    /// The fingers left the touchpad, and the system sends any momentum as further events.
    LiftedWithSystemMomentum,
}

/// A key and the text that it types.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyEvent {
    /// The key, under the current layout. With Control or Super, a letter key of another script is the Latin letter in
    /// its place. To recognise a command in every layout, use [`Shortcut::matches`](crate::Shortcut::matches).
    pub key: Key,
    /// The text that it types, if any.
    pub text: Option<String>,
    /// The modifier keys held.
    pub modifiers: Modifiers,
    /// Whether the key was already down, and repeats.
    pub is_repeat: bool,
    /// What else it may stand for as a shortcut, the likeliest first.
    pub(crate) aliases: Vec<(Key, Modifiers)>,
}

impl KeyEvent {
    pub(crate) fn new(key: Key, text: Option<String>, modifiers: Modifiers) -> Self {
        Self { key, text, modifiers, is_repeat: false, aliases: Vec::new() }
    }

    /// The text that it types, unless its modifiers make it a command.
    pub fn typed_text(&self) -> Option<&str> {
        let held = self.modifiers - Modifiers::SHIFT;
        let picks_character = cfg!(target_os = "macos") && held == Modifiers::ALT
            || cfg!(windows) && held == Modifiers::CONTROL | Modifiers::ALT;
        self.text.as_deref().filter(|_| held.is_empty() || picks_character)
    }
}

/// A step of typing through an input method.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImeEvent {
    /// Provisional text to show at the caret, in place of the last. Empty text ends the composition.
    Compose {
        /// The text so far.
        text: String,
        /// The bytes of `text` between which the input method's cursor lies, if it shows one.
        cursor: Option<(usize, usize)>,
    },
    /// Finished text to insert.
    Commit(String),
    /// The input method has stopped, perhaps in mid-word. Views need not handle it: they get a `Commit` of what was
    /// being composed instead.
    Interrupted,
}

/// A key by its meaning, not by its place on the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Key {
    /// A key that types this character, in lower case. The space bar is `Character(' ')`.
    Character(char),
    /// F1 is `Function(1)`.
    Function(u8),
    Up,
    Down,
    Left,
    Right,
    PageUp,
    PageDown,
    Home,
    End,
    Enter,
    Escape,
    Tab,
    Backspace,
    Delete,
    Insert,
    /// The key that opens a context menu.
    Menu,
    /// Any key without a name here.
    Other,
}

bitflags::bitflags! {
    /// A set of modifier keys.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Modifiers: u8 {
        /// Shift.
        const SHIFT = 1;
        /// Control.
        const CONTROL = 2;
        /// Alt, or Option.
        const ALT = 4;
        /// The Windows, Super or Command key.
        const SUPER = 8;
    }
}

impl Modifiers {
    /// No modifier.
    pub const NONE: Self = Self::empty();
    /// The key that shortcuts use: Command on macOS, Control elsewhere.
    pub const COMMAND: Self = if cfg!(target_os = "macos") { Self::SUPER } else { Self::CONTROL };
}
