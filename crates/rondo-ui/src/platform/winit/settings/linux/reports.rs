//! Where the threads that watch the settings leave what they have read.

use std::ops::ControlFlow;
use std::sync::{Arc, Weak};
use std::time::Instant;

use parking_lot::{Condvar, Mutex};
use rondo_loop::Sender;

use super::keys::{Keys, Precedence, interpret};
use crate::theme::DesktopSettings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Portal,
    XSettings,
}

pub(super) struct Reports {
    state: Mutex<State>,
    answered: Condvar,
    precedence: Precedence,
    changed: Sender<()>,
}

#[derive(Default)]
struct State {
    portal: Keys,
    xsettings: Keys,
    awaited: Vec<Source>,
    /// What the app was last given. Only a difference from it is worth waking the app.
    given: Option<DesktopSettings>,
}

impl Reports {
    pub(super) fn new(precedence: Precedence, changed: Sender<()>) -> Self {
        Self { state: Mutex::default(), answered: Condvar::new(), precedence, changed }
    }

    /// Waits until `deadline` at most for the sources that have not answered yet.
    pub(super) fn settings(&self, deadline: Instant) -> DesktopSettings {
        let mut state = self.state.lock();
        self.answered.wait_while_until(&mut state, |state| !state.awaited.is_empty(), deadline);
        let settings = interpret(&state.portal, &state.xsettings, self.precedence);
        *state.given.insert(settings)
    }
}

/// The handle through which one source reports. A source that ends is waited for no longer, and what it last said stays.
pub(super) struct Reporter(Weak<Reports>, Source);

impl Reporter {
    pub(super) fn new(reports: &Arc<Reports>, source: Source) -> Self {
        reports.state.lock().awaited.push(source);
        Self(Arc::downgrade(reports), source)
    }

    /// Changes this source's keys. It breaks once the app has gone.
    pub(super) fn report(&self, change: impl FnOnce(&mut Keys)) -> ControlFlow<()> {
        let Some(reports) = self.0.upgrade() else { return ControlFlow::Break(()) };
        let mut state = reports.state.lock();
        change(if self.1 == Source::Portal { &mut state.portal } else { &mut state.xsettings });
        state.awaited.retain(|source| *source != self.1);
        reports.answered.notify_all();
        if state.given.is_some_and(|given| given != interpret(&state.portal, &state.xsettings, reports.precedence)) {
            reports.changed.send(()).ok();
        }
        ControlFlow::Continue(())
    }

    /// Stops the first frame from waiting for this source.
    pub(super) fn mark_answered(&self) {
        _ = self.report(|_| {});
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        self.mark_answered();
    }
}
