//! Watches descriptors for a loop whose waiter cannot.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::task::Wake;
use std::{io, mem, thread};

use crate::store::inbox::Inbox;
use crate::vocabulary::callout::Urgency;
use crate::waiter::descriptor::{Descriptor, WatchId};
use crate::waiter::reactor::{Reactor, ReactorWaker};

pub(super) enum Command {
    Watch(WatchId, Descriptor, Sender<io::Result<()>>),
    Unwatch(WatchId),
    Unpark(WatchId),
    Quit,
}

/// The thread parks each descriptor as it reports it, so the loop hears of it once until it asks again.
pub(super) struct WatcherThread {
    commands: Sender<Command>,
    waker: Arc<ReactorWaker>,
}

impl WatcherThread {
    pub(super) fn spawn(inbox: Arc<Inbox>) -> io::Result<Self> {
        let (commands, received) = mpsc::channel();
        let waker = Arc::<ReactorWaker>::default();
        let its_waker = waker.clone();
        // Never joined: a loop ends in a thread-local destructor, where joining deadlocks on Windows.
        thread::Builder::new().name("rondo-watcher".into()).spawn(move || {
            if let Err(error) = serve(&mut Reactor::with_waker(its_waker), &received, &inbox) {
                log::error!("descriptor ports have stopped working: {error}");
            }
        })?;
        Ok(Self { commands, waker })
    }

    pub(super) fn send(&self, command: Command) {
        // The thread has logged why it is gone, and `watch` reports that it is.
        _ = self.commands.send(command);
        self.waker.wake_by_ref();
    }

    pub(super) fn watch(&self, id: WatchId, descriptor: Descriptor) -> io::Result<()> {
        let (reply, answer) = mpsc::channel();
        self.send(Command::Watch(id, descriptor, reply));
        answer.recv().map_err(|_| io::Error::other("the watcher thread has ended"))?
    }
}

impl Drop for WatcherThread {
    fn drop(&mut self) {
        self.send(Command::Quit);
    }
}

fn serve(reactor: &mut Reactor, commands: &Receiver<Command>, inbox: &Inbox) -> io::Result<()> {
    let mut watching = false;
    loop {
        // Until a watch succeeds there may be no calloop to sleep in.
        let command = if watching { commands.try_recv() } else { commands.recv().map_err(Into::into) };
        match command {
            Ok(Command::Watch(id, descriptor, reply)) => {
                let result = reactor.watch(id, descriptor);
                watching |= result.is_ok();
                _ = reply.send(result);
            }
            Ok(Command::Unwatch(id)) => reactor.unwatch(id),
            Ok(Command::Unpark(id)) => reactor.set_parked(id, false),
            Ok(Command::Quit) | Err(TryRecvError::Disconnected) => return Ok(()),
            Err(TryRecvError::Empty) => {
                reactor.sleep(None)?;
                let ready = mem::take(&mut reactor.ready);
                ready.iter().for_each(|&id| reactor.set_parked(id, true));
                if !ready.is_empty() {
                    // If the loop has ended, `Quit` is on its way.
                    _ = inbox.deliver(Urgency::Waking, |mail| mail.ready_descriptors.extend(ready));
                }
            }
        }
    }
}
