//! Tells the window system what depends on the views: the pointer's shape, and where text is being typed.

use std::cell::{Cell, RefCell};

use crate::cursor::Cursor;
use crate::geometry::Rect;
use crate::platform::{PlatformWindow, WindowChange};
use crate::tree::{View, WeakView};

/// What the window system was last told.
#[derive(Default)]
pub(super) struct Hints {
    cursor: Cell<Cursor>,
    text_input: RefCell<Option<(WeakView, Rect)>>,
}

impl Hints {
    pub(super) fn set_cursor(&self, window: &dyn PlatformWindow, cursor: Cursor) {
        if self.cursor.replace(cursor) != cursor {
            window.change(WindowChange::Cursor(cursor));
        }
    }

    pub(super) fn set_focus(&self, window: &dyn PlatformWindow, focus: Option<View>) {
        let new = focus.and_then(|view| Some((view.downgrade(), view.text_input_area()?)));
        let old = self.text_input.replace(new.clone());
        if old == new {
            return;
        }
        // A composition must not follow the focus into another field.
        if old.is_some_and(|(old, _)| new.as_ref().is_none_or(|(new, _)| *new != old)) {
            window.change(WindowChange::TextInput(None));
        }
        if let Some((_, area)) = new {
            window.change(WindowChange::TextInput(Some(area)));
        }
    }
}
