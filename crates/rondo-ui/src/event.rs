//! Input, as views receive it.

use std::time::Instant;

use crate::accessibility::AccessibilityAction;
use crate::geometry::{Point, clamp_coordinate};
use crate::transform::Transform;

/// Input for a view, or a notification about the view's state.
///
/// Receive events with [`View::on_event`](crate::View::on_event) or
/// [`Behavior::handle_event`](crate::Behavior::handle_event). Input first travels down from the window to its target,
/// and then up again until a view handles it. Notifications, such as [`FocusLost`](Self::FocusLost), go only to the
/// view that they concern.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A mouse button went down, or a finger touched the screen. The view that handles this event gets the rest of the
    /// press.
    PointerDown(PointerEvent),
    /// The pointer moved while it was down, possibly outside the window. An ancestor that handles this event takes the
    /// press over.
    PointerDragged(PointerEvent),
    /// The mouse button was released, or the finger was lifted.
    PointerUp(PointerEvent),
    /// The mouse moved with no button down.
    PointerMoved(PointerEvent),
    /// The mouse came over this view or one of its descendants.
    PointerEntered,
    /// The mouse is no longer over this view.
    PointerExited,
    /// A wheel turned, or fingers scrolled on a touchpad. The view that handles a gesture's first event gets all the
    /// others.
    Scroll(ScrollEvent),
    /// Fingers pinched on a touchpad, on systems that report this. The view that handles a gesture's first event gets
    /// all the others.
    Magnify(MagnifyEvent),
    /// The user asked for a context menu, with the secondary button, a long touch, the Menu key or Shift+F10.
    ContextMenu(ContextMenuEvent),
    /// The user chose an Edit command, such as Copy, that this view [can perform](crate::Behavior::can_perform).
    Edit(EditAction),
    /// A key went down, or is repeating because it is held.
    KeyDown(KeyEvent),
    /// A key came up.
    KeyUp(KeyEvent),
    /// This view has gained the keyboard focus.
    FocusGained,
    /// This view has lost the keyboard focus.
    FocusLost,
    /// This view has the focus, and its window has become the active one.
    WindowActivated,
    /// This view has the focus, and another window has become the active one.
    WindowDeactivated,
    /// An input method is composing or inserting text. Only a view with a [text input
    /// area](crate::Behavior::text_input_area) gets this event.
    Ime(ImeEvent),
    /// A screen reader asked for an action that this view's [description](crate::Behavior::describe) offers.
    Accessibility(AccessibilityAction),
    /// This view's press or gesture was interrupted, and no [`PointerUp`](Self::PointerUp) will follow.
    ///
    /// This happens when another view takes the press over, when a dialog or a menu opens over the view, and when the
    /// view is hidden, disabled or removed. It also happens when the window becomes inactive, is hidden or closes.
    Cancelled,
}

impl Event {
    /// Converts this event's positions from the window's coordinates to a view's.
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

/// Says whether a view has handled an [`Event`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Response {
    /// The view used the event, so no other view gets it.
    Handled,
    /// The view did not use the event, so the next view gets it.
    #[default]
    Ignored,
}

impl Response {
    /// `Handled` if `handled`, and otherwise `Ignored`.
    pub fn handled_if(handled: bool) -> Self {
        if handled { Self::Handled } else { Self::Ignored }
    }
}

/// The position and state of the mouse, a finger or a pen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PointerEvent {
    /// Identifies the pointer when several are down.
    pub id: PointerId,
    /// The kind of device.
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

/// Identifies one pointer. The mouse always has the same id, and a finger keeps its id for as long as it is down.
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

/// The kind of device behind a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PointerKind {
    /// A mouse or a touchpad.
    Mouse,
    /// A finger on a screen.
    Touch,
    /// A pen, if the system distinguishes it from a mouse and a finger.
    Pen,
}

/// A request for a context menu.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContextMenuEvent {
    /// The pointer's position in the receiving view, or `None` if the request came from the keyboard or a screen
    /// reader.
    pub position: Option<Point>,
}

/// A command of the Edit menu. It goes to the view that has the focus.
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
    /// The change of scale since the previous step, as a factor. It is positive and finite.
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
    /// Whether more events of this gesture may follow.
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
    /// Converts a touchpad's pixels to a view's coordinates. A wheel's notches always run along the view's own axes.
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
    /// The gesture is in progress, and more events may follow.
    Moved,
    /// The fingers have left the touchpad. The system adds no momentum, so the view may add its own.
    Lifted,
    /// The fingers have left the touchpad. The system will send any momentum as further events.
    LiftedWithSystemMomentum,
}

/// A key press or release, with the text that the key types.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyEvent {
    /// The key's meaning in the current keyboard layout.
    ///
    /// While Control or Super is held, a letter key of a non-Latin layout is reported as the Latin letter in the same
    /// position. To recognise a command in every layout, use [`Shortcut::matches`](crate::Shortcut::matches).
    pub key: Key,
    /// The text that the key produces, if any. To insert text, use [`typed_text`](Self::typed_text).
    pub text: Option<String>,
    /// The modifier keys held.
    pub modifiers: Modifiers,
    /// Whether this event repeats a key that is being held.
    pub is_repeat: bool,
    /// Other shortcuts that this key press may match, the likeliest first.
    pub(crate) aliases: Vec<(Key, Modifiers)>,
}

impl KeyEvent {
    pub(crate) fn new(key: Key, text: Option<String>, modifiers: Modifiers) -> Self {
        Self { key, text, modifiers, is_repeat: false, aliases: Vec::new() }
    }

    /// The text to insert for this key. It is `None` if the key types nothing, or if the modifiers make it a command.
    pub fn typed_text(&self) -> Option<&str> {
        let held = self.modifiers - Modifiers::SHIFT;
        let picks_character = cfg!(target_os = "macos") && held == Modifiers::ALT
            || cfg!(windows) && held == Modifiers::CONTROL | Modifiers::ALT;
        self.text.as_deref().filter(|_| held.is_empty() || picks_character)
    }
}

/// One step of typing through an input method, such as those for Chinese, Japanese and Korean.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImeEvent {
    /// Unfinished text to show at the caret, replacing any earlier unfinished text. Empty text ends the composition.
    Compose {
        /// The text so far.
        text: String,
        /// The byte range of the input method's cursor within `text`, if it shows a cursor.
        cursor: Option<(usize, usize)>,
    },
    /// Finished text to insert.
    Commit(String),
    /// The input method has stopped, possibly in the middle of a word. Views need not handle this. They get a `Commit` of
    /// the unfinished text instead.
    Interrupted,
}

/// A key, identified by its meaning rather than by its position on the keyboard.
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
