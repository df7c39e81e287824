//! A window's appearance and theme.

use super::Window;
use crate::color::Appearance;
use crate::platform::WindowChange;
use crate::theme::Theme;

impl Window {
    /// Whether the window is light or dark.
    pub fn appearance(&self) -> Appearance {
        self.0.context.appearance.get()
    }

    /// Makes the window and its title bar light or dark.
    ///
    /// With `None`, the window follows [`App::set_appearance`](crate::App::set_appearance), or else the system's setting.
    pub fn set_appearance(&self, appearance: Option<Appearance>) {
        self.0.chosen_appearance.set(appearance);
        self.update_appearance();
    }

    /// The theme that this window's views inherit. It combines the window's own theme, the app's theme and the
    /// desktop's settings.
    pub fn theme(&self) -> Theme {
        self.0.root.theme()
    }

    /// Sets the theme of everything in this window. Anything that `theme` leaves unset comes from the [app's
    /// theme](crate::App::set_theme).
    pub fn set_theme(&self, theme: Theme) {
        self.0.theme.replace(theme);
        self.update_theme();
    }

    /// Takes over the app's theme and appearance, and the system's appearance if the desktop's settings give one.
    pub(in crate::window) fn inherit(&self, theme: Theme, app: Option<Appearance>, system: Option<Appearance>) {
        let system = system.unwrap_or(self.0.system_appearance.get());
        if (self.0.app_appearance.replace(app), self.0.system_appearance.replace(system)) != (app, system) {
            self.update_appearance();
        }
        self.0.app_theme.replace(theme);
        self.update_theme();
    }

    fn update_theme(&self) {
        let theme = self.0.theme.borrow().over(&self.0.app_theme.borrow());
        if theme != self.theme() {
            self.0.root.set_theme(theme);
            self.repaint_all();
        }
    }

    pub(super) fn update_appearance(&self) {
        let chosen = self.0.chosen_appearance.get().or(self.0.app_appearance.get());
        let system = self.0.system_appearance.get();
        self.change(WindowChange::Appearance { chosen, system });
        let appearance = chosen.unwrap_or(system);
        if self.0.context.appearance.replace(appearance) != appearance {
            self.0.root.set_needs_display_throughout();
            self.repaint_all();
        }
    }
}
