//! Deciding how often to pump, and what runs inside each pump. winit's back ends differ in what one pump reports.
//!
//! Nothing here calls winit, so the tests can play each back end's order of events.

mod hold_detector;

use std::cell::{Cell, RefCell};

use winit::event_loop::ControlFlow;
use winit::platform::pump_events::PumpStatus;

pub(super) use self::hold_detector::HoldDetector;

/// Why the pump runs. `Active` is winit's `ActiveEventLoop`, or a test's stand-in.
pub(super) enum Purpose<'a, Active> {
    /// The loop is waiting, so no user code is under way.
    Wait(ControlFlow),
    /// To apply the deferred changes, and send what winit has buffered.
    Flush,
    /// To do what needs the active event loop, such as opening a window.
    Command(Box<dyn FnOnce(&Active) + 'a>),
}

#[derive(Default)]
pub(super) struct Driver {
    deferred: RefCell<Vec<Box<dyn FnOnce()>>>,
    lost: Cell<bool>,
}

impl Driver {
    pub(super) fn defer(&self, change: impl FnOnce() + 'static) {
        self.deferred.borrow_mut().push(Box::new(change));
    }

    pub(super) fn has_deferred(&self) -> bool {
        !self.deferred.borrow().is_empty()
    }

    pub(super) fn is_lost(&self) -> bool {
        self.lost.get()
    }

    /// Serves `purpose` from inside a pump that the system holds.
    pub(super) fn run_inside<Active>(&self, purpose: Purpose<'_, Active>, active: &Active) {
        PumpCall::new(self, purpose).about_to_wait(active);
    }

    /// Calls `pump` until `purpose` is served or the display is lost.
    ///
    /// A wait may end for no reason, so it takes one pump. The others need `about_to_wait`, and macOS can return without
    /// it: its first pump only launches the app, and a later one stops at a redraw.
    pub(super) fn run<Active>(
        &self,
        purpose: Purpose<'_, Active>,
        mut pump: impl FnMut(ControlFlow, &mut PumpCall<'_, '_, Active>) -> PumpStatus,
    ) {
        let mut call = PumpCall::new(self, purpose);
        while !self.is_lost() && call.purpose.is_some() {
            let flow = match call.purpose {
                Some(Purpose::Wait(flow)) if !self.has_deferred() => flow,
                _ => ControlFlow::Poll,
            };
            call.detector = HoldDetector::Quiet;
            self.lost.set(matches!(pump(flow, &mut call), PumpStatus::Exit(_)));
            call.purpose.take_if(|purpose| matches!(purpose, Purpose::Wait(_)));
        }
    }
}

/// One call of [`Driver::run`], as the pump's handler sees it.
pub(super) struct PumpCall<'a, 'command, Active> {
    driver: &'a Driver,
    purpose: Option<Purpose<'command, Active>>,
    pub(super) detector: HoldDetector,
}

impl<'a, 'command, Active> PumpCall<'a, 'command, Active> {
    fn new(driver: &'a Driver, purpose: Purpose<'command, Active>) -> Self {
        Self { driver, purpose: Some(purpose), detector: HoldDetector::Quiet }
    }

    /// Whether layout and drawing may run inside this pump.
    pub(super) fn is_waiting(&self) -> bool {
        matches!(self.purpose, Some(Purpose::Wait(_)))
    }

    /// The flow to go on with once an event has been queued. Any back end can deliver one and then sleep within one pump.
    ///
    /// A pump that is held cannot return, and macOS would poll for as long as the drag lasts.
    pub(super) fn after_event(&self) -> ControlFlow {
        if self.detector == HoldDetector::Held { ControlFlow::Wait } else { ControlFlow::Poll }
    }

    pub(super) fn about_to_wait(&mut self, active: &Active) {
        self.driver.deferred.take().into_iter().for_each(|change| change());
        if let Some(Purpose::Command(command)) = self.purpose.take_if(|purpose| !matches!(purpose, Purpose::Wait(_))) {
            command(active);
        }
    }
}

#[cfg(test)]
mod tests;
