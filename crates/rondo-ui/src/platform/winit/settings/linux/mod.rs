//! The settings of a Linux or BSD desktop, from the portal and from XSETTINGS. Each source has a thread.

#![cfg_attr(not(all(dbus, x11)), allow(dead_code, reason = "it serves two sources, and either may be compiled out"))]

mod font;
mod keys;
#[cfg(dbus)]
mod portal;
mod reports;
#[cfg(x11)]
mod xsettings;

use std::sync::Arc;
use std::time::{Duration, Instant};

use rondo_loop::Sender;

use self::keys::Precedence;
use self::reports::{Reporter, Reports, Source};
#[cfg(x11)]
use crate::platform::winit::window_system::{Server, WindowSystem};
use crate::theme::DesktopSettings;

/// How long after the start a source may take, so that the first frame has the right look. A source usually answers
/// while the display is being connected, and one that is not running is not waited for. This allows for a busy login.
const FIRST_ANSWER_TIMEOUT: Duration = Duration::from_millis(300);

pub(super) struct Reader {
    reports: Arc<Reports>,
    deadline: Instant,
}

impl Reader {
    pub(super) fn start(changed: Sender<()>) -> Self {
        let precedence = Precedence::on(&std::env::var("XDG_CURRENT_DESKTOP").unwrap_or_default());
        let this = Self {
            reports: Arc::new(Reports::new(precedence, changed)),
            deadline: Instant::now() + FIRST_ANSWER_TIMEOUT,
        };
        #[cfg(dbus)]
        this.watch(Source::Portal, portal::watch);
        #[cfg(x11)]
        if Server::from_environment().is_ok_and(|server| server.system == WindowSystem::X11) {
            this.watch(Source::XSettings, xsettings::watch);
        }
        this
    }

    pub(super) fn read(&self) -> DesktopSettings {
        self.reports.settings(self.deadline)
    }

    fn watch<E: std::fmt::Display + 'static>(&self, source: Source, watch: fn(&Reporter) -> Result<(), E>) {
        let reporter = Reporter::new(&self.reports, source);
        let work = move || {
            if let Err(error) = watch(&reporter) {
                log::debug!("the desktop's settings will not be followed through {source:?}: {error}");
            }
        };
        if let Err(error) = std::thread::Builder::new().name("rondo-settings".into()).spawn(work) {
            log::warn!("the desktop's settings will not be followed through {source:?}: {error}");
        }
    }
}
