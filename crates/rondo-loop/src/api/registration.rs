//! What the handles of items have in common.

use std::fmt;
use std::rc::Rc;

use super::run_loop::RunLoop;
use super::signaller::Signaller;
use crate::store::items::{Callbacks, Hooks, Item, Kind};
use crate::vocabulary::callout::{Callout, Label, Name, Place, Urgency};
use crate::vocabulary::mode::{Change, Mode, Modes};

/// What dropping a handle does to its item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OnDrop {
    Invalidate,
    Keep,
}

/// The inside of a source's, port's or observer's handle.
pub(crate) struct Registration {
    pub(crate) run_loop: RunLoop,
    pub(crate) item: Rc<Item>,
    pub(crate) on_drop: OnDrop,
}

impl Registration {
    #[track_caller]
    pub(crate) fn new(
        kind: Kind,
        order: i32,
        modes: Modes,
        name: Name,
        hooks: Hooks,
        call: impl Fn(Callout) + 'static,
    ) -> Self {
        let run_loop = RunLoop::current();
        let label = Label::new(name, Place::caller());
        let item = run_loop.0.new_item(kind, order, label, Rc::new(Callbacks { hooks: hooks.if_any(), call }));
        // The handle comes first, so that a panic in a schedule hook invalidates the item.
        let this = Self { run_loop, item, on_drop: OnDrop::Invalidate };
        this.set_modes(modes);
        this
    }

    pub(crate) fn set_modes(&self, modes: Modes) {
        let membership = self.run_loop.0.common.borrow().expand(modes);
        self.run_loop.0.set_membership(&self.item, membership);
    }

    #[inline]
    pub(crate) fn signal(&self, urgency: Urgency) {
        self.run_loop.0.items.borrow_mut().signal(&self.item, urgency);
    }

    pub(crate) fn signaller(&self) -> Signaller {
        Signaller::new(self.run_loop.0.inbox.clone(), self.item.id)
    }

    pub(crate) fn change_modes(&self, change: Change) {
        self.run_loop.0.change_modes(&self.item, change);
    }

    pub(crate) fn is_in_mode(&self, mode: Mode) -> bool {
        self.item.is_in(mode)
    }

    pub(crate) fn invalidate(&self) {
        self.run_loop.0.invalidate(&self.item);
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.item.is_valid()
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        if self.on_drop == OnDrop::Invalidate {
            self.invalidate();
        }
    }
}

impl fmt::Debug for Registration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "from {}, in {:?}", self.item.label, self.item.membership())
    }
}

/// Gives a handle and its builders the methods that all items share.
macro_rules! item_verbs {
    ($handle:ident, $($builder:ident),+) => {
        impl $handle {
            /// Adds this item to `mode`. With [`Mode::COMMON`], the item joins every common mode, present and future.
            pub fn add_to_mode(&self, mode: Mode) {
                self.0.change_modes($crate::vocabulary::mode::Change::Add(mode));
            }

            /// Removes this item from `mode`. With [`Mode::COMMON`], an item that joined that way leaves every common
            /// mode.
            pub fn remove_from_mode(&self, mode: Mode) {
                self.0.change_modes($crate::vocabulary::mode::Change::Remove(mode));
            }

            /// Returns whether this item is in `mode`.
            pub fn is_in_mode(&self, mode: Mode) -> bool {
                self.0.is_in_mode(mode)
            }

            /// Removes this item from the loop for good, even if the present turn was about to call it. The callback is
            /// dropped now or, if it is running, when it returns.
            pub fn invalidate(&self) {
                self.0.invalidate();
            }

            /// Returns whether this item can still be called.
            pub fn is_valid(&self) -> bool {
                self.0.is_valid()
            }

            /// Gives up the handle and leaves the item running. The loop keeps the item for as long as it is valid.
            pub fn detach(mut self) {
                self.0.on_drop = $crate::api::registration::OnDrop::Keep;
            }
        }

        $(impl $builder {
            $crate::api::registration::builder_verbs!();
        })+
    };
}

/// The settings that every builder has, for its fields `name` and `modes`.
macro_rules! builder_verbs {
    () => {
        /// Sets the name that [traces](crate::Trace), the [watchdog](crate::Watchdog) and the loop's `Debug` output
        /// show. The default is the file and line of the call that starts it.
        pub fn label(mut self, name: impl AsRef<str>) -> Self {
            self.name = Some(name.as_ref().into());
            self
        }

        /// Sets the modes in which it runs. The default is the [common modes](crate::Mode::COMMON).
        pub fn in_modes(mut self, modes: impl Into<Modes>) -> Self {
            self.modes = modes.into();
            self
        }
    };
}

pub(crate) use {builder_verbs, item_verbs};
