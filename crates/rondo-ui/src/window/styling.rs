//! What all of an app's windows inherit: the app's theme and appearance, over the desktop's settings.

use std::cell::{Cell, RefCell};

use super::handle::Window;
use crate::color::Appearance;
use crate::theme::{DesktopSettings, Theme};

#[derive(Default)]
pub(super) struct Styling {
    pub(super) theme: RefCell<Theme>,
    pub(super) appearance: Cell<Option<Appearance>>,
    pub(super) added_fonts: Cell<u16>,
}

impl Styling {
    /// The settings are asked for only if there is a window, since the first answer may take a moment.
    pub(super) fn apply(&self, settings: impl Fn() -> DesktopSettings, windows: &[Window]) {
        for window in windows {
            // The app's theme is read for each window, since a view that hears of its theme may set another.
            let settings = settings();
            let theme = self.theme.borrow().over(&settings.theme()).in_font_set(self.added_fonts.get());
            window.inherit(theme, self.appearance.get(), settings.appearance);
        }
    }
}
