//! What happens when in a pump, and how many pumps an errand takes. winit's back ends differ in what one pump reports.

mod overstay;

use std::cell::{Cell, RefCell};

use winit::event_loop::ControlFlow;
use winit::platform::pump_events::PumpStatus;

pub(super) use self::overstay::Overstay;

/// Why the pump runs. `Active` is what winit lends its handler.
pub(super) enum Errand<'a, Active> {
    /// The loop is waiting, so no user code is under way.
    Wait(ControlFlow),
    Flush,
    Command(Box<dyn FnOnce(&Active) + 'a>),
}

#[derive(Default)]
pub(super) struct Rounds {
    deferred: RefCell<Vec<Box<dyn FnOnce()>>>,
    lost: Cell<bool>,
}

impl Rounds {
    pub(super) fn defer(&self, change: impl FnOnce() + 'static) {
        self.deferred.borrow_mut().push(Box::new(change));
    }

    pub(super) fn has_deferred(&self) -> bool {
        !self.deferred.borrow().is_empty()
    }

    pub(super) fn is_lost(&self) -> bool {
        self.lost.get()
    }

    /// Does an errand from inside a pump that the system holds.
    pub(super) fn run_inside<Active>(&self, errand: Errand<'_, Active>, active: &Active) {
        Round::new(self, errand).about_to_wait(active);
    }

    /// Calls `pump` until the errand is done or the display is lost.
    ///
    /// A wait may end for no reason, so it takes one pump. The others need `about_to_wait`, and macOS can return without
    /// it: its first pump only launches the app, and a later one stops at a redraw.
    pub(super) fn run<Active>(
        &self,
        errand: Errand<'_, Active>,
        mut pump: impl FnMut(ControlFlow, &mut Round<'_, '_, Active>) -> PumpStatus,
    ) {
        let mut round = Round::new(self, errand);
        while !self.is_lost() && round.errand.is_some() {
            let flow = match round.errand {
                Some(Errand::Wait(flow)) if !self.has_deferred() => flow,
                _ => ControlFlow::Poll,
            };
            round.overstay = Overstay::Quiet;
            self.lost.set(matches!(pump(flow, &mut round), PumpStatus::Exit(_)));
            round.errand.take_if(|errand| matches!(errand, Errand::Wait(_)));
        }
    }
}

/// One errand, as the pump's handler sees it.
pub(super) struct Round<'a, 'command, Active> {
    rounds: &'a Rounds,
    errand: Option<Errand<'command, Active>>,
    pub(super) overstay: Overstay,
}

impl<'a, 'command, Active> Round<'a, 'command, Active> {
    fn new(rounds: &'a Rounds, errand: Errand<'command, Active>) -> Self {
        Self { rounds, errand: Some(errand), overstay: Overstay::Quiet }
    }

    /// Whether layout and drawing may run inside this pump.
    pub(super) fn is_waiting(&self) -> bool {
        matches!(self.errand, Some(Errand::Wait(_)))
    }

    /// The flow to go on with once an event has been queued. Any back end can deliver one and then sleep within one pump.
    ///
    /// A pump that is held cannot return, and macOS would poll for as long as the drag lasts.
    pub(super) fn after_event(&self) -> ControlFlow {
        if self.overstay == Overstay::Held { ControlFlow::Wait } else { ControlFlow::Poll }
    }

    pub(super) fn about_to_wait(&mut self, active: &Active) {
        self.rounds.deferred.take().into_iter().for_each(|change| change());
        if let Some(Errand::Command(command)) = self.errand.take_if(|errand| !matches!(errand, Errand::Wait(_))) {
            command(active);
        }
    }
}

#[cfg(test)]
mod tests;
