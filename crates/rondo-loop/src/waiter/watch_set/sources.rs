//! Descriptors as calloop's own sources. Every look at them is a dispatch.

use std::collections::HashMap;
use std::io;
use std::time::Duration;

use calloop::generic::Generic;
use calloop::{LoopHandle, Mode, PostAction, RegistrationToken};

use super::Calloop;
use crate::waiter::descriptor::{Descriptor, WatchId};

struct Watch {
    token: RegistrationToken,
    parked: bool,
}

pub(in crate::waiter) struct WatchSet {
    calloop: LoopHandle<'static, Vec<WatchId>>,
    watches: HashMap<WatchId, Watch>,
}

impl WatchSet {
    pub(in crate::waiter) fn new(calloop: &Calloop) -> io::Result<Self> {
        Ok(Self { calloop: calloop.handle(), watches: HashMap::new() })
    }

    pub(in crate::waiter) fn is_empty(&self) -> bool {
        self.watches.is_empty()
    }

    pub(in crate::waiter) fn add(&mut self, id: WatchId, descriptor: Descriptor) -> io::Result<()> {
        let source = Generic::new(descriptor.owned, descriptor.interest, Mode::Level);
        let record = move |_, _: &mut _, ready: &mut Vec<WatchId>| {
            ready.push(id);
            Ok(PostAction::Continue)
        };
        let token = self.calloop.insert_source(source, record).map_err(|failure| failure.error)?;
        self.watches.insert(id, Watch { token, parked: false });
        Ok(())
    }

    pub(in crate::waiter) fn remove(&mut self, id: WatchId) {
        // calloop logs a warning when it removes a disabled source. That warning is all that a failure here costs.
        _ = self.set_parked(id, false);
        if let Some(watch) = self.watches.remove(&id) {
            self.calloop.remove(watch.token);
        }
    }

    pub(in crate::waiter) fn set_parked(&mut self, id: WatchId, parked: bool) -> io::Result<()> {
        let Some(watch) = self.watches.get_mut(&id).filter(|watch| watch.parked != parked) else { return Ok(()) };
        if parked { self.calloop.disable(&watch.token) } else { self.calloop.enable(&watch.token) }?;
        watch.parked = parked;
        Ok(())
    }

    pub(in crate::waiter) fn poll(&mut self, calloop: &mut Calloop, ready: &mut Vec<WatchId>) -> io::Result<()> {
        self.sleep(calloop, Some(Duration::ZERO), ready)
    }

    pub(in crate::waiter) fn sleep(
        &mut self,
        calloop: &mut Calloop,
        timeout: Option<Duration>,
        ready: &mut Vec<WatchId>,
    ) -> io::Result<()> {
        Ok(calloop.dispatch(timeout, ready)?)
    }
}
