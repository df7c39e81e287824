//! The settings of a Linux or BSD desktop, from the portal and from XSETTINGS. A thread that sleeps watches each.

mod font;
mod keys;
mod portal;
mod reports;
mod xsettings;

use std::sync::Arc;
use std::time::{Duration, Instant};

use rondo_loop::Sender;

use self::keys::Rank;
use self::reports::{Reporter, Reports, Source};
use crate::theme::DesktopSettings;

/// How long after the start a source may take, so that the first frame has the right look. A source usually answers
/// while the display is being connected, and one that is not running is not waited for. This allows for a busy login.
const PATIENCE: Duration = Duration::from_millis(300);

pub(super) struct Reader {
    reports: Arc<Reports>,
    deadline: Instant,
}

impl Reader {
    pub(super) fn start(changed: Sender<()>) -> Self {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let rank = Rank::on(&std::env::var("XDG_CURRENT_DESKTOP").unwrap_or_default());
        let this = Self { reports: Arc::new(Reports::new(rank, changed)), deadline: Instant::now() + PATIENCE };
        this.watch(Source::Portal, portal::watch);
        if !is_set("WAYLAND_DISPLAY") && !is_set("WAYLAND_SOCKET") {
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
