//! Awaiting a descriptor or socket.

use std::cell::OnceCell;
use std::future::poll_fn;
use std::rc::Rc;

use super::context::{Latch, task_modes};
use crate::api::port::{DescriptorPortBuilder, Port};
use crate::vocabulary::error::WatchError;
use crate::waiter::descriptor::AsDescriptor;

/// Waits until `descriptor` can be read, has hung up or has failed. [`Port::readable`] says which types it takes.
///
/// Make the descriptor non-blocking, and await this whenever a read would block.
///
/// # Errors
/// The descriptor cannot be duplicated or watched.
pub async fn readable(descriptor: &impl AsDescriptor) -> Result<(), WatchError> {
    first_call(Port::readable(descriptor)).await
}

/// Waits until `descriptor` can be written. See [`readable`].
///
/// # Errors
/// The descriptor cannot be duplicated or watched.
pub async fn writable(descriptor: &impl AsDescriptor) -> Result<(), WatchError> {
    first_call(Port::writable(descriptor)).await
}

async fn first_call(builder: DescriptorPortBuilder) -> Result<(), WatchError> {
    let (called, port) = (Latch::default(), Rc::new(OnceCell::<Port>::new()));
    let (its_called, own) = (called.clone(), Rc::downgrade(&port));
    let started = builder.in_modes(task_modes()).start(move || {
        // The task may be in a nested run, in which a port that stayed ready would spin.
        own.upgrade().as_deref().and_then(OnceCell::get).inspect(|port| port.invalidate());
        its_called.set();
    })?;
    port.get_or_init(|| started);
    poll_fn(|context| called.poll(context)).await;
    Ok(())
}
